"""What a notebook's kernel remembers of the cells that it was given."""

import ast
import traceback
from functools import lru_cache
from typing import Any

from bayeslab.sandbox.origins import Origins
from bayeslab.sandbox.runner import Fatal, Runner
from bayeslab.sandbox.statements import Statement, is_placeholder, statements_in
from bayeslab.sandbox.wire import Fault

# Among the live names: for each that a failed cell did not get to, the value it kept, and why.
UNRENEWED = "_bayeslab_unrenewed"


def cells_run(namespace: dict[str, Any]) -> list[str]:
    history = namespace.get("In")
    return [cell for cell in history if type(cell) is str] if type(history) is list else []


def origins_in(namespace: dict[str, Any]) -> Origins:
    return Origins(each for cell in cells_run(namespace) for each in _statements_in(cell))


@lru_cache(maxsize=1000)
def _statements_in(cell: str) -> list[Statement]:
    return list(statements_in(cell, 1))


def follow(shell: Any) -> None:
    """IPython's history keeps a cell's text, but not how far the cell got."""

    def note(result: Any) -> None:
        if result and result.info.store_history:
            error = result.error_before_exec or result.error_in_exec
            _note_cell(shell.user_ns, result.info.raw_cell, error)

    shell.events.register("post_run_cell", note)


def _note_cell(namespace: dict[str, Any], cell: str, error: BaseException | None) -> None:
    unrenewed = namespace.setdefault(UNRENEWED, {})
    if not (error or unrenewed):
        return
    line, fault = _stop_of(error, namespace, cell) if error else (0, None)
    for statement in _statements_in(cell):
        node = statement.node
        for name in statement.names:
            kept = namespace.get(name, ...)
            if not fault or is_placeholder(node) or getattr(node, "end_lineno", line) < line:
                unrenewed.pop(name, None)
            elif not (callable(kept) and isinstance(node, ast.Assign)):  # a namesake, in a trial
                unrenewed[name] = kept, fault


def _stop_of(error: BaseException, namespace: dict[str, Any], cell: str) -> tuple[int, Fault]:
    """The line of the cell that was reached, which is 0 if none was, and what went wrong."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_globals is namespace]
    # Under %%time, the outermost frame is the magic's, and the next counts from the line below.
    reached = sum(lines[: 2 if cell.startswith("%%") else 1])
    nodes = (statement.node for statement in _statements_in(cell))
    if not reached:  # IPython may say no more than "incomplete input"
        error = next((node for node in nodes if isinstance(node, SyntaxError)), error)
    try:
        fault = Runner(namespace, reseed=lambda _: None).fault_of(error)
    except (Fatal, KeyboardInterrupt):
        fault = Fault("stopped")
    fault.line = reached or getattr(error, "lineno", None) or 0
    fault.code = "".join(cell.split("\n")[fault.line - 1 : fault.line])
    return reached, fault


def failure_behind(name: str, namespace: dict[str, Any]) -> Fault | None:
    """Why `name` has an older value, or none, although a cell that gives it one was run."""
    kept, fault = namespace.get(UNRENEWED, {}).get(name, (None, None))
    return fault if namespace.get(name, ...) is kept else None
