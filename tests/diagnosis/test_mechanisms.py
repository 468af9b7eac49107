"""What the search is built from: solved values, failed edits' effects and remembered calls."""

import ast

import numpy as np
import pytest

from bayeslab.answers.plain import plain
from bayeslab.diagnosis.bracket_edits import regrouped
from bayeslab.diagnosis.closeness import aligned
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.effects import Effects
from bayeslab.diagnosis.expression_edits import data_in
from bayeslab.diagnosis.remembering import Memory
from bayeslab.diagnosis.syntax_trees import places_in
from bayeslab.diagnosis.trials import Trials
from bayeslab.diagnosis.value_search import STAGES, ValueSearch

CASES = [[3, 11, 0.37], [5, 13, 0.61], [4, 17, 0.23], [7, 19, 0.83]]
GRID = "grid = np.linspace(0.1, 0.9, 7)\n"


def defined(body, above=""):
    source = above + "def f(k, n, p):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    names = {"__name__": "__main__", "np": np}
    exec(source, names)
    return Definition(names["f"], ast.parse(source).body[-1], 0, source.split("\n"))


@pytest.fixture
def slipped(monkeypatch):
    monkeypatch.setattr("builtins.__bayeslab__", np, raising=False)

    def slipped(right, old, new):
        own, reference = defined(right.replace(old, new)), defined(right).function
        trials = Trials(own.function, CASES, [plain(reference(*case)) for case in CASES], False)
        trials.survey(np.inf, may_run_away=False)
        trials.times = [1.0] * len(CASES)  # so that the order of the cases is fixed
        own.kinds = trials.kinds["f"]
        trials.note_kinds(own, data_in(own, places_in(own.node)), 0)
        lines = {(own.function, line) for line in own.line_numbers}
        return own, trials, ValueSearch(trials, [own], trials.unedited), lines

    return slipped


@pytest.mark.parametrize(
    ("right", "old", "new", "line"),
    [
        ("v = p * (1 - p) / n\nreturn k + np.sqrt(v)", "p * (1 - p) / n", "p", 2),
        (
            "x = k * np.log(p) + (n - k) * np.log(p + 2)\nreturn np.exp(x)",
            "k * np.log(p) + ",
            "",
            2,
        ),
        ("half = 1.96 * p / n\nreturn k - half, k + half", "1.96", "1.5", 2),
        (
            "t = 0\nfor i in range(k):\n    t += i / (n + p) + 1\nreturn np.exp(t)",
            " / (n + p)",
            "",
            4,
        ),
        (GRID + "y = grid * (n - grid**2)\nreturn np.sqrt(y + k)", " * (n - grid**2)", "", 3),
        (GRID + "w = grid**k * (1 - grid) ** n\nreturn w / w.sum()", " * (1 - grid) ** n", "", 3),
    ],
    ids=["number", "term", "constant", "in a loop", "array", "normalised"],
)
def test_a_formula_is_found_for_the_value_that_is_needed(slipped, right, old, new, line):
    own, trials, search, _ = slipped(right, old, new)
    lines = {(own.function, line)}
    assert any(
        all(trials.error(n, trials.value_with(own, edit, n)) < 1e-6 for n in range(len(CASES)))
        for stage in range(len(STAGES))
        for _, edit in search.edits(lines, stage, np.inf)
    )


def test_a_line_is_suspect_if_it_moves_only_the_wrong_entries(slipped):
    right = "a = k / n\nb = p * 2\nc = a + b\nreturn {'a': a, 'c': c}"
    own, trials, search, lines = slipped(right, "p * 2", "p % 0.1")
    effects = Effects(trials, 0, trials.unedited[0])
    for _, edit in search.nudges(lines):
        effects.note(own, edit, trials.value_with(own, edit, 0))
    assert (own.function, 3) in effects.on_target
    assert effects.off_target == {(own.function, 2)}


def test_labelled_results_are_compared_by_label():
    want = {
        "type": "table",
        "labels": ["a", "b"],
        "columns": ["x", "y"],
        "values": [[1, 2], [3, 4]],
    }
    got = want | {"labels": ["b", "a"], "columns": ["y", "x"], "values": [[4, 3], [2, 1]]}
    assert aligned(got, want) == want["values"]
    assert aligned(got | {"labels": ["b", "c"]}, want) == [[3, 4], [1, 2]]


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("a * 1 - p ** n", "a * (1 - p) ** n"),
        ("sqrt(a) / n", "sqrt(a / n)"),
        ("log(a + n)", "log(a) + n"),
        ("mean(a) > 0", "mean(a > 0)"),
        ("a - b.abs().max()", "(a - b).abs().max()"),
    ],
)
def test_brackets_are_moved(slip, meant):
    assert meant in map(ast.unparse, regrouped(ast.parse(slip, mode="eval").body))


def test_a_slow_call_is_made_once_and_its_result_is_not_shared(monkeypatch):
    monkeypatch.setattr("bayeslab.diagnosis.remembering.QUICK", 0)
    above = "calls = []\ndef row(x):\n    calls.append(x)\n    return [len(x)]\n"
    own = defined("return row([k])", above)
    names, memory = own.function.__globals__, Memory([own])
    memory.recalls = True
    memory(names["row"])([1]).append("damage")
    assert [memory(names["row"])(x) for x in ([1], [1.0], [1])] == [[1]] * 3
    assert (len(own.remembered), len(names["calls"])) == (1, 2)
    memory.recalls = False
    memory(names["row"])([1])
    assert len(names["calls"]) == 3
