"""Functions that ask the judge for their result. Only values cross, never the reference."""

import builtins
from collections.abc import Callable
from inspect import Parameter, Signature, isfunction, signature
from typing import Any

from bayeslab.answers.arguments import restore, store
from bayeslab.sandbox.wire import StandInCall, StandInResult

Ask = Callable[[StandInCall], StandInResult]


def stand_in(name: str, own: Any, parameters: list[str], ask: Ask) -> Callable[..., Any]:
    """`own` is the student's function, which still takes the calls that can't be sent."""
    usual = Signature([Parameter(each, Parameter.POSITIONAL_OR_KEYWORD) for each in parameters])
    spelt = signature(own) if isfunction(own) else usual

    def answer(*given: Any, **named: Any) -> Any:
        try:
            bound = spelt.bind(*given, **named)
            if not set(bound.arguments) <= set(list(spelt.parameters)[: len(parameters)]):
                raise TypeError(f"{name}() got other arguments than those of the starter code")
            bound.apply_defaults()
            stored = [store(value) for value in bound.args[: len(parameters)]]
            result = ask(StandInCall(name, stored))
        except (TypeError, OverflowError):
            if not callable(own):
                raise
            return own(*given, **named)
        if result.error:
            raise getattr(builtins, result.error, ValueError)(f"{name} rejects these arguments")
        return restore(result.value, other=_model_of_draws)

    answer.__name__ = answer.__qualname__ = name
    return answer


def _model_of_draws(stored: dict[str, Any]) -> Any:
    """A model whose one unknown picks among the draws, so that any sampler gets their posterior."""
    import pymc as pm
    import pytensor.tensor as pt

    with pm.Model() as model:
        place = pm.Uniform("place among the draws")
        for name, draws in restore(stored["draws"]).items():
            pm.Deterministic(name, pt.constant(draws)[(place * (len(draws) - 1)).astype("int64")])
    return model
