"""A course with a written question, its answers stored without the judge, and its site."""

import json
import re
from types import SimpleNamespace

from bayeslab.course import tokens
from bayeslab.course.create import create_course
from bayeslab.course.folder import Course
from bayeslab.course.staff import appoint
from bayeslab.results import PartResult
from bayeslab.server.app import create_app
from bayeslab.server.site import Site
from bayeslab.work.written import answer_cell, closing_cell
from support_course import add_result, standing_of, write_tree

QUESTION = "essay.why"
PACK = {
    "pack.toml": 'name = "essays"\n',
    "exercises/essay.py": '''# %% about
minutes = 5
after = []

# %% [markdown]
# # An essay


# %%
def double(x):
    """Twice x."""
    raise NotImplementedError


# %% [markdown]
# Plot the posterior of $\\theta$, and say why it narrows as $n$ grows.

# %%
why = ...
''',
    "graders/test_essay.py": '''from bayeslab import Written, ask, assert_close, function


@function(lambda rng: {"x": rng.uniform(1, 5)}, points=2)
def test_double(got, want):
    """Double it"""
    assert_close(got, want)


test_why = ask("Why does it narrow?", Written(), points=4)
''',
    "reference/essay.py": '''"""More data."""

from bayeslab import Answer


def double(x):
    return 2 * x


def why():
    return Answer(r"Its variance falls like $\\frac{1}{n}$, as the data outweigh the prior.")
''',
}
SECTIONS = {"ada": "A", "bob": "A", "cy": "B", "dee": "B"}


def make_essay_course(folder, sections=SECTIONS, settings=""):
    pack = write_tree(folder / "pack", PACK)
    rows = "".join(f"{id},{id.title()} Quill,{section}\n" for id, section in sections.items())
    write_tree(folder, {"roster.csv": f"id,name,section\n{rows}"})
    course = create_course(folder / "course", folder / "roster.csv", packs=[pack])
    top = f'timezone = "UTC"\npacks = ["{pack.as_posix()}"]\n'
    first = f'[assignments.first]\nexercises = ["essay"]\n{settings}\n'
    write_tree(course.folder, {"course.toml": top + first})
    return Course(course.folder)


def essay_notebook(text, outputs=(), name=""):
    cells = [
        {"cell_type": "code", "source": f"# {name}\nplot()", "outputs": list(outputs)},
        {"cell_type": "markdown", "source": f"{answer_cell('why')}\n\n{text}"},
        {"cell_type": "markdown", "source": closing_cell("why")},
    ]
    return json.dumps({"cells": cells}).encode()


def figure(base64):
    return {"output_type": "display_data", "data": {"image/png": base64, "text/plain": "<Figure>"}}


def write_essay(course, student, text, outputs=(), double=2, **facts):
    why = PartResult("why", "pending", 0, 4, title="Why does it narrow?", answer=text, written=True)
    data = essay_notebook(text, outputs, f"{student} {double}")
    parts = {"double": double, "why": why}
    return add_result(course, student, parts, exercise="essay", data=data, **facts)


def totals(course):
    return {student.id: standing_of(course, student.id).total for student in course.roster}


def make_app(course):
    """With no workers behind it."""
    queue = SimpleNamespace(backlog=0, faults={}, problem="", explain=lambda works: False)
    return create_app(Site(course, queue, "http://localhost"))


def token_for(course, role, name, sections=()):
    if role == "assistant":
        appoint(course, name, sections)
    return tokens.issue(course, tokens.Holder(role, name))


class Visitor:
    """Signed in, in a browser of their own."""

    def __init__(self, app, token):
        self.client = app.test_client()
        self.csrf = value_of("csrf", self.get("/join").text)
        self.csrf = re.search('"csrf" content="(.*?)"', self.post("/join", token=token).text)[1]

    def get(self, path):
        return self.client.get(path, follow_redirects=True)

    def post(self, path, headers=None, **form):
        data = {"csrf": self.csrf} | form
        return self.client.post(path, data=data, headers=headers, follow_redirects=True)

    def mark(self, page, **form):
        """Press Next on a page that shows an answer."""
        return self.post(page.request.path, version=value_of("version", page.text), **form)


def value_of(name, html):
    return re.search(f'name="{name}" value="([^"]*)"', html)[1]
