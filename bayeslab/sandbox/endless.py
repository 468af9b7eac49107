"""Proves that a running loop can't end, so that nobody waits out its time limit.

The proof covers `while True` with no way out, and a test of plain numbers that the loop never
changes, as when `i += 1` is forgotten. Such a call can only run out of time or fail by accident.
Any other loop gets its full time.
"""

import ast
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any

import numpy as np

FROZEN = (bool, int, float, str, type(None), np.bool_, np.int64, np.float64)
ARITHMETIC = (
    ast.Name, ast.Constant, ast.Compare, ast.BoolOp, ast.BinOp, ast.UnaryOp,
    ast.operator, ast.cmpop, ast.boolop, ast.unaryop, ast.Load,
)  # fmt: skip
LEAVING = (ast.Return, ast.Yield, ast.YieldFrom, ast.Await, ast.Raise, ast.Assert)
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


def is_endless(
    stack: Sequence[tuple[FrameType, Sequence[ast.AST]]], statements: Sequence[ast.stmt]
) -> bool:
    """`stack` has the student's frames, outermost first, each with the nodes around its line."""
    if any(_may_end_a_loop_from_afar(node) for s in statements for node in ast.walk(s)):
        return False
    for frame, around in stack:
        for node in around:
            if isinstance(node, ast.Try | ast.TryStar | ast.With):
                return False  # an error might be the loop's intended way out
            if isinstance(node, ast.While) and _never_ends(node, frame):
                return True
    return False


def _may_end_a_loop_from_afar(node: ast.AST) -> bool:
    """A helper may raise on purpose, or change a name that isn't its own."""
    if isinstance(node, ast.Raise):
        return "NotImplementedError" not in ast.dump(node)
    names = {"next", "exit", "quit", "globals", "exec", "threading", "signal"}
    return isinstance(node, ast.Global | ast.Nonlocal) or getattr(node, "id", None) in names


def _never_ends(loop: ast.While, frame: FrameType) -> bool:
    body_ends = loop.body[-1].end_lineno or 0
    if frame.f_locals is frame.f_globals or (frame.f_lineno or 0) > body_ends:
        return False  # at top level, what it did before an error would count
    changed = {name for node in ast.walk(loop) for name in _bound_by(node)}
    local = {*frame.f_code.co_varnames, *frame.f_code.co_cellvars, *frame.f_code.co_freevars}
    values = {n: v for n, v in frame.f_globals.items() if n not in local} | dict(frame.f_locals)
    fixed = {n: v for n, v in values.items() if n not in changed and type(v) in FROZEN}
    return _value_of(loop.test, fixed) is True and not _can_leave(loop.body, fixed, breaks=True)


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    for field in ("name", "asname", "rest"):  # definitions, imports, handlers and patterns
        if isinstance(name := getattr(node, field, None), str):
            yield name


def _value_of(test: ast.expr, fixed: dict[str, Any]) -> bool | None:
    """None if it might change."""
    for node in ast.walk(test):
        if not isinstance(node, ARITHMETIC) or (
            isinstance(node, ast.Name) and node.id not in fixed
        ):
            return None
    try:
        return bool(eval(compile(ast.Expression(test), "<test>", "eval"), dict(fixed)))
    except Exception:
        return None


def _can_leave(nodes: Sequence[ast.AST], fixed: dict[str, Any], breaks: bool) -> bool:
    """`breaks` is whether a `break` here would leave the loop in question."""
    for node in nodes:
        inside = [] if isinstance(node, SCOPES) else list(ast.iter_child_nodes(node))
        if isinstance(node, LEAVING) or (breaks and isinstance(node, ast.Break)):
            return True
        if isinstance(node, ast.If) and (value := _value_of(node.test, fixed)) is not None:
            inside = [*(node.body if value else node.orelse)]
        elif isinstance(node, ast.For | ast.While):
            if _can_leave(node.body, fixed, breaks=False):
                return True
            inside = [child for child in inside if child not in node.body]
        if _can_leave(inside, fixed, breaks):
            return True
    return False
