"""Typed answers, for exercises and quizzes alike: what authors declare and how it is judged."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from bayeslab.answers.expected import Answer, Expected, Verdict, Wrong
from bayeslab.answers.kinds import Kind


class Question(NamedTuple):
    prompt: str
    kind: Kind
    answer: Answer
    explanation: str


class Posed(Struct, frozen=True):
    prompt: str
    kind: Kind
    options: list[str]
    expected: Expected
    explanation: str


def option_texts(answer: Answer) -> list[str]:
    right = [answer.value] if isinstance(answer.value, str) else list(answer.value)
    return right + [text for text, _ in answer.wrong.values()]


def deal_options(kind: Kind, answer: Answer, seed: str) -> list[str]:
    texts = option_texts(answer) if kind.has_options else []
    random.Random(seed).shuffle(texts)
    return texts


def expect(kind: Kind, answer: Answer, options: Sequence[str]) -> Expected:
    """An author's Answer in the form that `kind.read` gives a student's."""
    right = kind.from_author(answer.value, options)
    if kind.numeric:
        kind.read(right)  # a mistake may be NaN, but the right answer must be one to type
    wrong = [
        Wrong(name, kind.from_author(value, options), why)
        for name, (value, why) in answer.wrong.items()
    ]
    return Expected(right, wrong)


def confusion(kind: Kind, expected: Expected, options: Sequence[str]) -> str | None:
    """Why this draw could mislead: two of its answers can't be told apart."""
    if len({" ".join(option.casefold().split()) for option in options}) < len(options):
        return "two options are the same"
    named = [("the right answer", expected.right), *((w.name, w.value) for w in expected.wrong)]
    for index, (name, value) in enumerate(named):
        for other_name, other in named[:index]:
            if kind.confusable(value, other):
                return f"{name} can't be told from {other_name}"
    return None


def judge_typed(kind: Kind, typed: Any, expected: Expected, options: Sequence[str]) -> Verdict:
    """Raises Unreadable for input that is no answer of this kind. Never tells the right answer."""
    got: Any = kind.read(typed, options)
    return kind.judge(got, expected)
