"""The `submission` of a plain test. Its calls go into the sandbox, and only values come back.

An object that has no plain form stays there, and the test gets a Handle.
"""

import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

from bayeslab.answers.arguments import restore, store
from bayeslab.answers.mismatch import Mismatch
from bayeslab.answers.plain import plain
from bayeslab.answers.values import shape_of
from bayeslab.parts.base import Caller
from bayeslab.parts.handles import Container, Handle
from bayeslab.sandbox import limits
from bayeslab.sandbox.loans import builtin_error
from bayeslab.sandbox.session import Errand
from bayeslab.sandbox.wire import Call, Fault, Job, Outcome

LONGEST_PATH = 200


class Stopped(pytest.fail.Exception):  # type: ignore[misc, name-defined]
    """The student's code did something that no test may catch, such as running out of time."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.cause)
        self.fault = fault


class Origin(NamedTuple):
    """Where something came from: the student's name that it was reached through, and how."""

    name: str
    path: str = ""
    place: int | None = None  # among the objects that are held
    sealed: bool = False


@cache
def _far_side() -> str:
    return Path(__file__).with_name("held_objects.py").read_text("utf-8")


class Channel:
    """Carries one part's tests to a piece of work.

    `shapes` lists what one test was given: the path to each thing, such as `Belief().mean()`, its
    shape, and the shapes of the arguments that were changed.
    """

    def __init__(self, work: Caller, part: str) -> None:
        self._work, self.part = work, part
        self._callbacks: list[Callable[..., Any]] = []
        self._handles: dict[tuple[int, bool], Any] = {}
        self._seeds = count()  # each job seeds the global generators afresh
        self._refusal: Fault | None = None
        self.trouble: Exception | None = None  # the sandbox's own, which is no verdict
        self.begin(0, False)

    def absence(self, seconds: float, methods: Sequence[str]) -> Fault | None:
        """Untouched work earns nothing, even from a test that it would pass."""
        self.begin(seconds, False)
        outcome = self._outcome(self.part, {"action": "untouched", "methods": list(methods)})
        if self.trouble:
            raise self.trouble
        if outcome.value is True:
            return Fault("unwritten", function=self.part)
        return outcome.fault if outcome.fault and outcome.fault.cause == "missing" else None

    def refuse_with(self, fault: Fault | None) -> None:
        self._refusal = fault

    def begin(self, seconds: float, shows_prints: bool, usual: Sequence[Any] = ()) -> None:
        """`usual` are the shapes that the reference gave this test."""
        self._seconds, self._shows_prints = seconds, shows_prints
        self._started = time.monotonic()
        objects = {path for path, shape, *_ in usual if shape in ("object", "distribution")}
        self._paths_of_values = {path for path, *_ in usual} - objects
        self.shapes: list[Any] = []

    def ask(self, origin: Origin, action: str, *given: Any) -> Any:
        name, stored = origin.name, store(list(given), self._stored)
        reply = self._send(name, {"action": action, "handle": origin.place, "given": stored})
        step = {"call": "()", "getattr": f".{given[:1]}"}.get(action, f" {action}")
        path = (origin.path + step)[-LONGEST_PATH:]
        origin = Origin(name, path, sealed=origin.sealed or path in self._paths_of_values)
        while isinstance(reply, dict) and "callback" in reply:
            reply = self._send(name, {"action": "resume", **self._called_back(origin, reply)})
        try:
            value, changes = self._restored(origin, reply["value"]), []
            for place, now in reply["changed"]:
                _overwrite(given[0][place], changed := self._restored(origin, now))
                changes.append(_shape(changed))
            for place in reply["same"]:
                value = given[0][place]
        except Exception:
            raise Mismatch("The result could not be read.") from None
        if type(value) is Container and origin.sealed:
            value = self.ask(origin._replace(place=value._place), "contents")
        if type(value) is np.ndarray and not value.ndim:
            value = value.item()
        if action != "contents":
            self.shapes.append([path, _shape(value), changes])
        return value

    def _send(self, name: str, options: dict[str, Any]) -> Any:
        if time.monotonic() - self._started > self._seconds * limits.WALL_FACTOR:
            raise Stopped(Fault("timeout"))
        outcome = self._outcome(name, options)
        if self._shows_prints:
            sys.stdout.write(outcome.printed)
        if not (fault := outcome.fault):
            if options["action"] == "get" and options["handle"] is None and _is_dots(outcome.value):
                raise Stopped(Fault("unwritten", function=name))
            return outcome.value
        if fault.cause != "exception":
            raise Stopped(
                Fault("missing", name=name) if fault.cause == "missing" else fault
            ) from None
        match self._outcome(name, {"action": "raised"}).value:
            case [str(), int(place)] if isinstance(self._handles.get((place, False)), type):
                base = self._handles[place, False]
            case told:
                base = builtin_error(told[0] if isinstance(told, list) and told else "")
        error = base.__new__(base)
        error.args, vars(error)["students_fault"] = (fault.text,), fault
        raise error

    def _outcome(self, name: str, options: dict[str, Any]) -> Outcome:
        if self._refusal:
            raise Stopped(self._refusal)
        job = Job(name, [Call([], next(self._seeds))], reader=_far_side(), options=options)
        try:
            return self._work.run(Errand(job, self._seconds))[0]
        except Exception as trouble:
            self.trouble, self._refusal = trouble, Fault("crash")
            return Outcome(fault=self._refusal)

    def _stored(self, value: Any) -> Any:
        if isinstance(value, Handle):
            return {"handle": value._place}
        if not callable(value):
            raise NotImplementedError(f"a test can't pass a {type(value).__name__} to the work")
        self._callbacks.append(value)
        return {"callback": len(self._callbacks) - 1}

    def _restored(self, origin: Origin, stored: Any) -> Any:
        def handle(data: dict[str, Any]) -> Any:
            place, name = int(data["handle"]), str(data["name"])
            if "error" in data:  # a real class, so that `pytest.raises` takes it
                error = type(name[:60], (builtin_error(data["error"]),), {})
                return self._handles.setdefault((place, False), error)
            kind = Container if data["container"] else Handle
            made = kind(partial(self.ask, origin._replace(place=place)), name, place, origin.sealed)
            return self._handles.setdefault((place, origin.sealed), made)

        return restore(stored, other=handle)

    def _called_back(self, origin: Origin, reply: dict[str, Any]) -> dict[str, Any]:
        try:
            arguments, named = self._restored(origin._replace(sealed=False), reply["given"])
            value = self._callbacks[reply["callback"]](*arguments, **named)
            return {"value": store(value, self._stored)}
        except Exception as error:
            return {"raised": type(error).__name__}


def _shape(value: Any) -> Any:
    return "object" if type(value) in (Handle, Container) else shape_of(plain(value))


def _is_dots(reply: Any) -> bool:
    value = reply.get("value") if isinstance(reply, dict) else None
    return isinstance(value, dict) and value.get("name") == "ellipsis"


def _overwrite(argument: Any, now: Any) -> None:
    """A change in place shows in the test's own object, as it would in one process."""
    if isinstance(argument, dict | set):
        argument.clear()
        argument.update(now)
    elif hasattr(argument, "to_dict"):
        argument.__init__(now)
    else:
        argument[:] = now


class Names:
    """`submission.NAME` is what the student's file calls NAME."""

    __slots__ = ("_channel",)

    def __init__(self, channel: Channel) -> None:
        object.__setattr__(self, "_channel", channel)

    def __setattr__(self, name: str, value: Any) -> None:
        self._channel.ask(Origin(self._channel.part), "rebind", name, value)

    def __delattr__(self, name: str) -> None:
        self._channel.ask(Origin(self._channel.part), "unbind", name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._channel.ask(Origin(name, name), "get")

    def __repr__(self) -> str:
        return "submission"
