"""One fault costs one part, and the message names its cause."""

from contextlib import closing
from textwrap import indent

import pytest

from bayeslab.judge.grader import Grader
from bayeslab.sandbox import limits
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import libraries_named_in
from support_judge import (
    ESTIMATE,
    MEAN,
    ODDS,
    RIGHT,
    UPDATE,
    judge_text,
    notebook,
    odds,
    part_of,
    unpassed,
)

FAULTS = {
    "syntax": ("return (a + k / (b", "error", "syntax error"),
    "indent": ("x = 1\n   return x", "error", "syntax error"),
    "open string": ('"""Never closed\nreturn 1', "error", "syntax error"),
    "memory": ("x = []\nwhile True: x.append(bytearray(10**7))", "error", "512 MB"),
    "sys.exit": ("import sys; sys.exit(0)", "error", "ends the program"),
    "os._exit": ("import os; os._exit(0)", "error", "ends the program"),
    "input": ("return float(input('n?'))", "error", "calls input()"),
    "asks again": ("while True:\n    try: input()\n    except Exception: pass", "error", "input()"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "error", "crashes"),
    "recursion": ("return coin_odds(k, n, a, b)", "error", "RecursionError"),
    "huge result": ("return [0.5] * 10**6", "failed", "wrong shape"),
    "endless result": ("import itertools; return itertools.count()", "failed", "wrong shape"),
    "deep disk": (
        "import os\nfor _ in range(25): os.mkdir('d' * 200); os.chdir('d' * 200)\nwhile True: pass",
        "error",
        "to disk",
    ),
    "disk": ("for i in range(10**6): open(str(i), 'wb').write(bytes(10**6))", "error", "to disk"),
}
RUNAWAYS = {
    "loop": "while True: pass",
    "deaf loop": "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
    "loop in C": "import itertools; sum(itertools.repeat(1))",
    "sleep": "import time; time.sleep(1000)",
    "endless prints": "while True: print('x' * 1000)",
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_function_costs_only_itself(grade, name):
    body, status, words = FAULTS[name]
    result = grade(odds(body))
    assert unpassed(result) == {"coin_odds": status}
    assert words in part_of(result, "coin_odds").message


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_function_costs_only_itself(grade, short_limits, name):
    result = grade(
        RIGHT
        + "def coin_mean(k, n, a, b):\n"
        + "".join(f"    {line}\n" for line in RUNAWAYS[name].split("\n"))
    )
    assert unpassed(result) == {"coin_mean": "timeout"}
    assert "limit of 3 s" in part_of(result, "coin_mean").message


def test_a_timeout_points_at_the_line(grade, short_limits):
    location = part_of(grade(odds("x = 0\nwhile x < 1: x *= 2")), "coin_odds").location
    assert (location.where, location.code) == ("line 5", "while x < 1: x *= 2")


def test_a_loop_at_an_edge_keeps_the_ordinary_half(grade, short_limits):
    looping = "def coin_update(k, n, a, b):\n    while not k: pass\n    return a + k, b + n - k\n"
    part = part_of(grade(RIGHT + looping), "coin_update")
    assert (part.status, part.points) == ("timeout", 1)
    assert "no heads" in part.message


@pytest.mark.parametrize(
    "scratch",
    [
        "1 / 0",
        "print(undefined",
        "import no_such_module",
        "while True: pass",
        "import os; os._exit(0)",
        "raise SystemExit",
        "raise KeyboardInterrupt",
        "name = input('name?')",
        "hog = []\nwhile True: hog.append(bytearray(10**7))",
        "await something()",
    ],
)
def test_a_failing_statement_that_an_answer_may_need_costs_nothing(grade, short_limits, scratch):
    needed = "if flips:\n" + indent(scratch + "\nflips += 0\n", "    ")
    result = grade(notebook(UPDATE, needed, MEAN, ODDS, ESTIMATE))
    assert result.score == 5
    assert "It was skipped" in result.notes[0]


def test_no_innocent_line_is_blamed_when_time_is_used_up(grade, short_limits, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 0.3)
    endless = "while flips: flips += 1\n" * 100
    result = grade(endless + UPDATE + MEAN + ODDS + "coin_estimate = coin_mean(heads, flips, 2, 2)")
    part = part_of(result, "coin_estimate")
    assert (unpassed(result), part.location.code) == ({part.id: "timeout"}, endless[:23])


def test_prints_and_warnings_cost_nothing(grade):
    noise = (
        "import warnings, sys, numpy as np\n"
        "warnings.simplefilter('error')\n"
        "np.seterr(all='raise')\n"
        "for _ in range(200): print('x' * 10**6)\n"
        "for i in range(10**6): print(i)\n"
    )
    body = "print('θ', k); warnings.warn('careful'); np.log(0); sys.stdout.close()"
    result = grade(noise + odds(body + "\nreturn (a + k) / (b + n - k)"))
    assert (result.score, result.notes) == (5, [])


def test_a_failed_statement_is_named_as_the_cause_of_a_missing_name(grade):
    part = part_of(grade("import nmupy as np\n" + odds("return np.divide(a + k, b)")), "coin_odds")
    assert "NameError" in part.message
    assert "Line 1 raises ModuleNotFoundError" in part.message


def test_a_deleted_cell_is_unanswered_and_keeps_the_maximum(grade):
    result = grade(notebook(UPDATE, MEAN, ESTIMATE))
    assert (unpassed(result), result.max_score) == ({"coin_odds": "not_attempted"}, 5)


def test_an_answer_turned_into_markdown_is_pointed_out(grade):
    result = grade(notebook(UPDATE, MEAN, ("markdown", ODDS), ESTIMATE))
    assert result.score == 4
    assert "cell 3, which is not a code cell" in part_of(result, "coin_odds").message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(grade, encoding):
    assert grade(("# Zoë\n" + RIGHT).replace("\n", "\r\n").encode(encoding)).score == 5


def test_threads_and_scratch_files_work(grade):
    body = (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "import os; os.makedirs('out', exist_ok=True)\n"
        "with open('out/k', 'w') as f: f.write(str(k))\n"
        "with ThreadPoolExecutor(4) as pool: k = pool.submit(int, open('out/k').read()).result()\n"
        "return (a + k) / (b + n - k)"
    )
    assert grade(odds(body)).score == 5


def test_unseeded_generators_repeat(grade):
    draws = "np.random.default_rng().random() + np.random.rand() + random.Random().random()"
    text = f"import random, numpy as np\ncoin_estimate = {draws} + random.random()\n"
    assert len({part_of(grade(text), "coin_estimate").answer for _ in range(3)} - {None}) == 1


def test_without_fork_a_plain_child_gives_the_same_verdicts(keyring, short_limits, monkeypatch):
    monkeypatch.setenv("BAYESLAB_CONFINEMENT", "plain")
    text = (
        "import os; flips = os._exit(3)\n"
        + RIGHT
        + "def coin_mean(k, n, a, b):\n    while True: pass\n"
    )
    with closing(Sandbox([], [], own_code=True)) as sandbox:
        result = judge_text(sandbox, Grader.for_grading(keyring, "coin"), text)
        assert sandbox.mode == "none"
    assert unpassed(result) == {"coin_mean": "timeout"}
    assert "Line 1 ends the program" in result.notes[0]


def test_slow_top_level_code_is_not_run_again_after_every_crash(grade, monkeypatch):
    monkeypatch.setattr(limits, "RELOAD_SECONDS", 0.05)
    start = "import os, time\nwaited = [time.sleep(0.3)]\ncoin_update = lambda *_: os._exit(0)\n"
    result = grade(start + MEAN + "coin_odds = lambda *_: waited\n" + ESTIMATE)
    assert unpassed(result) == {"coin_update": "error", "coin_odds": "error"}
    assert "NameError" in part_of(result, "coin_odds").message


def test_a_check_preloads_only_what_the_file_uses():
    code = "import scipy\n# matplotlib.pyplot is not imported\nscipy.stats.beta(1, 1)"
    assert libraries_named_in(code) == ["scipy.stats"]
