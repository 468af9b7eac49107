"""Proves a quiz's templates over many seeds, for `bayeslab verify`."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import ascii_lowercase

from bayeslab.answers import Choice, Number, Posed, TrueFalse, Written, judge_typed
from bayeslab.answers.typed import confusion, entries
from bayeslab.errors import UserError
from bayeslab.markup import to_text
from bayeslab.pack import Quiz
from bayeslab.quiz.spelling import spell

# Guessing is always measured on this many draws, however few seeds are asked for. By Hoeffding's
# bound, a trick that truly gains nothing then shows a gain of ALLOWED_GAIN with chance 1e-17.
GUESSING_DRAWS = 500
ALLOWED_GAIN = 0.2
SAME_LENGTH = 0.1  # options whose lengths differ by less than this share look alike


def audit_quiz(quiz: Quiz, seeds: int) -> list[str]:
    """One line for each problem, which starts with the question's id."""
    if not quiz.part_ids:
        return [f"{quiz.name} has no function marked @question."]
    repeated = [name for name, count in Counter(quiz.part_ids).items() if count > 1]
    return [f"{name}: two questions have this name." for name in repeated] + [
        f"{name}: {problem}" for name in quiz.part_ids for problem in _problems(quiz, name, seeds)
    ]


def _problems(quiz: Quiz, name: str, seeds: int) -> Iterator[str]:
    sample: list[Posed] = []
    for seed in range(max(seeds, GUESSING_DRAWS)):
        if seed >= seeds and not (sample and isinstance(sample[0].kind, Choice | TrueFalse)):
            break
        try:
            posed = quiz.draw(name, str(seed))
            fault = next(_faults(posed), None) if seed < seeds else None
        except UserError as error:
            fault = str(error)
        if fault:
            yield f"with seed {seed}, {fault}"
            return
        if seed < GUESSING_DRAWS:
            sample.append(posed)
    if len(sample) == GUESSING_DRAWS:
        yield from giveaways(sample)


def _faults(posed: Posed) -> Iterator[str]:
    kind, expected, options = posed.kind, posed.expected, posed.options
    if not posed.prompt.strip() or not posed.explanation.strip():
        yield "the prompt or the explanation is empty."
    if isinstance(kind, Written):
        return
    if isinstance(kind, Choice) and not (expected.wrong and expected.right):
        yield "a choice needs both a right and a wrong option."
    if isinstance(kind, Choice) and len(options) > len(ascii_lowercase):
        yield "there are more options than letters."
    if options and (problem := confusion(kind, expected, [_shown(text) for text in options])):
        yield f"{problem} in a terminal."
    typed = spell(kind, expected.right)
    if not judge_typed(kind, typed, expected, options).right:
        yield f"the right answer, typed as {typed!r}, is not judged right."
    for wrong in expected.wrong:
        if not wrong.why.strip():
            yield f"{wrong.name} has no explanation."
        if sum(other.why == wrong.why for other in expected.wrong) > 1:
            yield f"{wrong.name} shares its explanation with another mistake."
        if isinstance(kind, Number) and not all(map(math.isfinite, entries(wrong.value))):
            yield f"{wrong.name} is not a finite number, so nobody could type it."
        typed = spell(kind, wrong.value)
        named = judge_typed(kind, typed, expected, options).mistake
        if named != wrong.name:
            yield f"{wrong.name}, typed as {typed!r}, is taken for {named or 'something else'}."


def giveaways(sample: Sequence[Posed]) -> Iterator[str]:
    """Each way of answering without reading that does clearly better than chance."""
    gains: dict[str, float] = {}
    for posed in sample:
        for trick, gain in _gains(posed).items():
            gains[trick] = gains.get(trick, 0) + gain / len(sample)
    for trick, gain in gains.items():
        if gain > ALLOWED_GAIN:
            yield f"always {trick} beats chance by {gain * 100:.0f} percentage points."


def _gains(posed: Posed) -> dict[str, float]:
    right = posed.expected.right
    if isinstance(posed.kind, TrueFalse):
        return {f"answering {guess}": (right == guess) - 0.5 for guess in (True, False)}
    if not isinstance(posed.kind, Choice):
        return {}
    lengths = [len(_shown(option)) for option in posed.options]
    picks = {f"picking option {ascii_lowercase[i]}": [i] for i in range(len(lengths))}
    for trick, target in (("longest", max(lengths)), ("shortest", min(lengths))):
        picks[f"picking the {trick} option"] = [
            i for i, length in enumerate(lengths) if abs(length - target) <= SAME_LENGTH * target
        ]
    chance = len(right) / len(lengths)
    return {
        trick: sum(i in right for i in picked) / len(picked) - chance
        for trick, picked in picks.items()
    }


_shown = lru_cache(maxsize=4096)(to_text)
