"""The small edits of an expression that undo common slips, in rounds.

Taking away or replacing comes before adding, because adding can often make up for a slip that is
really on another line.
"""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from bayeslab.diagnosis.bracket_edits import regrouped
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.syntax_trees import (
    LOAD,
    Spot,
    TreeEdit,
    binary,
    constant,
    keyword,
    name,
    numpy,
    twin,
)

OTHER_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult, ast.Div),
    ast.Sub: (ast.Add, ast.Div, ast.Mult),
    ast.Mult: (ast.Div, ast.Add, ast.MatMult, ast.Sub),
    ast.Div: (ast.Mult, ast.Sub, ast.FloorDiv, ast.Add),
    ast.Pow: (ast.Mult,),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv, ast.Div),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
OTHER_COMPARISONS: dict[type, tuple[type, ...]] = dict.fromkeys(ORDERINGS, ORDERINGS) | {
    ast.In: (ast.NotIn, ast.Eq),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.Eq, ast.IsNot),
    ast.IsNot: (ast.NotEq, ast.Is),
    ast.Eq: (*ORDERINGS, ast.In),
}
# Names that are taken for one another.
CONFUSED = """
    pdf pmf cdf sf logpdf logpmf logcdf logsf ppf isf|sum mean prod cumsum cumprod max median len
    |min max argmin argmax|minimum maximum|var std mean|exp log log1p expm1 log10 log2 sqrt
    |any all|floor ceil round int|zeros ones eye|zeros_like ones_like|append extend|remove pop
    |gamma gammaln lgamma|beta betaln|comb perm|dot outer multiply|solve inv|det slogdet
    |sort argsort|quantile percentile|vstack hstack column_stack|gammainc gammaincc|index count
    |gammaincinv gammainccinv|expit logit|list tuple set sorted|arange linspace|size ndim|len size
    |cumsum cummin cummax|idxmin idxmax min max|isna notna|isnull notnull|isnan isfinite|loc iloc
    |keys values items|x fun|factorial gamma|loc scale|append prepend
"""
FAMILIES = [family.split() for family in CONFUSED.split("|")]
OPTIONS = {
    "axis": (0, 1, None),
    "ddof": (0, 1),
    "keepdims": (True,),
    "side": ("left", "right"),
    "indexing": ("ij", "xy"),
}
TAKES_OPTION = {
    "axis": "sum mean prod cumsum cumprod max min argmax argmin logsumexp softmax any all var std",
    "ddof": "var std cov",
    "keepdims": "sum mean max logsumexp",
    "side": "searchsorted",
    "indexing": "meshgrid",
}


def is_value(place: Spot) -> bool:
    """Whether it is an expression that gives data, and not the name of what is called or set."""
    node = place.get()
    if not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred | ast.Lambda):
        return False
    return isinstance(getattr(node, "ctx", LOAD), ast.Load) and place.field != "func"


