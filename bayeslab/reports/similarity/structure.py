"""Code reduced to its structure, which renaming, comments and layout leave alone."""

import ast
import builtins
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

RUN = 6  # syntax nodes in a fingerprint
ONE_LINER = 45  # nodes up to which a single statement is the obvious way to write it
LONGEST_FUNCTION = 20_000  # characters; anything longer is pasted data

# A top-level function runs to the next line that starts at the margin with a word.
TOP_LEVEL = re.compile(r"^(?=[A-Za-z_@%!])", re.MULTILINE)
DEFINITION = re.compile(r"^(?=def )", re.MULTILINE)
DOCSTRING = re.compile(r':\n\s+r?""".*?"""', re.DOTALL)
WORD = re.compile(r"\w+")
BUILTINS = frozenset(vars(builtins))
MODULES = frozenset({"np", "numpy", "math", "scipy", "stats", "special", "plt"})


@dataclass(frozen=True)
class Function:
    name: str
    source: str
    uses: frozenset[str]  # the names in it
    prints: frozenset[int]  # hashes of its runs of nodes; none if it is an obvious one-liner

    @property
    def without_docstring(self) -> str:
        """The starter's docstring is the statement again, and often longer than the code."""
        return DOCSTRING.sub(":", self.source, count=1)


def functions(cells: Iterable[str]) -> list[Function]:
    """The top-level functions that parse. As in Python, the last of a name is the one."""
    found: dict[str, Function] = {}
    for cell in cells:
        for chunk in DEFINITION.split(cell)[1:]:
            if function := _first_function(chunk[:LONGEST_FUNCTION]):
                found[function.name] = function
    return list(found.values())


def fingerprints(code: Iterable[Function]) -> frozenset[int]:
    return frozenset().union(*(function.prints for function in code))


@lru_cache(maxsize=4096)
def _first_function(chunk: str) -> Function | None:
    # The margin may also be touched inside a string, so the first few ends are tried.
    ends = [match.start() for match in TOP_LEVEL.finditer(chunk)][1:6]
    for end in [*ends, len(chunk)]:
        try:
            with warnings.catch_warnings(action="ignore"):
                node = ast.parse(chunk[:end]).body[0]
            assert isinstance(node, ast.FunctionDef)
            source = "\n".join(chunk.split("\n")[: node.end_lineno])
            uses = frozenset(map(sys.intern, WORD.findall(source)))
            return Function(node.name, source, uses, _prints(node))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def _prints(function: ast.FunctionDef) -> frozenset[int]:
    body = [statement for statement in function.body if not _is_padding(statement)]
    labels = [label for statement in body for label in _labels(statement)]
    is_one_line = len(body) == 1 and not hasattr(body[0], "body")
    if is_one_line and len(labels) <= ONE_LINER:
        return frozenset()
    return frozenset(map(hash, zip(*(labels[start:] for start in range(RUN)), strict=False)))


def _is_padding(node: ast.AST) -> bool:
    """Statements that can be added or dropped without changing what a function returns."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return isinstance(node, ast.Pass | ast.Import | ast.ImportFrom)


def _labels(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(name):
            yield name if name in BUILTINS else "name"
        case ast.Constant(value):
            yield str(value).removesuffix(".0") if isinstance(value, int | float) else "text"
        case ast.Attribute(ast.Name(owner), attribute) if owner in MODULES:
            yield attribute
        case ast.Attribute(value, attribute):
            yield attribute
            yield from _labels(value)
        case ast.BinOp(left, operator, right):
            yield type(operator).__name__
            yield from _labels(left)
            yield from _labels(right)
        case ast.AnnAssign(target, _, ast.expr() as value):
            yield from _labels(ast.Assign([target], value))
        case ast.expr_context() | ast.arguments():
            pass
        case _ if not _is_padding(node):
            yield type(node).__name__
            for child in ast.iter_child_nodes(node):
                yield from _labels(child)
