"""Points as markers type them."""

import math
import re

from bayeslab.errors import UserError
from bayeslab.terminal import points as shown

NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
TYPED = re.compile(
    rf"({NUMBER}) ?(?:(%)|(?:/|out of|of) ?({NUMBER}))? ?(?:points?|pts?|marks?)?", re.ASCII
)
LONGEST = 60


def read_points(typed: str, most: float) -> float:
    """For a part of 4 points, `3`, `3,0`, `3/4`, `3 of 4` and `75%` are all 3."""
    text = " ".join(typed.lower().replace("−", "-").split())
    found = TYPED.fullmatch(text) if len(text) < LONGEST else None
    if not found or not math.isfinite(points := _number(found[1])):
        full = shown(most)
        raise UserError(f"Give the points as a number, such as {full}, {full}/{full} or 100%.")
    if found[2]:
        return most * points / 100
    if not found[3] or math.isclose(out_of := _number(found[3]), most):
        return points
    if most == 1 and out_of > 0:  # a share of the part and a fraction of a point are the same
        return points / out_of
    raise UserError(
        f"This part is out of {shown(most)}, so {text} is unclear. Give the points alone."
    )


def require_within(part: str, points: float, least: float, most: float) -> None:
    if not least <= points <= most:
        raise UserError(
            f"{part} takes {shown(least)} to {shown(most)} points, not {shown(points)}."
        )


def rescaled(points: float, out_of: float, most: float) -> float:
    """Points keep their share when a part's maximum is changed."""
    return points * most / out_of if out_of and out_of != most else points


def _number(text: str) -> float:
    return float(text.replace(",", "."))
