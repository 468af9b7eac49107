"""A mistake is charged once, foreseen or not, and a grader's own slip is charged to nobody."""

import collections
import re
import shutil
import sys
import traceback
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import pytest

from bayeslab.answers.containers import Container, container_of, put_in
from bayeslab.judge import grading
from bayeslab.judge.grader import Grader
from bayeslab.judge.relaying import _with_integers
from bayeslab.judge.verdicts import GradingRun
from bayeslab.keys import Keyring
from bayeslab.pack import Library
from bayeslab.parts.tested import LocalCaller
from bayeslab.sandbox.kernel import KernelSource
from bayeslab.sandbox.watch import TakingLong, Watch
from bayeslab.work import Work
from support_judge import ODDS, RIGHT, judge_text, odds, part_of, unpassed

LATER = """
def coin_mean(k, n, a, b):
    a, b = coin_update(k, n, a=a, b=b)
    return a / (a + b)
def coin_odds(k, n, a, b):
    mean = coin_mean(k, n, a, b)
    return mean / (1 - mean)
coin_estimate = coin_mean(heads, flips, 2, 2)
"""


def update(body):
    return f"def coin_update(k, n, a, b):\n    {body}\n"


@pytest.mark.parametrize(
    "body",
    [
        "return a + k + 1, b + n - k",
        "return float('nan'), b",
        "return a + k, b + n - kk",
        "print(a + k, b + n - k)",
        "return (a + k, b + n - k",
    ],
)
def test_an_unforeseen_mistake_costs_only_its_own_part(grade, body):
    result = grade(update(body) + LATER)
    assert list(unpassed(result)) == ["coin_update"]
    assert {part.carried_from for part in result.parts[1:]} == {"coin_update"}


@pytest.mark.parametrize(
    ("earlier", "mean"),
    [
        ("np.array([a + k + 1, b + n - k])", "(p := coin_update(k, n, a, b))[0] / p.sum()"),
        ("[a + k + 1, b + n - k]", "(p := coin_update(k, n, a, b) + [0])[0] / sum(p)"),
        ("dict(x=a + k + 1, y=b + n - k)", "(p := coin_update(k, n, a, b))['x'] / sum(p.values())"),
        ("Pair(a + k + 1, b + n - k)", "(p := coin_update(k, n, a, b)).x / (p.x + p.y)"),
        ("pd.Series([a, b], ['x', 'y'])", "(p := coin_update(k, n, a, b)).x / p.sum()"),
        ("pd.Series([a + k + 1]), b", "(p := coin_update(k, n, a, b))[0].iloc[0] / (a + b + n)"),
        ("{0: a + k + 1, 1: b}", "(p := coin_update(k, n, a, b))[0] / sum(p.values())"),
        ("{i: kk for i in (0, 1)}", "(p := coin_update(k, n, a, b))[0] / sum(p.values())"),
        ("{'x': a + kk, 'y': b}", "(p := coin_update(k, n, a, b))['x'] / sum(p.values())"),
        ("dict(zip(['x', 'y'], kk))", "(p := coin_update(k, n, a, b))['x'] / sum(p.values())"),
        ("Pair(a + kk, b)", "(p := coin_update(k, n, a, b)).x / (p.x + p.y)"),
        ("pd.Series(dict(x=kk, y=b))", "(p := coin_update(k, n, a, b)).x / p.sum()"),
        ("pd.DataFrame({'u': kk}).u", "(p := coin_update(k, n, a, b)).iloc[0] / p.sum()"),
        ("np.array([a + kk, b])", "(p := coin_update(k, n, a, b))[0] / p.sum()"),
        ("a + k + 1, b + n - k", "((p := coin_update(k, n))[0] + a - 2) / (sum(p) + a + b - 4)"),
    ],
)
def test_a_later_part_may_count_on_the_students_own_container_and_defaults(grade, earlier, mean):
    code = (
        "import collections, numpy as np, pandas as pd\nPair = collections.namedtuple('P', 'x y')\n"
    )
    code += f"{RIGHT}def coin_update(k, n, a=2, b=2):\n    return {earlier}\n"
    result = grade(f"{code}def coin_mean(k, n, a, b):\n    return {mean}\n")
    assert list(unpassed(result)) == ["coin_update"]


def test_a_later_part_may_count_on_the_container_that_was_asked_for(grade):
    code = RIGHT + update("return [a + k, b + n - k, 0]")
    code += "def coin_mean(k, n, a, b):\n    return (p := coin_update(k, n, a, b) + ())[0] / sum(p)"
    assert list(unpassed(grade(code))) == ["coin_update"]


