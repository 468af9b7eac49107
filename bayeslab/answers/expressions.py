"""Arithmetic typed as text, read without `eval`.

Every number is a float and the text is short, so evaluation is bounded: 9**9**9**9 overflows.
"""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any

from bayeslab.answers.notation import Unreadable, as_python

MAX_LENGTH = 500
MAX_DEPTH = 100

Evaluate = Callable[[Mapping[str, Any]], Any]
Functions = Mapping[str, Callable[..., Any]]


def _special(name: str) -> Callable[[float, float], float]:
    def apply(first: float, second: float) -> float:
        import scipy.special  # slow to import, and seldom needed

        return float(getattr(scipy.special, name)(first, second))

    return apply


FUNCTIONS: Functions = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "log1p": math.log1p,
    "abs": abs,
    "sign": lambda x: float((x > 0) - (x < 0)),
    "min": min,
    "max": max,
    "floor": lambda x: float(math.floor(x)),
    "ceil": lambda x: float(math.ceil(x)),
    "gamma": math.gamma,
    "lgamma": math.lgamma,
    "pow": math.pow,
    "factorial": lambda x: math.gamma(x + 1),
    "comb": _special("binom"),
    "beta_function": _special("beta"),
    "log_beta": _special("betaln"),
}
SYNONYMS = {"ln": "log", "maximum": "max", "minimum": "min", "gammaln": "lgamma", "power": "pow"}
SYNONYMS |= {"ceiling": "ceil", "loggamma": "lgamma"}  # as SymPy prints them
SYNONYMS |= {"binom": "comb", "binomial": "comb", "choose": "comb"}
TWO_ARGUMENTS = {"min", "max", "pow", "comb", "beta_function", "log_beta"}
CONSTANTS = {"pi": math.pi, "e": math.e, "E": math.e}
OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def parse(text: str, symbols: Collection[str], functions: Functions = FUNCTIONS) -> Evaluate:
    """Turn `text` into a function of a mapping from symbols to values."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That is longer than the limit of {MAX_LENGTH} characters.")
    try:
        source = as_python(text, symbols, {*functions, *SYNONYMS})
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unreadable(
            f"{text!r} can't be read as arithmetic. Check the brackets and the signs."
        ) from None

    def build(node: ast.expr, depth: int) -> Evaluate:
        if depth > MAX_DEPTH:
            raise Unreadable(f"That is nested deeper than the limit of {MAX_DEPTH}.")
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                number = float(str(value))  # by way of text, a huge integer becomes inf
                return lambda _: number
            case ast.Name(id=name) if name in symbols:
                return operator.itemgetter(name)
            case ast.Name(id=name) if name in CONSTANTS:
                return lambda _: CONSTANTS[name]
            case ast.Name(id=name) if name in ("sqrt", "exp", "log", "ln"):
                raise Unreadable(f"Put all that {name} applies to in brackets, right after it.")
            case ast.Name(id=name):
                allowed = f"Use {', '.join(symbols)}." if symbols else "Give a number."
                raise Unreadable(f"{name!r} has no meaning here. {allowed}")
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                apply, operands = OPERATORS[type(op)], [operand]
            case ast.BinOp(left, ast.Pow(), right):
                apply, operands = functions["pow"], [left, right]
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                apply, operands = OPERATORS[type(op)], [left, right]
            case ast.Call(ast.Name(id=called), operands, []) if called not in symbols:
                apply = _function(called, len(operands), functions)
            case _:
                raise Unreadable(
                    f"{text!r} is not plain arithmetic. Use numbers, brackets and + - * / ^."
                )
        first, *rest = (build(operand, depth + 1) for operand in operands)
        if not rest:
            return lambda values: apply(first(values))
        second = rest[0]
        return lambda values: apply(first(values), second(values))

    return build(tree.body, 0)


def value_at(formula: Evaluate, values: Mapping[str, float]) -> float:
    """NaN where the formula is undefined or overflows."""
    try:
        return float(formula(values))
    except (ArithmeticError, ValueError):
        return math.nan


def _function(called: str, count: int, functions: Functions) -> Callable[..., Any]:
    name = SYNONYMS.get(called.lower(), called.lower())
    if name not in functions:
        raise Unreadable(f"{called!r} is not a known function. Those are {', '.join(functions)}.")
    if count != 1 + (name in TWO_ARGUMENTS):
        raise Unreadable(f"{called} takes {'two values' if name in TWO_ARGUMENTS else 'one'}.")
    return functions[name]
