"""Splits a cell into top-level statements, so that a broken one takes no other with it."""

import ast
import builtins
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from bayeslab.sandbox import magics
from bayeslab.sandbox.latex import with_latex_kept

CONTINUES = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
DEFINITION = re.compile(r"\s?(?:(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))")
UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
FOLLOWS_FROM_ANOTHER = re.compile("unexpected indent|outside function|unmatched")
# How far to look for the end of a bracket or string whose lines start at the margin.
MOST_JOINS = 300


class Statement(NamedTuple):
    cell: int
    line: int
    names: list[str]
    node: ast.stmt | SyntaxError


def statements_in(
    source: str, cell: int, answers: Collection[str] = (), as_main: bool = True
) -> Iterator[Statement]:
    """`answers` are the graded variables, whose strings may hold LaTeX."""
    code = with_latex_kept(magics.python_of(source, is_notebook_cell=bool(cell)), answers)
    lines = code.split("\n")
    whole = _parse(lines, 0, mend=False)
    has_magics = isinstance(whole, SyntaxError) or "get_ipython" in code

    def split(node: ast.stmt | Statement) -> Iterator[Statement]:
        """As finely as keeps their meaning."""
        match node:
            case Statement():
                yield node
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                for inner in node.body if as_main else node.orelse:
                    yield from split(inner)
            case ast.Return():
                yield Statement(cell, node.lineno, [], SyntaxError("'return' outside function"))
            case ast.Import([_, _, *_]):
                for alias in node.names:
                    yield from split(ast.copy_location(ast.Import([alias]), node))
            case ast.ImportFrom(module, [_, _, *_], level):
                for alias in node.names:
                    yield from split(
                        ast.copy_location(ast.ImportFrom(module, [alias], level), node)
                    )
            case ast.Expr(call) if (magic := magics.magic_called(call)) and magic[0] != "run":
                for found in statements_in(magics.code_run_by(*magic), cell, answers, as_main):
                    yield found._replace(line=node.lineno, node=magics.placed_at(node, found.node))
            case _:
                with suppress(RecursionError):
                    node = magics.MagicExpander().visit(node) if has_magics else node
                yield Statement(cell, node.lineno, _bound_by(node), node)

    in_broken_function = False
    for node in _salvage(lines, cell) if isinstance(whole, SyntaxError) else whole:
        for statement in split(node):
            error = statement.node if isinstance(statement.node, SyntaxError) else None
            if not (in_broken_function and error and FOLLOWS_FROM_ANOTHER.search(error.msg)):
                yield statement
            if error or isinstance(statement.node, ast.FunctionDef):
                in_broken_function = bool(error)


def _salvage(lines: list[str], cell: int) -> Iterator[ast.stmt | Statement]:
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
            yield from parsed
        elif "unicode error" in parsed.msg and lines[start].startswith(('"""', "'''")):
            pass  # prose in a string, with LaTeX in it
        else:
            assert isinstance(first, SyntaxError)
            yield from _broken(lines[start : ends[at]], start, cell, first)
            last = at
        at = last + 1


def _broken(
    lines: list[str], start: int, cell: int, error: SyntaxError
) -> Iterator[ast.stmt | Statement]:
    line = error.lineno or start + 1
    head, tail = lines[: line - start - 1], lines[line - start - 1 :]
    # A stray space before a new statement is no fault of the one above it.
    stray = isinstance(error, IndentationError) and re.match(r" \S", tail[0])
    if stray and isinstance(parsed := _parse(head, start), list):
        yield from parsed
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
            mended = magics.without_magic(lines[at]) if mend else lines[at]
            if mended == lines[at]:
                error.lineno = offset + at + 1
                error.msg = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
                return error
            # A magic's further lines go with it, unless they are Python, as those of %time are.
            while lines[at].endswith("\\") and mended[-1:] != "\\" and at + 1 < len(lines):
                lines[at], mended, at = mended, "", at + 1
            lines[at] = mended


def _bound_by(statement: ast.stmt) -> list[str]:
    names: list[str] = []
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        match node:
            case ast.comprehension() | ast.Lambda():
                pass
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
                names.append(name)
            case ast.alias(name, asname):
                names.append(asname or name.partition(".")[0])
            case _:
                nodes += ast.iter_child_nodes(node)
    return names


def as_last_output(statement: Statement) -> Statement:
    """A notebook keeps the value that a cell ends in as `_`."""
    match node := statement.node:
        case ast.Expr(ast.Call(ast.Name("print" | "display") | ast.Attribute(attr="show"))):
            pass
        case ast.Expr(value):
            kept = ast.Assign([ast.copy_location(ast.Name("_", ast.Store()), node)], value)
            return statement._replace(names=["_"], node=ast.copy_location(kept, node))
    return statement


def words_of_imports(statements: Iterable[ast.stmt | SyntaxError]) -> set[str]:
    """With every attribute, since `import scipy` is enough for `scipy.stats` further down."""
    words = set()
    for statement in statements:
        for node in ast.walk(statement) if isinstance(statement, ast.stmt) else ():
            match node:
                case ast.alias(path) | ast.ImportFrom(str(path)) | ast.Attribute(attr=path):
                    words.update(path.split("."))
    return words


def is_placeholder(node: ast.stmt | SyntaxError) -> bool:
    """Starter code that nobody has touched."""
    match node:
        case ast.Assign([ast.Name()], ast.Constant(value)):
            return value is ...
        case ast.FunctionDef(body=[*lead, ast.Raise(ast.Name("NotImplementedError"))]):
            return len(lead) == (ast.get_docstring(node) is not None)
    return False


def does_nothing(node: ast.stmt | SyntaxError) -> bool:
    """A function that reads nothing, such as `pass`, `return 0` or `return np.zeros(3)`."""
    if not isinstance(node, ast.FunctionDef):
        return False
    names = [each for line in node.body for each in ast.walk(line) if isinstance(each, ast.Name)]
    own = {each.id for each in names if isinstance(each.ctx, ast.Store)} | vars(builtins).keys()
    parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
    own |= {"np", "numpy", "math", "pd"} if parameters else set()  # or it may read a data file
    return all(each.id in own - parameters for each in names)


def asks_for_text(node: ast.stmt) -> bool:
    match node:
        case ast.Assign([ast.Name()], ast.Call(ast.Name("input"))):
            return True
    return False


def cannot_be_fatal(node: ast.stmt) -> bool:
    """Most statements are like this, and each announcement costs a switch to the judge and back."""
    match node:
        case ast.FunctionDef(decorator_list=[], args=arguments):
            return all(
                isinstance(d, ast.Constant) for d in arguments.defaults + arguments.kw_defaults
            )
        case ast.Assign([ast.Name()], ast.Constant()):
            return True
        case ast.Import([alias]):
            return alias.name in sys.modules
    return False


def only_defines(node: ast.stmt) -> bool:
    """Whether a statement is an import, a definition or a constant, and so can't run for long."""
    if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
        return True
    return isinstance(node, ast.Assign) and (
        isinstance(node.value, ast.Lambda)
        or not any(isinstance(inner, ast.Call | ast.comprehension) for inner in ast.walk(node))
    )
