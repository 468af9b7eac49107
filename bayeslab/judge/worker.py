"""A worker process: one pytest session and one sandbox, taking orders from the pool."""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from bayeslab.errors import UserError
from bayeslab.keys import Keyring
from bayeslab.sandbox.host import LIBRARIES, Sandbox
from bayeslab.work import read_work

if TYPE_CHECKING:
    from bayeslab.judge.paper import Paper
    from bayeslab.judge.session import Judge

PNG = b"\x89PNG\r\n\x1a\n"
MOST_PNG_BYTES = 2_000_000


class Order(NamedTuple):
    action: Literal["grade", "figures", "replay"]
    exercise: str
    file_name: str
    data: bytes
    variant: int
    patience: float | None


class Done(NamedTuple):
    value: Any = None
    seconds: float = 0
    took_long: bool = False
    failure: str | None = None


def serve(
    pipe: Connection, keyring: Keyring, hidden: list[Path], unconfined: bool, core: int | None
) -> None:
    if core is not None and sys.platform == "linux":
        os.sched_setaffinity(0, [core])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the pool decides when to stop
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(50_000)
    with (
        suppress(EOFError, ConnectionError, KeyboardInterrupt),
        closing(Sandbox(LIBRARIES, hidden, own_code=unconfined)) as sandbox,
    ):
        # Imported only now, so that the template's imports run beside these.
        from bayeslab.judge.paper import Paper
        from bayeslab.judge.session import with_judge
        from bayeslab.sandbox.canary import prove_confinement

        try:
            if not unconfined:
                prove_confinement(sandbox, hidden)
        except UserError as error:
            pipe.send(Done(failure=str(error)))
            return
        pipe.send(Done())
        papers = cache(partial(Paper.for_grading, keyring))
        with_judge(lambda judge: _take_orders(pipe, judge, sandbox, papers))


def _take_orders(
    pipe: Connection, judge: "Judge", sandbox: Sandbox, papers: Callable[[str], "Paper"]
) -> None:
    from bayeslab.sandbox.watch import TakingLong

    while True:
        order: Order = pipe.recv()
        try:
            paper = papers(order.exercise)
            started = time.monotonic()
            done = Done(_carry_out(order, paper, judge, sandbox), time.monotonic() - started)
        except TakingLong:
            done = Done(took_long=True)
        except Exception as error:
            done = Done(failure=f"{type(error).__name__}: {error}")
        pipe.send(done)


def _carry_out(order: Order, paper: "Paper", judge: "Judge", sandbox: Sandbox) -> Any:
    from bayeslab.judge.examples import replayed
    from bayeslab.judge.session import sandboxed

    work = read_work(order.file_name, order.data)
    source = sandboxed(sandbox, paper, work, order.variant, order.patience)
    if order.action == "grade":
        return judge.judge(paper, source, work, order.variant)
    if order.action == "replay":
        return [
            replayed(paper, part, case, outcome)
            for part, outcomes in source.run(paper.errands).outcomes.items()
            for case, outcome in zip(paper.key.parts[part].cases, outcomes, strict=True)
        ]
    assert paper.practice
    errands = {
        part: [paper.errand(part, key.cases[:1], picture=True)]
        for part, key in paper.practice.parts.items()
        if paper.info[part].form == "plot"
    }
    pictures = {part: found[0].value for part, found in source.run(errands).outcomes.items()}
    return {
        part: data
        for part, data in pictures.items()
        if isinstance(data, bytes) and data.startswith(PNG) and len(data) <= MOST_PNG_BYTES
    }