def test_a_stand_in_puts_each_value_under_the_key_that_means_it():
    found = put_in(container_of({"std": 0, "mean": 0}), (1, 2), ["mean", "sd"])
    assert list(found.items()) == [("std", 2), ("mean", 1)]


def test_a_later_part_may_pass_a_list_where_the_cases_hold_arrays(grade):
    code = """
def posterior(prior, likelihood):
    return [p * q for p, q in zip(prior, likelihood)]
def batch_posterior(prior, likelihoods):
    for row in likelihoods:
        prior = posterior(list(prior), tuple(row))
    return prior
"""
    assert part_of(grade(code, "discrete_updating"), "batch_posterior").carried_from == "posterior"


IN_A_MODULE = {
    "mine.py": (update("return a + k + 1, b") + LATER.split("coin_estimate")[0]).encode()
}


@pytest.mark.parametrize(
    "code",
    [
        "from mine import *\ncoin_estimate = coin_mean(heads, flips, 2, 2)",
        "import mine\nfrom mine import coin_update, coin_mean\n"
        "def coin_odds(*given):\n    return mine.coin_odds(*given)\n"
        "coin_estimate = mine.coin_mean(heads, flips, 2, 2)",
    ],
)
def test_a_mistake_is_charged_once_inside_the_students_own_module(grade, code):
    result = grade(code, files=IN_A_MODULE)
    assert list(unpassed(result)) == ["coin_update"]
    assert {part.carried_from for part in result.parts[1:]} == {"coin_update"}


WRONG_UPDATE = update("return a + k + 1, b")
ESTIMATED = "\ncoin_estimate = coin_mean(heads, flips, 2, 2)\n"
MINE = IN_A_MODULE["mine.py"].decode()
ARRANGEMENTS = {
    "package": ("from lib.core import *" + ESTIMATED, {"lib/core.py": MINE}),
    "written by the file": (
        f"open('made.py', 'w').write({MINE!r})\nfrom made import *" + ESTIMATED,
        {},
    ),
    "wrapper": (
        "import mine\nfrom mine import coin_mean, coin_odds\n"
        + update("return mine.coin_update(k, n, a, b)")
        + ESTIMATED,
        {"mine.py": MINE},
    ),
    "default argument": (
        "from mine import *" + ESTIMATED,
        {
            "mine.py": MINE.replace(
                "b):\n    a, b = coin_update", "b, f=coin_update):\n    a, b = f"
            )
        },
    ),
    "worked out on import": (
        "from mine import *\ncoin_estimate = (FIRST + heads) / (flips + 4)",
        {"mine.py": MINE + "FIRST = coin_update(0, 0, 2, 2)[0]"},
    ),
    "syntax error": ("from mine import *" + ESTIMATED, {"mine.py": MINE.replace("+ 1, b", "+ (1")}),
    "other name": (MINE.replace("coin_update", "up") + "coin_update = up" + ESTIMATED, {}),
    "closure": (
        "def make(extra):\n    return lambda k, n, a, b: (a + k + extra, b)\n"
        f"table = [make(1)]\ncoin_update = table[0]\n{LATER.replace('coin_update', 'table[0]')}",
        {},
    ),
    "methods": (
        "class C:\n  def up(self, k, n, a, b): return a + k + 1, b\n"
        "  def mean(self, *given): return (p := self.up(*given))[0] / sum(p)\n"
        f"coin_update, coin_mean = C().up, C().mean\n{ODDS}{ESTIMATED}",
        {},
    ),
    "a namesake": (
        f"import h\n{RIGHT}{WRONG_UPDATE}"
        "def coin_mean(k, n, a, b):\n    return h.coin_update(coin_update(k, n, a, b))",
        {"h.py": "def coin_update(p):\n    return p[0] / sum(p)"},
    ),
    "decorated": (f"def d(f):\n  return lambda *a, **k: f(*a, **k)\n@d\n{WRONG_UPDATE}{LATER}", {}),
    "a line below the return": (update("return\n    a + k, b + n - k") + LATER, {}),
    "cached": (f"import functools\n@functools.cache\n{WRONG_UPDATE}{LATER}", {}),
    "raise left in": (update("raise NotImplementedError\n    return a + k, b + n - k") + LATER, {}),
}


