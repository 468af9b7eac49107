"""The edits that add a step to an expression, such as a square root, going by what it gives."""

import ast
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.expression_edits import data_in, quotable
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
    numpy,
    subscript,
)

SUMS, PRODUCTS = (ast.Add, ast.Sub), (ast.Mult, ast.Div)
OF_NUMBERS = ("sqrt", "square", "log", "exp", "abs")
OF_ARRAYS = ("sum", "mean", "size", "transpose")
INDEXES = ("0", "-1", "1", "1:", ":-1", "::-1", ":, None")


def additions(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    """Each kind of addition is tried everywhere before the next, the commonest first."""
    # What a loop goes through comes last, since a change there mimics one in its body.
    data = sorted(data_in(definition, places), key=lambda place: place.field == "iter")
    for row in zip_longest(*(_around(definition, place) for place in data)):
        for place, new in zip(data, row, strict=True):
            if new:
                yield TreeEdit([(place, new)], quotable(place))


def endings(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    """A last step that was left out, such as a square root."""
    return additions(definition, [place for place in places if type(place.parent) is ast.Return])


def counts(definition: Definition, place: Spot) -> bool:
    """Whether it is a whole number that must stay one, as an index must."""
    parent = place.parent
    called = getattr(parent, "func", None)
    is_count = getattr(called, "id", getattr(called, "attr", "")) in ("range", "comb", "factorial")
    is_index = place.field == "slice" or isinstance(parent, ast.Slice)
    return (is_count or is_index) and definition.expression_kinds.get(place.get()) == "int"


def is_within(place: Spot, operators: tuple[type, ...]) -> bool:
    """Within a sum or a product, one place for another term is as good as any."""
    return isinstance(place.parent, ast.BinOp) and isinstance(place.parent.op, operators)


def _around(definition: Definition, place: Spot) -> Iterator[Any]:
    """False stands for an addition that makes no sense here, and keeps the places in step."""
    node = place.get()
    if isinstance(node, ast.Compare | ast.BoolOp):
        yield ast.UnaryOp(ast.Not(), node, **ANYWHERE)
    if isinstance(node, ast.Compare | ast.BoolOp | ast.Constant):
        return
    kind = definition.expression_kinds.get(node)
    is_number = kind in (None, "int", "float", "array")
    is_real = is_number and not counts(definition, place)
    has_entries = kind in (None, "list", "array")
    takes_term = is_number and not is_within(place, SUMS)
    takes_factor = is_number and not is_within(place, PRODUCTS)
    yield from (takes_term and binary(node, operator, 1) for operator in SUMS)
    yield from (is_number and binary(first, ast.Sub, node) for first in (1, 0))
    yield is_real and binary(1, ast.Div, node)
    yield from (takes_factor and binary(node, operator, 2) for operator in PRODUCTS)
    yield from ((is_real or has_entries) and numpy(word, node) for word in OF_NUMBERS)
    yield from (has_entries and numpy(word, node) for word in OF_ARRAYS)
    yield from (kind in (None, "int") and takes_term and binary(node, sign, 2) for sign in SUMS)
    yield is_number and numpy("maximum", node, constant(0))
    yield is_real and numpy("minimum", node, constant(1))
    if not isinstance(node, ast.BinOp):
        yield from (has_entries and subscript(node, index) for index in INDEXES)
        yield (has_entries or kind == "other") and call(attribute(node, "copy"))
        yield not isinstance(place.parent, ast.Subscript) and ast.List([node], LOAD, **ANYWHERE)
        yield kind in (None, "list") and numpy("array", node)
        yield has_entries and call(name("range"), call(name("len"), node))
        yield kind != "float" and ast.UnaryOp(ast.Not(), node, **ANYWHERE)
    if isinstance(node, ast.Attribute):
        yield call(node)
