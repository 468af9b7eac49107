"""What a notebook's kernel remembers of the cells that it was given."""

import ast
import builtins
import re
import traceback
from functools import cache, lru_cache
from typing import Any

from bayeslab.sandbox.origins import Origins
from bayeslab.sandbox.statements import Statement, is_placeholder, statements_in
from bayeslab.sandbox.wire import Fault

_stopped_at: dict[int, int] = {}  # each failed cell's place in the history, and the line reached


@cache  # the set-up cell may be run again
def note_failures(shell: Any) -> None:
    """IPython's history keeps a cell's text, but not whether it ran to its end."""

    def note(result: Any) -> None:
        if result and not result.success:
            frames = traceback.walk_tb(getattr(result.error_in_exec, "__traceback__", None))
            lines = (line for frame, line in frames if frame.f_globals is shell.user_ns)
            _stopped_at[len(cells_run(shell.user_ns)) - 1] = next(lines, 0)

    shell.events.register("post_run_cell", note)


def cells_run(namespace: dict[str, Any]) -> list[str]:
    history = namespace.get("In")
    return [cell for cell in history if type(cell) is str] if type(history) is list else []


def origins_in(namespace: dict[str, Any]) -> Origins:
    return Origins(each for cell in cells_run(namespace) for each in _statements_in(cell))


@lru_cache(maxsize=1000)
def _statements_in(cell: str) -> list[Statement]:
    return list(statements_in(cell, 1))


def _last_cell_binding(name: str, namespace: dict[str, Any]) -> tuple[int, str]:
    binds = re.compile(rf"^(def +{name}\b|{name} *=(?!=))", re.MULTILINE)
    cells = reversed([*enumerate(cells_run(namespace))])
    return next(((place, cell) for place, cell in cells if binds.search(cell)), (-1, ""))


def is_left_over(name: str, namespace: dict[str, Any]) -> bool:
    """Whether `name` keeps an older value, because the cell that would renew it failed first."""
    place, cell = _last_cell_binding(name, namespace)
    if place not in _stopped_at or namespace.get(name, ...) is ...:
        return False
    return any(
        name in statement.names and _stopped_at[place] <= getattr(statement.node, "end_lineno", 0)
        for statement in _statements_in(cell)
    )


def failure_behind(name: str, namespace: dict[str, Any]) -> Fault | None:
    """Why `name` has no value although a cell that gives it one was run."""
    _, cell = _last_cell_binding(name, namespace)
    statements, lines = _statements_in(cell), cell.split("\n")
    own = [statement for statement in statements if name in statement.names]
    if not own or is_placeholder(own[-1].node):
        return None
    for _, line, _, node in statements:  # one syntax error keeps the whole cell from running
        if isinstance(node, SyntaxError):
            return Fault("syntax", text=node.msg, line=line, code="".join(lines[line - 1 : line]))
    if isinstance(node := own[-1].node, ast.Assign):
        names = [each for each in ast.walk(node.value) if isinstance(each, ast.Name)]
        inner = {each.id for each in names if isinstance(each.ctx, ast.Store)}
        inner |= {each.arg for each in ast.walk(node.value) if isinstance(each, ast.arg)}
        made = {*inner, *(word for statement in statements for word in statement.names)}
        for line, _, word in sorted((each.lineno, each.col_offset, each.id) for each in names):
            if not (word in made or word in namespace or hasattr(builtins, word)):
                text = f"name '{word}' is not defined"
                return Fault("exception", "NameError", text, line=line, code=lines[line - 1])
    return Fault("stopped")