@pytest.mark.parametrize(("code", "files"), ARRANGEMENTS.values(), ids=ARRANGEMENTS)
def test_a_mistake_is_charged_once_however_the_work_is_arranged(grade, code, files):
    result = grade(code, files={name: text.encode() for name, text in files.items()})
    assert list(unpassed(result)) == ["coin_update"]
    assert "It uses" not in result.parts[0].message
    assert not result.notes


def test_a_part_may_rest_on_one_further_down_but_two_cannot_rest_on_each_other(grade):
    mean = "def coin_mean(k, n, a, b):\n    return 1 / (1 + 1 / coin_odds(k, n, a, b))\n"
    assert list(unpassed(grade(odds("return k + 1") + mean))) == ["coin_odds"]
    circle = odds("return 1 / (1 / coin_mean(k, n, a, b) - 1)") + mean
    assert len(unpassed(grade(circle))) == 1


@pytest.mark.parametrize(("first", "status"), [("7.5", "passed"), ("...", "error")])
def test_a_number_is_worked_out_again_from_the_right_earlier_number(grade, first, status):
    code = f"sprout_data_weight = {first}\nsprout_estimate = sprout_data_weight * seeds_sprouted"
    code += " / seeds_sown + (1 - sprout_data_weight) * sprout_alpha / (sprout_alpha + sprout_beta)"
    assert part_of(grade(code, "shrinkage"), "sprout_estimate").status == status


@pytest.mark.parametrize("k", ["[(k - n - 1) ** 0.5]", "[10**400, 1]", "[[1], [2, 3]]"])
def test_odd_arguments_of_a_stand_in_are_the_students_fault(grade, k):
    code = f"{WRONG_UPDATE}def coin_mean(k, n, a, b):\n    return coin_update({k}, n, a, b)"
    assert part_of(grade(code), "coin_mean").status == "error"


def test_a_result_of_any_class_has_a_container_or_none():
    class Series(list):
        pass

    odd = type("Odd", (tuple,), {"_fields": property(len)})
    assert [container_of(each) for each in (Series([1]), odd([1]), {"\ud800": 1})] == [None] * 3
    assert container_of(collections.OrderedDict(a=1)) == Container("dict", ("a",))


def test_a_kernel_keeps_nothing_of_a_second_chance_even_if_its_time_runs_out(keyring, short_limits):
    names, grader = {}, Grader(keyring.library.exercises["coin"], keyring.practice("coin"))
    code = f"import functools\n{WRONG_UPDATE}fast = functools.cache(coin_update)\n"
    exec(code + LATER.replace("coin_update", "fast").partition("coin_estimate")[0], names)
    source = KernelSource(names, grader.load(Work([]), 1, {}))

    def judged(reference):
        exec(reference, right := {})
        opened = lambda answer: nullcontext(LocalCaller(right, answer))  # noqa: E731
        return part_of(grading.grade(GradingRun(grader, None, 1), source, opened), "coin_mean")

    assert judged(RIGHT.partition("coin_estimate")[0]).carried_from == "coin_update"
    assert (names["fast"].cache_info().currsize, names["coin_update"](1, 2, 3, 4)) == (0, (5, 4))
    assert judged(update("while True: pass")).status == "failed"


def test_a_count_that_is_put_right_can_be_used_as_a_size():
    assert [type(each) for each in _with_integers([3.0, 0.5])] == [int, float]


def test_a_table_gets_the_students_own_columns():
    own = container_of(pd.DataFrame({"a": [0], "b": [0]}))
    assert put_in(own, [(1, 2), (3, 4)]).b.tolist() == [2, 4]


def test_a_call_on_an_array_is_answered_entry_by_entry(grade):
    code = "import numpy as np\ndef soft_threshold(z, t):\n    return z - t\n"
    code += "def laplace_map_mean(x, sigma2, b):\n"
    code += "    return soft_threshold(np.array([0, np.mean(x)]), sigma2 / len(x) / b)[1]"
    assert part_of(grade(code, "lasso_map"), "laplace_map_mean").carried_from == "soft_threshold"


