"""Finds the short formulas that give the values which an expression needs.

No formula is run. The goal is worked backwards through an operation or two, for all operands at
once, and what is left is looked up among the values of the simplest terms.
"""

import ast
import math
from collections.abc import Callable
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from bayeslab.answers.values import Array
from bayeslab.diagnosis import terms
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.solving import Sample
from bayeslab.diagnosis.syntax_trees import binary, constant, numpy

MOST_MATCHES = 3
LOST = 0.01
MOST_OUTER = 14  # terms that are tried as a third operand
CONSTANTS: dict[float, float] = {
    1: 1.0,
    2: 1.0,
    0.5: 1.5,
    2 * math.pi: 2.0,
    3: 2.5,
    4: 2.5,
}  # and their sizes


class Step(NamedTuple):
    """A function of one number."""

    of: Callable[[Array], Array]
    written: Callable[[Any], Any]


STEPS = (
    Step(np.square, lambda x: binary(x, ast.Pow, 2)),
    Step(np.sqrt, lambda x: numpy("sqrt", x)),
    Step(np.log, lambda x: numpy("log", x)),
    Step(np.exp, lambda x: numpy("exp", x)),
    Step(np.negative, lambda x: binary(0, ast.Sub, x)),
    Step(lambda x: 1 - x, lambda x: binary(1, ast.Sub, x)),
    Step(lambda x: 1 / x, lambda x: binary(1, ast.Div, x)),
    Step(lambda x: x + 1, lambda x: binary(x, ast.Add, 1)),
    Step(lambda x: x - 1, lambda x: binary(x, ast.Sub, 1)),
    Step(lambda x: np.log(1 - x), lambda x: numpy("log", binary(1, ast.Sub, x))),
)
UNDOING = (1, 0, 3, 2, 4, 5, 6)  # for each of the first steps, the one that undoes it
# What the other operand must be, given the goal and one operand, and how the two are written.
OPERATIONS: tuple[tuple[Callable[[Array, Array], Array], Callable[[Any, Any], Any]], ...] = (
    (lambda goal, x: goal / x, lambda x, y: binary(x, ast.Mult, y)),
    (lambda goal, x: x / goal, lambda x, y: binary(x, ast.Div, y)),
    (lambda goal, x: goal - x, lambda x, y: binary(x, ast.Add, y)),
    (lambda goal, x: x - goal, lambda x, y: binary(x, ast.Sub, y)),
    (lambda goal, x: goal * x, lambda x, y: binary(y, ast.Div, x)),
    (lambda goal, x: goal + x, lambda x, y: binary(y, ast.Sub, x)),
    (lambda goal, x: np.log(goal) / np.log(x), lambda x, y: numpy("float_power", x, y)),
)
IS_SUM = np.array([0, 0, 1, 1, 0, 1, 0], bool).reshape(-1, 1, 1, 1)


class Formula(NamedTuple):
    size: float  # of what it adds and takes away
    node: Any


class Rows(NamedTuple):
    """A row of values for each of many formulas, which are written out only when they match."""

    values: Array
    sizes: Array
    written: Callable[..., Any]  # given a row's number and, for a goal, what fills it


class Vocabulary:
    """The terms of one function."""

    def __init__(self, definition: Definition) -> None:
        sized = [(1.0, term) for term in terms.variables(definition)]
        sized += [(size, constant(value)) for value, size in CONSTANTS.items()]
        sized += [(1.5, term) for term in terms.own_expressions(definition)]
        for more in (terms.summaries, terms.rare_summaries, terms.binomial_coefficients):
            sized += [(2.0, term) for term in more(definition)]
        self._sized = sorted(sized, key=lambda pair: pair[0])
        self._names = definition.function.__globals__
        self._known: dict[int, tuple[Any, list[Array | None]]] = {}

    @cached_property
    def _codes(self) -> list[CodeType]:
        return [compile(ast.Expression(term), "<term>", "eval") for _, term in self._sized]

    def at(self, samples: list[Sample]) -> Rows:
        """The terms that have a value at every sample."""
        values = np.array([self._column(sample) for sample in samples]).T
        sizes = np.array([size for size, _ in self._sized])
        return _distinct(Rows(values, sizes, lambda row: self._sized[row][1]))

    def _column(self, sample: Sample) -> list[float]:
        if id(sample.scope) not in self._known:  # the scope is kept, so that its id stays its own
            values = [self._evaluated(code, sample.scope) for code in self._codes]
            self._known[id(sample.scope)] = sample.scope, values
        return [_entry(value, sample) for value in self._known[id(sample.scope)][1]]

    def _evaluated(self, code: CodeType, scope: dict[str, Any]) -> Array | None:
        try:
            return np.asarray(eval(code, self._names, scope), float)
        except Exception:
            return None


def _entry(value: Array | None, sample: Sample) -> float:
    if value is None or value.ndim > len(sample.shape):
        return math.nan
    if not value.ndim or value.shape == sample.shape:
        return float(value.flat[sample.entry if value.ndim else 0])
    try:
        return float(np.broadcast_to(value, sample.shape).flat[sample.entry])
    except ValueError:
        return math.nan


def _keys(values: Array) -> Array:
    """One number for each row, by which rows can be sorted and looked up."""
    return values @ np.sqrt(np.arange(2.0, values.shape[1] + 2))  # type: ignore[no-any-return]


