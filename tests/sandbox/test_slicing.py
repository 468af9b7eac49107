"""Leaving statements out changes no answer, and leaves out what students' scratch code is like."""

import random
from pathlib import Path

import numpy as np
import pytest

from bayeslab.sandbox.loading import load
from bayeslab.sandbox.runner import Runner
from bayeslab.sandbox.slicing import Slicer
from bayeslab.sandbox.statements import statements_in
from bayeslab.sandbox.tidy import tidy_plan
from bayeslab.sandbox.wire import Load

SOLUTIONS = Path(__file__).parents[1] / "solutions"
START = """
import functools, heapq, math, random
import numpy as np
a, b, c = [1.0, 2.0], [3.0], [4.0, 5.0]
k, box, it, v, w, rng = 2, [[0.0], [1.0]], iter([1, 2]), np.ones(2), np.ones(1), random.Random(1)
f = g = list
class obj: x, add = [8.0], int
open('kept', 'w').write('1'); np.save('v', [6.0])
"""
# Each way in which one statement can matter to a later one. X and Y become names of lists.
STATEMENTS = [
    "X = Y", "X = list(Y)", "X = [k, 1.0]", "X, Y = Y, X", "X = Y + [k]", "X += [k]", "k += 1",
    "X.append(k)", "X[0] += 1", "X[-1] = sum(Y)", "X.reverse()", "X.extend(Y[:2])", "k = len(X)",
    "X = Y if k % 2 else X", "X = max(X, Y)", "heapq.heappush(X, k)", "k = 1 / 0",
    "box = [X, Y]", "box = {0: X, 1: Y}", "box[0].append(k)", "box[1] = X", "X = box[1]",
    "box = [each for each in (X, Y)]", "[each.append(1) for each in (X, Y)]", "box = list((X, Y))",
    "for each in (X, Y): each.append(k)", "for k in range(len(X) % 3): pass", "if k > 2: X = [7.0]",
    "try:\n    k = X[3]\nexcept IndexError:\n    Y.append(0)", "while len(X) < 3: X.append(k)",
    "def f(x): x.append(k)", "def f(x): return x", "def f(x): return X", "f = lambda x: x + [k]",
    "def f(x):\n    y = x\n    y[0] = k\n    return [1.0]", "def f(x): return g(x)",
    "def f(x):\n    global k\n    k += 1\n    return x", "def f(x): X.append(1)",
    "def f(x):\n    global X\n    X = x\n    return x", "def g(x): return [x.append(k), 1][1:]",
    "def put(x, y): x[0] = y", "put(box, X)",
    "def f(x, kept=[]):\n    kept.append(k)\n    return list(kept)", "def g(x): return x[:]",
    "def f(x):\n    def inner(): x.append(2)\n    inner()\n    return x", "g = f",
    "f(X)", "Y = f(X) or Y", "g(x=X)", "f(*[X])", "f = functools.partial(g)", "list(map(f, [X]))",
    "def make():\n    n = 0\n    def f(x):\n        nonlocal n\n        n += 1\n"
    "        return [n]\n    return f\nf = make()",
    "class C:\n    def __init__(s, x): s.x = x\n    def add(s): s.x.append(k)\nobj = C(X)",
    "obj.add()", "X = obj.x", "obj.x = Y", "it = iter(X)", "k = next(it)", "X = list(it) or [1]",
    "it = (v * k for v in tuple(X))", "def gen():\n    yield from (k, k)\nit = gen()",
    "def h(f, x): return f(x)", "h(f, X)", "w = v.copy()", "X = Y.copy()", "box = box.copy()",
    "v = np.array(X, float)", "w = v[:1]", "w = np.asarray(v)", "w *= 2", "np.add(v, 1, out=v)",
    "X = v.tolist()", "w.fill(k)", "w = v.reshape(-1)", "k = (n := len(X)) + n",
    "np.random.seed(int(k))", "np.random.rand()", "X.append(np.random.rand())",
    "rng = np.random.default_rng(3)", "rng.random()", "X = [rng.random()]", "rng.shuffle(X)",
    "exec('k = k + 5')", "k = eval('len(X)')", "globals()['X'] = [9.0]",
    "open('kept', 'w').write(str(len(X)))", "k = int(open('kept').read())", "np.save('v', X)",
    "X = np.load('v.npy').tolist()", "match X:\n    case [k, *_]: pass",
]  # fmt: skip


def loaded(code, variables, functions):
    runner = Runner({"__name__": "__main__"}, lambda _: None)
    report = load(runner, Load([(code, 0)], {}, variables, functions=functions), lambda _: None)
    return report, {node.lineno for _, node in runner.executed}


def program(rng):
    lines = [START, "np.random.seed(0)"]
    for statement in rng.choices(STATEMENTS, k=rng.randint(5, 40)):
        x, y = rng.sample("abc", 2)
        lines.append(statement.replace("X", x).replace("Y", y))
    return "\n".join([*lines, f"answer = {rng.choice('abck')}"])


