"""The container that holds a result's values. Any is as good, but later code may count on one."""

from collections import namedtuple
from collections.abc import Sequence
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
    if kind is dict or kind.__name__ == "Series":
        found, names = kind.__name__, list(value.keys()[:MOST_NAMES] if kind is not dict else value)
    else:
        fields = getattr(kind, "_fields", None) or getattr(kind, "__dataclass_fields__", ())
        found, names = "named", list(fields)
    is_named = len(names) < MOST_NAMES and all(type(name) is str for name in names)
    return (found, *names) if names and is_named else (found,) * (found == "Series")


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
