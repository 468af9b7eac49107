"""A function apart from its local names, comments, docstring and spacing."""

import ast
import builtins
import warnings
from collections.abc import Collection
from typing import Any, NamedTuple


class Outline(NamedTuple):
    """The `lines` and `pieces` of two functions with the same `shape` match one for one."""

    shape: str
    lines: list[int]  # those that hold code, with the `def` as 1
    pieces: list[tuple[int, str]]  # the line and the text of each name and expression
    local_names: set[str]
    outer_names: frozenset[str]


def outline_of(source: str, imported: Collection[str]) -> Outline:
    """A name that hides a built-in or `imported` one is kept, since that may be the fault."""
    with warnings.catch_warnings(action="ignore"):
        function: Any = ast.parse(source).body[0]
    function.body = function.body[ast.get_docstring(function) is not None :]
    nodes: list[Any] = [node for node in ast.walk(function) if hasattr(node, "lineno")]
    text = source.encode().split(b"\n")
    pieces = [
        (n.lineno, text[n.lineno - 1][n.col_offset : n.end_col_offset].decode(errors="replace"))
        if n.lineno == n.end_lineno
        else (n.lineno, "")
        for n in nodes
    ]
    named: list[tuple[ast.AST, str]] = [(n, "id") for n in nodes if isinstance(n, ast.Name)]
    named += [(n, "arg") for n in nodes if isinstance(n, ast.arg)]
    names = {getattr(node, field) for node, field in named}
    bound = {getattr(n, field) for n, field in named if type(getattr(n, "ctx", 0)) is not ast.Load}
    bound -= {word for node in nodes if isinstance(node, ast.Global) for word in node.names}
    renamed = {word for word in bound if word not in imported and not hasattr(builtins, word)}
    numbers: dict[str, int] = {}
    for node, field in named:
        if (word := getattr(node, field)) in renamed:
            setattr(node, field, f"#{numbers.setdefault(word, len(numbers))}")
    lines = sorted({node.lineno for node in nodes})
    ranks = {line: rank for rank, line in enumerate(lines)}
    shape = f"{ast.dump(function)} {[ranks[node.lineno] for node in nodes]}"
    return Outline(shape, lines, pieces, renamed, frozenset(names - bound))
