"""A wrong function is told where and why, and is never told the fix or a hidden case."""

import linecache
from functools import partial

import pandas as pd
import pytest

from bayeslab.answers.arguments import store
from bayeslab.answers.plain import plain
from bayeslab.diagnosis import explaining
from bayeslab.diagnosis.examining import Shared
from bayeslab.diagnosis.explaining import explain, explain_file, explain_in_pool
from bayeslab.diagnosis.outside_functions import TopLevel
from bayeslab.diagnosis.patterns import Observed, pattern_in
from bayeslab.judge.grader import Grader
from bayeslab.judge.grading import grade
from bayeslab.judge.pool import JudgePool
from bayeslab.judge.verdicts import GradingRun
from bayeslab.judge.worker import Task
from bayeslab.results import PartResult
from bayeslab.sandbox.kernel import KernelSource
from bayeslab.sandbox.session import LiveProcess
from bayeslab.work import Cell, Work, read_work
from support_judge import MEAN, ODDS, RIGHT, UPDATE, judge_text, notebook, odds, part_of

RIGHT_WEIGHT = "def data_weight(n, alpha, beta):\n    return same(n / (n + alpha + beta))"
SLIP = odds("top = a + k\nbottom = b + n + k\nreturn top / bottom")


@pytest.fixture
def explained(keyring, sandbox):
    def explained(text, exercise="coin"):
        grader = Grader.for_grading(keyring, exercise)
        verdict = judge_text(sandbox, grader, text)
        result = explain_file(sandbox, grader, read_work("w", text.encode()), 1, {}, verdict)
        assert [(p.status, p.points) for p in result.parts] == [
            (p.status, p.points) for p in verdict.parts
        ]
        return result

    return explained


@pytest.mark.parametrize(
    ("body", "words", "line"),
    [
        ("top = a + k\nbottom = b + n + k\nreturn top / bottom", "`b + n + k`", "bottom ="),
        ("top = a + k + 1\nbottom = b + n - k\nreturn top / bottom", "small change", "top ="),
        ("top = a + k\nbottom = b + n\nreturn top / bottom", "small change", "bottom ="),
        ("x = 1\nreturn x * (a + k / (b + n - k))", "small change", "return"),
        ("top = sum([a + k, 1 / (b + n - k)])\nreturn top", "small change", "top ="),
        ("tails = flips - k\nreturn (a + k) / (b + tails)", "`flips`", "tails ="),
        (
            "t = b\nfor i in range(n - k):\n    t += 1\n    return (a + k) / t",
            "inside the loop",
            "return",
        ),
        ("return ((a + k) ^ 2) / (a + k) / (b + n - k)", "`**`", "return"),
        (
            "from scipy.integrate import quad\nt = quad(abs, 0, a + k)\nreturn t / (b + n - k)",
            "two numbers",
            "t = quad",
        ),
        ("raise NotImplementedError\nreturn (a + k) / (b + n - k)", "never reached", "raise"),
        ("odds = (a + k) / (b + n - k)\nraise NotImplementedError", "still there", "raise"),
        ("tails = n - k\nreturn (a + k) / (b + tials)", "`tails`", "return"),
        ("import numpy as np\nreturn np.min(0, a / b)", "which axis", "return"),
        ("raise (a + k) / (b + n - k)", "takes `return`", "raise"),
        ("return a if abs < k else b", "without being called", "return"),
        ("if n = 0:\n    return 1", "Comparing takes `==`", "if"),
        ("return (a + k)b", "needs a `*`", "return"),
        ("return np.divide(a + k, b + n - k)", "import numpy as np", "return"),
        ("return (a + k)(1 / (b + n - k))", "needs a `*`", "return"),
        ("return (2 + k) / (3 + n - k) ** 3", "never uses its parameter `a`", "return"),
        ("if k > n:\n    return k * n % a % b", "can end without", "if"),
        ("top = a + k\nbottom = b + 0\nreturn top / bottom", "another formula", "bottom ="),
        ("x = a, b\nreturn x[0] / x[1]", "another formula", "x ="),
        (
            "t = 0\nfor x in (b, n, -k):\n    t = x\nreturn (a + k) / (t + 99)",
            "only the last pass",
            "t = x",
        ),
        ("return 2(a + k) / 2b", "`*` between", "return"),
    ],
)
def test_the_line_and_the_cause_are_named(explained, body, words, line):
    part = part_of(explained(odds(body)), "coin_odds")
    assert words in part.message
    assert part.location.code.startswith(line)
    assert "(a + k) / (b + n - k)" not in part.message