def answers_both_ways(code, folder):
    found = []
    for functions in (None, {}):
        for file in folder.iterdir():
            file.unlink()
        found.append(loaded(code, ["answer"], functions)[0].variables["answer"])
    return found


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_an_answer_is_the_same_as_when_every_statement_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state = np.random.get_state()
    for seed in range(150):
        code = program(random.Random(seed))
        whole, sliced = answers_both_ways(code, tmp_path)
        assert sliced == whole, code
    np.random.set_state(state)


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(
    "code",
    [
        "a = np.zeros(1); np.multiply([2], [3], a); answer = a[0]",
        "def pair(n):\n    def add():\n        nonlocal n; n += 1\n    return add, lambda: n\n"
        "add, get = pair(5); add(); answer = get()",
        "import csv, io; f = io.StringIO('1\\n6'); rows = csv.reader(f); f.readline()\n"
        "answer = int(next(rows)[0])",
        "a = []; list.append(a, 6); answer = a[0]",
        "from functools import partial; a = []\ndef push(to): to.append(6)\n"
        "again = partial(push, a); again(); answer = a[0]",
        "a = []; put = a.append; put(6); answer = a[0]",
        "def total(x, seen=[]):\n    seen.append(x); return sum(seen)\ntotal(2); answer = total(4)",
        "import pandas as pd; low = 3; answer = pd.DataFrame({'x': [1, 6]}).query('x > @low').x[1]",
        "np.seterr(all='raise')\ntry: answer = np.log(0)\nexcept FloatingPointError: answer = 6",
        "from threading import Thread; a = {}\ndef work(): a[0] = 6\n"
        "t = Thread(target=work); t.start(); t.join(); answer = a[0]",
    ],
)
def test_a_change_that_is_easy_to_miss_is_run(code):
    with np.errstate():
        report, _ = loaded(f"import numpy as np\n{code}", ["answer"], {})
    assert report.variables["answer"].value == 6


NOTEBOOK = """
import numpy as np
import matplotlib.pyplot as plt  # scratch
from scipy import stats
import pandas as pd  # scratch
import seaborn as sns  # scratch
sns.set_theme()  # scratch
np.random.seed(1)  # scratch
rng = np.random.default_rng()
data = np.array([1.0, 2.0, 4.0])
def log_target(t):
    return -np.sum((data - t) ** 2)
def step(log_target, current, rng):
    proposal = current + rng.normal()
    rise = log_target(proposal) - log_target(current)
    return proposal if np.log(rng.random()) < rise else current
def chain(log_target, start, n, rng):
    states = [start]
    for i in range(n):
        states.append(step(log_target, states[-1], rng))
    return np.array(states)
trial = chain(log_target, data[0], 10, rng)  # scratch
plt.hist(trial, density=True); plt.plot(data, stats.norm.pdf(data))  # scratch
results = []  # scratch
for i in range(10): results.append(chain(log_target, 0, 10, rng)[1] + np.random.rand())  # scratch
table = pd.DataFrame({"mean": results, "first": data[0]})  # scratch
table["twice"] = table["mean"] * 2  # scratch
print(table.describe(), data.mean(), sorted(data))  # scratch
fig, ax = plt.subplots()  # scratch
ax.plot(data, data); ax.set_title("data"); fig.savefig("figures/data.png")  # scratch
total = 0  # scratch
for x in data: total += x * stats.beta(1, 2).rvs()  # scratch
scaled = data.copy()  # scratch
for i in range(3): scaled *= 2  # scratch
assert np.isclose(log_target(1), -10)  # scratch
draws = chain(log_target, 0, 1000, rng)  # scratch
draws = chain(log_target, 0, 10, rng)
plt.plot(draws)  # scratch
answer = sum(x for x in draws) + sum([i for i in range(3)]) + stats.norm.cdf(0)
chain = chain(log_target, 0, 5, rng)  # scratch
"""


def test_scratch_code_is_left_out():
    report, run = loaded(NOTEBOOK, ["answer"], {"step": [*"abc"], "chain": [*"abcd"]})
    lines = NOTEBOOK.split("\n")
    assert not "\n".join(lines[line - 1] for line in sorted(run) if "scratch" in lines[line - 1])
    assert (report.failed, report.written_at) == ([], {})
    assert report.reaches == {"step": [], "chain": ["step"], "answer": ["step", "chain"]}


@pytest.mark.parametrize(
    ("before", "after", "differs"),
    [
        ("import math", "import math\nx = 3\nprint(f(1))", False),
        ("import math\ndef h(): pass\ndef h(): pass", "f = f(1)", False),
        ("import math", "def h(): pass", False),
        ("import math", "math = 3", True),
        ("import math\nmath = 3", "", True),
        ("import math", "sum = 3", True),
        ("import math\ndef h(): pass", "def h(): return 1", True),
        ("import math\nh = [1]", "h.clear()", True),
    ],
)
def test_a_second_reading_is_offered_only_where_it_can_differ(before, after, differs):
    code = f"{before}\ndef f(x): return x or math.exp(sum(h()))\n{after}"
    assert bool(loaded(code, [], {"f": ["x"]})[0].written_at) == differs


@pytest.mark.parametrize("path", sorted(SOLUTIONS.glob("vectorized/[cd]*")), ids=lambda p: p.stem)
def test_the_quick_plan_of_a_tidy_file_holds_all_that_slicing_would_run(keyring, path):
    exercise = keyring.library.exercises[path.stem]
    variables = [part for part in exercise.part_ids if part not in exercise.signatures]
    request = Load([], exercise.stub.classic, variables, functions=exercise.signatures)
    statements = list(statements_in(path.read_text("utf-8"), 0))
    quick = tidy_plan(statements, request, Runner({}, print).compiled)
    assert quick.statements.keys() >= Slicer(statements, request).plan(()).statements.keys()


def test_a_file_of_many_statements_is_planned_without_recursion():
    code = "x = [0]\n" + "x.append(1)\nif x: y = x\n" * 600 + "answer = len(y)" + " + 1" * 400
    assert loaded(code, ["answer"], {})[0].variables["answer"].value == 1001
