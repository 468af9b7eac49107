"""Splits a cell into top-level statements, so that a broken one takes no other with it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from bayeslab.sandbox.magics import exported_code, python_of, without_magic

CONTINUES = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
DEFINITION = re.compile(r"\s?(?:(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))")
UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
# How far to look for the end of a bracket or string whose lines start at the margin.
MOST_JOINS = 300


class Statement(NamedTuple):
    cell: int
    line: int
    names: list[str]
    node: ast.stmt | SyntaxError


def statements_in(source: str, cell: int) -> Iterator[Statement]:
    lines = python_of(source, is_notebook_cell=bool(cell)).split("\n")
    whole = _parse(lines, 0, mend=False)
    return _salvage(lines, cell) if isinstance(whole, SyntaxError) else _split(whole, cell)


def _split(nodes: list[ast.stmt], cell: int) -> Iterator[Statement]:
    """As finely as keeps their meaning."""
    for node in nodes:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                yield from _split(node.body, cell)
            case ast.Import([_, _, *_]):
                yield from _split(
                    [ast.copy_location(ast.Import([a]), node) for a in node.names], cell
                )
            case _ if (code := exported_code(node)) is not None:
                for inner in statements_in(code, cell):
                    yield inner._replace(line=node.lineno, node=_placed(inner.node, node))
            case _:
                yield Statement(cell, node.lineno, _bound_by(node), node)


def _placed(inner: ast.stmt | SyntaxError, outer: ast.stmt) -> ast.stmt | SyntaxError:
    for node in ast.walk(inner) if isinstance(inner, ast.stmt) else ():
        ast.copy_location(node, outer)
    return inner


def _salvage(lines: list[str], cell: int) -> Iterator[Statement]:
    starts, decorated = [0], lines[0].startswith("@")
    for number, line in enumerate(lines):
        if number and not CONTINUES.match(line) and not decorated:
            starts.append(number)
        decorated = line.startswith("@") or (decorated and not line.startswith(("def ", "class ")))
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
            yield from _split(parsed, cell)
        elif "unicode error" in parsed.msg and lines[start].startswith(('"""', "'''")):
            pass  # prose in a string, with LaTeX in it
        else:
            assert isinstance(first, SyntaxError)
            yield from _broken(lines[start : ends[at]], start, cell, first)
            last = at
        at = last + 1


def _broken(lines: list[str], start: int, cell: int, error: SyntaxError) -> Iterator[Statement]:
    line = error.lineno or start + 1
    head, tail = lines[: line - start - 1], lines[line - start - 1 :]
    # A stray space before a new statement is no fault of the one above it.
    stray = isinstance(error, IndentationError) and re.match(r" \S", tail[0])
    if stray and isinstance(parsed := _parse(head, start), list):
        yield from _split(parsed, cell)
        lines = tail
    found = filter(None, map(DEFINITION.match, lines))
    yield Statement(cell, line, [match[1] or match[2] for match in found], error)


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
            mended = without_magic(lines[at]) if mend else lines[at]
            if mended == lines[at]:
                error.lineno = offset + at + 1
                error.msg = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
                return error
            lines[at] = mended


def _bound_by(statement: ast.stmt) -> list[str]:
    names: list[str] = []
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
                names.append(name)
            case ast.alias(name, asname):
                names.append(asname or name.partition(".")[0])
            case _:
                nodes += ast.iter_child_nodes(node)
    return names


def is_placeholder(node: ast.stmt | SyntaxError) -> bool:
    """Starter code that nobody has touched."""
    match node:
        case ast.Assign([ast.Name()], ast.Constant(value)):
            return value is ...
        case ast.FunctionDef(body=[*lead, ast.Raise(ast.Name("NotImplementedError"))]):
            return len(lead) == (ast.get_docstring(node) is not None)
    return False


def only_defines(node: ast.stmt) -> bool:
    """Whether a statement is an import, a definition or a constant, and so can't run for long."""
    if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
        return True
    return isinstance(node, ast.Assign) and (
        isinstance(node.value, ast.Lambda)
        or not any(isinstance(inner, ast.Call | ast.comprehension) for inner in ast.walk(node))
    )