def test_a_slip_is_found_in_a_loop_that_never_ends(explained, short_limits):
    text = odds("t, i = a, 0\nwhile i < k:\n    t += 1\n    i *= 1\nreturn t / (b + n - k)")
    assert part_of(explained(text), "coin_odds").location.code == "i *= 1"


def test_with_no_time_left_only_what_the_code_shows_is_said(explained, monkeypatch):
    monkeypatch.setattr(explaining, "Shared", partial(Shared, seconds_left=0))
    assert not part_of(explained(SLIP), "coin_odds").location
    unread = part_of(
        explained(odds("tails = flips - k\nreturn (a + k) / (b + tails)")), "coin_odds"
    )
    assert "`flips`" in unread.message


def test_a_modules_line_is_not_shown_as_the_files(keyring, sandbox):
    grader = Grader.for_grading(keyring, "coin")
    code = "from lib.own import *" + "\nx = 1" * 20
    files = {"lib/own.py": SLIP.partition("coin_estimate")[0].encode()}
    verdict = judge_text(sandbox, grader, code, files=files)
    result = explain_file(sandbox, grader, read_work("w", code.encode()), 1, files, verdict)
    assert (part_of(result, "coin_odds").status, part_of(result, "coin_odds").location) == (
        "failed",
        None,
    )


@pytest.mark.parametrize(("last", "words"), [([], "It uses coin_mean"), ([MEAN], "cell again")])
def test_a_kernels_wrong_number_is_traced_to_its_function(keyring, last, words):
    grader = Grader(keyring.library.exercises["coin"], keyring.grading("coin"))
    cells = [MEAN.replace("a + k", "a - k"), "m = coin_mean(heads, flips, 2, 2)"]
    cells += ["coin_estimate = m", *last]
    exec("\n".join(cells), names := {"In": cells, **grader.numbers(1)})
    source = KernelSource(names, grader.load(Work([]), 1, {}))
    run = GradingRun(grader, None, 1, typed=Work([Cell(each, 1) for each in cells]))
    result = explain(run, source, grade(run, source))
    assert words in part_of(result, "coin_estimate").message


def test_a_slip_that_may_lie_in_a_module_is_not_blamed_on_its_caller_alone(keyring, sandbox):
    grader, files = (
        Grader.for_grading(keyring, "coin"),
        {"own.py": b"def top(a, k): return a + k + 1"},
    )
    code = "from own import top\n" + odds("x = top(a, k)\nreturn x / (b + n - k)")
    verdict = judge_text(sandbox, grader, code, files=files)
    result = explain_file(sandbox, grader, read_work("w", code.encode()), 1, files, verdict)
    assert "`top` comes from a module" in part_of(result, "coin_odds").message


def test_a_return_at_the_margin_is_named(explained):
    part = part_of(
        explained(RIGHT + "def coin_odds(k, n, a, b):\n    x = k\n\nreturn x"), "coin_odds"
    )
    assert ("not indented" in part.message, part.location.code) == (True, "return x")


@pytest.mark.parametrize(("more", "is_named"), [("", True), (RIGHT_WEIGHT, False)])
def test_wrong_answers_are_traced_to_a_helper_that_only_they_use(explained, more, is_named):
    code = "def same(x):\n    return x\n"
    code += "sprout_data_weight = same(9)\nseeds_for_99 = same(sprout_alpha)\n"
    part = part_of(explained(code + more, "shrinkage"), "seeds_for_99")
    assert (
        "Like sprout_data_weight, it is worked out with your `same`" in part.message
    ) == is_named


def test_a_chain_of_errors_is_traced_to_a_misspelt_file(explained):
    code = "import pandas as pd\ntable = pd.read_csv('greenhouse')\n"
    code += "rows = len(table)\nusable_trays = rows"
    result = explained(code, "regression")
    part = part_of(result, "usable_trays")
    assert (part.location.where, result.notes) == ("line 2", [])
    assert part.message.endswith("meant to be `greenhouse.csv`?")


def test_a_slip_in_a_helper_is_found_in_its_cell(explained):
    helper = "def ratio(x, y):\n    return y / x"
    using = "def coin_odds(k, n, a, b):\n    top = a + k\n    return ratio(top, b + n - k) - 0"
    result = explained(notebook(UPDATE, MEAN, helper.replace("y / x", "x / y / y"), using))
    assert part_of(result, "coin_odds").location.where == "cell 3, line 2"


def test_a_slip_is_found_behind_a_name_that_scratch_code_took(explained):
    text = odds("top = sum([a, k])\nreturn top / (b + n + k)") + "sum = 3\n"
    assert part_of(explained(text), "coin_odds").location.code.startswith("return")


