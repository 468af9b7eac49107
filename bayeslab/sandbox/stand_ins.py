"""Functions that ask the judge for their result. Only values cross, never the reference."""

from collections.abc import Callable
from inspect import Parameter, Signature, isfunction, signature
from typing import Any

from bayeslab.answers.arguments import restore
from bayeslab.sandbox.loans import Loans
from bayeslab.sandbox.wire import StandInCall


def stand_in(name: str, own: Any, parameters: list[str], loans: Loans) -> Callable[..., Any]:
    """`own` is the student's function, which still takes the calls that can't be sent."""
    usual = Signature([Parameter(each, Parameter.POSITIONAL_OR_KEYWORD) for each in parameters])
    spelt = signature(own) if isfunction(own) else usual

    def answer(*given: Any, **named: Any) -> Any:
        try:
            bound = spelt.bind(*given, **named)
            if not set(bound.arguments) <= set(list(spelt.parameters)[: len(parameters)]):
                raise TypeError(f"{name}() got other arguments than those of the starter code")
            bound.apply_defaults()
            stored = loans.store(list(bound.args[: len(parameters)]))
        except (TypeError, OverflowError):
            if not callable(own):
                raise
            return own(*given, **named)
        result = loans.ask(StandInCall(name, stored, loans.has_lent))
        if isinstance(result.value, dict) and "draws" in result.value:
            return _model_of_draws(result.value)
        return loans.value_of(result)

    answer.__name__ = answer.__qualname__ = name
    vars(answer)["__signature__"] = spelt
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
