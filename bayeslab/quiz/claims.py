"""Builders for questions about ideas, whose right answer changes from draw to draw."""

from random import Random
from typing import NamedTuple

from bayeslab.answers import Answer, Choice, Question, TrueFalse

OPTIONS = 4


class Claim(NamedTuple):
    """One idea, stated rightly and wrongly. A draw shows only one of the two."""

    mistake: str  # the name reported for getting it wrong
    true: str
    false: str
    why: str  # plain text, which must make sense after either version


def among(right: str, /, **options: tuple[str, str]) -> Answer:
    """The answer when any of `name=(text, why it would be wrong)` may be the right option."""
    text, _ = options.pop(right)
    return Answer(text, **options)


def true_or_false(rng: Random, setting: str, *claims: Claim) -> Question:
    """One claim, true half of the time."""
    claim, holds = rng.choice(claims), rng.random() < 0.5
    return Question(
        f"{setting}\n\nTrue or false? {claim.true if holds else claim.false}".strip(),
        TrueFalse(),
        Answer(holds, **{claim.mistake: (not holds, claim.why)}),
        claim.why,
    )


def which_is_true(rng: Random, setting: str, *claims: Claim) -> Question:
    """Up to four claims, of which one is true."""
    true, *false = rng.sample(claims, min(OPTIONS, len(claims)))
    return Question(
        f"{setting} Which statement is true?".strip(),
        Choice(),
        Answer(true.true, **_mistakes(false)),
        true.why,
    )


def which_are_true(rng: Random, setting: str, *claims: Claim) -> Question:
    """Up to four claims, of which some but not all are true."""
    shown = rng.sample(claims, min(OPTIONS, len(claims)))
    count = rng.randint(1, len(shown) - 1)
    true, false = shown[:count], shown[count:]
    return Question(
        f"{setting} Which statements are true?".strip(),
        Choice(many=True),
        Answer([claim.true for claim in true], **_mistakes(false)),
        "\n\n".join(f"{claim.true} {claim.why}" for claim in true),
    )


def _mistakes(claims: list[Claim]) -> dict[str, tuple[str, str]]:
    return {claim.mistake: (claim.false, claim.why) for claim in claims}
