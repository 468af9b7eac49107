"""Turns whatever code returned into plain, bounded data.

Only this data is compared, so an object that claims to equal everything is just an object.
"""

import numbers
from collections.abc import Iterator, Mapping, Set
from itertools import islice
from typing import Any

import numpy as np

MAX_VALUES = 200_000
MAX_TEXT = 20_001
MAX_DEPTH = 6
LARGEST_INTEGER = 2**63 - 1


def described(what: str) -> dict[str, str]:
    """Stands for a value that has no plain form."""
    return {"described": what}


def plain(value: Any) -> Any:
    """None, a bool, a number, text, nested lists of those, or a description."""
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
        if isinstance(value, list | tuple | range | Iterator):
            return [convert(entry, depth + 1) for entry in islice(value, MAX_VALUES + 1)]
        if isinstance(value, Set) and all(isinstance(entry, str) for entry in value):
            return convert(sorted(value), depth)
        if hasattr(value, "__array__") and not isinstance(value, Mapping | type):
            array = np.asarray(value)
            room -= array.size
            if room < 0 or depth + array.ndim > MAX_DEPTH:
                raise OverflowError
            if array.dtype.kind in "fiub":
                return (array.astype(float) if array.itemsize > 8 else array).tolist()
            if array.ndim or array.item() is not value:
                return convert(array.tolist(), depth)
        if isinstance(value, numbers.Complex) and value.imag == 0:
            return float(value.real)
        if hasattr(value, "__float__") and not isinstance(value, type | complex):
            return float(value)
        return described(f"a {type(value).__name__[:60]} object")

    try:
        return convert(value, 0)
    except OverflowError:
        return described("a value too large to judge")
