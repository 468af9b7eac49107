"""The container that holds a result's values. Any is as good, but later code may count on one."""

from collections import namedtuple
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct

from bayeslab.answers.entries import in_order

MOST_NAMES, MOST_MEMBERS = 20, 4
IN_PANDAS = ("Series", "DataFrame")


class Container(Struct, frozen=True, array_like=True):
    kind: str
    names: tuple[str, ...] = ()  # of its entries or columns
    members: "tuple[Container | None, ...]" = ()  # of a short tuple that holds pandas' objects


ARRAY, LIST, TUPLE = map(Container, ("ndarray", "list", "tuple"))


def container_of(value: Any) -> Container | None:
    """None for a single value."""
    kind = type(value)
    if kind in (float, np.float64, np.ndarray):  # by far the commonest
        return ARRAY if kind is np.ndarray else None
    if kind in (list, tuple):
        if len(value) <= MOST_MEMBERS and any(type(each).__name__ in IN_PANDAS for each in value):
            flat = (None if type(each) in (list, tuple) else each for each in value)
            return Container(kind.__name__, (), tuple(map(container_of, flat)))
        return LIST if kind is list else TUPLE
    is_pandas = kind.__name__ in IN_PANDAS and kind.__module__.startswith("pandas")
    found = kind.__name__ if is_pandas else "dict" if issubclass(kind, dict) else "named"
    with suppress(Exception):  # its class is the student's, and may be anything
        fields = getattr(kind, "_fields", None) or getattr(kind, "__dataclass_fields__", ())
        names = tuple(islice(fields if found == "named" else value.keys(), MOST_NAMES))
        if are_names(names):
            return Container(found, names)
        if found == "dict" and names and names == tuple(range(len(names))):
            return Container("numbered")
    return Container(found) if is_pandas else None


def are_names(names: Sequence[Any]) -> bool:
    return 0 < len(names) < MOST_NAMES and all(type(n) is str and n.isprintable() for n in names)


def put_in(container: Container | None, values: Any, meanings: Sequence[str] = ()) -> Any:
    """`meanings` say which value is which. Raises ValueError or TypeError if they don't fit."""
    if not container:
        return values
    kind, names = container.kind, list(container.names)
    if container.members:
        values = [put_in(*pair) for pair in zip(container.members, values, strict=True)]
    elif names and kind != "DataFrame":
        ordered = in_order({"type": "dict", "labels": names, "values": names}, meanings)
        by_name = dict(zip(ordered if isinstance(ordered, list) else names, values, strict=True))
        values = [by_name[name] for name in names]
    if kind in IN_PANDAS:
        import pandas as pd

        if kind == "Series":
            return pd.Series(values, names or None)
        return pd.DataFrame(np.array(values), columns=names or None)
    if kind == "named":
        return namedtuple("Named", names)(*values)
    if kind == "numbered":
        return dict(enumerate(values))
    if kind == "dict":
        return dict(zip(names, values, strict=True))
    return np.array(values) if kind == "ndarray" else list(values) if kind == "list" else (*values,)
