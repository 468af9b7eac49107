"""Where no small edit mends a function, a line is pointed to only on good evidence."""

import ast

import numpy as np
import pytest

from bayeslab.answers.plain import plain
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.narrowing import Narrowing
from bayeslab.diagnosis.trials import Trials

CASES = [[k, 9] for k in range(1, 6)]
INTERVAL = "p = k / n\nhalf = (p / n) ** 0.5\nreturn p - half, p + half"
THREE = (
    "mean = k / n\nspread = 0\nfor i in range(k):\n    spread += i / 3\nreturn mean, spread + 2, n"
)


def defined(body):
    source = "def f(k, n):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    names = {"__name__": "__main__", "np": np, "other": abs}
    exec(source, names)
    return Definition(names["f"], ast.parse(source).body[0], 0, source.split("\n"))


@pytest.fixture
def narrowed(monkeypatch):
    monkeypatch.setattr("builtins.__bayeslab__", np, raising=False)

    def narrowed(right, old, new, tried_small_edits=True, doubtful=()):
        own, reference = defined(right.replace(old, new)), defined(right).function
        trials = Trials(own.function, CASES, [plain(reference(*case)) for case in CASES], False)
        trials.survey(np.inf, may_run_away=False)
        narrowing = Narrowing(trials, [own], [], doubtful)
        narrowing.solve(np.inf)
        return [(clue.kind, clue.line) for clue in narrowing.clues(tried_small_edits)]

    return narrowed


@pytest.mark.parametrize(
    ("right", "old", "new", "found"),
    [
        (INTERVAL, "(p / n) ** 0.5", "k % 4 + 3", [("solved", 3)]),
        (INTERVAL, "p = k / n", "p = 3 / (k + 7)", [("solved", 2)]),
        (THREE, "k / n", "k % 4 + 3", [("only_source", 2)]),
        ("a = k / n\nreturn np.r_[a, [k, n], a * 2]", "a * 2", "a**k", [("only_source", 3)]),
        ("out = []\nout.append(k / n)\nreturn out", "k / n", "k % 4", [("only_calculation", 3)]),
    ],
)
def test_the_only_line_that_can_be_at_fault_is_named(narrowed, right, old, new, found):
    assert narrowed(right, old, new) == found


@pytest.mark.parametrize(
    ("right", "old", "new"),
    [
        (THREE, "i / 3", "i % 2"),  # the loop and the `return` both serve the wrong entry
        ("p = k / n\nq = p * 3\nreturn q - 1, q + 1", "k / n", "k % 4 + 3"),  # either would do
        ("p = k / n\nreturn p * 3", "k / n", "k % 4 + 3"),  # one number can always be solved for
        ("e = [k / n, k * 3]\nlo = e[0]\nhi = e[1] + 1\nreturn lo, hi", "k * 3", "k"),
    ],
)
def test_no_line_is_named_where_two_could_be_at_fault(narrowed, right, old, new):
    assert narrowed(right, old, new) == []


def test_a_line_that_hands_on_or_calls_a_wrong_part_is_not_cleared_unseen(narrowed):
    assert narrowed("x = k / n\nreturn x", "k / n", "k * 3", tried_small_edits=False) == []
    assert narrowed("x = other(k) / n\nreturn x", "/ n", "* 3", doubtful=["other"]) == []
