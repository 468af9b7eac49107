"""Rewrites a notebook's test cell as a plain pytest test on `submission`."""

import ast
import textwrap
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from bayeslab.authoring.importing.assignment import SourceTest
from bayeslab.authoring.importing.starter import bound_by, statements_of

AS_THE_SOLUTION = "__as_the_solution__"


class Translated(NamedTuple):
    body: str
    asks_for: list[str]  # the student's names
    uses: set[str]  # any other name
    fixtures: str


def take_over_state(test: SourceTest, earlier: list[SourceTest], others: Collection[str]) -> None:
    """Test cells share their names, so a test repeats the set-up of the cells that it relies on."""
    body = statements_of(test.code)
    used = {name.id for node in body for name in _outer_names(node)} - set(others)
    used -= {name for node in body for name in bound_by(node) if f"{name} +=" not in test.code}
    for cell in reversed(sorted(earlier, key=lambda cell: not cell.hidden)):  # noqa: C413
        set_up = [node for node in statements_of(cell.code) if not _only_checks(node)]
        touched = {name.id for node in set_up for name in _outer_names(node)}
        if made := used & {name for node in set_up for name in bound_by(node)}:
            used -= made | touched
            test.code = "\n".join([*map(ast.unparse, set_up), test.code])
            test.hidden |= cell.hidden
    earlier.append(test)


def _only_checks(node: ast.stmt) -> bool:
    return _is_docstring(node) or ast.unparse(node).startswith(("assert", AS_THE_SOLUTION))


def translate(test: SourceTest, students: Collection[str], solution: dict[str, Any]) -> Translated:
    """`students` are the names that the notebook defines, and `solution` has their values."""
    body = _opened(ast.parse(test.code).body)
    if body and isinstance(last := body[-1], ast.Expr) and not _is_docstring(last):
        body[-1] = _expecting(last.value, test.shown)
    if test.printed:
        body += ast.parse(f"assert capsys.readouterr().out.split() == {test.printed.split()}").body
    tree = ast.Module(list(_filled(body, solution)) if AS_THE_SOLUTION in test.code else body, [])
    names = sorted(_outer_names(tree), key=lambda node: getattr(node, "lineno", 0))
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    first: dict[str, tuple[int, bool]] = {}  # the line of its first use, and whether that reads it
    for node in names:
        line, reads = first.get(node.id, (getattr(node, "lineno", 0), False))
        here = getattr(node, "lineno", 0) == line
        first[node.id] = line, reads or (here and not isinstance(node.ctx, ast.Store))
    asked = [n for n, (_, reads) in first.items() if reads and n in students and n not in own]
    # A test may take a function away, to see that another one calls it.
    removed = {node.id for node in names if isinstance(node.ctx, ast.Del)} & set(asked)
    for node in names:
        node.id = f"submission.{node.id}" if node.id in removed else node.id
    docstring = [ast.unparse(ast.Module([tree.body.pop(0)], []))] if _starts_with_text(tree) else []
    fetched = [f"{name} = submission.{name}" for name in asked if name not in removed]
    code = ast.unparse(ast.fix_missing_locations(tree))
    text = "\n".join([*docstring, *fetched, code]) if code else ""
    fixtures = "submission, capsys" if test.printed else "submission"
    return Translated(textwrap.indent(text, "    "), asked, set(first) - set(asked) - own, fixtures)


def _outer_names(node: ast.AST) -> list[ast.Name]:
    """Every use of a name, but for the parameters of the test's own functions."""
    if isinstance(node, ast.Name):
        return [node]
    inside = [name for child in ast.iter_child_nodes(node) for name in _outer_names(child)]
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        return [name for name in inside if name.id not in parameters]
    return inside


def _is_docstring(node: ast.stmt) -> bool:
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def _starts_with_text(tree: ast.Module) -> bool:
    return bool(tree.body) and _is_docstring(tree.body[0])


def _opened(body: list[ast.stmt]) -> list[ast.stmt]:
    """A test that is one function takes the notebook's names as its parameters."""
    match body:
        case [ast.FunctionDef(name=name) as test, *rest] if name.startswith("test") and all(
            ast.unparse(call) == f"{name}({ast.unparse(test.args)})" for call in rest
        ):
            return [_FromEnv().visit(statement) for statement in test.body]
    return body


class _FromEnv(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node:
            case ast.Subscript(ast.Name("env"), ast.Constant(str(name))):
                return ast.copy_location(ast.Name(name, ast.Load()), node)
        return self.generic_visit(node)


def _filled(body: list[ast.stmt], solution: dict[str, Any]) -> Iterator[ast.stmt]:
    """Runs the author's own test on their solution, to learn the values that it must give."""
    for node in body:
        match node:
            case ast.Expr(ast.Call(ast.Name(called), [expression])) if called == AS_THE_SOLUTION:
                value = eval(ast.unparse(expression), solution)
                value = value.tolist() if hasattr(value, "tolist") else value
                yield _expecting(expression, repr(value))
            case _:
                exec(ast.unparse(node), solution)
                yield node


def _expecting(expression: ast.expr, shown: str | None) -> ast.stmt:
    code = ast.unparse(expression)
    is_claim = isinstance(expression, ast.Compare | ast.BoolOp) or code.startswith("isinstance(")
    if shown is None and not is_claim:
        return ast.copy_location(ast.Expr(expression), expression)
    shown = (shown or "True").replace("np.True_", "True").replace("np.False_", "False")
    try:
        value = ast.literal_eval(shown.removeprefix("np.float64").removeprefix("np.int64"))
    except (ValueError, SyntaxError):
        claim = f"repr({code}).split() == {shown.split()}"
    else:
        entries = value if isinstance(value, list | tuple) else [value]
        inexact = any(isinstance(entry, float) for entry in entries)
        claim = f"({code}) == {f'pytest.approx({value!r})' if inexact else repr(value)}"
        claim = code if value is True and is_claim else claim
    statement = ast.parse(f"assert {claim}").body[0]
    return ast.increment_lineno(statement, getattr(expression, "lineno", 1) - 1)
