"""A reference as a student might have written it: for `solution`, `verify` and the demo."""

import ast
from collections.abc import Mapping
from types import MappingProxyType

from bayeslab.answers.typed import as_typed
from bayeslab.errors import PackError
from bayeslab.keys.model import Key
from bayeslab.pack import Exercise, Item
from bayeslab.work import Header

# A plot's mistakes are declared as data. This draws one.
DRAW = """
def {part}(*arguments):
    import matplotlib.pyplot as plt
    import numpy as np

    shown = {mistake}(*arguments)
    for xs, ys in shown.get("curves", []):
        plt.plot(xs, ys, label="curve")
    for x in shown.get("marks", []):
        plt.axvline(x, label="mark")
    if "surface" in shown:
        xs, ys, z = shown["surface"]
        plt.contour(xs, ys, np.transpose(z))
    plt.xlabel("x")
    plt.ylabel("y")
    plt.legend()
"""


def explanation(exercise: Exercise) -> str:
    return ast.get_docstring(ast.parse(exercise.reference_path.read_bytes())) or ""


def solution_code(exercise: Exercise, wanted: list[str]) -> str:
    """The reference's imports and the definitions that `wanted` need, with their comments."""
    text = exercise.reference_path.read_text("utf-8-sig")
    body, lines = ast.parse(text).body, text.split("\n")
    defined = {name: node for node in body for name in _defined_by(node)}
    needed = list(wanted)
    for name in needed:
        if name in defined:
            used = [n.id for n in ast.walk(defined[name]) if isinstance(n, ast.Name)]
            needed += [other for other in dict.fromkeys(used) if other not in needed]
    kept = [node for node in body if set(_defined_by(node)) & set(needed)]
    imports = [n for n in kept if isinstance(n, ast.Import | ast.ImportFrom)]
    pieces = ["\n".join(ast.unparse(n) for n in imports if "bayeslab" not in ast.unparse(n))]
    # A def's own lines don't include its decorators, which are all ours.
    pieces += ["\n".join(lines[n.lineno - 1 : n.end_lineno]) for n in kept if n not in imports]
    return "\n\n\n".join(filter(None, pieces)) + "\n"


def _defined_by(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Import(names) | ast.ImportFrom(_, names):
            return [alias.asname or alias.name.partition(".")[0] for alias in names]
        case ast.Assign(targets):
            return [n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)]
    return []


def solution_source(
    item: Item, key: Key, variant: int, mistakes: Mapping[str, str] = MappingProxyType({})
) -> str:
    """A whole right file or, with `mistakes` (part to name), one that makes those mistakes."""
    lines = [Header(item.name, variant).line()]
    if isinstance(item, Exercise):
        wrong = {part: name for part, name in mistakes.items() if part in item.function_ids}
        lines.append(solution_code(item, [*item.function_ids, *wrong.values()]))
        for part, name in wrong.items():
            lines.append(_made_mistake(item, part, name))
    for info in key.outline:
        if info.kind:
            expected = key.answers[variant][info.id]
            values = {known.name: known.value for known in expected.wrong}
            value = values[mistakes[info.id]] if info.id in mistakes else expected.right
            lines.append(f"{info.id} = {as_typed(info.kind, value)!r}")
    return "\n".join(lines) + "\n"


def _made_mistake(exercise: Exercise, part: str, name: str) -> str:
    if exercise.parts[part].form == "plot":
        return DRAW.format(part=part, mistake=name)
    tree = ast.parse(exercise.reference_path.read_bytes())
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
