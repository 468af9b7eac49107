"""One guess: of a part with few possible answers, one answer counts, and it is chosen blind."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from bayeslab.course.policy import NEVER
from bayeslab.course.records import StoredWork
from bayeslab.course.showings import Showings
from bayeslab.results import PartResult


class Guess(NamedTuple):
    work: StoredWork
    verdict: PartResult | None  # None while `work`, which may hold the guess, is not judged
    changed_since: bool = False  # another answer came after the verdict could be seen


def counted_guesses(
    attempts: Sequence[StoredWork],
    parts: Collection[str],
    showings: Showings,
    is_judged: Callable[[StoredWork], bool],
    rank: Callable[[StoredWork], tuple[float, float]],
) -> dict[str, Guess]:
    """For each of these parts, the last answer handed in before a verdict on it could be seen.

    Copies that came together go by `rank`, highest first, which must not look at these parts.
    """
    guesses: dict[str, Guess] = {}
    final_at = dict.fromkeys(parts, NEVER)
    ordered = sorted(attempts, key=lambda work: work.order)
    for moment, together in groupby(ordered, lambda work: work.submission.time):
        copies = sorted(
            together, key=lambda w: (rank(w), len(answers_in(w, parts)), w.content), reverse=True
        )
        unjudged = next((work for work in copies if not is_judged(work)), None)
        for part in parts:
            earlier = guesses.get(part)
            if earlier and earlier.verdict is None:
                continue
            guess = _first_answer(copies, part)
            # An answer that is only repeated is no later than it was the first time.
            repeated = earlier and guess and is_same_answer(earlier.verdict, guess.verdict)
            if earlier and moment >= final_at[part]:
                if guess and not repeated:
                    guesses[part] = earlier._replace(changed_since=True)
            elif unjudged:
                guesses[part] = Guess(unjudged, None)
            elif guess:
                final_at[part] = min(final_at[part], showings.first_seen(guess.work.submission))
                if not repeated:
                    guesses[part] = guess
    return guesses


def answers_in(work: StoredWork, parts: Collection[str]) -> dict[str, PartResult]:
    """A blank, an unreadable answer and one that is held get no verdict, and so are no guess."""
    verdicts = work.result.parts if work.result else []
    return {p.id: p for p in verdicts if p.id in parts and p.status in ("passed", "failed")}


def _first_answer(copies: Sequence[StoredWork], part: str) -> Guess | None:
    found = (
        Guess(work, verdict) for work in copies for verdict in answers_in(work, [part]).values()
    )
    return next(found, None)


def is_same_answer(one: PartResult | None, other: PartResult | None) -> bool:
    return bool(one and other and (one.answer, one.status) == (other.answer, other.status))
