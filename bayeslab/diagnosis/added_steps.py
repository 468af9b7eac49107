"""The edits that add a step to an expression, such as a square root, going by what it gives."""

import ast
from collections.abc import Iterator
from itertools import islice, zip_longest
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
    twin,
)

SUMS, PRODUCTS = (ast.Add, ast.Sub), (ast.Mult, ast.Div)
OF_NUMBERS = ("sqrt", "square", "log", "exp", "abs")
OF_ARRAYS = ("sum", "mean", "size", "transpose")
FIELDS = ("x", "fun", "root", "statistic", "pvalue")  # of SciPy's results
INDEXES = ("0", "-1", "1", "1:", ":-1", "::-1", ":, None")


def additions(
    definition: Definition, places: list[Spot], kinds: int | None = None
) -> Iterator[TreeEdit]:
    """Each kind of addition is tried everywhere before the next, the commonest first."""
    # Where two lines would do, the later one has more often lost the step.
    # What a loop goes through comes last, since a change there mimics one in its body.
    data = [p for p in data_in(definition, places)[::-1] if not _hands_on(definition, p)]
    data.sort(key=lambda place: place.field == "iter")
    for row in islice(zip_longest(*(_around(definition, place) for place in data)), kinds):
        for place, new in zip(data, row, strict=True):
            if new:
                yield TreeEdit([(place, new)], quotable(place))


def commonest(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    """A 1 or a minus that was left out."""
    return additions(definition, places, kinds=4)


def endings(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    """A last step that was left out, such as a square root."""
    last = [place for place in places if type(place.parent) is ast.Return]
    named = {place.get().id for place in last if _hands_on(definition, place)}
    last += [
        place
        for place in places
        if place.field == "value" and type(place.parent) is ast.Assign
        if getattr(place.parent.targets[0], "id", "") in named
    ]
    return additions(definition, last)


def _hands_on(definition: Definition, place: Spot) -> bool:
    """A `return` of a formula's name, which is better changed where the formula is."""
    node = place.get()
    if type(place.parent) is not ast.Return or not definition.names_a_formula(node):
        return False
    return sum(read.id == node.id for read in definition.reads) == 1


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


def _applied_in(definition: Definition) -> list[Any]:
    """The other functions of one number that the student's code applies."""
    found = {}
    for node in definition.nodes:
        match node:
            case ast.Call(ast.Name(word) | ast.Attribute(ast.Name(), word), [argument], []):
                is_of_number = definition.expression_kinds.get(argument) in ("int", "float")
                if is_of_number and word not in (*OF_NUMBERS, "range", "append", "print"):
                    found[word] = twin(node.func, lineno=1)
    return list(found.values())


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
    yield kind == "int" and binary(node, ast.FloorDiv, 2)
    yield is_number and numpy("maximum", node, constant(0))
    yield is_real and numpy("minimum", node, constant(1))
    yield from (is_real and call(function, node) for function in _applied_in(definition))
    yield kind == "array" and numpy("linalg.inv", node)
    if not isinstance(node, ast.BinOp):
        yield from (has_entries and subscript(node, index) for index in INDEXES)
        yield (has_entries or kind == "other") and call(attribute(node, "copy"))
        yield not isinstance(place.parent, ast.Subscript) and ast.List([node], LOAD, **ANYWHERE)
        yield kind in (None, "list") and numpy("array", node)
        yield has_entries and call(name("range"), call(name("len"), node))
        yield kind != "float" and ast.UnaryOp(ast.Not(), node, **ANYWHERE)
    if isinstance(node, ast.Attribute):
        yield call(node)
    if kind == "other":
        yield from (attribute(node, word) for word in FIELDS)
