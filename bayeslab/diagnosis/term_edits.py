"""The last and largest round of edits: a term that is missing, or that stands in for another."""

import ast
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from bayeslab.diagnosis import terms
from bayeslab.diagnosis.added_steps import PRODUCTS, SUMS, counts, is_within
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.expression_edits import data_in, quotable
from bayeslab.diagnosis.remembering import OF_DISTRIBUTIONS
from bayeslab.diagnosis.syntax_trees import (
    ANYWHERE,
    LOAD,
    Spot,
    TreeEdit,
    binary,
    call,
    constant,
    keyword,
    name,
    numpy,
    subscript,
    twin,
)
from bayeslab.diagnosis.terms import NUMBERS, of_kind, own_functions

MOST_PAIRED, MOST_LEFT_OUT = 7, 4
NOT_NUMBERS = (ast.Compare, ast.BoolOp, ast.Tuple, ast.List, ast.ListComp, ast.GeneratorExp)


def forgotten(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    """A variable that nothing reads most likely belongs where the slip is."""
    unread = set(definition.variables) - {node.id for node in definition.reads} - {"_"}
    unread -= {getattr(n.target, "id", "") for n in definition.nodes if type(n) is ast.AugAssign}
    data = data_in(definition, spots)
    left_out = [
        term
        for term in (_terms(definition) if unread else ())
        if any(getattr(node, "id", "") in unread for node in ast.walk(term))
    ]
    for term in left_out:
        spots = _in_reach(definition, data, term)
        plain = (spot for spot in spots if isinstance(spot.get(), ast.Name | ast.Constant))
        yield from (TreeEdit([(spot, term)], quotable(spot)) for spot in plain)
        yield from _with_term(definition, spots, term)
        yield from _as_argument(definition, spots, term)
    yield from _in_both_of_a_pair(data, left_out[:MOST_LEFT_OUT])


def _in_both_of_a_pair(data: list[Spot], left_out: list[Any]) -> Iterator[TreeEdit]:
    """Two arguments or results that each lack a term, as when a prior is not updated."""
    for one, other in permutations(left_out, 2):
        for spot in data:
            node = spot.get()
            field = "args" if isinstance(node, ast.Call) else "elts"
            if len(pair := getattr(node, field, [])) == 2:
                for added in (other, binary(other, ast.Sub, one)):
                    both = [binary(pair[0], ast.Add, one), binary(pair[1], ast.Add, added)]
                    yield TreeEdit([(spot, twin(node, **{field: both}))], node, "formula")


def arguments(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    data = data_in(definition, spots)
    for term in terms.variables(definition):
        yield from _as_argument(definition, _in_reach(definition, data, term), term)


def _as_argument(definition: Definition, data: list[Spot], term: Any) -> Iterator[TreeEdit]:
    """A variable as one more argument of a call, or as an index or the end of a slice."""
    kind = definition.kinds.get(getattr(term, "id", ""), "float")
    for spot in data if isinstance(term, ast.Name) else ():
        node, found = spot.get(), []
        if isinstance(node, ast.Call):
            found += [twin(node, args=[*node.args, term])]
            for word in _options_of(node, is_array=kind in ("array", "list")):
                values = [term, binary(1, ast.Div, term)] if word == "scale" else [term]
                found += [twin(node, keywords=[*node.keywords, keyword(word, v)]) for v in values]
        if kind == "int" and definition.expression_kinds.get(node) in ("array", "list"):
            found += [subscript(node, form.format(term.id)) for form in ("{}", "{}:", ":{}")]
        yield from (TreeEdit([(spot, new)], quotable(spot)) for new in found)


def _options_of(node: ast.Call, is_array: bool) -> tuple[str, ...]:
    called = ast.unparse(node.func)
    if called.endswith(("average", "histogram", "bincount")):
        return ("weights",) * is_array
    is_law = "stats." in called or called.rpartition(".")[2] in OF_DISTRIBUTIONS
    return ("loc", "scale") * is_law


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
                kinds = definition.kinds.get(term.id), definition.expression_kinds.get(spot.get())
                for sides in permutations([term, spot.get()]) if kinds == ("array",) * 2 else ():
                    product = binary(sides[0], ast.MatMult, sides[1])
                    yield TreeEdit([(spot, product)], quotable(spot))


def _fits(definition: Definition, spot: Spot, term: Any) -> bool:
    """An index takes only whole numbers, and code that loops over entries takes no whole array."""
    inner = term.args[0] if getattr(getattr(term, "func", 0), "attr", "") == "log" else term
    kind = definition.kinds.get(getattr(inner, "id", ""))
    if counts(definition, spot):
        return kind in ("int", None) and inner is term and not isinstance(term, ast.BinOp)
    is_single = definition.expression_kinds.get(spot.get()) in ("int", "float")
    return not (is_single and kind in ("array", "list")) or definition.has_array_arithmetic


def single_entries(definition: Definition, spots: list[Spot]) -> Iterator[TreeEdit]:
    """A whole list or array is read or set in a loop, where one entry was meant."""
    for loop in (node for node in definition.nodes if isinstance(node, ast.For)):
        index, inside = getattr(loop.target, "id", ""), set(ast.walk(loop))
        for spot in spots if definition.kinds.get(index) == "int" else ():
            if not (isinstance(node := spot.get(), ast.Name) and node in inside):
                continue
            if type(node.ctx) is ast.Store or definition.kinds.get(node.id) in ("list", "array"):
                entry = twin(subscript(name(node.id), index), ctx=node.ctx)
                yield TreeEdit([(spot, entry)], node, "line")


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
                by_row = [keyword("axis", -1), keyword("keepdims", True)]
                found += [binary(node, ast.Div, twin(numpy("sum", node), keywords=by_row))]
                found += [binary(node, ast.Sub, numpy("max", node))]
            for helper, count in own_functions(definition):
                pairs = ((node, name(v))[::way] for v in definition.variables for way in (1, -1))
                found += [
                    call(name(helper), *given) for given in (pairs if count > 1 else [[node]])
                ]
            yield from (TreeEdit([(spot, new)], quotable(spot)) for new in found)


def _terms(definition: Definition) -> list[Any]:
    found = [*terms.variables(definition), *terms.calls(definition), *terms.summaries(definition)]
    found += map(name, of_kind(definition, "list"))
    if any(isinstance(node, ast.Pow) for node in definition.nodes):
        found += terms.binomial_coefficients(definition)
    for helper, count in own_functions(definition):
        numbers = of_kind(definition, "int", "float")
        found += [call(name(helper), name(v)) for v in numbers if count == 1]
    found += [binary(1, ast.Sub, name(v)) for v in of_kind(definition, "float")]
    found += [numpy("log", name(v)) for v in of_kind(definition, "float", "array")]
    return found + terms.own_expressions(definition)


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
            sizes = [name(v) for v in of_kind(definition, "int") if v in definition.parameters]
            ends = [*sizes, *(binary(size, ast.Add, 1) for size in sizes)]
            for bounds in (*permutations(ends, 1), *permutations([constant(1), *ends], 2)):
                yield twin(node, args=list(bounds))
            yield twin(node, args=[*[constant(0), *node.args][-2:], constant(2)])
        case ast.Call(args=[_, _]) | ast.Tuple([_, _]) | ast.List([_, _]):
            field = "args" if isinstance(node, ast.Call) else "elts"
            for operator in (ast.Add, ast.Sub):
                yield twin(node, **{field: [binary(e, operator, 1) for e in getattr(node, field)]})
            for pair in permutations(definition.variables[:MOST_PAIRED], 2):
                yield twin(node, **{field: list(map(name, pair))})
            for rows in permutations(of_kind(definition, "list", "array"), 2):
                positions = zip(rows, getattr(node, field), strict=True)
                yield twin(node, **{field: [_entry(row, at) for row, at in positions]})
        case ast.Name(word) if definition.kinds.get(word) in ("int", "array"):
            yield from (_entry(row, node) for row in of_kind(definition, "list", "array"))
        case ast.List([]):
            yield from (twin(node, elts=[name(v)]) for v in definition.parameters)


def _entry(row: str, position: ast.expr) -> ast.Subscript:
    return ast.Subscript(name(row), position, LOAD, **ANYWHERE)
