"""Finds the statements whose value, set to some other number, would make a whole result right.

One free number can put any single number right, so only results with several wrong ones count.
"""

import ast
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from bayeslab.answers.tables import unlabelled
from bayeslab.answers.values import Array, numeric
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.syntax_trees import Spot, TreeEdit, binary
from bayeslab.diagnosis.trials import Trials

CASES = 3  # that must all come right
MOST_STEPS, MOST_HALVINGS = 12, 4
NUDGE = 1e-4
LEFT_OVER = 1e-4  # the share of the error that may remain


def solvable(trials: Trials, definitions: list[Definition], until: float) -> list[ast.stmt]:
    """Nothing unless there was time to try every statement."""
    cases = [case for case, got in enumerate(trials.unedited) if _is_telling(trials, case, got)]
    cases = sorted(cases, key=trials.times.__getitem__)[: CASES + 1]
    found = []
    for definition in definitions if len(cases) >= CASES else ():
        for spot in _values_in(definition):
            for operator in (ast.Mult, ast.Add):
                misses = 0
                for number, case in enumerate(cases):
                    if time.thread_time() > until:
                        return []
                    misses += not _has_root(partial(_gap, trials, case, definition, spot, operator))
                    if misses > min(number, len(cases) - CASES):
                        break
                else:
                    found.append(spot.parent)
                    break
    return found


def _is_telling(trials: Trials, case: int, value: object) -> bool:
    got, want = numeric(unlabelled(value)), numeric(trials.wants[case])
    if got is None or want is None or got.shape != want.shape:
        return False
    wrong = want[~np.isclose(got, want, rtol=1e-3, atol=1e-9)]
    return len(np.unique(wrong.round(9))) > 1


def _values_in(definition: Definition) -> Iterator[Spot]:
    for node in definition.nodes:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value:
            yield Spot(node, "value")


def _gap(
    trials: Trials,
    case: int,
    definition: Definition,
    spot: Spot,
    operator: type[ast.operator],
    amount: float,
) -> Array | None:
    """How far each entry is from the right one, with the value scaled or shifted by `amount`."""
    moved = binary(spot.get(), operator, amount + (operator is ast.Mult))
    got = numeric(unlabelled(trials.value_with(definition, TreeEdit([(spot, moved)], None), case)))
    want = numeric(trials.wants[case])
    if got is None or want is None or got.shape != want.shape:
        return None
    gap = (got - want).ravel() / (np.abs(want).ravel() + 0.01 * np.abs(want).max() + 1e-12)
    return gap if np.isfinite(gap).all() else None


def _has_root(gap_at: Callable[[float], Array | None]) -> bool:
    """Gauss and Newton's method, which gives up as soon as it stops gaining."""
    amount, gap = 0.0, gap_at(0.0)
    if gap is None:
        return False
    goal = LEFT_OVER * np.linalg.norm(gap)
    for _ in range(MOST_STEPS):
        nudged, size = gap_at(amount + NUDGE), np.linalg.norm(gap)
        if nudged is None or not (slope := (nudged - gap) / NUDGE).any():
            return False
        step = -float(slope @ gap / (slope @ slope))
        for _ in range(MOST_HALVINGS):
            if (after := gap_at(amount + step)) is not None and np.linalg.norm(after) < size:
                break
            step /= 3
        else:
            return False
        amount, gap = amount + step, after
        if (left := np.linalg.norm(gap)) < goal or left > 0.97 * size:
            return bool(left < goal)
    return False
