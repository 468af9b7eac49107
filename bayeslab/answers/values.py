"""Comparing returned values, with messages that show where they differ."""

import builtins
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
SHOWN_ENTRIES = 8


class Mismatch(AssertionError):
    """The answer is wrong. A `minor` fault, such as a missing label, costs half.

    A minor fault's message is shown for hidden cases too, so it must hold nothing from the case.
    """

    def __init__(self, message: str, *, minor: bool = False) -> None:
        super().__init__(message)
        self.minor = minor


def show(value: Any, depth: int = 0) -> str:
    """Plain data, short enough for a line or two."""
    if isinstance(value, dict):
        return str(value.get("described", "an object"))[:100]
    if isinstance(value, list):
        room = SHOWN_ENTRIES >> depth
        shown = [show(entry, depth + 1) for entry in value[:room]]
        return f"[{', '.join(shown + ['…'] * (len(value) > room))}]"
    return f"{value:.8g}" if isinstance(value, float) else repr(value)[:100]


def numeric(value: Any) -> Array | None:
    """`value` as floats, or None if it is not a number or a regular array of them."""
    try:
        array = np.asarray(value)
    except ValueError:
        # An optimizer's one-element arrays, beside plain numbers.
        single = [e[0] if isinstance(e, list) and len(e) == 1 else e for e in value]
        return numeric(single) if single != value else None
    return array.astype(float, copy=False) if array.dtype.kind in "fiub" else None


def as_array(got: Any, shape: int | Sequence[int] = ()) -> Array:
    """`got` as floats of the given shape. Anything else fails the case."""
    shape = (shape,) if isinstance(shape, int) else tuple(shape)
    array = numeric(got)
    if array is None:
        raise Mismatch(f"It should be {_shape_name(shape)}.")
    if array.shape != shape and not array.size == 1 == math.prod(shape):
        raise Mismatch(f"It is {_shape_name(array.shape)}, and should be {_shape_name(shape)}.")
    return array.reshape(shape)


def _shape_name(shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return f"{shape[0]} numbers" if shape else "one number"
    return f"an array of shape {shape}"


def assert_close(
    got: Any, want: Any, rel: float = 1e-6, abs: float | Sequence[float] = 1e-12
) -> None:
    """Require the same shape, and each value within `rel` of its size plus `abs`."""
    if _plainly_close(got, want, rel, abs):
        return
    wanted = numeric(want)
    if wanted is None:
        _assert_pieces(got, want, rel, abs)
        return
    found = as_array(got, wanted.shape)
    allowed = rel * np.abs(wanted) + np.asarray(abs)
    if np.asarray(want).dtype.kind in "iub":
        allowed = np.minimum(allowed, 0.25)
    with np.errstate(invalid="ignore", over="ignore"):
        close = (found == wanted) | (np.isfinite(wanted) & (np.abs(found - wanted) <= allowed))
    if not close.all():
        at = tuple(int(index) for index in np.argwhere(~close)[0])
        what = f"Entry {list(at)}" if at else "It"
        margin = "" if isinstance(want, int) else f" (to within {allowed[at]:.1g})"
        raise Mismatch(f"{what} is {found[at]:.10g}, and should be {wanted[at]:.10g}{margin}.")


def _plainly_close(got: Any, want: Any, rel: float, margin: float | Sequence[float]) -> bool:
    """Most answers are right, and saying so needs no arrays."""
    if got == want:
        return True
    if type(got) is type(want) is float and isinstance(margin, float | int):
        return builtins.abs(got - want) <= rel * builtins.abs(want) + margin < math.inf
    return False


def _assert_pieces(got: Any, want: Any, rel: float, margin: float | Sequence[float]) -> None:
    """Text, or a tuple whose pieces have different shapes."""
    if not isinstance(want, list):
        if not (isinstance(got, str) and got.strip().lower() == str(want).lower()):
            raise Mismatch(f"It should be {want!r}.")
    elif not isinstance(got, list) or len(got) != len(want):
        raise Mismatch(f"It should have {len(want)} pieces.")
    else:
        for index, (found, wanted) in enumerate(zip(got, want, strict=True)):
            try:
                assert_close(found, wanted, rel, margin)
            except Mismatch as mismatch:
                raise Mismatch(f"In piece {index}: {mismatch}") from None


def agree(first: Any, second: Any, rel: float = 1e-5) -> bool:
    """Whether two answers, right or not, are the same one. NaN agrees with NaN."""
    if first == second:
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
