"""Right work passes, wrong work is told why, and a mistake is charged once."""

import shutil

import pytest

from bayeslab.answers.slips import find_slip
from bayeslab.answers.values import Mismatch, assert_close
from bayeslab.handout import render
from bayeslab.judge.grader import Grader
from bayeslab.judge.pool import JudgePool, Task
from bayeslab.keys import Keyring
from bayeslab.keys.solutions import solution_source
from bayeslab.pack import Library
from bayeslab.work import Header
from support_judge import MEAN, ODDS, RIGHT, UPDATE, judge_text, odds, part_of, unpassed

MISTAKEN = "def coin_update(k, n, a, b):\n    return a + k, b + n\n"
BUILT_ON_IT = (
    "def coin_mean(k, n, a, b):\n    a, b = coin_update(k, n, a, b)\n    return a / (a + b)\n"
    "coin_estimate = coin_mean(heads, flips, 2, 2)\n"
)


@pytest.mark.parametrize(
    "wrapped",
    ["np.float64(x)", "np.array(x)", "np.array([x])", "[x]", "pd.Series([x])", "Fraction(x)"],
)
def test_any_container_of_the_right_value_passes(grade, wrapped):
    imports = "import numpy as np\nfrom fractions import Fraction\n"
    imports += "import pandas as pd\n" * ("pd." in wrapped)
    assert grade(imports + odds(f"x = (a + k) / (b + n - k)\nreturn {wrapped}")).score == 5


@pytest.mark.parametrize(
    ("body", "slip"),
    [
        ("print(x)", "printed_not_returned"),
        ("x", "nothing_returned"),
        ("return [x, x]", "wrong_shape"),
        ("return str(x)", "wrong_shape"),
        ("return 100 * x", "per_cent"),
        ("return math.log(x)", "log_for_value"),
        ("return math.nan", "nan_result"),
        ("return round(x, 2)", "rounded"),
        ("return x + 1", None),
    ],
)
def test_general_slips_are_named(grade, body, slip):
    part = part_of(grade("import math\n" + odds(f"x = (a + k) / (b + n - k)\n{body}")), "coin_odds")
    assert (part.status, part.points, part.mistake) == ("failed", 0, slip)
    assert part.example.call.startswith("coin_odds(")


def test_a_swapped_pair_is_named(grade):
    swapped = "def coin_update(k, n, a, b):\n    return b + n - k, a + k\n"
    assert part_of(grade(RIGHT + swapped), "coin_update").mistake == "swapped_pair"


def test_changing_an_argument_costs_half(grade):
    text = "def posterior(p, like):\n    p *= like\n    return p / p.sum()\n"
    part = part_of(grade(text, "discrete_updating"), "posterior")
    assert (part.mistake, part.points) == ("input_changed", part.max_points / 2)


def test_a_wrong_edge_costs_half_and_is_named(grade):
    edgy = "def coin_update(k, n, a, b):\n    return a + (k or 1), b + n - k\n"
    part = part_of(grade(RIGHT + edgy), "coin_update")
    assert (part.status, part.points) == ("failed", 1)
    assert "no heads" in part.message
    assert part.example.call.startswith("coin_update(0,")


def test_a_known_mistake_is_charged_once(grade):
    result = grade(MISTAKEN + ODDS + BUILT_ON_IT)
    assert unpassed(result) == {"coin_update": "failed"}
    assert part_of(result, "coin_update").mistake == "flips_for_tails"
    assert part_of(result, "coin_mean").carried_from == "coin_update"
    assert part_of(result, "coin_estimate").carried_from == "coin_update"


def test_nothing_is_carried_from_a_mistake_that_was_not_made(grade):
    result = grade(RIGHT + "def coin_mean(k, n, a, b):\n    return (a + k) / (a + k + b + n)\n")
    assert unpassed(result) == {"coin_mean": "failed"}


@pytest.mark.parametrize("constant", [0, 0.5, None])
def test_constants_earn_nothing_by_carrying(grade, constant):
    text = f"{MISTAKEN}coin_mean = coin_odds = lambda *_: {constant}\ncoin_estimate = {constant}\n"
    assert grade(text).score == 0


def test_a_failure_shows_the_digits_that_differ():
    with pytest.raises(Mismatch, match=r"0\.31104, and should be 0\.31096 \(to within 3e-07\)"):
        assert_close(0.31104, 0.31096)


def test_a_wrong_number_is_never_corrected(grade, keyring):
    part = part_of(grade(RIGHT + "coin_estimate = heads / flips\n"), "coin_estimate")
    right = keyring.grading("coin").answers[1]["coin_estimate"].right
    assert part.mistake == "prior_dropped"
    assert f"{right:.2f}" not in part.message


def test_the_last_value_of_a_reused_name_counts(grade):
    assert unpassed(grade(RIGHT + "coin_estimate = 0.999\n")) == {"coin_estimate": "failed"}


def test_numbers_come_from_the_grader(grade):
    result = grade("heads = 999\nflips = 1000\n" + RIGHT)
    assert result.score == 5
    assert "You changed heads, flips" in result.notes[0]


def test_work_on_another_variant_is_held(grade, keyring):
    numbers = "heads = {heads}\nflips = {flips}\n".format(
        **keyring.grading("coin").variants[2].numbers
    )
    for start in (numbers, Header("coin", 2).line() + "\n"):
        assert unpassed(grade(start + RIGHT, variant=1)) == {"coin_estimate": "pending"}


def test_the_practice_key_says_what_is_left_to_judge(keyring, sandbox):
    grader = Grader(keyring.library.item("coin"), keyring.practice("coin"))
    result = judge_text(sandbox, grader, UPDATE + MEAN + ODDS + "coin_estimate = 0.001\n")
    assert unpassed(result) == {"coin_estimate": "pending"}
    assert "Hidden cases" in result.notes[-1]


