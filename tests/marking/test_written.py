import json

import pytest

from bayeslab.handout import render
from bayeslab.pack import Library
from bayeslab.work import read_work
from bayeslab.work.written import answer_cell, closing_cell, resumed, written_answers

START, END = answer_cell("why_so"), closing_cell("why_so")
SAID = r"It shrinks: $\theta \approx \frac12$."
CODE = "code:"


def notebook(*cells):
    listed = [
        {"cell_type": "code" if c.startswith(CODE) else "markdown", "source": c.removeprefix(CODE)}
        for c in cells
    ]
    return read_work("a.ipynb", json.dumps({"cells": listed}).encode())


def script(*cells):
    written = [
        f"# %%\n{cell.removeprefix(CODE)}"
        if cell.startswith(CODE)
        else "# %% [markdown]\n" + "\n".join(f"# {line}".rstrip() for line in cell.split("\n"))
        for cell in cells
    ]
    return read_work("a.py", "\n\n".join(written).encode())


@pytest.mark.parametrize("file", [notebook, script])
@pytest.mark.parametrize(
    "cells",
    [
        [f"**Your answer to `why_so`:**\n\n{SAID}", END],
        [f"{START}\n{SAID}", END],
        [f"**Your answer to `why_so`:** {SAID}", END],
        [f"**Your answer to `why_so`:**\n\n*Write it here.* {SAID}", END],
        [f"Your answer to why_so: {SAID}", END],
        [f"### your answer to why\\_so\n{SAID}", END],
        [START, SAID, END],
        [SAID, END],
        [START, f"{END}\n\n{SAID}"],
        [START, SAID, END, resumed(END, "Your answer to `why_so` is marked by a person.")],
        [START, END, SAID],
        [START, END, SAID, "**Another question (2 points).**"],
        [START, END, SAID, resumed(END, "More prose.")],
        ["**Why (2 points).**", SAID, START, END],
        [f"{SAID}\n\n{END}"],
        [f"{START}\n{SAID}"],
        [START, SAID],
        [f"{CODE}{START}\n{SAID}", END],
        [f"{START}\nA draft", END, f"{START}\n{SAID}", END, START, END],
    ],
)
def test_an_answer_survives_hurried_editing(file, cells):
    work = file("## Why?\n\nExplain.", f"{CODE}x = 1", *cells, "## Next", f"{CODE}y = ...")
    assert written_answers(work) == {"why_so": SAID}


@pytest.mark.parametrize("file", [notebook, script])
def test_an_untouched_cell_is_no_answer(file):
    assert written_answers(file("## Why?", START, END, resumed(END, "More."), f"{CODE}y = 1")) == {}


@pytest.mark.parametrize("file", [notebook, script])
def test_code_between_the_two_cells_is_part_of_the_answer(file):
    other = [answer_cell("other") + "\nYes.", closing_cell("other")]
    assert written_answers(file(START, f"{CODE}plt.plot(x)", "## So\nIt rises.", END, *other)) == {
        "why_so": "~~~~python\nplt.plot(x)\n~~~~\n\n## So\nIt rises.",
        "other": "Yes.",
    }


@pytest.mark.parametrize("typed", [SAID, f'"""{SAID}"""', f'r"""\n{SAID}\n"""'])
def test_a_script_may_hold_the_answer_outside_comments(typed):
    text = f"# %% [markdown]\n# **Your answer to `why_so`:**\n{typed}\n# %% [markdown]\n# {END}\n"
    assert written_answers(read_work("a.py", text.encode())) == {"why_so": SAID}


def test_in_a_real_starter_an_answer_that_was_typed_over_is_found_whole(course):
    key = course.keyring.practice("essay")
    starter = render(course.library.item("essay"), key, 1, "ipynb")
    cells = [
        CODE * (cell["cell_type"] == "code") + "".join(cell["source"])
        for cell in json.loads(starter)["cells"]
    ]
    at = cells.index(answer_cell("why"))
    assert written_answers(notebook(*cells)) == {}
    assert written_answers(notebook(*cells[:at], *cells[at + 1 :])) == {}
    assert written_answers(notebook(*cells[: at + 1], *cells[at + 2 :])) == {}
    cells[at : at + 1] = ["First.", f"{CODE}plot()", "Second."]
    assert written_answers(notebook(*cells)) == {
        "why": "First.\n\n~~~~python\nplot()\n~~~~\n\nSecond."
    }
    with_closing_line = written_answers(notebook(*cells))
    cells.remove(closing_cell("why"))
    assert written_answers(notebook(*cells)) == written_answers(script(*cells)) == with_closing_line
    assert written_answers(notebook(*cells[:at], *cells[at + 3 :])) == {}


@pytest.mark.parametrize("file", [notebook, script])
@pytest.mark.parametrize(
    ("inside", "below", "found"),
    [
        ([], ["### Mine\nYes.", "And so."], "### Mine\nYes.\n\nAnd so."),
        ([], [f"{CODE}# It shrinks."], "~~~~python\n# It shrinks.\n~~~~"),
        (["Begun."], [f"{CODE}scratch()", "Ended."], "Begun.\n\nEnded."),
        ([], [f"{CODE}bayeslab.hint()", f"{CODE}why = 'A string.'"], None),
    ],
)
def test_cells_added_below_the_closing_line_of_a_real_starter(course, file, inside, below, found):
    starter = render(course.library.item("essay"), course.keyring.practice("essay"), 1, "ipynb")
    cells = [
        CODE * (cell["cell_type"] == "code") + "".join(cell["source"])
        for cell in json.loads(starter)["cells"]
    ]
    at = cells.index(closing_cell("why"))
    cells[at : at + 1] = [*inside, cells[at], *below]
    assert written_answers(file(*cells)).get("why") == found


def test_a_parts_own_question_comes_before_the_prose_of_the_parts_above():
    regression = Library.open().exercises["regression"]
    assert regression.question_of("soil_advice").startswith("In three or four sentences")
    assert regression.question_of("plot_growth_prediction").startswith("## Predicting a new tray")
