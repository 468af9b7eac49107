"""Narrows down the statements that can be at fault, by what each entry of a result depends on."""

import ast
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.syntax_trees import Spot

COMPOUND = (ast.For, ast.While, ast.If, ast.With, ast.Try, ast.FunctionDef)
CONTAINERS = ("array", "asarray", "list", "tuple")
BOOKKEEPING = (*CONTAINERS, "append", "enumerate", "float", "len", "range", "zip")


def returned_entries(definition: Definition) -> tuple[Spot, list[ast.expr]] | None:
    """Of a function whose only `return` lists the entries of its result."""
    returns = [node for node in definition.nodes if isinstance(node, ast.Return)]
    if returns != definition.node.body[-1:]:
        return None
    value = returns[0].value
    match value:
        case ast.Call(args=[inner], keywords=[]) if _called(value) in CONTAINERS:
            value = inner
        case ast.Subscript(ast.Attribute(attr="r_"), inner):
            value = inner
    if not isinstance(value, ast.Tuple | ast.List):
        return None
    return Spot(returns[0], "value"), value.elts


def sources(definition: Definition, entries: list[ast.expr]) -> set[str]:
    """Every name that these entries of the result depend on."""
    steps = list(_steps(definition.node.body[:-1], set()))
    needed, size = _names(entries), -1
    while size < (size := len(needed)):
        needed = needed.union(*(reads for _, writes, reads in steps if writes & needed))
    return needed


def behind_only(definition: Definition, wrong: list[ast.expr], cleared: set[str]) -> list[ast.AST]:
    """The `wrong` entries, and the statements behind all of them that set no `cleared` name."""
    for node in definition.nodes:  # a right `ends[0]` says nothing for `ends[1]`
        match node:
            case ast.Subscript(ast.Name(word), ast.Constant()):
                cleared = cleared - {word}
    doubted = set.intersection(*(sources(definition, [entry]) for entry in wrong)) - cleared
    steps = _steps(definition.node.body[:-1], set())
    return [*(statement for statement, writes, _ in steps if writes & doubted), *wrong]


def statements_of(definition: Definition) -> list[ast.AST]:
    return [statement for statement, _, _ in _steps(definition.node.body, set())]


def lines_of(code: Iterable[Any]) -> set[int]:
    return {getattr(node, "lineno", 0) for each in code for node in _own_nodes(each)}


def names_in(code: Iterable[Any]) -> set[str]:
    nodes = (node for each in code for node in _own_nodes(each))
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def calculates(code: ast.AST, trusted: Collection[str]) -> bool:
    """Whether it does more than hand values on, start a total or call a `trusted` function."""
    for node in _own_nodes(code):
        match node:
            case ast.Call(ast.Name("print")):
                return False
            case ast.Call() if _called(node) not in (*BOOKKEEPING, *trusted):
                return True
            case ast.Constant(int(value) | float(value)) if value not in (0, 1):
                return True
            case ast.BinOp() | ast.AugAssign() | ast.Compare() | ast.UnaryOp() | ast.Slice():
                return True
    return False


def _steps(block: list[Any], control: set[str]) -> Iterator[tuple[ast.AST, set[str], set[str]]]:
    """Each statement, with the names that it may change and those that decide how."""
    for statement in block:
        reads = names_in([statement]) | control
        if isinstance(statement, COMPOUND):
            inside = list(_steps(_children(statement, inner=True), reads))
            writes = _changed(statement).union(*(writes for _, writes, _ in inside))
            if isinstance(statement, ast.FunctionDef):
                writes = {statement.name}
            leaves = any(isinstance(s, ast.Break | ast.Continue | ast.Return) for s, _, _ in inside)
            if leaves or isinstance(statement, ast.FunctionDef):
                reads |= _names([statement])
                inside = [(inner, changed | writes, reads) for inner, changed, _ in inside]
            yield statement, writes, reads
            yield from inside
        else:
            yield statement, _changed(statement), reads


def _changed(statement: ast.AST) -> set[str]:
    if isinstance(statement, ast.Expr):  # such as `rows.append(row)`
        return _names([getattr(statement.value, "func", statement)])
    targets = getattr(statement, "targets", [getattr(statement, "target", None)])
    changed = set()
    while targets:
        target, *targets = targets
        targets += getattr(target, "elts", [target.value] if hasattr(target, "value") else [])
        changed |= {target.id} if isinstance(target, ast.Name) else set()
    return changed


def _children(statement: ast.AST, inner: bool) -> list[ast.AST]:
    children = ast.iter_child_nodes(statement)
    return [child for child in children if isinstance(child, ast.stmt) == inner]


def _own_nodes(code: ast.AST) -> Iterator[ast.AST]:
    """Without the statements that are indented under it."""
    yield code
    for child in _children(code, inner=False):
        yield from ast.walk(child)


def _names(code: Iterable[ast.AST]) -> set[str]:
    return {node.id for each in code for node in ast.walk(each) if isinstance(node, ast.Name)}


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", getattr(call.func, "id", ""))
