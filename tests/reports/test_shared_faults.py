"""Functions that differ only in local names, comments or docstrings share one search."""

import pytest
from msgspec.structs import replace

from bayeslab.diagnosis.patterns import SHOWN
from bayeslab.reports.shared_faults import borrowed, wrong_functions
from bayeslab.results import Location
from bayeslab.work import read_work
from support_judge import odds, part_of

FIRST = "def coin_odds(k, n, a, b):\n    top = a + k\n    return top / (b + n + k)\n"
SECOND = '''def coin_mean(k, n, a, b): ...
def coin_odds(heads, total, a, b):
    """Like coin_mean."""
    # Successes first.

    größe = a+heads
    return größe/(b+total+heads)  # done
'''


@pytest.fixture
def wrong(grade):
    result = grade(odds("return (a + k) / (b + n + k)"))
    result = replace(result, parts=[part_of(result, "coin_odds")])
    return lambda text: wrong_functions(read_work("w", text.encode()), result)[0]


def lent(wrong, remark):
    twin, place = wrong(FIRST), Location("line 3", "return top / (b + n + k)")
    explained = replace(twin.verdict, message=f"{twin.verdict.message} {remark}", location=place)
    return borrowed(wrong(SECOND), twin, explained)


def test_names_comments_and_docstrings_make_no_difference_but_code_does(wrong):
    assert wrong(FIRST).likeness == wrong(SECOND).likeness
    for old, new in [("n + k", "k + n"), ("top", "sum"), ("return top", "return outside")]:
        assert wrong(FIRST.replace(old, new)).likeness != wrong(FIRST).likeness


def test_a_remark_is_put_in_the_students_own_lines_and_names(wrong):
    pattern = f"{SHOWN}it is right only when `k` is 0."
    part = lent(wrong, f"`top`, line 2, `return`. {pattern} Look at `b + n + k`, on line 3.")
    assert part.message.endswith(
        f"`größe`, line 6, `return`. {pattern} Look at `b+total+heads`, on line 7."
    )
    assert part.location == Location("line 7", "return größe/(b+total+heads)  # done")


@pytest.mark.parametrize("remark", ["See line 40.", "See `top / (b`."])
def test_nothing_of_another_students_file_is_passed_on(wrong, remark):
    assert lent(wrong, remark) is None
