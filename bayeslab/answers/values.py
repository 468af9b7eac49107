"""Comparing returned values, with messages that show where they differ."""

import builtins
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeslab.answers.distributions import (
    assert_same_distribution,
    distribution_text,
    is_distribution,
)
from bayeslab.answers.mismatch import Mismatch as Mismatch
from bayeslab.answers.plain import plain
from bayeslab.answers.tables import cells, in_place_order, is_labelled, unlabelled

Array = NDArray[np.float64]
SHOWN_ENTRIES = 8
SHORT = 40  # up to this length, a list is compared sooner without NumPy
FLAT_TYPES = frozenset({float, int, bool, str, type(None)})
PLAIN_TYPES = FLAT_TYPES | {list}


def show(value: Any, depth: int = 0) -> str:
    """Plain data, short enough for a line or two."""
    if is_distribution(value):
        return distribution_text(value)[:200]
    if is_labelled(value):
        if value["type"] == "table":
            rows = show(value | {"type": "dict"}, 1)
            return f"a table with the columns {show(value['columns'])} and the rows {rows}"
        pairs = zip(value["labels"] or range(len(value["values"])), value["values"], strict=True)
        shown = [f"{show(label, 2)}: {show(entry, 1)}" for label, entry in islice(pairs, 5)]
        return f"{{{', '.join(shown + ['…'] * (len(value['values']) > 5))}}}"
    if isinstance(value, dict):
        return str(value.get("described", "an object"))[:100]
    if isinstance(value, list):
        room = SHOWN_ENTRIES >> depth
        shown = [show(entry, depth + 1) for entry in value[:room]]
        return f"[{', '.join(shown + ['…'] * (len(value) > room))}]"
    return f"{value:.8g}" if isinstance(value, float) else repr(value)[:100]


def numeric(value: Any) -> Array | None:
    """`value` as floats, or None if it is not a number or a regular array of them."""
    if type(value) is list and _holds_text(value):
        return None  # NumPy would make every entry as long as the longest
    try:
        array = np.asarray(value)
    except ValueError:
        # An optimizer's one-element arrays, beside plain numbers.
        single = [e[0] if isinstance(e, list) and len(e) == 1 else e for e in value]
        return numeric(single) if single != value else None
    return array.astype(float, copy=False) if array.dtype.kind in "fiub" else None


def _holds_text(entries: list[Any]) -> bool:
    kinds = set(map(type, entries))
    inner = (entry for entry in entries if type(entry) is list) if list in kinds else ()
    return str in kinds or bytes in kinds or any(map(_holds_text, inner))


def as_array(got: Any, shape: int | Sequence[int] = ()) -> Array:
    """`got` as floats of the given shape. Anything else fails the case."""
    shape = (shape,) if isinstance(shape, int) else tuple(shape)
    array = numeric(got)
    if array is None:
        raise Mismatch(f"It should be {_shape_name(shape)}.")
    # A flat list, a column and a row hold the same numbers, as an optimizer's results do.
    longest = max(array.shape, default=1), max(shape, default=1)
    is_flat = 1 in (array.ndim, len(shape))
    vector = is_flat and longest == (array.size, array.size) and array.size == math.prod(shape)
    if array.shape != shape and not vector and not array.size == 1 == math.prod(shape):
        raise Mismatch(f"It is {_shape_name(array.shape)}, and should be {_shape_name(shape)}.")
    return array.reshape(shape)


