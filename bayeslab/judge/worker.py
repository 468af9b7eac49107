"""A worker process: one judge and one sandbox, taking orders from the pool.

Imports are made late, so that the sandbox starts first and its own run beside them.
"""

import os
import pickle
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from bayeslab.errors import UserError
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import SCIPY
from bayeslab.sandbox.links import SandboxFailure

if TYPE_CHECKING:
    from bayeslab.judge.grader import Grader
    from bayeslab.keys import Keyring


class Task(NamedTuple):
    """One file to judge on one exercise. The pool hands `ticket` back with the result."""

    exercise: str
    file_name: str
    data: bytes
    variant: int
    ticket: Any = None
    draw: str = ""  # which of the exercise's tables of variants
    files: Mapping[str, bytes] = {}  # the student's own modules and data, by relative path


class Action(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Order(NamedTuple):
    action: Action | None  # None is to grade the file
    task: Task
    patience: float | None


class Done(NamedTuple):
    value: Any = None
    seconds: float = 0
    took_long: bool = False
    failure: str | None = None
    worth_retrying: bool = False


def main(
    hidden: list[str], unconfined: bool, preload: list[str], core: int | None, folder: str
) -> None:
    if core is not None and sys.platform == "linux":
        os.sched_setaffinity(0, [core])
    tempfile.tempdir = folder  # which the pool removes, however this process ends
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the pool decides when to stop
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("r+b") as nowhere:  # or a grader's `print` would garble a reply
        for descriptor in (0, 1):
            os.dup2(nowhere.fileno(), descriptor)

    def reply(done: Done) -> None:
        replies.write(pickle.dumps(done))
        replies.flush()

    places = list(map(Path, hidden))
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        try:
            with closing(Sandbox([*SCIPY, *preload], places, unconfined, folder)) as sandbox:
                _serve(orders, reply, sandbox, None if unconfined else places)
        except (UserError, OSError) as error:
            reply(Done(failure=str(error)))
    os._exit(0)  # nothing is left to save, and the pool is waiting


def _serve(
    orders: IO[bytes], reply: Callable[[Done], None], sandbox: Sandbox, hidden: list[Path] | None
) -> None:
    from bayeslab.judge.grader import Grader
    from bayeslab.sandbox.canary import prove_confinement
    from bayeslab.sandbox.watch import TakingLong

    keyring: Keyring = pickle.load(orders)
    graders = cache(lambda name, draw: Grader.for_grading(keyring.drawn(draw), name))
    if hidden is not None:
        prove_confinement(sandbox, hidden)
    _ = sandbox.mode  # a failure to start is told once, with its cause
    reply(Done())

    while True:
        order: Order = pickle.load(orders)
        try:
            done = _timed(order, graders(order.task.exercise, order.task.draw), sandbox)
        except TakingLong:
            done = Done(took_long=True)
        except SandboxFailure as error:
            done = Done(failure=str(error), worth_retrying=True)
        except Exception as error:
            done = Done(failure=f"{type(error).__name__}: {error}")
        reply(done)


def _timed(order: Order, grader: "Grader", sandbox: Sandbox) -> Done:
    from bayeslab.judge.grading import grade_file
    from bayeslab.work import read_work

    task, action = order.task, order.action
    subject = sandbox, grader, read_work(task.file_name, task.data), task.variant, task.files
    started = time.monotonic() - sandbox.preload_seconds
    if action:
        value = action.function(*subject, *action.arguments)
    else:
        value = grade_file(*subject, patience=order.patience)
    return Done(value, time.monotonic() - sandbox.preload_seconds - started)


def replay_file(
    sandbox: Sandbox, grader: "Grader", work: Any, variant: int, files: Mapping[str, bytes]
) -> Any:
    from bayeslab.judge.grading import replay, sandboxed

    return replay(sandboxed(sandbox, grader, work, variant, files), grader, variant)
