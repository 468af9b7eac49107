"""A written answer's whole way: starter, judge, the author's rubric and the marker's page."""

import json

from bayeslab.course.folder import Course
from bayeslab.work.outputs import Output, outputs_by_answer
from bayeslab.work.written import answer_cell, closing_cell
from support_course import command, write_tree
from support_marking import (
    PACK,
    QUESTION,
    Visitor,
    figure,
    make_app,
    make_essay_course,
    token_for,
    totals,
)

RUBRIC = """
from bayeslab import rubric

@rubric("why")
def _():
    return [({}, "Names the variance"), (1, "Has a figure")]
"""


def prose(source, **more):
    return {"cell_type": "markdown", "source": source, **more}


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": list(outputs)}


def printed(text):
    return {"name": "stdout", "text": [text]}


def outputs(*cells):
    data = json.dumps({"cells": cells}).encode()
    return outputs_by_answer("a.ipynb", data, ["why"]).get("why")


def test_from_a_notebook_to_a_mark_by_the_authors_rubric(tmp_path):
    course = make_essay_course(tmp_path)
    reference = tmp_path / "pack/reference/essay.py"
    reference.write_text(PACK["reference/essay.py"] + RUBRIC.format(2))
    cells = [
        code("def double(x):\n    return 2 * x"),
        prose(answer_cell("why") + r" As $\theta \approx \frac12$."),
        code("shown = 1", figure("AAAA")),
        prose(closing_cell("why")),
    ]
    write_tree(tmp_path, {"in/ada/essay.ipynb": json.dumps({"cells": cells})})
    command(course, "grade", "first", tmp_path / "in", "-j", 1)
    marker = Visitor(make_app(Course(course.folder)), token_for(course, "instructor", "Grace"))
    page = marker.get(f"/teach/first/marking/{QUESTION}")
    for wanted in ("say why it narrows", "<mi>θ</mi><mo>≈</mo>", "base64,AAAA", "Has a figure"):
        assert wanted in page.text

    reference.write_text(PACK["reference/essay.py"] + RUBRIC.format(3))
    command(course, "mark", "first", "ada", "why", "--item", 1)
    reference.write_text(PACK["reference/essay.py"] + RUBRIC.format(0.5))
    assert "+3  Names" in command(course, "rubric", "first", "why")
    assert totals(course)["ada"] == 5


def test_outputs_come_from_the_answer_and_the_code_next_to_it():
    found = outputs(
        code("far()", figure("FAR0")),
        prose("## Plot it"),
        code("near()", figure("NEAR"), {"data": {"text/plain": "[<matplotlib.lines.Line2D>]"}}),
        code("bayeslab.check('why')", printed("ada")),
        prose("Why?"),
        prose(answer_cell("why") + "So.", attachments={"a.png": {"image/png": "PAST"}}),
        code("inside()", printed("\x1b[31m0.4\n"), {"ename": "ValueError", "evalue": "no"}),
        prose(closing_cell("why")),
        code("below()", figure("NEXT"), printed("another task")),
    )
    assert [(out.content.rpartition(",")[2], out.inside) for out in found] == [
        ("NEAR", False),
        ("PAST", True),
        ("0.4", True),
        ("ValueError: no", True),
        ("NEXT", False),
    ]


def test_an_answer_in_a_string_has_the_figures_above_it_but_not_another_answers():
    other = [prose(answer_cell("how")), code("a()", figure("HOW0")), prose(closing_cell("how"))]
    assert outputs(*other, code('why = "So."')) == []
    assert outputs(code("a()", figure("AAAA")), code('why = "So."')) == [
        Output("figure", "data:image/png;base64,AAAA", inside=False)
    ]


def test_odd_outputs_are_noted_or_left_out():
    odd = [figure('"><script>'), None, {"data": 3}, {"data": {"text/html": "<iframe>"}}]
    found = outputs(code('why = "So."', *odd, *[printed("x" * 9000)] * 99))
    assert [out.kind for out in found[:3]] == ["note", "note", "text"]
    assert len(found) == 31 and len(found[2].content) < 4100
