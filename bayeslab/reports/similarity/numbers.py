"""Wrong answers that would be right for someone else's numbers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import comb, prod

BY_CHANCE = 0.02  # the most that honest wrong answers may be expected to agree on one variant


def borrowed_variant(
    fits: Mapping[str, Sequence[int]], variants: int
) -> tuple[int, list[str]] | None:
    """The variant that too many answers fit, and those answers.

    `fits` gives, for each wrong answer, the variants for which it is right. One answer is never
    enough: among so many variants, a wrong number often fits one.
    """
    answers_of = defaultdict(list)
    for answer, fitting in fits.items():
        for variant in fitting:
            answers_of[variant].append(answer)
    candidates = sum(bool(fitting) for fitting in fits.values())

    def chance(variant: int) -> float:
        answers = answers_of[variant]
        each = prod(len(fits[answer]) / variants for answer in answers)
        return variants * comb(candidates, len(answers)) * each

    best = min(answers_of, key=chance, default=None)
    return (best, answers_of[best]) if best is not None and chance(best) <= BY_CHANCE else None
