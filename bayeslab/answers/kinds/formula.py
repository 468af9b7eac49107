"""A formula typed as text. Two formulas are the same if they agree at random points."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

from bayeslab.answers.expected import Verdict
from bayeslab.answers.expressions import parse, value_at
from bayeslab.answers.kinds.common import TypedKind
from bayeslab.answers.notation import Unreadable, restore_backslashes

POINTS = 40
TELLING_LENGTH = 10  # a shorter formula turns up in a text by chance


class Formula(TypedKind, frozen=True):
    domain: dict[str, tuple[float, float]]

    personal: ClassVar[bool] = False

    def rule(self) -> str:
        return f"a formula in {', '.join(self.domain)}" if self.domain else "a formula"

    def how_to_type(self) -> str:
        return (
            "A formula may be typed as 2 * sqrt(x) / (1 + y^2), or in LaTeX. It may use exp, log,"
            " abs, min, max, gamma and pi, and any equivalent form is right."
        )

    def read(self, typed: Any, options: Sequence[str] = ()) -> str:
        if isinstance(typed, bool) or not isinstance(typed, str | int | float):
            raise Unreadable(f"Give {self.rule()}, as text in quotes.")
        parse(str(typed), self.domain)
        return restore_backslashes(str(typed))

    def same(self, got: str, want: str) -> bool:
        pairs = self._values(got, want)
        return bool(pairs) and all(
            math.isclose(ours, theirs, rel_tol=1e-7, abs_tol=1e-13) for ours, theirs in pairs
        )

    def _values(self, got: str, want: str) -> list[tuple[float, float]]:
        """Of both formulas, wherever the right one is defined."""
        domain = tuple((name, low, high) for name, (low, high) in self.domain.items())
        pairs = zip(_sampled(got, domain), _sampled(want, domain), strict=True)
        return [(ours, theirs) for ours, theirs in pairs if math.isfinite(theirs)]

    def unforeseen(self, got: str, right: str) -> Verdict:
        message = f"{got.strip()} is not equivalent to the right formula."
        missing = [name for name in self._used(right) if name not in self._used(got)]
        if missing and self._used(got):
            message += f" Yours does not change with {' or '.join(missing)}, and it should."
        return Verdict(False, None, message)

    def _used(self, text: str) -> list[str]:
        """The symbols on which a formula's value depends."""
        formula, rng = parse(text, self.domain), random.Random(0)
        used = set()
        for _ in range(POINTS):
            point = {name: rng.uniform(*span) for name, span in self.domain.items()}
            for name, span in self.domain.items():
                moved = value_at(formula, point | {name: rng.uniform(*span)})
                if not math.isclose(moved, value_at(formula, point), rel_tol=1e-9):
                    used.add(name)
        return [name for name in self.domain if name in used]

    def appears_in(self, value: str, text: str) -> bool:
        formula, text = ("".join(each.split()).replace("**", "^") for each in (value, text))
        return len(formula) > TELLING_LENGTH and formula in text


@lru_cache(maxsize=1024)
def _sampled(text: str, domain: tuple[tuple[str, float, float], ...]) -> list[float]:
    formula = parse(text, [name for name, _, _ in domain])
    rng = random.Random(0)
    return [
        value_at(formula, {name: rng.uniform(low, high) for name, low, high in domain})
        for _ in range(POINTS)
    ]
