"""The process that holds one student's code: it loads the file, then answers jobs."""

import builtins
import os
import random
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy.random

import bayeslab
from bayeslab.sandbox import wire
from bayeslab.sandbox.adapting import import_adapted
from bayeslab.sandbox.loading import FileLoader
from bayeslab.sandbox.loans import Loans
from bayeslab.sandbox.neighbours import settle_among_files
from bayeslab.sandbox.runaways import report_when_signalled
from bayeslab.sandbox.runner import Fatal, Runner

_entropy = random.Random(0)
_seed = random.Random.seed


def prepare() -> None:
    """What is the same for every student. With a template, it is done once."""

    def seed(self: random.Random, a: int | None = None, version: int = 2) -> None:
        _seed(self, _entropy.getrandbits(128) if a is None else a, version)

    # Generators that are given no seed draw it from here, so the same file gets the same grade.
    vars(random)["_urandom"] = vars(os)["urandom"] = _entropy.randbytes
    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    random.seed = vars(random)["_inst"].seed
    # What notebooks call in passing.
    vars(builtins).update(display=_do_nothing, get_ipython=_do_nothing)
    vars(bayeslab).update(dict.fromkeys(("start", "check", "hint", "solution"), _do_nothing))


def _do_nothing(*_: object, **__: object) -> None:
    pass


def reseed(seed: int) -> None:
    _entropy.seed(seed + 1)
    random.seed(seed)
    numpy.random.seed(seed)


def serve(incoming: int, outgoing: int) -> NoReturn:
    reader, writer = os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")
    leave, one_at_a_time = os._exit, threading.RLock()
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = str(Path.cwd() / "work.py")
    sys.argv = [main.__file__]

    def send(report: wire.Report) -> None:
        data = wire.frame(report)
        if len(data) > wire.MAX_FRAME:
            raise Fatal(wire.Fault("oversize"))
        writer.write(data)
        writer.flush()

    def receive() -> Any:
        if not (prefix := reader.read(wire.PREFIX)):
            leave(0)
        return wire.decode_request(reader.read(int.from_bytes(prefix)))

    def respond(order: wire.Job | wire.LentCall) -> None:
        if isinstance(order, wire.Job):
            send(wire.Reply(runner.run(order)))
        else:
            send(runner.loans.honour(order))

    def ask(question: wire.Question) -> wire.Result:
        with one_at_a_time:
            send(question)
            while not isinstance(message := receive(), wire.Result):
                respond(message)
            return message

    def die_of(fault: wire.Fault) -> None:
        send(wire.Dying(fault))
        leave(1)

    runner = Runner(vars(main), reseed, Loans(ask))
    try:
        if sys.platform != "win32":
            report_when_signalled(runner, die_of)
        send(wire.Ready(os.getpid()))
        request: wire.Load = receive()
        reseed(0)
        runner.resets_warnings = not request.as_written  # a function may count on catching one
        settle_among_files(runner, request)
        with runner.quiet():
            loader = FileLoader(runner, request, send)
            absent = [n for n in loader.unimported_libraries() if find_spec(n.partition(".")[0])]
            send(wire.Unprepared(absent) if absent else loader.load())
        while True:
            respond(receive())
    except (Fatal, MemoryError) as error:
        runner.namespace.clear()  # a hog may have left no room to say so
        send(wire.Dying(error.fault if isinstance(error, Fatal) else wire.Fault("memory")))
    finally:
        leave(0)


def silence_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


def main(preload: list[str]) -> NoReturn:
    """Where there is no fork, a plain child speaks the same protocol on its first two pipes."""
    incoming, outgoing = os.dup(0), os.dup(1)
    silence_standard_streams()
    prepare()
    import_adapted(preload)
    serve(incoming, outgoing)
