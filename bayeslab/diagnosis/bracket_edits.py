"""An expression with its brackets put elsewhere."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from bayeslab.diagnosis.syntax_trees import binary, twin

SUM, PRODUCT, POWER = 1, 2, 3
BINDING = {ast.Add: SUM, ast.Sub: SUM, ast.Pow: POWER}
MOST_OPERANDS = 9

Around = Callable[[Any], Any]


def regrouped(node: ast.expr) -> Iterator[Any]:
    match node:
        case ast.BinOp(left, _, right):
            yield from _moved_into(left, "right", lambda inner: twin(node, left=inner))
            yield from _moved_into(right, "left", lambda inner: twin(node, right=inner))
            yield from _with_new_pair(node)
            yield from _into_call(left, lambda inner: twin(node, left=inner))
            yield from _into_call(right, lambda inner: twin(node, right=inner))
            yield from _before_method(right, lambda inner: twin(node, right=inner))
            # a + b / c + d, which was meant as (a + b) / (c + d)
            if isinstance(left, ast.BinOp) and isinstance(middle := left.right, ast.BinOp):
                sides = twin(left, right=middle.left), twin(node, left=middle.right)
                yield twin(middle, left=sides[0], right=sides[1])
        case ast.Compare(left):
            yield from _into_call(left, lambda inner: twin(node, left=inner))
        case ast.Call(args=[ast.BinOp() as inner, *rest]):  # the bracket closes too late
            yield twin(inner, left=twin(node, args=[inner.left, *rest]))
            yield twin(inner, right=twin(node, args=[inner.right, *rest]))


def _moved_into(operand: Any, side: str, joined: Around) -> Iterator[Any]:
    """The operand, with the operation done instead on ever smaller pieces at one side of it."""
    if isinstance(operand, ast.BinOp):
        piece = getattr(operand, side)
        for new in (joined(piece), *_moved_into(piece, side, joined)):
            yield twin(operand, **{side: new})


def _into_call(operand: Any, joined: Around) -> Iterator[Any]:
    """The call's bracket closes too early, as in `sqrt(a) / b` for `sqrt(a / b)`."""
    if isinstance(operand, ast.Call) and operand.args:
        yield twin(operand, args=[joined(operand.args[0]), *operand.args[1:]])


def _before_method(operand: Any, joined: Around) -> Iterator[Any]:
    """`a * b.sum()` for `(a * b).sum()`."""
    if isinstance(operand, ast.Call) and isinstance(method := operand.func, ast.Attribute):
        for owner in (joined(method.value), *_before_method(method.value, joined)):
            yield twin(operand, func=twin(method, value=owner))


def _with_new_pair(node: ast.BinOp) -> Iterator[Any]:
    """Around each stretch of the written expression that holds its outermost operator."""
    before, after = _written(node.left, node, "left"), _written(node.right, node, "right")
    row = [*before, node.op, *after]
    for start in range(0, len(before), 2) if len(row) < 2 * MOST_OPERANDS else ():
        for end in range(len(before) + 2, len(row) + 1, 2):
            if end - start < len(row):
                yield _read([*row[:start], _read(row[start:end]), *row[end:]])


def _binding(operator: ast.operator) -> int:
    return BINDING.get(type(operator), PRODUCT)


def _written(node: Any, parent: ast.BinOp, side: str) -> list[Any]:
    """Operands and operators in turn. What needs brackets already is one operand."""
    if not isinstance(node, ast.BinOp):
        return [node]
    own, outer = _binding(node.op), _binding(parent.op)
    if own < outer or (own == outer and (side == "left") == (own == POWER)):
        return [node]
    return [*_written(node.left, node, "left"), node.op, *_written(node.right, node, "right")]


def _read(row: list[Any]) -> Any:
    if len(row) == 1:
        return row[0]
    weakest = min(map(_binding, row[1::2]))
    at = [n for n in range(1, len(row), 2) if _binding(row[n]) == weakest][-(weakest != POWER)]
    return binary(_read(row[:at]), type(row[at]), _read(row[at + 1 :]))
