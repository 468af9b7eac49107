"""Reads from a function's code which container it would return, if only it didn't fail first."""

import ast
from collections.abc import Iterable, Iterator

from bayeslab.answers.containers import IN_PANDAS, Container, are_names
from bayeslab.sandbox.origins import Origins

MOST_GUESSES = 3  # each costs a run of the file


def containers_meant(origins: Origins, name: str) -> list[Container]:
    bound = {
        word: each.node
        for each in origins.statements
        for word in each.names
        if isinstance(each.node, ast.stmt)
    }
    nodes = list(ast.walk(bound[name])) if name in bound else []
    found = (each for node in nodes for each in _built_by(node, bound))
    filled = [
        node.slice
        for node in nodes
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    ]
    guesses = dict.fromkeys([*found, Container("dict", _texts(filled))])
    return [each for each in guesses if each != Container("dict")][:MOST_GUESSES]


def _built_by(node: ast.AST, bound: dict[str, ast.stmt]) -> Iterator[Container]:
    match node:
        case ast.Call(ast.Attribute(attr=kind) | ast.Name(kind)) if kind in IN_PANDAS:
            labels = "index" if kind == "Series" else "columns"
            given = [each.value for each in node.keywords if each.arg == labels]
            yield Container(kind, next(filter(None, map(_keys, [*given, *node.args])), ()))
            yield Container("Series")  # a table is often only a step on the way to a column
        case ast.Call(ast.Name(word)) if word in bound and (fields := _fields(bound[word])):
            yield Container("named", fields)
        case ast.Dict() | ast.Call(ast.Name("dict")):
            yield Container("dict", _keys(node))
        case ast.DictComp():
            yield Container("numbered")


def _fields(statement: ast.stmt) -> tuple[str, ...]:
    match statement:
        case ast.ClassDef(body=body):
            fields = [ast.unparse(line.target) for line in body if isinstance(line, ast.AnnAssign)]
        case ast.Assign(value=ast.Call(maker, [_, given])) if "namedtuple" in ast.unparse(maker):
            fields = " ".join(_keys(given) or _texts([given])).replace(",", " ").split()
        case _:
            fields = []
    return tuple(fields) if are_names(fields) else ()


def _keys(node: ast.AST) -> tuple[str, ...]:
    match node:
        case ast.Dict(keys=entries) | ast.List(entries) | ast.Tuple(entries):
            return _texts(entries)
        case ast.Call(ast.Name("dict" | "zip"), [first, *_]):
            return _keys(first)
        case ast.Call(ast.Name("dict"), keywords=keywords):
            return tuple(each.arg for each in keywords if each.arg)
    return ()


def _texts(nodes: Iterable[ast.expr | None]) -> tuple[str, ...]:
    texts = [*dict.fromkeys(node.value for node in nodes if isinstance(node, ast.Constant))]
    return tuple(map(str, texts)) if are_names(texts) else ()