def likeliest(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    """For a slow function there may be time for no others."""
    for place in reversed(places):
        if isinstance(node := place.get(), ast.expr):
            yield from (TreeEdit([(place, new)], quotable(place)) for new in _likeliest_for(node))


def replacements(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    for place in places:
        if isinstance(node := place.get(), ast.expr):
            yield from (TreeEdit([(place, new)], quotable(place)) for new in _in_place_of(node))


def other_variables(definition: Definition, places: list[Spot]) -> Iterator[TreeEdit]:
    reads = [place for place in places if _is_variable(definition, place)]
    for old in dict.fromkeys(place.get().id for place in reads):
        uses = [place for place in reads if place.get().id == old]
        is_global = old not in definition.variables
        for new in definition.variables:
            kind = "global" if is_global and new in definition.parameters else "expression"
            lines = dict.fromkeys(place.get().lineno for place in uses)
            groups = [[place] for place in uses] + [uses] * (is_global and len(uses) > 1)
            groups += [g for n in lines if len(g := [p for p in uses if p.get().lineno == n]) > 1]
            for group in groups if new != old else ():
                if not definition.is_set_by(new, group[0].get().lineno):
                    continue
                at = group[0].get() if kind == "global" else quotable(group[0])
                yield TreeEdit([(place, name(new)) for place in group], at, kind)
    for one, other in combinations(reads, 2):
        first, second = one.get(), other.get()
        if first.lineno == second.lineno and first.id != second.id:
            yield TreeEdit([(one, second), (other, first)], first, "line")


def _is_variable(definition: Definition, place: Spot) -> bool:
    node = place.get()
    if not (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)):
        return False
    known = node.id in definition.function.__globals__ or place.field == "func"
    return node.id in definition.variables or definition.is_global_data(node.id) or not known


def data_in(definition: Definition, places: list[Spot]) -> list[Spot]:
    def is_library(node: Any) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and not (
            node.id in definition.variables or definition.is_global_data(node.id)
        )

    return [
        p
        for p in places
        if is_value(p)
        and not (p.field == "value" and isinstance(p.parent, ast.Attribute) and is_library(p.get()))
    ]


def quotable(place: Spot) -> Any:
    """A bare `1` or `n` would not say which one is meant, so it is quoted with what holds it."""
    node, parent = place.get(), place.parent
    is_bare = isinstance(node, ast.Constant | ast.Name | ast.Slice | ast.UnaryOp)
    is_bare &= not isinstance(parent, ast.Attribute)
    return parent if is_bare and isinstance(parent, ast.expr | ast.keyword) else node


def _likeliest_for(node: ast.expr) -> Iterator[Any]:
    match node:
        case ast.BinOp(op=operator) | ast.BoolOp(operator):
            yield from (
                twin(node, op=other()) for other in OTHER_OPERATORS.get(type(operator), ())[:1]
            )
        case ast.Compare(_, operators):
            for at, old in enumerate(operators):
                for other in OTHER_COMPARISONS[type(old)]:
                    if other is not type(old):
                        yield twin(node, ops=[*operators[:at], other(), *operators[at + 1 :]])
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Constant(bool(value)):
            yield constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield constant(value - 1 if value else 1)
        case ast.Call(ast.Name("range") | ast.Attribute(attr="arange"), [*rest, end]):
            yield twin(node, args=[*rest, binary(end, ast.Add, 1)])
            yield twin(node, args=[end] if rest else [constant(1), end])
        case ast.Call(_, arguments, options):
            yield from (twin(node, args=swapped) for swapped in _swaps(arguments))
            for option in (option for option in options if option.arg == "scale"):
                others = [other for other in options if other is not option]
                for scale in (binary(1, ast.Div, option.value), numpy("sqrt", option.value)):
                    yield twin(node, keywords=[*others, keyword("scale", scale)])
        case ast.Tuple([first, second], ast.Load()):
            yield twin(node, elts=[second, first])


def _in_place_of(node: ast.expr) -> Iterator[Any]:
    yield from regrouped(node)
    match node:  # entry by entry, where a matrix's inverse was meant
        case (
            ast.BinOp(ast.Constant(1), ast.Div(), matrix)
            | ast.BinOp(matrix, ast.Pow(), ast.UnaryOp())
            | ast.Call(ast.Attribute(attr="reciprocal"), [matrix])
        ):
            yield numpy("linalg.inv", matrix)
    match node:
        case ast.BinOp(left, operator, right):
            yield from (
                twin(node, op=other()) for other in OTHER_OPERATORS.get(type(operator), ())[1:]
            )
            yield from (left, right)
            if isinstance(operator, ast.Mult):
                yield numpy("float_power", left, right)  # a power of integers could take for ever
                if isinstance(left, ast.BinOp):
                    yield twin(left, right=numpy("float_power", left.right, right))
            if not isinstance(operator, ast.Add | ast.Mult):
                yield twin(node, left=right, right=left)
        case ast.BoolOp(_, values):
            yield from values
        case ast.UnaryOp(ast.USub(), ast.Constant()):
            yield constant(0)
        case ast.Constant(value):
            yield from map(constant, _other_constants(value))
        case ast.IfExp(_, body, orelse):
            yield from (twin(node, body=orelse, orelse=body), body, orelse)
        case ast.Name(word, ast.Load()):
            yield from map(name, _relatives(word))
        case ast.Attribute(owner, word, ast.Load()):
            yield from (twin(node, attr=other) for other in _relatives(word))
            yield from [owner] * (word == "T")
        case ast.Subscript(owner, _, ast.Load()):
            yield owner
        case ast.Slice(lower, upper, step):
            yield from (twin(node, **{end: None}) for end in node._fields if getattr(node, end))
            yield twin(node, lower=upper, upper=lower, step=step)
        case ast.Tuple(entries) | ast.List(entries):
            yield from (twin(node, elts=swapped) for swapped in _swaps(entries))
            yield from entries if len(entries) == 1 and isinstance(node.ctx, ast.Load) else ()
        case ast.Call():
            yield from _other_calls(node)


def _other_calls(node: ast.Call) -> Iterator[Any]:
    arguments, keywords = node.args, node.keywords
    yield from (argument for argument in arguments[:2] if not isinstance(argument, ast.Starred))
    for at in range(len(arguments)):
        yield twin(node, args=[*arguments[:at], *arguments[at + 1 :]])
    if isinstance(node.func, ast.Attribute):
        yield node.func.value
        if arguments and not keywords:  # SciPy takes a bare last number for `loc`
            yield twin(node, args=arguments[:-1], keywords=[keyword("scale", arguments[-1])])
    if isinstance(node.func, ast.Name) and len(arguments) == 1:  # the student has no bare `argmax`
        yield from (numpy(other, *arguments) for other in _relatives(node.func.id))
    for option in keywords:
        rest = [other for other in keywords if other is not option]
        yield twin(node, keywords=rest)
        for word in _relatives(option.arg or ""):
            yield twin(node, keywords=[*rest, twin(option, arg=word)])
    for one, other in combinations(keywords, 2):
        rest = [option for option in keywords if option not in (one, other)]
        yield twin(node, keywords=[*rest, twin(one, arg=other.arg), twin(other, arg=one.arg)])
    called = getattr(node.func, "attr", getattr(node.func, "id", ""))
    for word, values in OPTIONS.items():
        rest = [option for option in keywords if option.arg != word]
        if called in TAKES_OPTION[word].split() or len(rest) < len(keywords):
            yield from (twin(node, keywords=[*rest, keyword(word, value)]) for value in values)


def _swaps(entries: list[Any]) -> Iterator[list[Any]]:
    for one, other in combinations(range(min(len(entries), 6)), 2):
        swapped = list(entries)
        swapped[one], swapped[other] = entries[other], entries[one]
        yield swapped


def _relatives(word: str) -> list[str]:
    found = (other for family in FAMILIES if word in family for other in family)
    return [other for other in dict.fromkeys(found) if other != word]


def _other_constants(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return []
    if isinstance(value, int | float):
        found = [value + 1, value * 2, value / 2, -value, 0, 1, -1, 2, 0.5]
        return [other for other in dict.fromkeys(found) if other != value]
    if value in ("True", "False"):
        return [value == "True"]
    return [0, True, False] if value is None else []
