"""A whole file that is right, or makes known mistakes: for `solution`, `verify` and the demo."""

import ast
from collections.abc import Mapping
from types import MappingProxyType

from bayeslab.errors import PackError
from bayeslab.keys.model import Key
from bayeslab.pack import Exercise, Item
from bayeslab.work import Header


def explanation(exercise: Exercise) -> str:
    return ast.get_docstring(ast.parse(exercise.reference_text)) or ""


def solution_source(
    item: Item, key: Key, variant: int, mistakes: Mapping[str, str] = MappingProxyType({})
) -> str:
    """A whole right file or, with `mistakes` (part to name), one that makes those mistakes."""
    from bayeslab.keys.parts import parts_in

    lines = [Header(item.name, variant).line()]
    if isinstance(item, Exercise):
        wrong = {part: name for part, name in mistakes.items() if part in item.coded_parts}
        lines.append(item.solution_code([*item.coded_parts, *wrong.values()]))
        for part, name in wrong.items():
            lines.append(item.parts[part].mistake_code(name) or _in_its_place(item, part, name))
    for name, kind in parts_in(item, key, variant).items():
        if line := kind.answer_code(key.answers[variant].get(name), mistakes.get(name)):
            lines.append(line)
    return "\n".join(lines) + "\n"


def _in_its_place(exercise: Exercise, part: str, name: str) -> str:
    tree = ast.parse(exercise.reference_text)
    found = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == name]
    if not found:
        raise PackError(f"{exercise.reference_path} has no mistake called {name}.")
    function, right = found[0], f"first_{part}"
    function.name, function.decorator_list = part, []
    function.body = function.body[1:] if ast.get_docstring(function) else function.body
    calls = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == part]
    for node in calls:
        node.id = right
    return f"\n{right} = {part}\n" * bool(calls) + f"\n{ast.unparse(function)}\n"
