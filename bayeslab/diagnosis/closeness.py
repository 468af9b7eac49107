"""Measures how far a result is from the right one. The author's own test has the last word."""

import math
from typing import Any

import numpy as np

from bayeslab.answers.tables import is_labelled, unlabelled
from bayeslab.answers.values import Array, numeric


def aligned(got: Any, want: Any) -> Any:
    """Without labels, and with its rows and columns in the order of the right result's."""
    if not (is_labelled(got) and is_labelled(want) and got["type"] == want["type"]):
        return unlabelled(got)
    labels, values = got["labels"], got["values"]
    if rows := _order(labels, want["labels"]):
        labels, values = want["labels"], [values[row] for row in rows]
    if columns := _order(got.get("columns"), want.get("columns")):
        values = [[row[column] for column in columns] for row in values]
    return unlabelled(got | {"labels": labels, "values": values})


def _order(labels: list[Any] | None, wanted: list[Any] | None) -> list[int]:
    places = {repr(label): place for place, label in enumerate(labels or ())}
    order = [places.get(repr(label), -1) for label in wanted or ()]
    return order if sorted(order) == list(range(len(labels or ()))) else []


def relative_error(got: Any, want: Any) -> float:
    """Of the worst entry."""
    if got == want:
        return 0.0
    if isinstance(want, dict) and isinstance(got, dict) and got.keys() == want.keys():
        return relative_error([got[key] for key in want], list(want.values()))
    if isinstance(got, list) and len(got) == 1 and not isinstance(want, list):
        got = got[0]
    if isinstance(want, list):
        if not isinstance(got, list) or len(got) != len(want):
            return math.inf
        worst = 0.0
        for pair in zip(got, want, strict=True):
            if (worst := max(worst, relative_error(*pair))) > 1e6:
                break
        return worst
    if not (isinstance(got, int | float) and isinstance(want, int | float)):
        return math.inf
    error = abs(got - want) / (abs(want) + 1e-6)
    return math.inf if math.isnan(error) else error


def entries_of(value: Any) -> Array:
    """The numbers of a result in one row, however they are nested."""
    if isinstance(value, dict):
        return entries_of(value.get("values", value.get("parameters")))
    if (array := numeric(value)) is not None:
        return array.ravel()
    rows = map(entries_of, value) if isinstance(value, list) else ()
    return np.concatenate([np.empty(0), *rows])


def entry_errors(got: Array, want: Array) -> Array:
    """From 0 to 1, so that no entry outweighs the rest."""
    with np.errstate(all="ignore"):
        errors = np.abs(got - want) / (np.abs(got) + np.abs(want) + 1e-12)
    return np.where(got == want, 0, np.where(np.isnan(errors), 1, errors))
