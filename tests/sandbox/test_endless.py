"""Loops that are proved endless time out at once. No other loop is cut short."""

import ast
import sys
import textwrap

import pytest

from bayeslab.sandbox.endless import is_endless
from support_sandbox import outcome_of


class Looked(BaseException):
    pass


def proved(body, helpers=""):
    """What the proof says when the function first calls `look`."""
    body = textwrap.indent(body, "    ")
    tree = ast.parse(f"{helpers}\ndef f(i=0, n=3, xs=[1]):\n{body}")

    def look():
        frame = sys._getframe(1)
        nodes = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
        around = [node for node in nodes if node.lineno <= frame.f_lineno <= node.end_lineno]
        raise Looked(is_endless([(frame, around)], tree.body))

    names = {"look": look, "limit": 5}
    exec(compile(tree, "work", "exec"), names)
    with pytest.raises(Looked) as looked:
        names["f"]()
    return looked.value.args[0]


@pytest.mark.parametrize(
    "body",
    [
        "while True: look()",
        "total = 0\nwhile i < n: total += 1; look()",
        "while i + 1 < limit and n: look()",
        "while True:\n  look()\n  if i > n: break",
        "while True:\n  for x in xs:\n    look(); break",
        "while i < n:\n  for x in xs: look()\ni += 1",
    ],
)
def test_endless(body):
    assert proved(body)


@pytest.mark.parametrize(
    "body",
    [
        "while i < n: look(); i += 1",
        "while i < n:\n  for i in range(9): look()",
        "while (i := i + 1) < n: look()",
        "while xs: look(); xs.pop()",
        "while len(xs) < n: look()",
        "while True:\n  look()\n  if xs: break",
        "while True:\n  look()\n  if i > n: pass\n  else: return",
        "while True:\n  for x in xs: look()\n  else: break",
        "while True: look(); assert xs",
        "while True: look(); next(iter(xs))",
        "try:\n  while True: look(); xs.pop()\nexcept IndexError: pass",
        "while i > n: pass\nelse: look()",
        "def step():\n  nonlocal i; i += 1\nwhile i < n: look(); step()",
        "for _ in range(10**12): look()",
    ],
)
def test_not_proved(body):
    assert not proved(body)


@pytest.mark.parametrize(
    "helpers", ["def step(): raise ValueError", "def step():\n  global limit; limit = 0"]
)
def test_a_helper_may_end_the_loop(helpers):
    assert not proved("while i < limit: look(); step()", helpers)


def test_an_endless_call_does_not_wait_out_its_limit(sandbox):
    """The test would take ten minutes otherwise."""
    fault = outcome_of(sandbox, "i = 0\nwhile i < 3:\n    x = i * 2", seconds=600).fault
    assert (fault.cause, fault.line) == ("timeout", 4)
