"""How well a learner knows each topic, and what to ask next. It needs no NumPy or SciPy."""

from collections.abc import Iterable, Sequence
from math import comb
from pathlib import Path
from typing import NamedTuple

from bayeslab.quiz.history import PastAnswer, read_history

LEVEL = 0.95
REMEMBERED = 20  # older answers say little about what the learner knows now
DAY = 86_400
FORGOTTEN_AFTER_DAYS = 30


class Mastery(NamedTuple):
    """The Beta posterior of the chance of a right answer: its mean and equal-tailed interval."""

    mean: float
    lower: float
    upper: float
    answered: int


class Pick(NamedTuple):
    topic: str
    reason: str


def masteries(state: Path, topics: Iterable[str]) -> dict[str, Mastery]:
    history = read_history(state)
    return {topic: _mastery(_on(topic, history)) for topic in topics}


def pick_topic(history: Sequence[PastAnswer], topics: Sequence[str], now: float) -> Pick:
    """The topic with the greatest chance of a miss, plus up to ½ for time away from it."""

    def need(topic: str) -> tuple[float, Pick]:
        attempts = _on(topic, history)
        weakness = 1 - _mastery(attempts).mean
        if not attempts:
            return weakness, Pick(topic, "You haven't tried this topic yet.")
        days = max(now - attempts[-1].at, 0) // DAY
        rust = min(days / FORGOTTEN_AFTER_DAYS, 1) / 2
        if rust > weakness:
            return weakness + rust, Pick(topic, f"You last saw this topic {days:.0f} days ago.")
        return weakness + rust, Pick(topic, "This topic needs the most practice.")

    return max(map(need, topics), key=lambda scored: scored[0])[1]


def asking_order(history: Sequence[PastAnswer], topic: str, questions: Sequence[str]) -> list[str]:
    """Longest unanswered first, so that an interrupted quiz goes on where it stopped."""
    last = {attempt.question: place for place, attempt in enumerate(_on(topic, history))}
    return sorted(questions, key=lambda question: last.get(question, -1))


def _on(topic: str, history: Sequence[PastAnswer]) -> list[PastAnswer]:
    return [attempt for attempt in history if attempt.topic == topic]


def _mastery(attempts: Sequence[PastAnswer]) -> Mastery:
    recent = attempts[-REMEMBERED:]
    a = 1 + sum(attempt.right for attempt in recent)
    b = 2 + len(recent) - a
    lower, upper = (_beta_quantile(a, b, (1 + side * LEVEL) / 2) for side in (-1, 1))
    return Mastery(a / (a + b), lower, upper, len(attempts))


def _beta_quantile(a: int, b: int, level: float) -> float:
    """By bisection. With whole parameters, the Beta CDF is a binomial tail."""
    n, low, high = a + b - 1, 0.0, 1.0
    for _ in range(30):
        x = (low + high) / 2
        below = sum(comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(a, n + 1))
        low, high = (x, high) if below < level else (low, x)
    return (low + high) / 2