def _shape_name(shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return f"{shape[0]} numbers" if shape else "one number"
    return f"an array of shape {shape}"


def assert_close(
    got: Any,
    want: Any,
    rel: float = 1e-6,
    abs: float | Sequence[float] = 1e-12,
    ordered: bool = False,
) -> None:
    """Require the same shape, and each value within `rel` of its size plus `abs`.

    Dicts, Series and tables are compared by label, and their order counts only if `ordered`.
    """
    if type(got) not in PLAIN_TYPES or type(want) not in PLAIN_TYPES or _nested(want):
        got, want = plain(got), plain(want)
    _assert_close(got, want, rel, abs, ordered)


def _nested(value: Any) -> bool:
    return type(value) is list and not FLAT_TYPES.issuperset(map(type, value))


def _assert_close(
    got: Any, want: Any, rel: float, abs: float | Sequence[float], ordered: bool = False
) -> None:
    if _plainly_close(got, want, rel, abs):
        return
    if is_distribution(want):
        assert_same_distribution(got, want, rel)
        return
    if is_labelled(want):
        if not ordered and (renumbered := in_place_order(got, want)) and renumbered != got:
            with suppress(Mismatch):
                _assert_close(renumbered, want, rel, abs)
                return
        for name, entry, wanted_entry in cells(got, want, ordered):
            if entry == entry or wanted_entry == wanted_entry:  # a gap may be what is wanted
                with _at(name):
                    _assert_close(entry, wanted_entry, rel, abs, ordered)
        return
    wanted = numeric(want)
    if wanted is None:
        _assert_pieces(got, want, rel, abs, ordered)
        return
    found = as_array(unlabelled(got), wanted.shape)
    allowed = rel * np.abs(wanted) + np.asarray(abs)
    if _is_whole(want):
        allowed = np.minimum(allowed, 0.25)
    with np.errstate(invalid="ignore", over="ignore"):
        close = (found == wanted) | (np.isfinite(wanted) & (np.abs(found - wanted) <= allowed))
    if not close.all():
        at = tuple(int(index) for index in np.argwhere(~close)[0])
        what = f"Entry {list(at)}" if at else "It"
        is_exact = isinstance(want, int) or not np.isfinite(wanted[at])
        margin = "" if is_exact else f" (to within {allowed[at]:.1g})"
        raise Mismatch(f"{what} is {found[at]:.10g}, and should be {wanted[at]:.10g}{margin}.")


def _is_whole(value: Any) -> bool:
    return all(map(_is_whole, value)) if isinstance(value, list) else isinstance(value, int)


def _plainly_close(got: Any, want: Any, rel: float, margin: float | Sequence[float]) -> bool:
    """Most answers are right, and saying so needs no arrays."""
    if got == want:
        return True
    if not isinstance(margin, float | int):
        return False
    if type(got) is type(want) is list and len(got) == len(want) <= SHORT:
        return all(map(_plainly_close, got, want, repeat(rel), repeat(margin)))
    if type(got) is type(want) is float:
        return builtins.abs(got - want) <= rel * builtins.abs(want) + margin < math.inf
    return False


def _assert_pieces(
    got: Any, want: Any, rel: float, margin: float | Sequence[float], ordered: bool
) -> None:
    """Text, or a tuple whose pieces have different shapes."""
    if not isinstance(want, list):
        if not (isinstance(got, str) and got.strip().lower() == str(want).lower()):
            raise Mismatch(f"It should be {want!r}.")
    elif not isinstance(got, list) or len(got) != len(want):
        raise Mismatch(f"It should be {len(want)} results, as a tuple or a list.")
    else:
        for index, (found, wanted) in enumerate(zip(got, want, strict=True)):
            with _at(f"In result {index + 1} of {len(want)}"):
                _assert_close(found, wanted, rel, margin, ordered)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except Mismatch as mismatch:
        raise Mismatch(f"{place}: {mismatch}") from None


def shape_of(value: Any) -> Any:
    """Equal for two plain values that a test can handle alike, whatever their numbers."""
    if is_labelled(value):
        labels = [sorted(map(repr, value.get(name) or [])) for name in ("labels", "columns")]
        return [value["type"], labels, len(value["values"])]
    if is_distribution(value):
        return "distribution"
    if (array := numeric(value)) is not None:
        return [list(array.shape), bool(np.isfinite(array).all())]
    return [shape_of(entry) for entry in value] if isinstance(value, list) else type(value).__name__


def agree(first: Any, second: Any, rel: float = 1e-5) -> bool:
    """Whether two answers, right or not, are the same one. NaN agrees with NaN."""
    if first == second:
        return True
    if is_labelled(second) or is_distribution(second):
        try:
            _assert_close(first, second, rel, 1e-12)
        except Mismatch:
            return False
        return True
    a, b = numeric(first), numeric(second)
    if a is None or b is None:
        pieces = a is b and isinstance(first, list) and isinstance(second, list)
        return pieces and len(first) == len(second) and all(map(agree, first, second))
    if a.shape != b.shape and not a.size == b.size == 1:
        return False
    if isinstance(second, int):
        return bool(a == b)
    with np.errstate(invalid="ignore", over="ignore"):
        size = np.abs(b)
        floor = 1e-9 * size.max(initial=0, where=np.isfinite(b))
        close = (np.abs(a - b) <= rel * size + floor) & np.isfinite(b)
        return bool((close | (a == b) | ((a != a) & (b != b))).all())
