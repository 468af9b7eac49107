"""The far side of a plain test: it holds the student's objects, and does what the test asks.

This file is sent as text and runs beside the student's code, so nothing that it says is trusted.
"""

import builtins
import copy
import dis
import enum
import inspect
import operator
import queue
import threading
from collections.abc import Callable
from typing import Any

from bayeslab.answers.arguments import CONTAINERS, restore, store, was_changed
from bayeslab.answers.plain import plain

_objects: list[Any] = []
_places: dict[int, int] = {}
_state: dict[str, Any] = {"raised": None, "calls_back": False}
_to_test: "queue.SimpleQueue[Any]" = queue.SimpleQueue()
_from_test: "queue.SimpleQueue[Any]" = queue.SimpleQueue()
_ACTIONS: dict[str, Callable[..., Any]] = {
    "get": lambda value: value,
    "call": lambda function, arguments, named: function(*arguments, **named),
    "rebind": lambda function, name, value: function.__globals__.update({name: value}),
    "unbind": lambda function, name: function.__globals__.__delitem__(name),
    "isinstance": lambda kind, value: isinstance(value, kind),
    "contents": lambda value: _container_of(value)(value),
    "enter": lambda value: type(value).__enter__(value),
    "exit": lambda value: type(value).__exit__(value, None, None, None),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}


def _container_of(value: Any) -> Any:
    return next((kind for kind in CONTAINERS if isinstance(value, kind)), None)


def _builtin_behind(kind: type) -> str:
    return next(each.__name__ for each in kind.__mro__ if each.__module__ == "builtins")


def _has_methods(value: Any) -> bool:
    own = [member for name, member in vars(type(value)).items() if not name.startswith("_")]
    return any(inspect.isfunction(member) or isinstance(member, property) for member in own)


def _held(value: Any) -> Any:
    if isinstance(value, tuple) and not _has_methods(value):
        raise TypeError("a named tuple is copied")
    for kind in (float, int, str):
        if isinstance(value, kind) and not isinstance(value, enum.Enum):
            return store(kind(value))  # a subclass, which may claim to equal anything
    if type(value).__module__.startswith("sympy") and isinstance(number := plain(value), float):
        return number
    place = _places.setdefault(id(value), len(_objects))
    _objects[place : place + 1] = [value]
    about = {"handle": place, "name": getattr(value, "__name__", None) or type(value).__name__}
    if isinstance(value, type) and issubclass(value, Exception):
        return about | {"error": _builtin_behind(value)}
    return about | {"container": getattr(_container_of(value), "__name__", "")}


def _found(stored: dict[str, Any]) -> Any:
    if "handle" in stored:
        return _objects[stored["handle"]]
    _state["calls_back"] = True

    def call_back(*arguments: Any, **named: Any) -> Any:
        _to_test.put({"callback": stored["callback"], "given": store([arguments, named], _held)})
        answer = _from_test.get()
        if "raised" in answer:
            raise getattr(builtins, answer["raised"], ValueError)
        return restore(answer["value"], other=_found)

    return call_back


def _carry_out(action: str, operands: list[Any], stored: list[Any]) -> dict[str, Any]:
    function = _ACTIONS.get(action) or getattr(operator, action, None) or getattr(builtins, action)
    try:
        value = store(result := function(*operands), _held)
    except Exception as error:
        held = (_places.get(id(kind)) for kind in type(error).__mro__)
        place = next((place for place in held if place is not None), None)
        _state["raised"] = [_builtin_behind(type(error)), place]
        raise
    pairs = list(enumerate(zip(operands[1], stored[0], strict=True))) if action == "call" else []
    changed = [[at, store(now, _held)] for at, (now, was) in pairs if was_changed(now, was)]
    same = [at for at, (now, was) in pairs if now is result and isinstance(was, list | dict)]
    return {"value": value, "changed": changed, "same": same}


def _beside(action: str, operands: list[Any], stored: list[Any]) -> None:
    try:
        _to_test.put(_carry_out(action, operands, stored))
    except BaseException as error:
        _to_test.put(error)


def _is_unwritten(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    if not code or code.co_names != ("NotImplementedError",):
        return False
    return not any(
        step.opname.startswith(("RETURN", "YIELD")) for step in dis.get_instructions(code)
    )


def read(subject: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
    action = options["action"]
    if action == "raised":
        return _state["raised"]
    if action == "untouched":  # the first thing that each part asks
        _objects.clear()
        _places.clear()
        _state["calls_back"] = False
        functions = [getattr(subject, name, None) for name in options["methods"]] or [subject]
        return subject is ... or all(map(_is_unwritten, functions))
    if action == "resume":
        _from_test.put(options)
    else:
        target = subject if options["handle"] is None else _objects[options["handle"]]
        work = action, [target, *restore(options["given"], other=_found)], options["given"]
        if not _state["calls_back"]:
            return _carry_out(*work)
        # A call of the test's own function must wait for its answer, which comes in another job.
        threading.Thread(target=_beside, args=work, daemon=True).start()
    if isinstance(reply := _to_test.get(), BaseException):
        raise reply
    return reply