@pytest.mark.parametrize("later", ["", "[::-1]"])
def test_a_call_on_a_table_is_answered_row_by_row(grade, later):
    code = "import numpy as np\ndef posterior(prior, likelihood):\n    j = prior * likelihood**2\n"
    code += "    return j / j.sum(axis=-1, keepdims=True)\n"
    code += "def sequential_posteriors(prior, likelihoods):\n"
    code += f"    return np.vstack([prior, posterior(prior, likelihoods.cumprod(axis=0)){later}])"
    part = part_of(grade(code, "discrete_updating"), "sequential_posteriors")
    assert (part.status == "passed") == (not later)


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ("j = prior * likelihood**2\n    return j / j.sum()", False),
        ("return [float(p) * float(q) for p, q in zip(prior, likelihood)]", False),
        ("return prior * likelihood", True),
        ("return prior * likelihod", True),
    ],
)
def test_rows_earn_nothing_if_the_students_function_could_not_take_them(grade, body, passes):
    code = f"import numpy as np\ndef posterior(prior, likelihood):\n    {body}\n"
    code += "def sequential_posteriors(prior, likelihoods):\n"
    code += "    return np.vstack([prior, posterior(prior, likelihoods.cumprod(axis=0))])"
    part = part_of(grade(code, "discrete_updating"), "sequential_posteriors")
    assert (part.status == "passed") == passes


@pytest.mark.parametrize("body", ["pass", "return 1, 2", "return a + k + 1, b"])
@pytest.mark.parametrize("taking", ["import *", "import coin_update"])
@pytest.mark.parametrize("starter", ["", update("raise NotImplementedError")])
def test_only_an_attempt_in_a_module_carries(grade, starter, taking, body):
    files = {"mine.py": update(body).encode()}
    result = grade(f"{starter}from mine {taking}\n{LATER}", files=files)
    assert (part_of(result, "coin_mean").status == "passed") == ("k" in body)


def test_a_call_that_is_beyond_the_reference_goes_to_the_students_function(grade):
    code = "def posterior_mean(k, n, a, b):\n    return (k + a) / (n + a * b)\n"
    code += "def data_weight(n, a, b):\n"
    code += "    return posterior_mean(n, n, a, b) - posterior_mean(0, n, a, b)"
    assert part_of(grade(code, "shrinkage"), "data_weight").status == "passed"


def test_no_mistake_is_named_that_an_unwritten_part_may_account_for(grade):
    part = part_of(grade(update("return 1, 1") + LATER), "coin_odds")
    assert not part.mistake and "Put that right first" in part.message


def test_an_answer_from_a_wrong_sampler_is_worked_out_from_right_draws(grade):
    code = "import numpy as np\ndef sample_schools(y, sigma, draws, rng):\n    return y.draws\n"
    code += "coaching_mean = sample_schools(school_y, school_sigma, 20_000, np.random)['mu'].mean()"
    assert part_of(grade(code, "hierarchical"), "coaching_mean").carried_from == "sample_schools"


def test_a_modules_function_is_known_by_what_it_is_and_not_by_its_name(grade):
    other = b"def coin_update(x):\n    return x\n"
    mine = update("return 1, 2") + "def coin_mean(k, n, a, b):\n    return other.coin_update(k)\n"
    files = {
        "other.py": other,
        "mine.py": f"import other\n{mine}".replace("coin_update(k,", "up(k,").encode(),
    }
    result = grade("from mine import up as coin_update, coin_mean", files=files)
    assert part_of(result, "coin_mean").status == "failed"
    assert "coin_update" not in part_of(result, "coin_mean").message


WALK = """
import os
def metropolis_step(log_target, current, step_size, rng):
    return current + rng.normal(0, step_size)
def metropolis_chain(log_target, start, step_size, n_steps, rng):
    def own(theta):
        {body}
    states = [start]
    for _ in range(n_steps):
        states.append(metropolis_step(own, states[-1], step_size, rng))
    return states
"""


def test_the_reference_calls_back_a_function_that_the_student_passes(grade):
    result = grade(WALK.format(body="return log_target(theta)"), "metropolis")
    chain = part_of(result, "metropolis_chain")
    assert (chain.status, chain.carried_from) == ("passed", "metropolis_step")


@pytest.mark.parametrize(
    "body",
    [
        "return -log_target(theta)",
        "return 1 / 0",
        "return object()",
        "os._exit(0)",
        "while True: pass",
        "return metropolis_step(own, theta, 1, rng)",
    ],
)
def test_a_passed_function_that_goes_wrong_earns_nothing(grade, short_limits, body):
    result = grade(WALK.format(body=body), "metropolis")
    assert part_of(result, "metropolis_chain").status == "failed"


def test_a_long_second_chance_gives_way_to_other_work(grade, monkeypatch):
    def late_when_called_back(watch):
        if any(
            frame.f_code.co_name == "call_lent"
            for frame, _ in traceback.walk_stack(sys._getframe())
        ):
            raise TakingLong

    monkeypatch.setattr(Watch, "give_way_if_late", late_when_called_back)
    with pytest.raises(TakingLong):
        grade(WALK.format(body="return log_target(theta)"), "metropolis")


