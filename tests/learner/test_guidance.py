"""The path that a learner is led along, in a terminal, a notebook and the live page."""

import json
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from bayeslab.commands import program
from bayeslab.commands.check import show_afresh
from bayeslab.learner import notebook
from bayeslab.learner.checking import Saved, check_files
from bayeslab.learner.expected_plots import expected_sketch
from bayeslab.learner.live_page import live_page
from bayeslab.learner.workspace import Workspace
from bayeslab.results import Example, ExerciseResult, Location, PartResult
from bayeslab.terminal import details_of, printable, result_text

WEIGHT = "def data_weight(n, alpha, beta):\n    return n / (n + alpha + beta)\n"
MODE = (
    "def posterior_mean(k, n, alpha, beta):\n    return (alpha + k - 1) / (alpha + beta + n - 2)\n"
)
BAD_PLOT = """
import matplotlib.pyplot as plt
def plot_shrinkage(proportion, priors, n_max):
    plt.plot([1, n_max], [0, 1], label="<script>")
    plt.legend()
"""


@pytest.fixture
def script(cli, here):
    cli("fetch", "shrinkage", "--classic")
    path = here / "shrinkage.py"
    starter = path.read_text("utf-8")
    return lambda code: path.write_text(starter + code, "utf-8")


@pytest.fixture
def cell(script, monkeypatch):
    """Runs code as a notebook's cell, and gives what bayeslab displayed."""
    shown, names = [], {}
    output = SimpleNamespace(can_change=True, show=shown.append)
    monkeypatch.setattr(notebook, "_Output", lambda: output)
    exec("import bayeslab\nbayeslab.start('shrinkage', variant=0)", names)

    def cell(code):
        exec(code, names)
        return tuple(shown.pop().values())

    return cell


def test_check_leads_with_the_first_fix_and_the_hint_speaks_to_it(script, cli):
    script(WEIGHT + MODE + "def n_for_weight(target, alpha, beta):\n    return [][0]\n")
    said = cli("check")
    assert said.index("Fix this first: posterior_mean") < said.index("mode") < said.index("passed")
    assert "run `bayeslab hint posterior_mean`." in said
    assert "Can an average over (0, 1) be 0?" in cli("hint")
    assert "The posterior is a Beta" in cli("hint")
    assert "stops at line" in cli("hint", "n_for_weight")


def test_an_unforeseen_slip_is_traced_after_the_verdict(script, cli):
    script(WEIGHT.replace("+ beta", "- beta"))
    verdict, _, more = cli("check").partition("A closer look at data_weight")
    assert "0 of 14 points" in verdict and "return n / (n + alpha - beta)" in more
    assert "Look again at line" in cli("hint")


def test_a_finished_exercise_offers_its_quiz_and_the_next(script, cli):
    worked = CliRunner().invoke(program, ["solution", "--yes"]).output
    script(worked[worked.index("\nimport ") :])
    said = cli("check")
    assert "`bayeslab quiz shrinkage`" in said and "`bayeslab fetch map_ridge`" in said


def test_a_parts_solution_derives_it_and_no_other(script, cli):
    said = cli("solution", "posterior_mean", "--yes")
    assert "first parameter over the sum" in said and "uses your own data_weight" in said
    assert "99" not in said and "n / (n + alpha + beta)" not in said


def test_a_cell_checks_one_part_and_keeps_the_others_points(cell):
    runaway = "def n_for_weight(target, alpha, beta):\n    raise SystemExit('it was called')\n"
    plain, html = cell(WEIGHT + runaway + "bayeslab.check('data_weight')")
    assert "passed" in plain and "n_for_weight" not in html
    plain, html = cell("seeds_for_99 = '<b>'\nbayeslab.check('seeds_for_99')")
    assert "1 of 14 points so far" in plain and "&lt;b&gt;" in html and "<b>" not in html


def test_a_cell_charges_an_unforeseen_mistake_once(cell):
    wrong = "def data_weight(n, alpha, beta):\n    return 0.123\n"
    mean = "def posterior_mean(k, n, alpha, beta):\n    w = data_weight(n, alpha, beta)\n"
    mean += "    return w * k / n + (1 - w) * alpha / (alpha + beta)\n"
    assert "passed" in cell(wrong + mean + "bayeslab.check(posterior_mean)")[0]


def test_hints_and_solutions_are_typeset_and_an_unearned_one_is_folded(cell):
    assert "hint 1 of 2" in cell("bayeslab.hint('data_weight')")[1]
    markdown = cell("bayeslab.solution('data_weight')")[1]
    assert markdown.startswith("<details>") and r"\frac{n}" in markdown and "```python" in markdown
    assert "<details>" not in cell("bayeslab.solution('data_weight')")[1]


