"""A function can't cross between processes, so it is lent: each call goes back to its owner."""

import builtins
from collections.abc import Callable
from typing import Any

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.sandbox.wire import LentCall, Question, Result

Ask = Callable[[Question], Result]


def builtin_error(name: object) -> type[Exception]:
    found = getattr(builtins, str(name), None)
    return found if isinstance(found, type) and issubclass(found, Exception) else Exception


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
            return Result(self.store(self._lent[call.loan](*given, **named)))
        except Exception as error:
            return Result(error=type(error).__name__)

    def _lend(self, value: Any) -> Any:
        if not callable(value):
            raise TypeError(f"a {type(value).__name__} has no plain form")
        self._lent[id(value)] = value
        return {"loan": id(value)}

    def _borrow(self, stored: dict[str, Any]) -> Any:
        def borrowed(*given: Any, **named: Any) -> Any:
            call = LentCall(stored["loan"], self.store([*given]), self.store([*named.items()]))
            return self.value_of(self.ask(call))

        return borrowed if "loan" in stored else stored
