"""A real server in a process of its own, and small ways to talk to it."""

import http.client
import io
import json
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing
from html import unescape
from typing import NamedTuple
from urllib.parse import urlencode

from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from bayeslab.course import staff, tokens
from bayeslab.course.create import create_course
from bayeslab.course.folder import Course
from bayeslab.server import addresses
from support_course import write_tree

QUIZ = '''"""{title}"""

from bayeslab import Answer, Choice, Number, Question, TrueFalse, question


@question
def {topic}_sum(rng):
    n = rng.randint(100, 900)
    return Question(f"What is ${{n}} + 1$?", Number(whole=True), Answer(n + 1), "Count on by one.")


@question
def {topic}_pick(rng):
    answer = Answer("Beta", normal=("Normal", "It has the wrong support."))
    return Question("Which prior is conjugate?", Choice(), answer, "It lives on (0, 1).")


@question
def {topic}_claim(rng):
    return Question("A posterior sums to one.", TrueFalse(), Answer(True), "It is a distribution.")
'''
MANY_TICKS = """

@question
def coin_many(rng):
    wrong = {word.lower(): (word, f"{word} is even.") for word in ("Two", "Four", "Six")}
    return Question("Which are odd?", Choice(many=True), Answer(["One"], **wrong), "Halve each.")


@question
def coin_share(rng):
    return Question("What is seven in thirty-six?", Number(), Answer(7 / 36), "Divide.")
"""
ASSIGNMENTS = """
[assignments.first]
title = "First steps"
exercises = ["coin"]
due = "2990-01-01 12:00"

[assignments.limited]
exercises = ["coin"]
quizzes = ["graded"]
max_attempts = 1

[assignments.held]
exercises = ["coin"]
due = "2990-01-01 12:00"
feedback = "after_due"

[assignments.closed]
exercises = ["coin"]
due = "2001-01-01 12:00"
close = "2001-01-02 12:00"

[assignments.secret]
title = "Unreleased title"
exercises = ["coin"]
quizzes = ["exam"]
release = "2990-01-01 12:00"

[assignments.late]
title = "Overdue work"
exercises = ["coin"]
quizzes = ["graded"]
weights = { coin = 3 }
due = "2001-01-01 12:00"
late_percent_per_day = 10
late_percent_max = 30

[assignments.weighted]
exercises = ["coin"]
weights = { coin.coin_update = 0 }

[assignments.shown]
quizzes = ["graded"]
due = "2001-01-01 12:00"
feedback = "after_due"

[assignments.essay]
exercises = ["sketch"]
"""
SKETCH = {
    "files/sketch/ends.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "files/sketch/data/ends.csv": "x,y\n0,0\n",
    "exercises/sketch.py": '''# %% about
minutes = 5
after = []

# %% [markdown]
# # A sketch
#
# Draw the line from $(0, 0)$ to $(1, h)$, and say why.
#
# ![Two ends](ends.svg) They are listed in [a table](data/ends.csv).


# %%
def sketch_plot(height):
    """Draw the line."""
    raise NotImplementedError


sketch_why = ...
''',
    "graders/test_sketch.py": '''from bayeslab import Written, ask, assert_drawn, plot


@plot(lambda rng: {"height": rng.uniform(1, 5)})
def test_sketch_plot(got, want):
    """Draw the line"""
    assert_drawn(got, want, axis_labels="", legend=False)


test_sketch_why = ask("Why is it straight?", Written(), points=2)
''',
    "reference/sketch.py": '''"""Two points make a line."""

from bayeslab import Answer, expects


def sketch_plot(height):
    import matplotlib.pyplot as plt

    plt.plot([0, 1], [0, height])


@expects(sketch_plot)
def line(height):
    return {"curves": [([0, 1], [0, height])]}


def sketch_why():
    return Answer("Two points make a line.")
''',
}
ENDLESS = "def coin_update(k, n, a, b):\n    while True:\n        pass  # {}\n"
PATIENCE_SECONDS = 120


