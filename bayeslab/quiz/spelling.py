"""A question's answers, written out as a student would type them."""

import math
from typing import Any

from bayeslab.answers import Kind, Number
from bayeslab.answers.typed import as_typed, entries


def spell(kind: Kind, value: Any) -> str:
    """Numbers have just the figures that the rule asks for."""
    if isinstance(kind, Number):
        return "; ".join(_rounded(kind, number) for number in entries(value))
    return str(as_typed(kind, value))


def centres(kind: Number, value: float) -> list[float]:
    """The judge accepts whatever is within the tolerance of one of these."""
    rounded, tolerance = float(_rounded(kind, value)), kind.tolerance(value)
    also = rounded != value and all(kind.same(rounded + s * tolerance, value) for s in (-1, 1))
    return [rounded, value] if also else [value]


def _rounded(kind: Number, number: float) -> str:
    if kind.whole or not math.isfinite(number):
        return f"{number:.0f}"
    places = math.ceil(round(-math.log10(2 * kind.tolerance(number)), 6))
    if kind.within is not None:
        places += 1
    rounded = round(number, places)
    return f"{rounded:z.{max(places, 0)}f}" if places < 9 else f"{rounded:.15g}"
