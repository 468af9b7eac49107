"""Arguments as data, so that keys can store them and the sandbox can receive them."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from bayeslab.answers.expressions import parse

GENERATOR = {"generator": True}
SCALARS = frozenset({bool, int, float, str, type(None)})


def _special(name: str) -> Callable[[Any], Any]:
    def apply(x: Any) -> Any:
        import scipy.special

        return getattr(scipy.special, name)(x)

    return apply


ARRAY_FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: getattr(np, name)
    for name in ("sqrt", "exp", "log", "log1p", "abs", "sign", "floor", "ceil")
} | {
    "min": np.minimum,
    "max": np.maximum,
    "pow": np.power,
    "gamma": _special("gamma"),
    "lgamma": _special("gammaln"),
}


@lru_cache(maxsize=256)
def _parsed(text: str, symbols: tuple[str, ...]) -> Callable[[dict[str, Any]], Any]:
    return parse(text, symbols, ARRAY_FUNCTIONS)


class Expression:
    """A function argument written as data. It takes scalars or arrays."""

    def __init__(self, text: str, /, *variables: str, **constants: float) -> None:
        self.text = text
        self.variables = variables
        self.constants = {name: float(value) for name, value in constants.items()}
        self._evaluate = _parsed(text, (*variables, *constants))

    def __call__(self, *values: Any) -> Any:
        if len(values) != len(self.variables):
            raise TypeError(f"{self!r} takes {len(self.variables)} argument(s), not {len(values)}")
        arrays = [np.asarray(value, dtype=float)[()] for value in values]
        result = self._evaluate(self.constants | dict(zip(self.variables, arrays, strict=True)))
        if isinstance(result, np.ndarray):
            return result.copy()
        # A constant, such as a flat prior, still gives one value for each point.
        return result + np.zeros_like(arrays[0]) if arrays[0].ndim else np.float64(result)

    def __repr__(self) -> str:
        def filled(word: re.Match[str]) -> str:
            if word[0] in self.constants:
                number = repr(self.constants[word[0]]).removesuffix(".0")
                return f"({number})" if number.startswith("-") else number
            function = ARRAY_FUNCTIONS.get(word[0])
            return f"np.{function.__name__}" if isinstance(function, np.ufunc) else word[0]

        body = re.sub(r"\b[A-Za-z_]\w*", filled, self.text).replace("^", "**")
        return f"lambda {', '.join(self.variables)}: {body}"


def store(value: Any) -> Any:
    if type(value) in SCALARS:
        return value
    if isinstance(value, np.ndarray):
        return {"array": value.astype("<f8").tobytes(), "shape": list(value.shape)}
    if isinstance(value, Expression):
        return {"text": value.text, "of": list(value.variables), "constants": value.constants}
    if isinstance(value, tuple):
        return {"tuple": [store(entry) for entry in value]}
    if isinstance(value, list):
        return [store(entry) for entry in value]
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"a {type(value).__name__} can't be an argument")


def restore(stored: Any, rng: np.random.Generator | None = None) -> Any:
    """A fresh copy of a stored argument, which the callee is free to damage."""
    if isinstance(stored, list):
        return [entry if type(entry) in SCALARS else restore(entry, rng) for entry in stored]
    if not isinstance(stored, dict):
        return stored
    if "array" in stored:
        array = np.frombuffer(stored["array"], "<f8").reshape(stored["shape"])
        return array.astype(stored.get("dtype", float))
    if "tuple" in stored:
        return tuple(restore(stored["tuple"]))
    if "text" in stored:
        return Expression(stored["text"], *stored["of"], **stored["constants"])
    return rng


def as_code(stored: Any) -> str:
    """An argument as a student could paste it."""
    value = restore(stored)
    if stored == GENERATOR:
        return "np.random.default_rng()"
    if not isinstance(value, np.ndarray):
        return repr(value)
    if value.ndim == 1 and value.size > 6:
        even = np.linspace(value[0], value[-1], value.size) if np.isfinite(value).all() else None
        if even is not None and np.allclose(value, even, rtol=1e-12, atol=1e-15):
            return f"np.linspace({float(value[0])!r}, {float(value[-1])!r}, {value.size})"
    if value.size > 60:
        return f"<an array of shape {value.shape}>"
    return f"np.array({value.tolist()!r})".replace("inf", "np.inf")
