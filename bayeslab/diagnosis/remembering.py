"""Remembers what slow calls gave, since nearly every trial makes most of them again."""

import ast
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.trials import compiled

OF_DISTRIBUTIONS = ("pdf", "pmf", "cdf", "sf", "ppf", "isf", "logpdf", "logpmf", "interval")
QUICK = 2e-5  # seconds
MOST_ENTRIES = 20_000  # in one argument or result
ROOM, DISTRIBUTION = 1_000_000, 1000  # entries in all, and as how many a distribution counts
SIMPLE = {int, float, bool, str, type(None), np.float64, np.int64, np.bool_}


class Unkeepable(Exception):
    """It could change unseen, or there is no quick way to compare or copy it."""


class Memory:
    """For SciPy's distributions, and for the student's own functions while no helper is edited."""

    def __init__(self, definitions: list[Definition]) -> None:
        for each in definitions:
            each.remembered = _slow_calls(each)
        self._own = [each.function for each in definitions[:1]]
        self._helpers = [each.function for each in definitions[1:]]
        self._codes = [compiled(each) for each in definitions[1:]]
        self._results: dict[Hashable, Any] = {}
        self._quick: set[Any] = set()  # functions that take less time than looking them up
        self._room = ROOM
        self.recalls = False  # it only takes notes, where results must be the code's own

    def __call__(self, function: Any) -> Any:
        """The function, or one that stands in for it."""
        if type(function) is FunctionType:
            is_steady = function not in self._quick and self._is_unedited(function)
        else:
            is_steady = _is_distribution(getattr(function, "__self__", function))
            is_steady &= getattr(function, "__name__", "") != "rvs"
        return partial(self._result, function) if is_steady else function

    def _is_unedited(self, function: FunctionType) -> bool:
        is_outermost = "." not in function.__qualname__ and function not in self._own
        return is_outermost and [helper.__code__ for helper in self._helpers] == self._codes

    def _result(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        try:
            key = function, _key(arguments), _key(tuple(options.items()))
        except Unkeepable:
            return function(*arguments, **options)
        if self.recalls and key in self._results:
            return _copied(self._results[key])
        started = time.perf_counter()
        result = function(*arguments, **options)
        if time.perf_counter() - started < QUICK:
            self._quick.add(function)
        with suppress(Unkeepable):
            if self._room > 0 and _key(arguments) == key[1]:
                self._results[key] = _copied(result)
                self._room -= _size((arguments, result))
        return result


def _slow_calls(definition: Definition) -> list[ast.Call]:
    """Those that a memory might serve."""
    names = definition.function.__globals__

    def may_be_slow(called: ast.expr) -> bool:
        if isinstance(called, ast.Attribute) and called.attr in OF_DISTRIBUTIONS:
            return True
        owner = names.get(getattr(getattr(called, "value", called), "id", ""))
        if isinstance(called, ast.Attribute):
            return getattr(owner, "__name__", "") == "scipy.stats"
        return getattr(owner, "__globals__", None) is names or _is_distribution(owner)

    return [n for n in definition.nodes if isinstance(n, ast.Call) and may_be_slow(n.func)]


def _key(value: Any) -> Hashable:
    kind: Any = type(value)
    if kind in SIMPLE:
        return kind, value
    if kind in (list, tuple):
        kinds = tuple(map(type, value))
        return kind, kinds, tuple(value if SIMPLE.issuperset(kinds) else map(_key, value))
    if kind is np.ndarray and value.size < MOST_ENTRIES and value.dtype.kind in "fiub":
        return value.shape, value.dtype, value.tobytes()
    raise Unkeepable


def _size(value: Any) -> int:
    if type(value) in (list, tuple):
        return len(value) if SIMPLE.issuperset(map(type, value)) else sum(map(_size, value))
    return DISTRIBUTION if _is_distribution(value) else int(getattr(value, "size", 1))


def _is_distribution(value: Any) -> bool:
    return type(value).__module__.startswith("scipy.stats.") and hasattr(value, "rvs")


def _copied(value: Any) -> Any:
    kind = type(value)
    if kind in SIMPLE or _is_distribution(value):
        return value
    if kind in (list, tuple) and len(value) < MOST_ENTRIES:
        return kind(value if set(map(type, value)) <= SIMPLE else map(_copied, value))
    if kind is np.ndarray and value.size < MOST_ENTRIES:
        return value.copy()
    raise Unkeepable
