"""Solves for the value that one expression must have, if the function's result is to be right."""

import sys
from collections.abc import Callable, Iterator
from copy import copy
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from bayeslab.answers.values import Array
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.syntax_trees import NOTE, Spot, TreeEdit, applied, call, name
from bayeslab.diagnosis.trials import Trials, compiled, offering, running

WAYS = SCALED, SHIFTED, EACH, WEIGHTED, LOG_WEIGHTED = range(5)
MOST_STEPS, MOST_RETREATS = 10, 4
NUDGE = 1e-3
SETTLED, LEFT_OVER = 1e-11, 1e-3  # shares of the error: where solving stops, and what may remain
MOST_ENTRIES = 20_000
SCOPES_KEPT = (0, 1, 2, 4, 9)  # which evaluations of an expression in a loop
SAMPLES = 3

Turn = Callable[[Any], Any]


class Sample(NamedTuple):
    """One entry of one evaluation of the expression, with the variables as they stood."""

    case: int
    scope: dict[str, Any]
    shape: tuple[int, ...]
    entry: int
    actual: float
    needed: float


class Dial:
    """An expression whose value is changed from outside, so that it is compiled only once."""

    def __init__(self, trials: Trials, definition: Definition, spot: Spot) -> None:
        self._trials, self.definition, self.spot = trials, definition, spot
        with applied(TreeEdit([(spot, call(name(NOTE), spot.get()))], None)):
            code = compiled(definition)
        self._codes = {definition.function: code} if code else {}
        self._solvers: dict[int, _Solver | None] = {}
        self._needs: dict[tuple[int, int], list[Sample]] = {}

    def need(self, case: int, way: int) -> list[Sample]:
        """Nothing if no change of that kind puts the case right."""
        if (case, way) not in self._needs:
            with running(self._codes), np.errstate(all="ignore"):
                if case not in self._solvers:
                    self._solvers[case] = _Solver.of(self._trials, case)
                solver = self._solvers[case]
                self._needs[case, way] = solver.need(way) if solver else []
        return self._needs[case, way]

    def ways(self, case: int) -> Iterator[int]:
        """Those that put the case right. For a single number they would all say the same."""
        for way in WAYS:
            if self.need(case, way):
                yield way
                if (solver := self._solvers[case]) and solver.is_one_number:
                    return