def test_a_failed_plot_stands_beside_the_expected_one(cell):
    html = cell(BAD_PLOT + "bayeslab.check('plot_shrinkage')")[1]
    assert html.count("<figure>") == 2 and "<script>" not in html


def test_a_course_never_shows_the_one_picture_that_is_graded(script, here):
    key = Workspace(here).practice_key("shrinkage")
    plot = key.parts["plot_shrinkage"]
    fixed = {"plot_shrinkage": replace(plot, cases=plot.cases[:1] * 2)}
    assert expected_sketch(replace(key, answers={}), "plot_shrinkage")
    assert expected_sketch(replace(key, parts=fixed), "plot_shrinkage")
    assert not expected_sketch(replace(key, answers={}, parts=fixed), "plot_shrinkage")


def test_the_live_page_has_statement_verdicts_and_figures_at_its_own_address(script, here):
    script(WEIGHT + BAD_PLOT)
    found = check_files([Saved.read(here / "shrinkage.py")])
    get = build_opener(ProxyHandler({})).open
    with live_page() as page, get(f"{page.address}events", timeout=60) as events:
        assert b"Checking" in events.readline()
        page.show(found)
        with get(page.address) as response:
            html = response.read().decode()
        assert all(text in html for text in ("<math", "data:image/png", "<svg", "1 of 14 points"))
        page.warn("<i>torn")
        views = (json.loads(line[6:]) for line in events if line.startswith(b"data: "))
        assert any("&lt;i&gt;torn" in view["verdicts"] for view in views)
        with pytest.raises(HTTPError) as refusal:
            get(page.address.removesuffix(page.path))
        refusal.value.close()


def test_one_fault_is_explained_once_and_cannot_drive_the_terminal():
    fault = {"message": "Broken \x1b[2J here.", "location": Location("line 3", "x = (")}
    parts = [PartResult(name, "error", 0, 1, **fault) for name in ("first", "second")]
    text = result_text(ExerciseResult("toy", "Toy", "", parts))
    assert text.count("Broken") == 1 and "The same as for first" in text and "\x1b[2J" not in text
    assert printable("a\u202eb\nc") == "a b c" and printable("b\nc", lines=True) == "b\nc"


def test_a_hint_keeps_the_cause_and_speaks_of_no_call_that_was_not_made(script, cli):
    script(
        WEIGHT.replace("n / (n + alpha + beta)", "n * (n + alpha + beta)^-1") + "seeds_for_99 = b"
    )
    cli("check")
    assert "is not a power" in " ".join(cli("hint", "data_weight").split())
    typed = cli("hint", "seeds_for_99")
    assert "NameError" in typed and "Run" not in typed


def test_the_hint_goes_to_an_attempt_that_grading_does_not_see(script, cli):
    script("def n_for_weight(target, alpha, beta):\n    raise NotImplementedError\n    return 1\n")
    cli("check")
    assert cli("hint").startswith("n_for_weight: ")


@pytest.mark.parametrize("value", ["numpy.ones(3)", "0.5", "..."])
def test_a_check_of_a_value_asks_for_its_name_in_quotes(script, capsys, value):
    exec(f"import bayeslab, numpy\nbayeslab.check({value})", {})
    assert "in quotes" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("got", "is_code"),
    [
        ("a figure with 7 series", False),
        ("4 chains of 500 draws", False),
        ("1,000 draws", False),
        ("0.5 on the first of 1800 calls", False),
        ("no model that can be judged", False),
        ("[0.5, nan, inf]", True),
        ("'too narrow'", True),
        ("None", True),
    ],
)
def test_only_values_are_highlighted_as_code(got, is_code):
    part = PartResult("f", "failed", 0, 1, example=Example("f()", got, "Wrong."))
    assert ("gave", got, is_code) in details_of(part)


def test_a_wrong_number_is_echoed_once():
    part = PartResult("x", "failed", 0, 1, message="0.33333333 is off.", answer="0.333333333333")
    assert len(details_of(part)) == 1
    assert len(details_of(replace(part, message="That is the mode."))) == 2


def test_a_watch_in_a_short_terminal_keeps_the_first_fix_in_sight(
    script, here, capsys, monkeypatch
):
    script(MODE)
    found = check_files([Saved.read(here / "shrinkage.py")])
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    for height in (14, 60):
        monkeypatch.setenv("LINES", str(height))
        show_afresh(found)
        shown = capsys.readouterr().out
        assert "Fix this first" in "".join(shown.splitlines()[-height:])
        assert (shown.index("Fix this first") < shown.index("data_weight")) == (height == 60)
