"""The `submission` of a plain test. Its calls go into the sandbox, and only values come back.

An object that has no plain form stays there. The test gets a Handle, which equals nothing.
"""

import builtins
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import pytest

from bayeslab.answers.arguments import restore, store
from bayeslab.answers.mismatch import Mismatch
from bayeslab.answers.plain import MAX_VALUES, plain
from bayeslab.answers.values import shape_of
from bayeslab.parts.base import Caller
from bayeslab.sandbox import limits
from bayeslab.sandbox.session import Errand
from bayeslab.sandbox.wire import Call, Fault, Job, Outcome

OPERATORS = "add sub mul truediv floordiv mod pow matmul neg getitem setitem delitem"


class Stopped(pytest.fail.Exception):  # type: ignore[misc, name-defined]
    """The student's code did something that no test may catch, such as running out of time."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.cause)
        self.fault = fault


@cache
def _far_side() -> str:
    return Path(__file__).with_name("held_objects.py").read_text("utf-8")


class Channel:
    """Carries one part's tests to a piece of work. `shapes` lists what one test was given."""

    def __init__(self, work: Caller, part: str) -> None:
        self._work, self.part = work, part
        self._callbacks: list[Callable[..., Any]] = []
        self._handles: dict[int, Handle] = {}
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

    def begin(self, seconds: float, shows_prints: bool) -> None:
        self._seconds, self._shows_prints = seconds, shows_prints
        self._started = time.monotonic()
        self.shapes: list[Any] = []

    def ask(self, name: str, handle: int | None, action: str, *given: Any) -> Any:
        stored = store(list(given), self._stored)
        reply = self._send(name, {"action": action, "handle": handle, "given": stored})
        while isinstance(reply, dict) and "callback" in reply:
            reply = self._send(name, {"action": "resume", **self._called_back(name, reply)})
        try:
            value = self._restored(name, reply["value"])
            for place, now in reply["changed"]:
                _overwrite(given[0][place], self._restored(name, now))
        except Exception:
            raise Mismatch("The result could not be read.") from None
        self.shapes.append("object" if isinstance(value, Handle) else shape_of(plain(value)))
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
        # As the nearest built-in type, so that `pytest.raises` works.
        base = getattr(builtins, str(self._outcome(name, {"action": "raised"}).value), None)
        base = base if isinstance(base, type) and issubclass(base, Exception) else Exception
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

    def _restored(self, name: str, stored: Any) -> Any:
        def handle(data: dict[str, Any]) -> Handle:
            place = int(data["handle"])
            return self._handles.setdefault(place, Handle(self, name, place, str(data["name"])))

        return restore(stored, other=handle)

    def _called_back(self, name: str, reply: dict[str, Any]) -> dict[str, Any]:
        try:
            arguments, named = self._restored(name, reply["given"])
            value = self._callbacks[reply["callback"]](*arguments, **named)
            return {"value": store(value, self._stored)}
        except Exception as error:
            return {"raised": type(error).__name__}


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


class Handle:
    """A function, class or object of the student's."""

    __slots__ = ("_channel", "_name", "_place", "_root")  # `monkeypatch` would trust a __dict__

    def __init__(self, channel: Channel, root: str, place: int, name: str) -> None:
        for slot, value in zip(self.__slots__, (channel, name[:60], place, root), strict=True):
            object.__setattr__(self, slot, value)

    def _ask(self, action: str, *given: Any) -> Any:
        return self._channel.ask(self._root, self._place, action, *given)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._ask("call", list(arguments), named)

    def __getattr__(self, name: str) -> Any:
        # Libraries probe for special names, and must not be told that the object has them.
        if name.startswith(("__", "_pytest")) and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        return self._ask("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask("setattr", name, value)

    def __iter__(self) -> Iterator[Any]:
        entries = self._ask("iter")
        for _ in range(MAX_VALUES):
            try:
                yield next(entries)
            except StopIteration:
                return
        raise Mismatch("It yields values without end.")

    def __next__(self) -> Any:
        return self._ask("next")

    def __len__(self) -> int:
        return int(self._ask("len"))

    def __float__(self) -> float:
        return float(self._ask("float"))

    def __str__(self) -> str:
        return str(self._ask("str"))

    def __instancecheck__(self, value: Any) -> bool:
        return self._ask("isinstance", value) is True

    def __bool__(self) -> bool:
        raise Mismatch(f"{self!r} is an object, where True or False is wanted.")

    def __eq__(self, other: object) -> bool:
        return False

    def __ne__(self, other: object) -> bool:
        return False  # or any object at all would pass `assert result != 0`

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<{self._name}>"


def _forwarding(action: str) -> Callable[..., Any]:
    return lambda handle, *given: handle._ask(action, *given)


for _action in OPERATORS.split():
    setattr(Handle, f"__{_action}__", _forwarding(_action))


class Names:
    """`submission.NAME` is what the student's file calls NAME."""

    __slots__ = ("_channel",)

    def __init__(self, channel: Channel) -> None:
        object.__setattr__(self, "_channel", channel)

    def __setattr__(self, name: str, value: Any) -> None:
        self._channel.ask(self._channel.part, None, "rebind", name, value)

    def __delattr__(self, name: str) -> None:
        self._channel.ask(self._channel.part, None, "unbind", name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._channel.ask(name, None, "get")

    def __repr__(self) -> str:
        return "submission"
