"""Functions that ask the judge for their result. Only values cross, never the reference."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from inspect import Parameter, Signature, isfunction, signature
from types import CodeType, FunctionType
from typing import Any

from bayeslab.answers.arguments import restore
from bayeslab.sandbox.loans import Loans, builtin_error
from bayeslab.sandbox.own_code import OwnCode, is_method
from bayeslab.sandbox.wire import StandInCall

DIVERTED = "<stand-in>"  # in place of a file's name
# The reference was not written for such a call. With any other error, it refuses one.
OUT_OF_REACH = (ArithmeticError, LookupError, AttributeError)


def put_in_place(code: OwnCode, name: str, parameters: list[str], loans: Loans) -> ExitStack:
    """The student's function is changed itself, so that it is replaced wherever it is kept.

    Closing the result puts everything back.
    """
    undo, value = ExitStack(), code.namespace.get(name)
    for function in code.bodies_of(name):
        if function.__code__.co_filename != DIVERTED:
            undo.callback(setattr, function, "__code__", function.__code__)
            target = stand_in(name, _copy_of(function), parameters, loans)
            function.__code__ = _calling(target, like=function.__code__)
    if not code.is_own(value):
        undo.callback(code.namespace.__setitem__, name, value)
        code.namespace[name] = stand_in(name, value, parameters, loans)
    return undo


def _copy_of(function: FunctionType) -> FunctionType:
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    vars(copy).update(vars(function))
    return copy


def _calling(target: Callable[..., Any], like: CodeType) -> CodeType:
    """Code may take another's place only if it closes over as many variables."""
    free = "".join(f"v{number}, " for number in range(len(like.co_freevars)))
    source = f"lambda {free}: lambda *a, **k: 'target'.__call__(*a, **k) if True else ({free})"
    code = compile(source, DIVERTED, "eval")
    for _ in range(2):
        [code] = (inner for inner in code.co_consts if isinstance(inner, CodeType))
    return code.replace(co_consts=tuple(target if c == "target" else c for c in code.co_consts))


def stand_in(name: str, own: Any, parameters: list[str], loans: Loans) -> Callable[..., Any]:
    """`own` is the student's function, which still takes the calls that can't be answered."""
    skipped = ["self"] * (isfunction(own) and is_method(own))
    parameters = [*skipped, *parameters]
    usual = Signature([Parameter(each, Parameter.POSITIONAL_OR_KEYWORD) for each in parameters])
    # A decorator's wrapper may take anything, and so tells nothing of the names.
    spelt = signature(own) if isfunction(own) else usual
    spelt = usual if str(spelt).startswith("(*") else spelt
    own_up = cache(lambda: loans.ask(StandInCall(name, None)))

    def answer(*given: Any, **named: Any) -> Any:
        try:
            bound = spelt.bind(*given, **named)
            if not set(bound.arguments) <= set(list(spelt.parameters)[: len(parameters)]):
                raise TypeError(f"{name}() got other arguments than those of the starter code")
            bound.apply_defaults()
            stored = loans.store(list(bound.args[len(skipped) : len(parameters)]))
        except (TypeError, OverflowError):
            own_up()
            if not callable(own):
                raise
            return own(*given, **named)
        result = loans.ask(StandInCall(name, stored, loans.has_lent))
        if result.error and issubclass(builtin_error(result.error), OUT_OF_REACH) and callable(own):
            return own(*given, **named)
        if isinstance(result.value, dict) and "draws" in result.value:
            return _model_of_draws(result.value)
        return loans.value_of(result)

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
