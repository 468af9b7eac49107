"""Finds the loop to blame when time runs out, which is seldom the line that is running."""

import ast
import re
import signal
import traceback
from collections.abc import Callable
from types import FrameType
from typing import NamedTuple

from bayeslab.sandbox.endless import is_endless
from bayeslab.sandbox.runner import Runner
from bayeslab.sandbox.wire import Fault

LOOKS, SECONDS_BETWEEN_LOOKS = 8, 0.003


class Loop(NamedTuple):
    frame: FrameType
    node: ast.For | ast.While


def report_when_signalled(runner: Runner, report: Callable[[Fault], None]) -> None:
    """A helper's loop ends between looks. The one at fault is there every time."""
    looks: list[list[Loop]] = []

    def look(_: int, frame: FrameType | None) -> None:
        frames = list(traceback.walk_stack(frame))[::-1]
        looks.append([loop for at, line in frames for loop in _loops_around(runner, at, line)])
        lasting = [loop for loop in looks[0] if all(loop in later for later in looks)]
        whiles = [loop for loop in lasting if isinstance(loop.node, ast.While)]
        if whiles and len(lasting) > 1 and len(looks) < LOOKS:
            signal.signal(signal.SIGPROF, look)
            signal.setitimer(signal.ITIMER_PROF, SECONDS_BETWEEN_LOOKS)
            signal.signal(signal.SIGALRM, look)  # in case it is asleep
            signal.setitimer(signal.ITIMER_REAL, 10 * SECONDS_BETWEEN_LOOKS)
            return
        blamed = whiles[-1:] or lasting[:1]
        report(runner.locate("timeout", [(at, loop.lineno) for at, loop in blamed] or frames))

    def look_if_endless(number: int, frame: FrameType | None) -> None:
        frames = list(traceback.walk_stack(frame))[::-1]
        stack = [(at, _statements_around(runner, at, line)) for at, line in frames]
        if is_endless(stack, [statement for _, statement in runner.executed]):
            look(number, frame)

    signal.signal(signal.SIGUSR1, look)
    signal.signal(signal.SIGUSR2, look_if_endless)


def _loops_around(runner: Runner, frame: FrameType, line: int) -> list[Loop]:
    around = _statements_around(runner, frame, line)
    return [Loop(frame, node) for node in around if isinstance(node, ast.For | ast.While)]


def _statements_around(runner: Runner, frame: FrameType, line: int) -> list[ast.stmt]:
    """Outermost first."""
    cell = re.fullmatch(r"<cell (\d+)>", frame.f_code.co_filename)
    if not cell or frame.f_globals is not runner.namespace:
        return []
    return [
        node
        for number, statement in runner.executed
        if number == int(cell[1]) and _spans(statement, line)
        for node in ast.walk(statement)
        if isinstance(node, ast.stmt) and _spans(node, line)
    ]


def _spans(node: ast.stmt, line: int | None) -> bool:
    return node.lineno <= (line or 0) <= (node.end_lineno or 0)
