"""The short expressions that a slip may have left out, going by what the variables held."""

import ast
from collections.abc import Iterator
from itertools import combinations_with_replacement, permutations
from typing import Any

from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.syntax_trees import (
    attribute,
    binary,
    call,
    constant,
    name,
    numpy,
    subscript,
)

NUMBERS = ("int", "float", "array")
MOST_NODES = 16  # in an expression of the student's own that is tried elsewhere
MOST_CHOSEN_FROM = 2000  # a larger binomial coefficient is slow, and can't be interrupted
HARMLESS = ("len", "sum", "max", "min", "abs", "mean", "sqrt", "log", "exp", "dot")


def of_kind(definition: Definition, *kinds: str) -> list[str]:
    """A variable that the function never got as far as setting is taken for a number."""
    return [v for v in definition.variables if definition.kinds.get(v, "float") in kinds]


def variables(definition: Definition) -> list[Any]:
    """A forgotten one is likeliest, and comes first."""
    read = {node.id for node in definition.reads}
    return [name(v) for v in sorted(of_kind(definition, *NUMBERS), key=read.__contains__)]


def own_expressions(definition: Definition) -> list[Any]:
    """What the student wrote once is often needed twice."""
    found = {
        ast.unparse(node)
        for node, kind in definition.expression_kinds.items()
        if kind in NUMBERS and not isinstance(node, ast.Constant | ast.Compare | ast.BoolOp)
        if getattr(node, "id", "") not in definition.variables and _is_harmless(node)
    }
    return [ast.parse(text, mode="eval").body for text in sorted(sorted(found), key=len)]


def _is_harmless(node: ast.AST) -> bool:
    """Short, and with no call that could be slow or change something."""
    inner = [each for each in ast.walk(node) if isinstance(each, ast.expr)]
    called = (each.func for each in inner if isinstance(each, ast.Call))
    words = (getattr(each, "attr", getattr(each, "id", "")) for each in called)
    return len(inner) <= MOST_NODES and all(word in HARMLESS for word in words)


def calls(definition: Definition) -> Iterator[Any]:
    """Of the functions that it is given."""
    for function in of_kind(definition, "callable"):
        yield from (call(name(function), name(v)) for v in of_kind(definition, *NUMBERS, "list"))


def summaries(definition: Definition) -> Iterator[Any]:
    """Single numbers from lists and arrays."""
    rows = of_kind(definition, "list", "array")
    for at in (*of_kind(definition, "int"), "-1"):
        yield from (subscript(name(row), at) for row in rows)
    yield from (call(name("len"), name(row)) for row in rows)
    yield from (numpy(word, name(row)) for word in ("sum", "max") for row in rows)
    for row in rows:
        if row in definition.parameters:  # a grid's step
            yield binary(subscript(name(row), "1"), ast.Sub, subscript(name(row), "0"))


def rare_summaries(definition: Definition) -> Iterator[Any]:
    rows = of_kind(definition, "list", "array")
    yield from (numpy(word, name(row)) for word in ("mean", "size", "min") for row in rows)
    yield from (subscript(name(row), at) for at in ("0", "1") for row in rows)
    yield from (numpy("vdot", *map(name, two)) for two in combinations_with_replacement(rows, 2))


def binomial_coefficients(definition: Definition) -> Iterator[Any]:
    comb = attribute(call(name("__import__"), constant("math")), "comb")
    for n, k in permutations(of_kind(definition, "int"), 2):
        yield call(comb, numpy("minimum", name(n), constant(MOST_CHOSEN_FROM)), name(k))


def own_functions(definition: Definition) -> list[tuple[str, int]]:
    """Each with the number of its parameters."""
    names = definition.function.__globals__
    own = {n: f for n, f in list(names.items()) if getattr(f, "__globals__", None) is names}
    takes = {n: f.__code__.co_argcount for n, f in own.items() if f is not definition.function}
    return [(word, count) for word, count in takes.items() if count in (1, 2)]
