"""The last and largest round of edits: a term that is missing, or that stands in for another."""

import ast
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.expression_edits import data_in, quotable
from bayeslab.diagnosis.syntax_trees import (
    Spot,
    TreeEdit,
    binary,
    call,
    constant,
    name,
    numpy,
    subscript,
    twin,
)

NOT_NUMBERS = (ast.Compare, ast.BoolOp, ast.Tuple, ast.List, ast.ListComp, ast.GeneratorExp)


def substitutions(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    terms = _terms(definition)
    for spot in data_in(definition, spots):
        node = spot.get()
        is_plain = isinstance(node, ast.Name)  # an earlier round has tried the other variables
        found = [term for term in terms if not (is_plain and isinstance(term, ast.Name))]
        found = [] if isinstance(node, NOT_NUMBERS) else found
        for new in (*_variations(definition, node), *found):
            yield TreeEdit([(spot, new)], quotable(spot))


def missing_terms(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    data = [s for s in data_in(definition, spots) if _takes_a_term(definition, s)]
    for term in _terms(definition):
        for spot in data:
            for operator in (ast.Mult, ast.Add, ast.Sub, ast.Div):
                yield TreeEdit([(spot, binary(spot.get(), operator, term))], quotable(spot))
            if isinstance(term, ast.Name):
                yield TreeEdit([(spot, binary(term, ast.Sub, spot.get()))], quotable(spot))


def corrections(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    """These come last of all, because they so often make up for a slip elsewhere."""
    for spot in data_in(definition, spots):
        if not isinstance(node := spot.get(), ast.Constant | ast.Compare | ast.BoolOp):
            found = [numpy("cumsum", node), binary(node, ast.Div, numpy("sum", node))]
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
        name(v) for v in variables if definition.kinds.get(v) not in ("list", "callable")
    ]
    for function in _of_kind(definition, "callable"):
        terms += [call(name(function), name(v)) for v in (*numbers, *rows)]
    terms += [
        subscript(name(row), at) for at in (*_of_kind(definition, "int"), "-1") for row in rows
    ]
    terms += [call(name("len"), name(row)) for row in rows]
    terms += [numpy("sum", name(row)) for row in rows]
    terms += [
        binary(subscript(name(row), "1"), ast.Sub, subscript(name(row), "0"))  # a grid's step
        for row in rows
        if row in definition.parameters
    ]
    terms += [name(v) for v in _of_kind(definition, "list")]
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
    return not is_indexed and definition.kinds.get(getattr(node, "id", "")) != "list"


def _variations(definition: Definition, node: ast.expr) -> Iterator[Any]:
    match node:
        case ast.Constant(str(text)):
            yield from (constant(other) for other in definition.wanted_texts if other != text)
        case ast.Call(ast.Name("range") | ast.Attribute(attr="arange")):
            counts = [name(v) for v in _of_kind(definition, "int") if v in definition.parameters]
            ends = [*counts, *(binary(count, ast.Add, 1) for count in counts)]
            for bounds in (*permutations(ends, 1), *permutations([constant(1), *ends], 2)):
                yield twin(node, args=list(bounds))
        case ast.Call(args=[_, _]) | ast.Tuple([_, _]) | ast.List([_, _]):
            field = "args" if isinstance(node, ast.Call) else "elts"
            for operator in (ast.Add, ast.Sub):
                yield twin(node, **{field: [binary(e, operator, 1) for e in getattr(node, field)]})
            for pair in permutations(definition.parameters, 2):
                yield twin(node, **{field: list(map(name, pair))})
        case ast.List([]):
            yield from (twin(node, elts=[name(v)]) for v in definition.parameters)


def _own_functions(definition: Definition) -> list[tuple[str, int]]:
    names = definition.function.__globals__
    own = {n: f for n, f in list(names.items()) if getattr(f, "__globals__", None) is names}
    counts = {n: f.__code__.co_argcount for n, f in own.items() if f is not definition.function}
    return [(word, count) for word, count in counts.items() if count in (1, 2)]