def test_a_second_slip_is_found_behind_the_first(explained):
    first = "def coin_update(k, n, a, b):\n    return a * k, b + n - k\n"
    second = (
        "def coin_mean(k, n, a, b):\n    x, y = coin_update(k, n, a, b)\n    return x / (x * y)\n"
    )
    result = explained(first + second + ODDS)
    assert [part.location.where for part in result.parts[:2]] == ["line 2", "line 5"]


def test_a_slip_in_a_shared_helper_is_shown_for_both_parts(explained):
    helper = "def tails(k, n):\n    return n + k\n"
    both = (UPDATE + ODDS).replace("n - k", "tails(k, n)")
    result = explained(helper + both + MEAN)
    assert {part_of(result, p).location.where for p in ("coin_update", "coin_odds")} == {"line 2"}


def test_a_helper_that_serves_a_right_part_is_searched_too(explained):
    helper = "def odds(a, b, k, m):\n    return (a + k) / (b + m) + m % 3\n"
    using = UPDATE.replace("b + n - k", "b + n - k + 0 * odds(a, b, k, n)")
    result = explained(
        helper + using + MEAN + ODDS.replace("(a + k) / (b + n - k)", "odds(a, b, k, n - k)")
    )
    assert part_of(result, "coin_odds").location.where == "line 2"


def test_an_edit_that_comes_close_is_not_called_a_repair(explained):
    text = odds("b += n - k + 0.037\na = a * k\nreturn a / b + 0.0013")
    part = part_of(explained(text), "coin_odds")
    assert (part.message, part.location) == ("It is not right on ordinary cases.", None)


def test_a_parameter_that_hides_an_import_is_named(explained):
    code = "from scipy.stats import beta\ndef equal_tailed_interval(k, n, alpha, beta, level):\n"
    result = explained(code + "    return beta.interval(level, 1, 1)", "credible_intervals")
    assert "hides the function" in part_of(result, "equal_tailed_interval").message


@pytest.mark.parametrize(
    ("code", "part", "words"),
    [
        ("quartic_loss_choice = b", "quartic_loss_choice", "needs quotes"),
        ("mode_risk_formula = (a + 1) / b**2", "mode_risk_formula", "needs quotes"),
        ("mode_risk_formula = 2a / b", "mode_risk_formula", "needs quotes"),
        ("quartic_loss_choice = “b”", "quartic_loss_choice", "curly"),
        ("best_plan_risk == 5", "best_plan_risk", "one `=`"),
        ("def f():\n    best_plan_risk = 5", "best_plan_risk", "indented"),
        ("best_plan_risk = 65.8%", "best_plan_risk", "percentage needs quotes"),
        ("best_plan_risk = f()\ndef f(): return 1", "best_plan_risk", "further down, at line 2"),
        ("best_plan_risk = 5 ^ 2", "best_plan_risk", "not a power"),
        ("def binomal_map(k, n, alpha, beta): return 1", "binomial_map", "Rename it"),
        ("best_plan_risk = ...\nbest_plans_risk = 2", "best_plan_risk", "`best_plans_risk`"),
    ],
)
def test_slips_outside_functions_are_named(explained, code, part, words):
    assert words in part_of(explained(code, "point_estimates"), part).message


@pytest.mark.parametrize(
    "broken",
    [
        "def coin_update(k, n, a, b)\n    return a + k, b + n - k\n",
        "def coin_update(k, n, a, b):\nx = a + k\n    y = b + n - k\n    return x, y\n",
        "def coin_update(k, n, a, b):\n    x = (a + k\nreturn x, b + n - k\n",
    ],
)
def test_one_syntax_error_is_one_message(explained, broken):
    using = (
        "def coin_mean(k, n, a, b):\n    a, b = coin_update(k, n, a, b)\n    return a / (a + b)\n"
    )
    result = explained(broken + using + ODDS + "coin_estimate = coin_mean(heads, flips, 2, 2)")
    said = [*(part.message for part in result.parts), *result.notes]
    assert ([text for text in said if "has a syntax error" in text], result.notes) == (said[:1], [])


def test_an_untouched_starter_gets_no_remark(keyring):
    for exercise in keyring.library.exercises.values():
        numbers = exercise.stub.text_of("numbers")
        work = read_work("w", f"{numbers}\n{exercise.starter_code}".encode())
        top_level = TopLevel(work, exercise.part_ids, work.code)
        for name, part in exercise.parts.items():
            assert not list(top_level.remarks(part, PartResult(name, "not_attempted", 0, 1)))


def test_nothing_is_said_where_nothing_is_known(explained, grade):
    text = odds("x = k * 7919 + n * a\nreturn x % 13 + b / 7")
    assert explained(text) == grade(text)


