"""The container that holds a result's values. Any is as good, but later code may count on one."""

from collections import namedtuple
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from bayeslab.answers.entries import in_order

Container = tuple[str, ...]  # its kind, then any names of its entries
ARRAY, LIST = ("ndarray",), ("list",)
MOST_NAMES = 20


def container_of(value: Any) -> Container:
    """Empty for a single value."""
    kind = type(value)
    if kind in (np.ndarray, list, tuple):
        return (kind.__name__,)
    if kind in (float, np.float64):  # by far the commonest
        return ()
    is_series = kind.__name__ == "Series" and kind.__module__.startswith("pandas")
    found = "Series" if is_series else "dict" if issubclass(kind, dict) else "named"
    with suppress(Exception):  # its class is the student's, and may be anything
        fields = getattr(kind, "_fields", None) or getattr(kind, "__dataclass_fields__", ())
        names = list(islice(fields if found == "named" else value.keys(), MOST_NAMES))
        if 0 < len(names) < MOST_NAMES and all(type(n) is str and n.isprintable() for n in names):
            return (found, *names)
    return (found,) * is_series


def put_in(container: Container, values: Any, meanings: Sequence[str]) -> Any:
    """`meanings` say which value is which. Raises ValueError or TypeError if they don't fit."""
    kind, *names = container
    labelled = {"type": "dict", "labels": names, "values": names}
    ordered = found if isinstance(found := in_order(labelled, meanings), list) else names
    if names:
        by_name = dict(zip(ordered, values, strict=True))
        values = [by_name[name] for name in names]
    match kind:
        case "named":
            return namedtuple("Named", names)(*values)
        case "dict":
            return dict(zip(names, values, strict=True))
        case "Series":
            import pandas as pd

            return pd.Series(values, names or None)
        case "ndarray":
            return np.array(values)
    return list(values) if kind == "list" else tuple(values)