def test_a_quiz_sheet_is_judged_like_an_exercise(grade, keyring):
    quiz, key = keyring.library.item("quiz_coins"), keyring.grading("quiz_coins")
    assert grade(solution_source(quiz, key, 1), "quiz_coins").score == 1
    assert unpassed(grade(render(quiz, key, 1, "py"), "quiz_coins")) == {
        "next_flip": "not_attempted"
    }


@pytest.fixture
def editable(coin_pack, tmp_path):
    """A copy of the coin pack, and a way to open a course's keys on it afresh."""
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    return pack, lambda: Keyring(
        Library.open([pack], builtin=False), b"s", tmp_path / "keys", range(3)
    )


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_dealt_numbers_and_questions_outlive_changes_to_the_pack(editable):
    pack, reopen = editable
    before = reopen().grading("coin"), reopen().grading("quiz_coins")
    rewrite(pack / "graders" / "test_coin.py", "integers(21, 60)", "integers(100, 200)")
    rewrite(pack / "quizzes" / "coins.py", "randint(10, 20)", "randint(30, 40)")
    for old in before:
        new = reopen().grading(old.exercise)
        assert new.version != old.version
        assert (new.variants, new.answers) == (old.variants, old.answers)


def test_a_corrected_answer_applies_to_dealt_questions(editable):
    pack, reopen = editable
    before = reopen().grading("quiz_coins").answers[1]["next_flip"].right
    rewrite(pack / "quizzes" / "coins.py", "(k + 1) / (n + 2)", "(k + 1) / (n + 2) / 10")
    assert reopen().grading("quiz_coins").answers[1]["next_flip"].right == pytest.approx(
        before / 10
    )


def test_a_broken_grader_is_never_a_zero_and_stops_no_other(editable):
    pack, reopen = editable
    (pack / "graders" / "test_coin.py").unlink()
    tasks = [
        Task("coin", "a.py", RIGHT.encode(), 1),
        Task("quiz_coins", "q.py", b"next_flip = 7", 1),
    ]
    with JudgePool(reopen(), [], jobs=1) as pool:
        results = {task.exercise: result for task, result in pool.run(tasks)}
    assert set(unpassed(results["coin"]).values()) == {"grader_error"}
    assert unpassed(results["quiz_coins"]) == {"next_flip": "failed"}
    assert "test_coin.py" in pool.faults["coin"]


def test_a_function_that_is_wrong_on_few_cases_is_told_that_most_are_right(grade, keyring):
    first = tuple(keyring.grading("coin").parts["coin_odds"].cases[0].arguments.values())
    body = f"return (a + k) / (b + n - k) + ((k, n, a, b) == {first})"
    part = part_of(grade(odds(body)), "coin_odds")
    assert part.points == 0
    assert part.message == "It is right on most ordinary cases, but not on all of them."


def test_a_solver_that_strays_from_a_rough_start_fails_at_an_edge(grade):
    code = (
        "from scipy import optimize, special\n"
        "def beta_from_quantiles(lower, upper, mass):\n"
        "    tails = [(1 - mass) / 2, (1 + mass) / 2]\n"
        "    misses = lambda pair: special.betainc(*pair, [lower, upper]) - tails\n"
        "    return optimize.root(misses, [2, 2]).x\n"
    )
    part = part_of(grade(code, "choosing_priors"), "beta_from_quantiles")
    assert part.points < part.max_points


NAMED = """
import pandas as pd
from collections import namedtuple
def gamma_exponential_posterior(n, xbar, shape, rate):
    a, b = shape + n, rate + n * xbar
    return {}
"""


@pytest.mark.parametrize(
    ("result", "mistake"),
    [
        ("{'rate': b, 'shape': a}", None),
        ("{'Posterior shape': a, 'postRate': b}", None),
        ("pd.Series({'rate': b, 'shape': a})", None),
        ("pd.Series({'first': a, 'second': b})", None),
        ("namedtuple('Gamma', 'shape rate')(a, b)", None),
        ("namedtuple('Gamma', 'rate shape')(b, a)", "swapped_pair"),
        ("{'rate': a, 'shape': b}", "swapped_pair"),
        ("{'first': a, 'second': b}", "dict_for_tuple"),
        ("{'shape': a, 'shape_and_rate': b}", "dict_for_tuple"),
        ("{'shape': a, 'rate': b, 'old_rate': rate}", "dict_for_tuple"),
    ],
)
def test_keys_are_read_for_a_tuple_where_they_leave_no_doubt(grade, result, mistake):
    part = part_of(grade(NAMED.format(result), "log_grid"), "gamma_exponential_posterior")
    assert (part.status, part.mistake) == ("failed" if mistake else "passed", mistake)
    assert ("(shape, rate)" in part.message) == (mistake == "dict_for_tuple")


@pytest.mark.parametrize(("key", "mistake"), [("mse_map", None), ("other", "dict_for_tuple")])
def test_a_simulation_may_name_its_estimates(grade, key, mistake):
    code = f"""
def simulate_mse(true_mu, sigma2, tau2, n, reps, rng):
    means = rng.normal(true_mu, (sigma2 / n) ** 0.5, reps)
    errors = [((c * means - true_mu) ** 2).mean() for c in (n / (n + sigma2 / tau2), 1)]
    return dict(zip([{key!r}, "mse_mle"], errors))
"""
    part = part_of(grade(code, "map_ridge"), "simulate_mse")
    assert (part.status, part.mistake) == ("failed" if mistake else "passed", mistake)


def test_three_right_values_in_another_order_are_told_so():
    assert find_slip([([3, 1, 2], [1, 2, 3]), ([9, 4, 5], [4, 5, 9])], False) == "wrong_order"
