"""A function can't cross between processes, so it is lent: each call goes back to its owner."""

import builtins
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.sandbox.wire import LentCall, Question, Result

Ask = Callable[[Question], Result]
OLDER_GENERATORS = (np.random.RandomState, random.Random)


def builtin_error(name: object) -> type[Exception]:
    found = getattr(builtins, str(name), None)
    return found if isinstance(found, type) and issubclass(found, Exception) else Exception


def _even_on_arrays(function: Callable[..., Any], given: list[Any], named: dict[str, Any]) -> Any:
    """The student's own code may have called it on one number at a time."""
    try:
        return function(*given, **named)
    except (TypeError, ValueError):
        if not any(isinstance(each, np.ndarray) for each in given):
            raise
    return np.vectorize(function, otypes=[float])(*given, **named)


def _nobody(_: Question) -> Result:
    return Result(error="RuntimeError")


class Loans:
    """One side's record of them. `ask` reaches the other side."""

    def __init__(self, ask: Ask = _nobody) -> None:
        self.ask = ask
        self._lent: dict[int, Callable[..., Any]] = {}

    @property
    def has_lent(self) -> bool:
        return bool(self._lent)

    def store(self, value: Any) -> Any:
        return store(value, self._lend)

    def restore(self, stored: Any, rng: np.random.Generator | None = None) -> Any:
        return restore(stored, rng, self._borrow)

    def value_of(self, result: Result) -> Any:
        if result.error:
            raise builtin_error(result.error)("the call was rejected")
        return self.restore(result.value)

    def honour(self, call: LentCall) -> Result:
        try:
            given, named = self.restore(call.given), dict(self.restore(call.named))
            return Result(self.store(_even_on_arrays(self._lent[call.loan], given, named)))
        except Exception as error:
            return Result(error=type(error).__name__)

    def _lend(self, value: Any) -> Any:
        if value is np.random or value is random or isinstance(value, OLDER_GENERATORS):
            return store(np.random.default_rng(int(value.random() * 2**53)))
        if not callable(value):
            raise TypeError(f"a {type(value).__name__} has no plain form")
        self._lent[id(value)] = value
        return {"loan": id(value)}

    def _borrow(self, stored: dict[str, Any]) -> Any:
        def borrowed(*given: Any, **named: Any) -> Any:
            call = LentCall(stored["loan"], self.store([*given]), self.store([*named.items()]))
            return self.value_of(self.ask(call))

        return borrowed if "loan" in stored else stored
