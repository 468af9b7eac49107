"""Splits a cell into top-level statements, so that a broken one takes no other with it."""

import ast
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

# These cell magics run their body as Python. The rest (%%bash, %%writefile) don't.
PYTHON_CELL_MAGIC = re.compile(r"%%(time|timeit|capture|prun|debug)\b")
TIMED_LINE = re.compile(r"(?P<lead>\s*(?:[\w, ]+=\s*)?)%time\s+(?P<code>.+)")
MAGIC_LINE = re.compile(r"(?P<lead>\s*)(?:(?:[\w, ]+=\s*)?[%!][^=].*|\?.*|[\w.]+\?\??\s*|pip .*)")
CONTINUES = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*=(?!=)")
UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
# How far to look for the end of a bracket or string whose lines start at the margin.
MOST_JOINS = 300


class Statement(NamedTuple):
    cell: int
    line: int
    names: list[str]
    node: ast.stmt | SyntaxError


def statements_in(source: str, cell: int) -> Iterator[Statement]:
    if source.lstrip().startswith("%%"):
        if not PYTHON_CELL_MAGIC.match(source.lstrip()):
            return
        source = re.sub("%%.*", "", source, count=1)
    if cell:
        source = textwrap.dedent(source)  # as IPython does
    whole = _parse(source.split("\n"), 0, mend=False)
    if isinstance(whole, SyntaxError):
        yield from _salvage(source.split("\n"), cell)
    else:
        yield from (Statement(cell, node.lineno, _bound_by(node), node) for node in whole)


def _salvage(lines: list[str], cell: int) -> Iterator[Statement]:
    starts = [
        number
        for number, line in enumerate(lines)
        if not number or not (CONTINUES.match(line) or lines[number - 1].startswith("@"))
    ]
    ends = [*starts[1:], len(lines)]
    at = 0
    while at < len(starts):
        start, last = starts[at], at
        first = parsed = _parse(lines[start : ends[at]], start)
        while (
            isinstance(parsed, SyntaxError)
            and UNFINISHED.search(parsed.msg)
            and last + 1 < min(len(starts), at + MOST_JOINS)
        ):
            last += 1
            parsed = _parse(lines[start : ends[last]], start)
        if isinstance(parsed, list):
            yield from (Statement(cell, node.lineno, _bound_by(node), node) for node in parsed)
            at = last + 1
        else:
            assert isinstance(first, SyntaxError)
            found = filter(None, map(DEFINITION.match, lines[start : ends[at]]))
            yield Statement(cell, first.lineno or start + 1, [m[1] or m[2] for m in found], first)
            at += 1


def _parse(lines: list[str], offset: int, mend: bool = True) -> list[ast.stmt] | SyntaxError:
    """Only a line that the parser rejects is taken for a magic, so `% 2` in a sum is safe."""
    while True:
        try:
            tree = ast.parse("\n".join(lines) + "\n")
            return (ast.increment_lineno(tree, offset) if offset else tree).body
        except (RecursionError, MemoryError, ValueError):
            return SyntaxError("this statement is too deeply nested to read")
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            mended = _without_magic(lines[at]) if mend else lines[at]
            if mended == lines[at]:
                error.lineno = offset + at + 1
                error.msg = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
                return error
            lines[at] = mended


def _without_magic(line: str) -> str:
    if timed := TIMED_LINE.fullmatch(line):
        return timed["lead"] + timed["code"]
    if magic := MAGIC_LINE.fullmatch(line):
        return magic["lead"] + "pass"
    return line


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
            return [name]
        case ast.alias(name, asname):
            return [asname or name.partition(".")[0]]
    return [name for child in ast.iter_child_nodes(node) for name in _bound_by(child)]


def only_defines(node: ast.stmt) -> bool:
    """Whether a statement is an import, a definition or a constant, and so can't run for long."""
    if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
        return True
    return isinstance(node, ast.Assign) and (
        isinstance(node.value, ast.Lambda)
        or not any(isinstance(inner, ast.Call | ast.comprehension) for inner in ast.walk(node))
    )