def test_no_hidden_case_is_sent_and_right_work_costs_nothing(keyring, sandbox, monkeypatch):
    grader, sent = Grader.for_grading(keyring, "coin"), []
    verdicts = {text: judge_text(sandbox, grader, text) for text in (RIGHT, SLIP)}
    run_all = LiveProcess.run_all
    monkeypatch.setattr(LiveProcess, "run_all", lambda *a: sent.extend(a[1]) or run_all(*a))
    for text, verdict in verdicts.items():
        assert not sent
        work = read_work("w", text.encode())
        result = explain_file(sandbox, grader, work, 1, {}, verdict)
    assert explain_file(sandbox, grader, work, 1, {}, result) == result != verdict
    key = grader.practice.parts["coin_odds"]
    practice = [list(case.arguments.values()) for case in (*key.cases, *key.small)]
    calls = [call.arguments for errand in sent for call in errand.job.calls if call.arguments]
    calls += [case for errand in sent for case in errand.job.options.get("cases", [])]
    assert calls and all(call in practice for call in calls)


def test_a_kernel_is_told_the_line_and_keeps_its_function(keyring, monkeypatch):
    monkeypatch.setitem(linecache.cache, "<input>", (0, None, SLIP.splitlines(True), "<input>"))
    grader = Grader(keyring.library.exercises["coin"], keyring.practice("coin"))
    names = {"__name__": "__main__", **grader.numbers(1)}
    exec(compile(SLIP, "<input>", "exec"), names)
    run, code = GradingRun(grader, None, 1), names["coin_odds"].__code__
    source = KernelSource(names, grader.load(read_work("w", b""), 1, {}))
    part = part_of(explain(run, source, grade(run, source)), "coin_odds")
    assert (part.location.code, names["coin_odds"].__code__) == ("bottom = b + n + k", code)


def test_a_pool_explains_on_demand(keyring):
    task = Task("coin", "coin.py", SLIP.encode(), 1)
    with JudgePool(keyring, [keyring.folder], jobs=1) as pool:
        verdict = pool.submit(task).result()
        result = explain_in_pool(pool, task, verdict).result()
    assert part_of(verdict, "coin_odds").location is None
    assert part_of(result, "coin_odds").location.where == "line 5"


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        (lambda n: n / 7, lambda n: 3 * n / 7, "3 times"),
        (lambda n: n / 7, lambda n: n / 7 - 0.5, "too small by 0.5"),
        (lambda n: n / 7, lambda n: 1 - n / 7, "1 minus"),
        (lambda n: n / 7, lambda n: n**3 / 7, "right only when `n` is 1"),
        (lambda n: n / 7, lambda n: 4, "whatever it is given"),
        (lambda n: [n, 1, 2], lambda n: [n, n * 9, 2], "entry [1]"),
        (lambda n: [n, 1], lambda n: [n * n + n, n + 1], "right proportions"),
        (lambda n: [n, 1, 8], lambda n: [1, 8], "whatever"),
        (lambda n: n / 7, lambda n: n**2 + 1, ""),
    ],
)
def test_what_the_results_show_is_said(right, wrong, words):
    calls = [
        Observed({"n": store(n)}, wrong(n), right(n), wrong(n) == right(n)) for n in range(1, 7)
    ]
    assert words in pattern_in(calls) and bool(pattern_in(calls)) == bool(words)


@pytest.mark.parametrize("make", [pd.Series, pd.DataFrame, lambda v: dict(enumerate(v))])
def test_tables_are_compared_like_any_other_argument(make):
    tables = [make([n, 2.0, 3.0]) for n in range(4)]
    calls = [Observed({"table": store(table)}, plain(table), 0.5, False) for table in tables]
    assert "returns `table` unchanged" in pattern_in(calls)


def test_a_failure_of_the_diagnosis_leaves_the_verdict(explained, grade, monkeypatch):
    monkeypatch.setattr("bayeslab.diagnosis.examining.Examination.remark", lambda *_: 1 / 0)
    assert explained(SLIP) == grade(SLIP)


@pytest.mark.parametrize(
    ("loop", "line"),
    [
        ("for x in [0.07, a + k, 0.03]:\n    top = x", "top = x"),
        ("for x in [0]:\n    top = a + max([-1] * k + [-0.5])", "top = a"),
    ],
)
def test_a_lost_maximum_and_a_value_for_its_place_are_found(explained, loop, line):
    part = part_of(explained(odds(f"top = 0\n{loop}\nreturn top / (b + n - k)")), "coin_odds")
    assert "small change" in part.message and part.location.code.startswith(line)


def test_the_only_calculation_is_pointed_to_when_no_edit_mends_it(explained):
    part = part_of(explained(odds("x = (k * 7919 + n * a) % 13 + b\nreturn x")), "coin_odds")
    assert "only hand values on" in part.message and part.location.code.startswith("x =")
