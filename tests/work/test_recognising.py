"""Which exercises a file holds, and whether it holds any work on them."""

from types import SimpleNamespace

import pytest

from bayeslab.errors import UserError
from bayeslab.handout.starters import render
from bayeslab.work import Header, held_in, is_untouched, read_work, recognise
from support_judge import RIGHT


def work_of(text):
    return read_work("work", text.encode())


@pytest.mark.parametrize(
    "parameters", ["samples", "theta, data", "prior, likelihood, evidence", "self, prior, lik"]
)
def test_one_function_name_with_other_parameters_is_not_the_exercise(keyring, parameters):
    code = f"def posterior({parameters}):\n    return 1\n".encode()
    with pytest.raises(UserError, match="other parameters"):
        recognise("notes.py", code, keyring.library.items.values())


@pytest.mark.parametrize(
    "line",
    [
        "def posterior(p, l):",
        "def posterior(\n  prior: dict[str, float],  # a, b\n  lik=(1, 2), verbose=False,\n):",
        "posterior = lambda prior, likelihood: 1",
        "def posterior(prior, likelihood)",
    ],
)
def test_one_function_that_fits_is(keyring, line):
    assert held_in(work_of(line), keyring.library.items.values()) == ["discrete_updating"]


def test_a_second_exercise_in_a_file_is_graded_and_a_borrowed_helper_is_not(keyring):
    items, first = keyring.library.items.values(), keyring.library.item("discrete_updating")
    start = Header("coin", 1).line() + "\n" + RIGHT
    both = start + first.solution_code(first.function_ids)
    assert held_in(work_of(both), items) == ["discrete_updating", "coin"]
    assert held_in(work_of(start + first.solution_code(["posterior"])), items) == ["coin"]


@pytest.mark.parametrize(
    ("header", "code", "held"),
    [
        ("one", "q1 = 1\nq2 = 2", ["one"]),
        ("two", "q1 = 1", ["two"]),
        ("of_last_week", "q1 = 1", []),
        ("", "q1 = 1\nq3 = 3", ["two"]),
        ("", "q1 = 1", ["one", "two"]),
    ],
)
def test_headers_tell_apart_exercises_that_share_part_names(header, code, held):
    parts = {"one": ["q1", "q2"], "two": ["q1", "q3"]}
    items = [SimpleNamespace(name=name, part_ids=ids, signatures={}) for name, ids in parts.items()]
    assert held_in(work_of(f"{Header(header, 1).line() * bool(header)}\n{code}"), items) == held


@pytest.mark.parametrize("format", ["py", "ipynb"])
def test_a_starter_is_untouched_until_a_part_is_begun(keyring, format):
    coin = keyring.library.item("coin")
    starter = render(coin, keyring.practice("coin"), 1, format).decode()
    assert is_untouched(work_of(starter), coin)
    assert is_untouched(work_of(starter.replace("\n", "\r\n").replace("# ", "#  ")), coin)
    for old, new in [
        ("raise NotImplementedError", "return 1"),
        ("raise NotImplementedError", "x = 1; raise NotImplementedError"),
        ("coin_estimate = ...", "coin_estimate = 0.5"),
        ("coin_estimate = ...", "x, coin_estimate = 1, 2"),
        ("coin_estimate = ...", "coin_estimate = '''#...'''"),
        ("coin_estimate = ...", "from mine import *"),
    ]:
        assert not is_untouched(work_of(starter.replace(old, new, 1)), coin), new
