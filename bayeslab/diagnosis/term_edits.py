"""The last and largest round of edits: a term that is missing, or that stands in for another."""

import ast
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from bayeslab.diagnosis.added_steps import PRODUCTS, SUMS, counts, is_within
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

MOST_PAIRED = 7
NUMBERS = ("int", "float", "array")
NOT_NUMBERS = (ast.Compare, ast.BoolOp, ast.Tuple, ast.List, ast.ListComp, ast.GeneratorExp)


def forgotten(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    """A variable that nothing reads most likely belongs where the slip is."""
    unread = set(definition.variables) - {node.id for node in definition.reads} - {"_"}
    unread -= {getattr(n.target, "id", "") for n in definition.nodes if type(n) is ast.AugAssign}
    data = data_in(definition, spots)
    for term in _terms(definition) if unread else ():
        if any(getattr(node, "id", "") in unread for node in ast.walk(term)):
            spots = _in_reach(definition, data, term)
            plain = (spot for spot in spots if isinstance(spot.get(), ast.Name | ast.Constant))
            yield from (TreeEdit([(spot, term)], quotable(spot)) for spot in plain)
            yield from _with_term(definition, spots, term)


def variations(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    for spot in data_in(definition, spots):
        for new in _variations(definition, spot.get()):
            yield TreeEdit([(spot, new)], quotable(spot))


def other_terms(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    """Each term, the simplest first, in place of each expression and then beside it."""
    data = data_in(definition, spots)
    for term in _terms(definition):
        spots = _in_reach(definition, data, term)
        for spot in spots:
            node = spot.get()
            was_tried = isinstance(node, ast.Name) and isinstance(term, ast.Name)
            is_number = _takes_a_term(definition, spot) or isinstance(node, ast.Constant)
            is_number |= definition.expression_kinds.get(node) == "list"
            if is_number and not was_tried and _fits(definition, spot, term):
                yield TreeEdit([(spot, term)], quotable(spot))
        yield from _with_term(definition, spots, term)


def _in_reach(definition: Definition, spots: list[Spot], term: Any) -> list[Spot]:
    names = [node.id for node in ast.walk(term) if isinstance(node, ast.Name)]
    return [s for s in spots if all(definition.is_set_by(word, s.get().lineno) for word in names)]


def _with_term(definition: Definition, data: list[Spot], term: Any) -> Iterator[TreeEdit]:
    for spot in data:
        if _takes_a_term(definition, spot) and _fits(definition, spot, term):
            for alike in (SUMS,) if counts(definition, spot) else (PRODUCTS, SUMS):
                for operator in () if is_within(spot, alike) else alike:
                    yield TreeEdit([(spot, binary(spot.get(), operator, term))], quotable(spot))
            if isinstance(term, ast.Name):
                yield TreeEdit([(spot, binary(term, ast.Sub, spot.get()))], quotable(spot))


def _fits(definition: Definition, spot: Spot, term: Any) -> bool:
    """An index takes only whole numbers, and code that loops over entries takes no whole array."""
    inner = term.args[0] if getattr(getattr(term, "func", 0), "attr", "") == "log" else term
    kind = definition.kinds.get(getattr(inner, "id", ""))
    if counts(definition, spot):
        return kind in ("int", None) and inner is term and not isinstance(term, ast.BinOp)
    is_single = definition.expression_kinds.get(spot.get()) in ("int", "float")
    return not (is_single and kind in ("array", "list")) or definition.has_array_arithmetic


def running_totals(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    for spot in data_in(definition, spots):
        if definition.expression_kinds.get(spot.get()) == "array":
            yield TreeEdit([(spot, numpy("cumsum", spot.get()))], quotable(spot))


def corrections(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    """These come last of all, because they so often make up for a slip elsewhere."""
    for spot in data_in(definition, spots):
        if not isinstance(node := spot.get(), ast.Constant | ast.Compare | ast.BoolOp):
            found: list[Any] = []
            if definition.expression_kinds.get(node, "array") in ("array", "list"):
                found += [binary(node, ast.Div, numpy("sum", node))]
                found += [binary(node, ast.Sub, numpy("max", node))]
            for helper, count in _own_functions(definition):
                pairs = ((node, name(v))[::way] for v in definition.variables for way in (1, -1))
                found += [
                    call(name(helper), *given) for given in (pairs if count > 1 else [[node]])
                ]
            yield from (TreeEdit([(spot, new)], quotable(spot)) for new in found)


def _terms(definition: Definition) -> list[Any]:
    """Short expressions of the function's variables, going by what each held when it ran."""
    read = {node.id for node in definition.reads}
    variables = sorted(definition.variables, key=read.__contains__)  # a forgotten one is likeliest
    numbers, rows = _of_kind(definition, "int", "float"), _of_kind(definition, "list", "array")
    terms: list[Any] = [
        name(v) for v in variables if definition.kinds.get(v) not in ("list", "callable", "other")
    ]
    for function in _of_kind(definition, "callable"):
        terms += [call(name(function), name(v)) for v in (*numbers, *rows)]
    terms += [
        subscript(name(row), at) for at in (*_of_kind(definition, "int"), "-1") for row in rows
    ]
    terms += [call(name("len"), name(row)) for row in rows]
    terms += [numpy("sum", name(row)) for row in rows]
    terms += [numpy("max", name(row)) for row in rows]
    terms += [
        binary(subscript(name(row), "1"), ast.Sub, subscript(name(row), "0"))  # a grid's step
        for row in rows
        if row in definition.parameters
    ]
    terms += [name(v) for v in _of_kind(definition, "list")]
    pairs = permutations(_of_kind(definition, "int"), 2)
    ways = [
        call(attribute(call(name("__import__"), constant("math")), "comb"), *map(name, pair))
        for pair in pairs
    ]
    terms += ways if any(isinstance(node, ast.Pow) for node in definition.nodes) else []
    for helper, count in _own_functions(definition):
        terms += [call(name(helper), name(v)) for v in numbers if count == 1]
    terms += [binary(1, ast.Sub, name(v)) for v in _of_kind(definition, "float")]
    return terms + [numpy("log", name(v)) for v in _of_kind(definition, "float", "array")]


def _of_kind(definition: Definition, *kinds: str) -> list[str]:
    """A variable that the function never got as far as setting is taken for a number."""
    return [v for v in definition.variables if definition.kinds.get(v, "float") in kinds]


def _takes_a_term(definition: Definition, spot: Spot) -> bool:
    node = spot.get()
    if isinstance(node, (*NOT_NUMBERS, ast.Constant)) or spot.field == "iter":
        return False
    is_indexed = isinstance(spot.parent, ast.Subscript) and spot.field == "value"
    return not is_indexed and definition.expression_kinds.get(node, "int") in NUMBERS


def _variations(definition: Definition, node: ast.expr) -> Iterator[Any]:
    match node:
        case ast.Constant(str(text)):
            yield from (constant(other) for other in definition.wanted_texts if other != text)
        case ast.Call(ast.Name("range") | ast.Attribute(attr="arange")):
            sizes = [name(v) for v in _of_kind(definition, "int") if v in definition.parameters]
            ends = [*sizes, *(binary(size, ast.Add, 1) for size in sizes)]
            for bounds in (*permutations(ends, 1), *permutations([constant(1), *ends], 2)):
                yield twin(node, args=list(bounds))
        case ast.Call(args=[_, _]) | ast.Tuple([_, _]) | ast.List([_, _]):
            field = "args" if isinstance(node, ast.Call) else "elts"
            for operator in (ast.Add, ast.Sub):
                yield twin(node, **{field: [binary(e, operator, 1) for e in getattr(node, field)]})
            for pair in permutations(definition.variables[:MOST_PAIRED], 2):
                yield twin(node, **{field: list(map(name, pair))})
            for rows in permutations(_of_kind(definition, "list", "array"), 2):
                positions = zip(rows, getattr(node, field), strict=True)
                yield twin(node, **{field: [_entry(row, at) for row, at in positions]})
        case ast.Name(word) if definition.kinds.get(word) in ("int", "array"):
            yield from (_entry(row, node) for row in _of_kind(definition, "list", "array"))
        case ast.List([]):
            yield from (twin(node, elts=[name(v)]) for v in definition.parameters)


def _entry(row: str, position: ast.expr) -> ast.Subscript:
    return ast.Subscript(name(row), position, LOAD, **ANYWHERE)


def _own_functions(definition: Definition) -> list[tuple[str, int]]:
    names = definition.function.__globals__
    own = {n: f for n, f in list(names.items()) if getattr(f, "__globals__", None) is names}
    takes = {n: f.__code__.co_argcount for n, f in own.items() if f is not definition.function}
    return [(word, count) for word, count in takes.items() if count in (1, 2)]