class _Solver:
    def __init__(
        self, trials: Trials, case: int, got: Array, values: list[Array], scopes: dict[int, Any]
    ) -> None:
        self._trials, self._case, self._got, self._want = trials, case, got, trials.entries[case]
        self._values, self._scopes = values, scopes
        self._actual = np.concatenate([value.ravel() for value in values])
        self.is_one_number = bool((self._actual == self._actual[0]).all())
        self._scale = np.abs(self._want) + 0.01 * np.abs(self._want).max() + 1e-300
        self._ratio = self._want / got
        # Far from the goal, products and exponentials are straight lines only in logarithms.
        is_positive = np.isfinite(self._ratio).all() and (self._ratio > 0).all()
        self._in_logs = is_positive and np.abs(np.log(self._ratio)).max() > 1

    @classmethod
    def of(cls, trials: Trials, case: int) -> "_Solver | None":
        values: list[Array] = []
        scopes: dict[int, Any] = {}
        room = MOST_ENTRIES

        def record(value: Any) -> Any:
            nonlocal room
            if len(values) in SCOPES_KEPT:
                scopes[len(values)] = _variables_in(sys._getframe(1))
            if room > 0:
                values.append(np.array(value, float))
                room -= values[-1].size
            return value

        with offering(NOTE, record):
            got = trials.entries_in(case, trials.value(case))
        is_usable = got is not None and np.isfinite(got).all() and room < MOST_ENTRIES
        return cls(trials, case, got, values, scopes) if got is not None and is_usable else None

    def need(self, way: int) -> list[Sample]:
        needed = self._uniform(way) if way in (SCALED, SHIFTED) else self._by_entry(way)
        if needed is None:
            return []
        starts = np.cumsum([0, *(value.size for value in self._values[: SCOPES_KEPT[-1] + 1])])
        samples = []
        for number, scope in self._scopes.items():
            value = self._values[number] if number < len(self._values) else np.empty(0)
            for entry in {int(value.size * share) for share in (0.3, 0.55, 0.8) if value.size}:
                at = starts[number] + entry
                both = self._actual[at], needed[at]
                samples.append(Sample(self._case, scope, value.shape, entry, *both))
        # A 0 can't be matched to a relative tolerance, and tells nothing of a factor.
        samples = [s for s in samples if s.needed and np.isfinite(s.actual + s.needed)]
        return samples[-SAMPLES:]

    def _gap_of(self, got: Array) -> Array:
        return np.log(got / self._want) if self._in_logs else (got - self._want) / self._scale

    def _gap(self, turn: Turn) -> Array | None:
        with offering(NOTE, turn):
            got = self._trials.entries_in(self._case, self._trials.value(self._case))
        return gap if got is not None and np.isfinite(gap := self._gap_of(got)).all() else None

    def _uniform(self, way: int) -> Array | None:
        """The same factor or term for every entry and every evaluation."""

        def turn(amount: float) -> Turn:
            if way == SHIFTED:
                return lambda value: value + amount
            factor = float(np.exp(amount)) if self._in_logs else 1 + amount
            return lambda value: value * factor

        amount = _root(lambda amount: self._gap(turn(amount)), self._gap_of(self._got))
        return None if amount is None else turn(amount)(self._actual)

    def _by_entry(self, way: int) -> Array | None:
        """Where the expression has an entry for each of the result's, as on a grid."""
        actual, gap = self._actual, self._gap_of(self._got)
        if actual.size != gap.size or gap.size < SAMPLES:
            return None
        goal = LEFT_OVER * np.linalg.norm(gap)
        if way != EACH:
            if not np.isclose(self._got.sum(), self._want.sum()):  # it does not normalise
                return None
            ratio = np.nan_to_num(self._ratio, nan=1, posinf=1)
            needed = actual * ratio if way == WEIGHTED else actual + np.log(ratio)
            left = self._gap(_in_turn(needed))
            return needed if left is not None and np.linalg.norm(left) < goal else None
        before, now = actual, actual + NUDGE * (np.abs(actual) + NUDGE)
        for step in range(MOST_STEPS):
            if (after := self._gap(_in_turn(now))) is None:
                return None
            size = np.linalg.norm(after)
            if size < goal * SETTLED / LEFT_OVER or (step > 1 and size > np.linalg.norm(gap)):
                break
            move = np.nan_to_num(after * (now - before) / (after - gap), posinf=0, neginf=0)
            before, now, gap = now, now - move, after
        return now if size < goal else None


def _in_turn(entries: Array) -> Turn:
    """Hands the entries out, as many at a time as the expression has."""
    given = 0

    def turn(value: Any) -> Any:
        nonlocal given
        start, given = given, given + np.size(value)
        return entries[start:given].reshape(np.shape(value)).copy()[()]

    return turn


def _variables_in(innermost: FrameType) -> dict[str, Any]:
    """A comprehension or an inner function has a frame of its own, and sees the outer ones."""
    found: dict[str, Any] = {}
    frame: FrameType | None = innermost
    while frame:
        if frame.f_code.co_filename == innermost.f_code.co_filename:
            found = {**frame.f_locals, **found}
            if "." not in frame.f_code.co_qualname:
                break
        frame = frame.f_back
    return {word: copy(v) if type(v) in (list, np.ndarray) else v for word, v in found.items()}


def _root(gap_at: Callable[[float], Array | None], gap: Array) -> float | None:
    """The secant method for least squares, which gives up as soon as it stops gaining."""
    first = size = float(np.linalg.norm(gap))
    amount, other, other_gap = 0.0, NUDGE, gap_at(NUDGE)
    for _ in range(MOST_STEPS):
        if other_gap is None or not (slope := (other_gap - gap) / (other - amount)).any():
            break
        step = -float(slope @ gap / (slope @ slope))
        if np.linalg.norm(gap + step * slope) > 0.97 * size:
            break
        for _ in range(MOST_RETREATS):
            if (after := gap_at(amount + step)) is not None and np.linalg.norm(after) < size:
                break
            step /= 3
        else:
            break
        other, other_gap, amount, gap = amount, gap, amount + step, after
        if (size := float(np.linalg.norm(gap))) < SETTLED * first:
            break
    return amount if size < LEFT_OVER * first else None
