"""Typed answers, for exercises and quizzes alike: what authors declare and how it is judged."""

import math
import random
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from msgspec import Struct

from bayeslab.answers.kinds import Choice, Kind, Number


class Answer:
    """The right answer, and each known wrong one as `name=(value, why)`."""

    def __init__(self, value: Any, /, **wrong: tuple[Any, str]) -> None:
        self.value = value
        self.wrong = wrong


class Question(NamedTuple):
    prompt: str
    kind: Kind
    answer: Answer
    explanation: str


class Wrong(Struct, frozen=True):
    name: str
    value: Any
    why: str
    source: str | None = None  # for an error carried forward, the part where it was made


class Expected(Struct, frozen=True):
    """An Answer as plain data. A choice's values are sorted lists of option indexes."""

    right: Any
    wrong: list[Wrong] = []
    carried: list[Wrong] = []


class Posed(Struct, frozen=True):
    prompt: str
    kind: Kind
    options: list[str]
    expected: Expected
    explanation: str


class Verdict(NamedTuple):
    right: bool
    mistake: str | None = None
    message: str = ""


def option_texts(answer: Answer) -> list[str]:
    right = [answer.value] if isinstance(answer.value, str) else list(answer.value)
    return right + [text for text, _ in answer.wrong.values()]


def deal_options(kind: Kind, answer: Answer, seed: str) -> list[str]:
    if not isinstance(kind, Choice):
        return []
    texts = option_texts(answer)
    random.Random(seed).shuffle(texts)
    return texts


def expect(kind: Kind, answer: Answer, options: Sequence[str]) -> Expected:
    """An author's Answer in the form that `kind.read` gives a student's."""

    def as_data(value: Any) -> Any:
        if isinstance(kind, Choice):
            return sorted(map(options.index, [value] if isinstance(value, str) else value))
        if isinstance(kind, Number):
            return float(value) if kind.size == 1 else [float(entry) for entry in value]
        return kind.read(value)

    wrong = [Wrong(name, as_data(value), why) for name, (value, why) in answer.wrong.items()]
    return Expected(
        kind.read(as_data(answer.value)) if isinstance(kind, Number) else as_data(answer.value),
        wrong,
    )


def confusion(kind: Kind, expected: Expected, options: Sequence[str]) -> str | None:
    """Why this draw could mislead: two of its answers can't be told apart."""
    if len({" ".join(option.casefold().split()) for option in options}) < len(options):
        return "two options are the same"
    named = [("the right answer", expected.right), *((w.name, w.value) for w in expected.wrong)]
    for index, (name, value) in enumerate(named):
        for other_name, other in named[:index]:
            if _overlap(kind, value, other):
                return f"{name} can't be told from {other_name}"
    return None


def _overlap(kind: Kind, first: Any, second: Any) -> bool:
    if not isinstance(kind, Number):
        return kind.same(first, second)
    return all(
        math.isfinite(a)
        and math.isfinite(b)
        and abs(a - b) <= 2 * (kind.tolerance(a) + kind.tolerance(b))
        for a, b in zip(entries(first), entries(second), strict=True)
    )


def entries(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def as_typed(kind: Kind, value: Any) -> Any:
    """What a student would write to give this answer."""
    if isinstance(kind, Choice):
        return ", ".join(ascii_lowercase[index] for index in value)
    return value


def judge_typed(kind: Kind, typed: Any, expected: Expected, options: Sequence[str]) -> Verdict:
    """Raises Unreadable for input that is no answer of this kind. Never tells the right answer."""
    got: Any = kind.read(typed, options)
    if kind.same(got, expected.right):
        return Verdict(True)
    for wrong in expected.wrong:
        if wrong.value[0] in got if isinstance(kind, Choice) else kind.same(got, wrong.value):
            return Verdict(False, wrong.name, wrong.why)
    if isinstance(kind, Choice):
        return Verdict(False, None, "What you chose is right, but you left out a right option.")
    if isinstance(kind, Number):
        return _slip(kind, got, expected.right)
    return Verdict(False, None, "That is not the right answer.")


def _slip(kind: Number, got: Any, right: Any) -> Verdict:
    numbers = entries(got)

    def fits(values: list[float]) -> bool:
        return kind.same(values if kind.size > 1 else values[0], right)

    if kind.size == 2 and fits(numbers[::-1]):
        return Verdict(False, "swapped_pair", "The two numbers are in the wrong order.")
    if any(numbers) and fits([number / 100 for number in numbers]):
        return Verdict(False, "per_cent", 'That is in per cent. Divide by 100, or write "12.3%".')
    if not kind.whole:
        if max(numbers) < 700 and fits([math.exp(number) for number in numbers]):
            return Verdict(False, "log_for_value", "That is the logarithm of what is asked for.")
        for digits in range(2, 7):
            if numbers == [float(f"{entry:.{digits}g}") for entry in entries(right)]:
                return Verdict(False, "rounded", f"That is rounded too far. Give {kind.rule()}.")
    return Verdict(False, None, "That is not the right number.")
