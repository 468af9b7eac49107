"""Turns whatever code returned into plain, bounded data.

Only this data is compared, so an object that claims to equal everything is just an object.
"""

import inspect
import math
import numbers
import sys
from collections.abc import Iterator, KeysView, Mapping, Set, ValuesView
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import Any

import numpy as np

from bayeslab.answers.distributions import as_frozen, distribution_data, is_distribution
from bayeslab.answers.tables import as_object, is_labelled

MAX_VALUES = 200_000
MAX_TEXT = 20_001
MAX_DEPTH = 6
LARGEST_INTEGER = 2**63 - 1
PLAIN_FORMS = (
    {"described"},
    {"distribution", "parameters"},
    {"type", "labels", "values"},
    {"type", "labels", "values", "columns"},
)


def described(what: str) -> dict[str, str]:
    """Stands for a value that has no plain form."""
    return {"described": what}


def description_in(value: Any) -> str | None:
    """What the first thing in some plain data is that had no plain form."""
    if isinstance(value, dict):
        return value.get("described") or description_in(list(value.values()))
    if isinstance(value, list) and not {list, dict}.isdisjoint(map(type, value)):
        return next(filter(None, map(description_in, value)), None)
    return None


def plain(value: Any) -> Any:
    """None, a bool, a number, text, nested lists of those, a labelled value, a distribution, or a
    description."""
    if type(value) in (float, np.float64):  # by far the commonest, so spare it the rest
        return float(value)
    room = MAX_VALUES

    def convert(value: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_DEPTH:
            raise OverflowError
        if value is None or type(value) in (bool, float):
            return value
        if type(value) is np.float64:
            return float(value)
        if isinstance(value, str):
            room -= len(value) // 8
            return str(value)[:MAX_TEXT].encode(errors="replace").decode()
        if isinstance(value, int):
            return int(value) if abs(value) <= LARGEST_INTEGER else float(value)
        if isinstance(value, list | tuple | range | Iterator | KeysView | ValuesView):
            return [convert(entry, depth + 1) for entry in islice(value, MAX_VALUES + 1)]
        if isinstance(value, Set) and any(
            all(isinstance(entry, kind) for entry in value) for kind in (str, numbers.Real, tuple)
        ):
            with suppress(TypeError):
                return convert(sorted(value), depth)
        is_plain = type(value) is dict and set(value) in PLAIN_FORMS
        if (labelled := value if is_plain else _labelled(value)) is not None:
            return {name: convert(entry, depth) for name, entry in labelled.items()}
        if distribution := distribution_data(value):
            return distribution | {"parameters": convert(distribution["parameters"], depth)}
        library = type(value).__module__.partition(".")[0]
        if library == "sympy" and not hasattr(value, "shape"):
            exact = getattr(value, "is_number", False) and value.is_extended_real
            return float(value) if exact else convert(str(value), depth)
        if library == "pandas" and type(value).__name__ in ("NAType", "NaTType"):
            return math.nan
        if isinstance(value, date):
            return str(value).removesuffix(" 00:00:00")
        if library == "pandas" and not hasattr(value, "__len__"):  # a period or a bin
            return str(value)
        if hasattr(value, "__array__") and not isinstance(value, type):
            array = np.asarray(value)
            if (library == "sympy" or isinstance(value, np.matrix)) and 1 in array.shape:
                array = array.ravel()  # a matrix has no other way to be a vector
            room -= array.size
            if room < 0 or depth + array.ndim > MAX_DEPTH:
                raise OverflowError
            if array.dtype.kind in "fiub":
                return (array.astype(float) if array.itemsize > 8 else array).tolist()
            array = array.astype("datetime64[us]") if array.dtype.kind == "M" else array
            if array.ndim or array.item() is not value:
                return convert(array.tolist(), depth)
        if isinstance(value, numbers.Complex) and value.imag == 0:
            return float(value.real)
        if hasattr(value, "__float__") and not isinstance(value, type | complex):
            return float(value)
        kind = "function" if inspect.isroutine(value) else type(value).__name__[:60]
        return described(f"a {kind} object")

    try:
        return convert(value, 0)
    except OverflowError:
        return described("a value too large to judge")


def _labelled(value: Any) -> dict[str, Any] | None:
    if isinstance(value, Mapping):
        return {"type": "dict", "labels": value.keys(), "values": value.values()}
    pandas = sys.modules.get("pandas")
    if not pandas or not isinstance(value, pandas.Series | pandas.DataFrame):
        return None
    if value.size > MAX_VALUES:
        raise OverflowError
    counted = value.index.equals(pandas.RangeIndex(len(value)))
    labels = None if counted else value.index.tolist()
    if isinstance(value, pandas.Series):
        return {"type": "series", "labels": labels, "values": value.tolist()}
    rows = value.to_numpy(object).tolist()
    return {"type": "table", "labels": labels, "values": rows, "columns": value.columns.tolist()}


def with_objects(value: Any) -> Any:
    """Plain data as a grader's test gets it, with real tables and distributions in it."""
    if isinstance(value, list):
        return [with_objects(entry) for entry in value] if holds_objects(value) else value
    if is_labelled(value):
        return as_object(value | {"values": with_objects(value["values"])})
    return as_frozen(value) if is_distribution(value) else value


def holds_objects(value: Any) -> bool:
    if isinstance(value, list):
        nested = not {list, dict}.isdisjoint(map(type, value))
        return nested and any(map(holds_objects, value))
    return is_labelled(value) or is_distribution(value)
