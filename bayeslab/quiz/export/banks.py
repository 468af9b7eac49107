"""The drawn variants of a quiz, and what every export format needs from them."""

import hashlib
import random
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from bayeslab.answers import Choice, Expected, Formula, Number, Posed, TrueFalse, Written, Wrong
from bayeslab.errors import PackError
from bayeslab.pack import Quiz
from bayeslab.quiz.spelling import spell


class Bank(NamedTuple):
    name: str
    title: str
    questions: dict[str, list[Posed]]  # the variants of each, by id


class Option(NamedTuple):
    text: str
    right: bool
    why: str


def draw_bank(quiz: Quiz, variants: int, seed: str) -> Bank:
    if not quiz.part_ids:
        raise PackError(f"{quiz.path} has no function marked @question.")
    questions = {
        name: [quiz.draw(name, f"export/{seed}/{number}") for number in range(variants)]
        for name in quiz.part_ids
    }
    return Bank(quiz.name, quiz.title, questions)


def fingerprint(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:6]


def file_stem(banks: Sequence[Bank]) -> str:
    """Named for its content, so a new export never replaces the key to papers already printed."""
    return f"{banks[0].name if len(banks) == 1 else 'quizzes'}-{fingerprint(banks)}"


def for_lms(bank: Bank) -> Bank:
    rng = random.Random(fingerprint(bank))
    questions = {
        name: [_markable(posed, rng) for posed in variants]
        for name, variants in bank.questions.items()
    }
    return bank._replace(questions=questions)


def _markable(posed: Posed, rng: random.Random) -> Posed:
    """The question in a form that an LMS can mark fairly.

    An LMS would compare a formula, or a list of numbers, as text. Such a question becomes a
    choice among the right and the mistaken answers or, with too few of those, is marked by hand.
    """
    kind, expected = posed.kind, posed.expected
    if not (isinstance(kind, Formula) or (isinstance(kind, Number) and kind.size > 1)):
        return posed
    texts = [f"`{spell(kind, v)}`" for v in (expected.right, *(w.value for w in expected.wrong))]
    if len(expected.wrong) < 2:
        prompt = f"{posed.prompt}\n\nGive {kind.rule()}."
        return Posed(prompt, Written(), [], Expected(texts[0]), posed.explanation)
    options = rng.sample(texts, len(texts))
    right, *others = ([options.index(text)] for text in texts)
    wrong = [Wrong(w.name, at, w.why) for w, at in zip(expected.wrong, others, strict=True)]
    return Posed(posed.prompt, Choice(), options, Expected(right, wrong), posed.explanation)


def lms_prompt(posed: Posed) -> str:
    if isinstance(posed.kind, Number):
        plain = "" if posed.kind.whole else " Type a decimal, not a fraction or a percentage."
        return f"{posed.prompt}\n\nGive {posed.kind.rule()}.{plain}"
    if isinstance(posed.kind, Choice) and posed.kind.many:
        return f"{posed.prompt}\n\nSelect all that apply."
    return posed.prompt


def options_of(posed: Posed) -> list[Option]:
    """What there is to pick from, true and false included."""
    right, wrong = posed.expected.right, posed.expected.wrong
    if isinstance(posed.kind, TrueFalse):
        why = wrong[0].why if wrong and wrong[0].why != posed.explanation else ""
        return [Option(str(v), v == right, "" if v == right else why) for v in (True, False)]
    if not isinstance(posed.kind, Choice):
        return []
    whys = {mistake.value[0]: mistake.why for mistake in wrong}
    return [Option(text, i in right, whys.get(i, "")) for i, text in enumerate(posed.options)]