def _distinct(rows: Rows) -> Rows:
    """The smallest formula for each row of finite values, smallest first."""
    order = np.argsort(rows.sizes, kind="stable")
    order = order[np.isfinite(rows.values[order]).all(axis=1)]
    kept = order[np.sort(np.unique(_keys(rows.values[order]), return_index=True)[1])]
    return Rows(rows.values[kept], rows.sizes[kept], lambda row: rows.written(kept[row]))


def _with_steps(plain: Rows) -> Rows:
    def written(row: int) -> Any:
        step, term = divmod(row, len(plain.sizes))
        return STEPS[step - 1].written(plain.written(term)) if step else plain.written(term)

    values = np.concatenate([plain.values, *(step.of(plain.values) for step in STEPS)])
    sizes = np.concatenate([plain.sizes, np.tile(plain.sizes + 1, len(STEPS))])
    return _distinct(Rows(values, sizes, written))


def _joined(first: Rows, second: Rows) -> Rows:
    def written(row: int, filling: Any) -> Any:
        rows, at = (first, row) if row < len(first.sizes) else (second, row - len(first.sizes))
        return rows.written(at, filling)

    values, sizes = (np.concatenate(pair) for pair in zip(first[:2], second[:2], strict=True))
    return Rows(values, sizes, written)


def _through_operations(goals: Rows, operands: Rows, count: int | None = None) -> Rows:
    """The goals that are left once the last operation is with one of the first operands."""
    known = operands.values[:count]
    values = np.array([undo(goals.values[:, None], known) for undo, _ in OPERATIONS])
    # A goal that is lost beside the operand would be met by any two terms that cancel.
    values[IS_SUM & (np.abs(goals.values[:, None]) < LOST * np.abs(known))] = np.nan
    sizes = np.broadcast_to(goals.sizes[:, None] + operands.sizes[:count] + 0.5, values.shape[:3])

    def written(row: int, filling: Any) -> Any:
        operation, goal, operand = np.unravel_index(row, sizes.shape)
        return goals.written(goal, OPERATIONS[operation][1](operands.written(operand), filling))

    return Rows(values.reshape(-1, known.shape[1]), sizes.ravel(), written)


def _through_steps(goals: Rows) -> Rows:
    def written(row: int, filling: Any) -> Any:
        step, goal = divmod(row, len(goals.sizes))
        return goals.written(goal, STEPS[step].written(filling))

    values = np.concatenate([STEPS[step].of(goals.values) for step in UNDOING])
    return Rows(values, np.tile(goals.sizes + 1, len(UNDOING)), written)


def fitting(
    vocabulary: Vocabulary, node: Any, samples: list[Sample], tolerance: float, long: bool = False
) -> list[Formula]:
    """Of up to two terms, or three if `long`. They may keep `node` as a further operand."""
    plain = vocabulary.at(samples)
    simple = _with_steps(plain)
    whole = Rows(np.array([[s.needed for s in samples]]), np.zeros(1), lambda _, filling: filling)
    own = Rows(np.array([[s.actual for s in samples]]), np.zeros(1), lambda _: node)
    # Throwing a long expression away is a larger change than adding to it.
    loss = 0.3 * sum(isinstance(inner, ast.expr) for inner in ast.walk(node))
    goals = _joined(whole._replace(sizes=np.array([loss])), _through_operations(whole, own))
    if long:
        goals = _joined(_through_steps(goals), _through_operations(goals, plain, MOST_OUTER))
        goals = _joined(goals, _through_operations(goals, plain, MOST_OUTER))
    else:
        goals = _joined(goals, _through_operations(goals, simple))
    found = [] if long else _with_a_constant(goals, samples, tolerance)
    keys = _keys(simple.values)
    order = np.argsort(keys)
    nearest = order[np.searchsorted((keys[order][1:] + keys[order][:-1]) / 2, _keys(goals.values))]
    gaps = np.abs(simple.values[nearest] - goals.values)
    fits = np.flatnonzero((gaps < tolerance * np.abs(goals.values)).all(axis=1))
    sizes = goals.sizes[fits] + simple.sizes[nearest[fits]]
    return found + [
        Formula(sizes[n], goals.written(fits[n], simple.written(nearest[fits[n]])))
        for n in np.argsort(sizes, kind="stable")[:MOST_MATCHES]
    ]


def _with_a_constant(goals: Rows, samples: list[Sample], tolerance: float) -> list[Formula]:
    """A number that is the same on every case needs no formula."""
    if len({sample.case for sample in samples}) < 2:
        return []
    values = goals.values[: 1 + len(OPERATIONS)]
    steady = np.flatnonzero(np.ptp(values, axis=1) < tolerance * np.abs(values[:, 0]))
    return [
        Formula(goals.sizes[row] + 2.5, goals.written(row, constant(float(values[row].mean()))))
        for row in steady[:1]
    ]


def without_constant(vocabulary: Vocabulary, samples: list[Sample], in_logs: bool) -> list[Sample]:
    """Weights that are normalised later are known only up to a factor, which no formula has.

    It is taken out where the logarithm of what is missing is a multiple of one term.
    """
    missing = [s.needed - s.actual if in_logs else np.log(s.needed / s.actual) for s in samples]
    values = _with_steps(vocabulary.at(samples)).values
    slopes = np.diff(missing) / np.diff(values)
    fits = np.ptp(slopes, axis=1) < 1e-6 * np.abs(slopes[:, 0]) if len(samples) > 2 else []
    for row in np.flatnonzero(fits)[:1]:
        return [
            s._replace(needed=s.actual + term if in_logs else s.actual * np.exp(term))
            for s, term in zip(samples, slopes[row, 0] * values[row], strict=True)
        ]
    return []
