"""A reference's own code, as a student might have written it."""

import ast
import re
from collections.abc import Collection

OURS = re.compile(r"\b(mistake|fair|route|expects|rubric|fixture)\b")


def code_for(reference: str, wanted: list[str], variables: Collection[str] = ()) -> str:
    """The imports and statements that `wanted` need, with their comments.

    Where one of the `variables` is written as a function of the own numbers, it is called.
    """
    body, lines = ast.parse(reference).body, reference.split("\n")
    needed, kept = set(wanted), set()
    while more := {i for i, node in enumerate(body) if i not in kept and _sets(node) & needed}:
        kept |= more
        needed |= {name for index in more for name in _names_in(body[index])}
    nodes = [body[index] for index in sorted(kept)]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    pieces = ["\n".join(ast.unparse(n) for n in imports if "bayeslab" not in ast.unparse(n))]
    pieces += ["\n".join(lines[_start(n) - 1 : n.end_lineno]) for n in nodes if n not in imports]
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and (name := node.name) in variables:
            pieces = [re.sub(rf"(?<![\w.]){name}\(", f"work_out_{name}(", text) for text in pieces]
            pieces.append(f"{name} = work_out_{name}({', '.join(a.arg for a in node.args.args)})")
    return "\n\n\n".join(filter(None, pieces)) + "\n"


def _own_decorators(node: ast.AST) -> list[ast.expr]:
    return [
        mark for mark in getattr(node, "decorator_list", []) if not OURS.match(ast.unparse(mark))
    ]


def _start(node: ast.stmt) -> int:
    return min([node.lineno, *(mark.lineno for mark in _own_decorators(node))])


def _names_in(node: ast.stmt) -> set[str]:
    ours = set(getattr(node, "decorator_list", [])) - set(_own_decorators(node))
    inside = (
        n for child in ast.iter_child_nodes(node) if child not in ours for n in ast.walk(child)
    )
    names = {inner.id for inner in inside if isinstance(inner, ast.Name)}
    if isinstance(node, ast.FunctionDef):  # what it sets itself is not the module's
        names -= {inner.arg for inner in ast.walk(node.args) if isinstance(inner, ast.arg)}
    return names


def _sets(node: ast.stmt) -> set[str]:
    """The names that a statement binds, or whose values it may change."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names) | ast.ImportFrom(_, names):
            return {alias.asname or alias.name.partition(".")[0] for alias in names}
        case ast.Assign(targets):
            return {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
