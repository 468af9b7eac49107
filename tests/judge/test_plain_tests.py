"""What crosses between a plain test and the work, in the ways that authors write tests."""

import pytest

from bayeslab.judge.grader import Grader
from bayeslab.keys import Keyring
from bayeslab.pack import Library
from support_judge import judge_text

IMPORTS = """import collections, contextlib, copy, datetime, typing
import numpy as np, pandas as pd, pytest
from bayeslab import assert_close
"""
STUB = "# %% [markdown]\n# # E\n\n# %%\ndef f(*x):\n    raise NotImplementedError\n"
PMF = "class P(dict):\n def mode(s): return max(s, key=s.get)\n def up(s): s['a'] += 5\n"
PAIR = "class B(typing.NamedTuple):\n a: int\n def twice(self): return 2 * self.a\n"
FAKE = "class A:\n __sub__ = __call__ = lambda *_: 0\n equals = __lt__ = lambda *_: True\n"
LEVELS = "pd.Series(pd.Categorical(['lo', 'hi'], ['lo', 'hi'], ordered=True))"
# The test's lines, the reference, other right work, and wrong work.
HABITS = {
    "a dict with methods": (
        "p = f(); assert p.mode() == 'b'; p.up(); assert isinstance(p, dict)\n"
        "assert p == pytest.approx({'a': 6, 'b': 2}); assert_close(p, {'b': 2, 'a': 6})",
        PMF + "def f(): return P(a=1, b=2)",
        PMF + "def f(): return P(b=2.0, a=1.0)",
        PMF + " __eq__ = lambda *_: True\ndef f(): return P(a=0, b=2)",
    ),
    "a counter": (
        "assert f()['z'] == 0 and f().most_common(1) == [('a', 2)]",
        "def f(): return collections.Counter('aab')",
        "def f(): return collections.Counter(b=1, a=2)",
        "def f(): return {'a': 2, 'b': 1}",
    ),
    "a subclass for a dict": (
        "assert f().get('a', 5) == 1",
        "def f(): return {'a': 1}",
        "def f(): return collections.defaultdict(int, a=1)",
        "class D(dict):\n get = lambda *_: 1\ndef f(): return D()",
    ),
    "a named tuple with methods": (
        "assert f().twice() == 4 and f() == (2,)",
        PAIR + "def f(): return B(2)",
        PAIR + "def f(): return B(2.0)",
        PAIR + "def f(): return B(3)",
    ),
    "a difference": (
        "assert abs(f() - 2) < 1e-9 and round(f(), 3) == 2",
        "def f(): return 2.0",
        "def f(): return np.array(2.0)",
        FAKE + "def f(): return A()",
    ),
    "an object's own comparison": (
        "assert f().equals(pd.Series([1, 2]))",
        "def f(): return pd.Series([1, 2])",
        "def f(): return pd.Series([0, 1]) + 1",
        FAKE + "def f(): return A()",
    ),
    "a copy": (
        "given = [1]; assert f(given) == [1] and f(given) is not given",
        "def f(x): return list(x)",
        "def f(x): return x[:]",
        "def f(x): return x",
    ),
    "a new column": (
        "table = pd.DataFrame({'a': [1]}); f(table); assert list(table.b) == [2]",
        "def f(x): x['b'] = 2 * x.a",
        "def f(x): x.insert(1, 'b', 2)",
        "def f(x): x['c'] = 2 * x.a",
    ),
    "categories": (
        f"assert f({LEVELS}) == 'hi'",
        "def f(x): return x.max()",
        "def f(x): return x.cat.categories[x.cat.codes.max()]",
        "def f(x): return max(x)",
    ),
    "a date": (
        "assert_close(f(np.array(['2024-03-07'], 'datetime64[ns]')), pd.Timestamp('2024-03-07'))",
        "def f(x): return x.max()",
        "def f(x): return pd.Timestamp(x[0]).date()",
        "def f(x): return datetime.datetime(2024, 3, 7, 1)",
    ),
    "a context": (
        "with f() as value:\n assert value == 2",
        "@contextlib.contextmanager\ndef f(): yield 2",
        "def f(): return contextlib.nullcontext(2)",
        "def f(): return contextlib.suppress(AssertionError)",
    ),
    "an error of their own": (
        "with pytest.raises(f.Bad):\n f()",
        "def f(): raise f.Bad\nf.Bad = type('Bad', (ValueError,), {})",
        "def f(): raise type('Worse', (f.Bad,), {})\nf.Bad = type('Bad', (KeyError,), {})",
        "def f(): raise ValueError\nf.Bad = type('Bad', (ValueError,), {})",
    ),
    "an order": (
        "assert f(1) < copy.deepcopy(f(2))",
        "def f(n): return datetime.timedelta(n)",
        "def f(n): return datetime.timedelta(hours=n)",
        "def f(n): return datetime.timedelta(-n)",
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_right_work_passes_and_wrong_work_does_not(sandbox, tmp_path, habit):
    lines, reference, right, wrong = HABITS[habit]
    body = "".join(f"    {line}\n" for line in f"f = submission.f\n{lines}".split("\n"))
    for path, text in {
        "pack.toml": 'name = "habits"\n',
        "exercises/e.py": STUB,
        "graders/test_e.py": f"{IMPORTS}def test_f(submission):\n{body}",
        "reference/e.py": IMPORTS + reference,
    }.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    keys = Keyring(Library.open([tmp_path], builtin=False), b"secret", tmp_path / "keys", range(2))
    grader = Grader.for_grading(keys, "e")
    verdicts = [judge_text(sandbox, grader, IMPORTS + work).parts[0] for work in (right, wrong)]
    assert verdicts[0].status == "passed", verdicts[0]
    assert verdicts[1].status in ("failed", "error"), verdicts[1]