@pytest.mark.slow
@pytest.mark.parametrize("wrong", ["metropolis_step", "metropolis_chain"])
def test_a_wrong_sampler_does_not_cost_the_answers_of_a_long_chain(grade, wrong):
    right = (Path(__file__).parents[1] / "solutions" / "loops" / "metropolis.py").read_text()
    code = re.sub(r"(?m)^(flashes|coast_sd|walker_\w+al|walker_at) = .*", "", right)
    code = re.sub(rf"(def {wrong}.*\n)", r"\1    step_size /= 1000\n", code)
    assert unpassed(grade(code, "metropolis")).keys() - {"high_acceptance_meaning"} == {wrong}


def test_hidden_cases_cannot_be_spelt_out_as_missing_libraries(grade):
    names = " ".join(f"z{k}_{n}" for k in range(40) for n in range(40))
    result = grade(f"# import {names}\n" + odds("return __import__(f'z{k}_{n}')"))
    assert len(result.missing_libraries) == 1


def test_two_mistakes_are_each_charged_once(grade):
    result = grade(update("return a + k + 1, b") + LATER.replace("a / (a + b)", "b / (a + b)"))
    assert list(unpassed(result)) == ["coin_update", "coin_mean"]
    assert "even if coin_update were right" in part_of(result, "coin_mean").message


@pytest.mark.parametrize(
    ("head", "notes"), [("import numpy", 1), ("import numpy as np", 0), ("import math as np", 0)]
)
def test_an_import_of_the_starters_that_was_lost_costs_nothing(grade, head, notes):
    code = (
        f"{head}\ndef data_weight(n, alpha, beta):\n    return np.sqrt(n**2) / (n + alpha + beta)"
    )
    result = grade(code, "shrinkage")
    assert part_of(result, "data_weight").status == "passed"
    assert ["`import numpy as np`" in note for note in result.notes] == [True] * notes


def test_a_call_that_the_reference_could_not_answer_is_not_said_to_be_wrong_in_itself(grade):
    code = "def coin_update(k, n, a, b, extra=0):\n    return k, 2\n"
    code += "def coin_mean(k, n, a, b):\n    return coin_update(k, n, a, b, extra=1)[0]"
    assert "Put that right first" in part_of(grade(code), "coin_mean").message


@pytest.mark.parametrize(
    "body",
    [
        "raise NotImplementedError",
        "pass",
        "return 1, 2",
        "return np.array([0.6, np.nan])",
        "p = ...\n    return p",
        '"To do."\n    ...',
    ],
)
def test_an_untouched_part_carries_nothing(grade, body):
    assert grade(update(body) + LATER).score == 0


def test_a_carried_answer_does_not_show_what_the_reference_gave(grade, keyring):
    part = part_of(grade(update("return a + k + 9, b") + LATER), "coin_estimate")
    right = keyring.grading("coin").answers[1]["coin_estimate"].right
    assert (part.status, f"{right:.3f}" in repr(part)) == ("passed", False)


def test_an_earlier_part_is_named_only_if_it_is_called(grade):
    result = grade(
        RIGHT + update("return 1, 2") + "def coin_mean(k, n, a, b):\n    return k / 99\n"
    )
    assert "coin_update" not in part_of(result, "coin_mean").message


def test_work_that_is_wrong_in_the_same_way_has_the_same_behaviour(grade):
    bodies = ["return a + k", "return sum([k, a]) * 1.0", "return a - k"]
    first, same, other = (part_of(grade(odds(body)), "coin_odds").behaviour for body in bodies)
    assert first == same != other


@pytest.mark.parametrize(
    ("body", "status"),
    [("return (a + k) / (b + n - k) + 1e-9", "grader_error"), ("return None", "failed")],
)
def test_a_typo_on_a_graders_other_branch_is_ours(coin_pack, sandbox, tmp_path, body, status):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    grader = pack / "graders" / "test_coin.py"
    branch = '"""The odds of heads"""\n    if got != want:\n        abs(got - want).is_small()'
    grader.write_text(grader.read_text().replace('"""The odds of heads"""', branch))
    keys = Keyring(Library.open([pack], builtin=False), b"s", tmp_path / "keys", range(2))
    result = judge_text(sandbox, Grader.for_grading(keys, "coin"), odds(body))
    assert unpassed(result) == {"coin_odds": status}
    assert ("in test_coin.py, line" in result.parts[2].message) == (status == "grader_error")
