"""The drawn variants of a quiz, and what every export format needs from them."""

import hashlib
import random
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from bayeslab.answers import Choice, Expected, Posed, Written, Wrong
from bayeslab.answers.kinds.common import Option
from bayeslab.errors import PackError
from bayeslab.pack import Quiz


class Bank(NamedTuple):
    name: str
    title: str
    questions: dict[str, list[Posed]]  # the variants of each, by id


def draw_bank(quiz: Quiz, variants: int, seed: str) -> Bank:
    if not quiz.part_ids:
        raise PackError(f"{quiz.path} has no function marked @question.")
    seeds = [quiz.seed_in_class(f"export/{seed}", str(number)) for number in range(variants)]
    questions = {name: [quiz.draw(name, each) for each in seeds] for name in quiz.part_ids}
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
    if kind.lms_form() != "text":
        return posed
    texts = [f"`{kind.spell(v)}`" for v in (expected.right, *(w.value for w in expected.wrong))]
    if len(expected.wrong) < 2:
        prompt = f"{posed.prompt}\n\n{kind.lms_instruction()}"
        return Posed(prompt, Written(), [], Expected(texts[0]), posed.explanation)
    options = rng.sample(texts, len(texts))
    right, *others = ([options.index(text)] for text in texts)
    wrong = [Wrong(w.name, at, w.why) for w, at in zip(expected.wrong, others, strict=True)]
    return Posed(posed.prompt, Choice(), options, Expected(right, wrong), posed.explanation)


def lms_prompt(posed: Posed) -> str:
    return f"{posed.prompt}\n\n{posed.kind.lms_instruction()}".strip()


def options_of(posed: Posed) -> list[Option]:
    """A reason that only repeats the explanation is left out."""
    return [
        option._replace(why="") if not posed.options and option.why == posed.explanation else option
        for option in posed.kind.marked_options(posed.expected, posed.options)
    ]
