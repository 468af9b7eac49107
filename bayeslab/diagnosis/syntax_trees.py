"""Small tools for changing a function's syntax tree in place, and changing it back."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

TOOLS = "__bayeslab__"  # the name under which edited code finds NumPy
NOTE = "__bayeslab_note__"  # and the function that notes what an expression gives
MEMORY = "__bayeslab_memory__"  # and what slow calls gave before
ANYWHERE: dict[str, Any] = {"lineno": 1, "col_offset": 0}
LOAD = ast.Load()


class Spot(NamedTuple):
    """Where a node, or a block of statements, hangs in the tree."""

    parent: Any
    field: str
    position: int | None = None

    def get(self) -> Any:
        held = getattr(self.parent, self.field)
        return held if self.position is None else held[self.position]

    def put(self, new: Any) -> None:
        if self.position is None:
            setattr(self.parent, self.field, new)
        else:
            getattr(self.parent, self.field)[self.position] = new


class TreeEdit(NamedTuple):
    changes: list[tuple[Spot, Any]]
    at: Any  # the node that the student is pointed to
    kind: str = "expression"


@contextmanager
def applied(edit: TreeEdit) -> Iterator[None]:
    before = [(place, place.get()) for place, _ in edit.changes]
    for place, new in edit.changes:
        place.put(new)
    try:
        yield
    finally:
        for place, old in reversed(before):
            place.put(old)


def places_in(function: ast.FunctionDef) -> list[Spot]:
    """Of every expression and statement in its body, in the order of the source."""
    found: list[Spot] = []

    def visit(parent: ast.AST, fields: tuple[str, ...]) -> None:
        for field in fields:
            held = getattr(parent, field, None)
            for position, node in enumerate(held) if isinstance(held, list) else [(None, held)]:
                if isinstance(node, ast.AST) and not _is_incidental(node):
                    if isinstance(node, ast.expr | ast.stmt):
                        found.append(Spot(parent, field, position))
                    visit(node, node._fields)

    visit(function, ("body",))
    return found


def _is_incidental(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.JoinedStr():
            return True
    return isinstance(node, ast.Raise | ast.Assert | ast.arguments)


def twin(node: Any, **fields: Any) -> Any:
    copy = node.__class__.__new__(node.__class__)
    vars(copy).update(vars(node), **fields)
    return copy


def name(word: str) -> ast.Name:
    return ast.Name(word, LOAD, **ANYWHERE)


def constant(value: Any) -> ast.Constant:
    return ast.Constant(value, **ANYWHERE)


def binary(left: Any, operator: type[ast.operator], right: Any) -> ast.BinOp:
    left, right = (side if isinstance(side, ast.AST) else constant(side) for side in (left, right))
    return ast.BinOp(left, operator(), right, **ANYWHERE)


def attribute(owner: Any, word: str) -> ast.Attribute:
    return ast.Attribute(owner, word, LOAD, **ANYWHERE)


def call(function: Any, *arguments: Any) -> ast.Call:
    return ast.Call(function, list(arguments), [], **ANYWHERE)


def numpy(word: str, *arguments: Any) -> ast.Call:
    function: Any = name(TOOLS)
    for part in word.split("."):
        function = attribute(function, part)
    return call(function, *arguments)


def keyword(word: str, value: Any) -> ast.keyword:
    return ast.keyword(word, value if isinstance(value, ast.expr) else constant(value), **ANYWHERE)


def subscript(owner: Any, index: str) -> ast.Subscript:
    return twin(ast.parse(f"_[{index}]", mode="eval").body, value=owner)  # type: ignore[no-any-return]
