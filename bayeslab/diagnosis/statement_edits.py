"""The small edits of whole statements: their indentation, order and presence."""

import ast
import math
from collections.abc import Iterator
from typing import Any

from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.expression_edits import OTHER_OPERATORS
from bayeslab.diagnosis.syntax_trees import (
    ANYWHERE,
    LOAD,
    Spot,
    TreeEdit,
    attribute,
    binary,
    call,
    constant,
    name,
    twin,
)

LOOPS = (ast.For, ast.While)
PASS = ast.Pass(**ANYWHERE)


def copies(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    """A second name for a list or array, where a copy was meant."""
    for place in places:
        match node := place.get():
            case ast.Assign(value=ast.Name(word)) if definition.kinds.get(word) in (
                "list",
                "array",
            ):
                copied = twin(node, value=call(attribute(name(word), "copy")))
                yield TreeEdit([(place, copied)], node, "line")


def replacements(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    for place in places:
        if isinstance(node := place.get(), ast.stmt):
            yield from (TreeEdit([(place, new)], node, "line") for new in _in_place_of(node))
            yield from _indentations(place)


def removals_and_additions(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    for place in places:
        if isinstance(node := place.get(), ast.stmt):
            block, before, after = _around(place)
            yield TreeEdit([(place, PASS)], node, "line")
            if after:
                yield TreeEdit([(block, [*before, after[0], node, *after[1:]])], node, "order")
            match node:
                case ast.If(orelse=[first, *_]):
                    yield TreeEdit([(Spot(node, "orelse"), [])], first, "line")
                case ast.Assign([ast.Name()] as targets) | ast.For(ast.Name() as targets):
                    target = targets[0] if isinstance(targets, list) else targets
                    for other in definition.variables:
                        new = twin(target, id=other)
                        field = {"targets": [new]} if isinstance(targets, list) else {"target": new}
                        yield TreeEdit([(place, twin(node, **field))], node, "line")
            if not after and isinstance(place.parent, ast.If):
                yield TreeEdit(
                    [(block, [*before, node, ast.Break(**ANYWHERE)])], node, "missing_after"
                )
    body, last = Spot(definition.node, "body"), definition.node.body[-1]
    if not isinstance(last, ast.Return):
        variables = list(map(name, definition.variables))
        sizes = [call(name("len"), variable) for variable in variables]
        for value in (*variables, *sizes, *map(constant, (False, True, 0))):
            ending = ast.Return(value, **ANYWHERE)
            yield TreeEdit([(body, [*body.get(), ending])], last, "missing_return")


def _around(place: Spot) -> tuple[Spot, list[Any], list[Any]]:
    """A statement's block, and its neighbours there."""
    block = place._replace(position=None)
    at = place.position or 0
    return block, block.get()[:at], block.get()[at + 1 :]


def _in_place_of(node: ast.stmt) -> Iterator[Any]:
    match node:
        case ast.AugAssign(target, operator, value):
            yield from (twin(node, op=other()) for other in OTHER_OPERATORS.get(type(operator), ()))
            for new in (value, binary(twin(target, ctx=LOAD), type(operator), value)):
                yield ast.Assign([target], new, **ANYWHERE)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            for kind in (ast.Add, ast.Mult):
                yield twin(node, value=binary(twin(target, ctx=LOAD), kind, value))
            for extreme in ("max", "min"):
                yield twin(node, value=call(name(extreme), twin(target, ctx=LOAD), value))
            yield ast.Expr(value, **ANYWHERE)
            if getattr(value, "value", None) == 0:  # where a search for an extreme starts
                yield from (twin(node, value=constant(end)) for end in (-math.inf, math.inf))
        case ast.Expr(ast.Compare(ast.Name() as target, [ast.Eq()], [value])):
            yield ast.Assign([twin(target, ctx=ast.Store())], value, **ANYWHERE)
        case ast.Expr(value):
            yield ast.Return(value, **ANYWHERE)
            names = (inner for inner in ast.walk(value) if isinstance(inner, ast.Name))
            for target in {inner.id: inner for inner in names}.values():
                yield ast.Assign([twin(target, ctx=ast.Store())], value, **ANYWHERE)
        case ast.If(test, body, []):
            yield ast.While(test, body, [], **ANYWHERE)
        case ast.If(_, body, orelse):
            yield twin(node, body=orelse, orelse=body)
        case ast.While(test, body, orelse):
            yield ast.If(test, body, orelse, **ANYWHERE)
        case ast.Break():
            yield ast.Continue(**ANYWHERE)
        case ast.Continue() | ast.Pass():
            yield ast.Break(**ANYWHERE)


def _indentations(place: Spot) -> Iterator[TreeEdit]:
    node = place.get()
    block, before, after = _around(place)
    if not isinstance(node, (*LOOPS, ast.If)):
        return
    body = Spot(node, "body")

    def moved(inner: list[Any], lead: list[Any], rest: list[Any], at: Any) -> TreeEdit:
        leaves = isinstance(node, LOOPS) and isinstance(at, ast.Return) and at in rest
        changes = [(body, inner or [PASS]), (block, [*lead, node, *rest])]
        return TreeEdit(changes, at, "return_in_loop" if leaves else "indentation")

    for count in range(1, min(len(node.body), 3)):
        yield moved(node.body[:-count], before, [*node.body[-count:], *after], node.body[-count])
    if after:
        yield moved([*node.body, after[0]], before, after[1:], after[0])
    if isinstance(node, LOOPS):
        yield moved(node.body[1:], [*before, node.body[0]], after, node.body[0])
        if before and isinstance(before[-1], ast.Assign):
            yield moved([before[-1], *node.body], before[:-1], after, before[-1])
        branch = node.body[-1]
        while isinstance(branch, ast.If) and branch.orelse:
            if not isinstance(branch.orelse[-1], ast.If):  # an `else` that belongs after the loop
                changes = [
                    (Spot(branch, "orelse"), []),
                    (block, [*before, node, *branch.orelse, *after]),
                ]
                returns = isinstance(branch.orelse[-1], ast.Return)
                yield TreeEdit(
                    changes, branch.orelse[-1], "return_in_loop" if returns else "indentation"
                )
            branch = branch.orelse[-1]
