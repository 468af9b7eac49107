"""Functions that ask the judge for their result. Only values cross, never the reference."""

import builtins
from collections.abc import Callable
from typing import Any

from bayeslab.answers.arguments import restore, store
from bayeslab.sandbox.wire import StandInCall, StandInResult

Ask = Callable[[StandInCall], StandInResult]


def stand_in(name: str, own: Any, parameters: list[str], ask: Ask) -> Callable[..., Any]:
    """`own` is the student's function, which still takes the calls that can't be sent."""
    code = getattr(own, "__code__", None)
    spelt = list(code.co_varnames[: len(parameters)]) if code else parameters

    def answer(*given: Any, **named: Any) -> Any:
        try:
            if set(named) != set(rest := spelt[len(given) :] if named else []):
                raise TypeError(f"{name}() got other arguments than those of the starter code")
            stored = [store(value) for value in (*given, *map(named.get, rest))]
            if parameters and len(stored) != len(parameters):
                raise TypeError(f"{name}() takes {len(parameters)} arguments")
            result = ask(StandInCall(name, stored))
        except (TypeError, OverflowError):
            if not callable(own):
                raise
            return own(*given, **named)
        if result.error:
            raise getattr(builtins, result.error, ValueError)(f"{name} rejects these arguments")
        return restore(result.value)

    answer.__name__ = answer.__qualname__ = name
    return answer