def make_served_course(folder, coin_pack, students, sections=None, settings=ASSIGNMENTS):
    """The coin pack, with an exercise that has a plot and a written answer, and three quizzes."""
    pack = shutil.copytree(coin_pack, folder / "pack")
    write_tree(pack, SKETCH)
    for topic in ("coin", "graded", "exam"):
        text = QUIZ.format(topic=topic, title=f"The {topic} questions")
        text += MANY_TICKS * (topic == "coin")
        write_tree(pack, {f"quizzes/{topic}.py": text})
    rows = "".join(f"{name},{name.title()} Quill,{name}@example.edu\n" for name in students)
    header = "id,name,email"
    if sections:
        header += ",section"
        rows = "".join(f"{row},{s}\n" for row, s in zip(rows.splitlines(), sections, strict=True))
    write_tree(folder, {"roster.csv": f"{header}\n{rows}"})
    course = create_course(folder / "course", folder / "roster.csv", packs=[pack])
    top = f'timezone = "America/New_York"\npacks = ["{pack.as_posix()}"]\n'
    write_tree(course.folder, {"course.toml": top + settings})
    return Course(course.folder)


def sketch_code(why):
    plot = "def sketch_plot(height):\n    plt.plot([0, 1], [0, height])\n"
    return f"import matplotlib.pyplot as plt\n{plot}sketch_why = {why!r}\n"


def eventually(look):
    """The first true value that `look` gives."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.2)
    return found


class Server:
    def __init__(self, course):
        self.course, self.port = course, 0
        self.log = course.folder.parent / "server.log"
        self._unused = [student.id for student in course.roster]

    def start(self, *options):
        command = [sys.executable, "-u", "-m", "bayeslab", "-C", str(self.course.folder), "serve"]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port), "--jobs", "2", *options],
                stdout=log,
                stderr=log,
            )

        def announced():
            text = self.log.read_text("utf-8")
            assert self.process.poll() is None, text
            return re.search(r"http://127\.0\.0\.1:(\d+)", text)

        found = eventually(announced)
        self.address, self.port = found[0], int(found[1])
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)

    def student(self):
        """One whom no other test has used."""
        return self.visitor("student", self._unused.pop(0))

    def instructor(self):
        return self.visitor("instructor", f"Teacher {len(tokens.holders(self.course))}")

    def assistant(self, *sections):
        name = f"Assistant {len(staff.assistants(self.course))}"
        return self.visitor("assistant", staff.appoint(self.course, name, sections).name)

    def visitor(self, role, name):
        return Client(self, name, tokens.issue(self.course, tokens.Holder(role, name)))


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    data: bytes

    @property
    def text(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)


class Client:
    """Uses its token on the API, and a signed-in cookie elsewhere. It follows no redirect."""

    def __init__(self, server, name="", token=""):
        self.server, self.id, self.token = server, name, token
        self.link = addresses.link(server.address, token)
        self.cookie = ""
        if token:
            assert self.post("/join", token=token).status == 303

    def ask(self, method, path, body=None, **headers):
        if path.startswith("/api/") and self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.port)) as connection:
            connection.request(method, path, body, {"Cookie": self.cookie} | headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        self.cookie = reply.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        return reply

    def get(self, path):
        return self.ask("GET", path)

    def post(self, path, fields=(), **more):
        form = {"csrf": field("csrf", self.get("/join").text)} | dict(fields) | more
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.ask("POST", path, urlencode(form, doseq=True), **kind)

    def submit(self, assignment, code, name="work.py"):
        path = f"/api/assignments/{assignment}/submissions?{urlencode({'file': name})}"
        return self.ask("POST", path, code.encode() if isinstance(code, str) else code)

    def graded(self, number):
        """The receipt, once the gradebook has every verdict."""
        book = self.server.course.gradebook
        eventually(lambda: all(work.result for work in book.work_in(number)))
        return self.get(f"/api/submissions/{number}").json

    def hand_in(self, assignment, code, name="work.py"):
        reply = self.submit(assignment, code, name)
        assert reply.status == 200, reply.text
        return self.graded(reply.json["id"])

    def progress(self, assignment):
        listed = self.get("/api/status").json["assignments"]
        return next(each for each in listed if each["name"] == assignment)

    def upload(self, assignment, files):
        """Through the page's form."""
        parts = [FileStorage(io.BytesIO(data), name) for name, data in files.items()]
        csrf = field("csrf", self.get("/join").text)
        boundary, body = encode_multipart(MultiDict({"csrf": csrf, "files": parts}))
        kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self.ask("POST", f"/assignments/{assignment}", body, **kind)

    def read(self, path):
        return words(self.get(path).text)


def words(html):
    """A page as it reads."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def field(name, html):
    return re.search(f'name="{re.escape(name)}" value="([^"]*)"', html)[1]


def points(receipt):
    return sum(part["points"] for piece in receipt["pieces"] for part in piece["result"]["parts"])
