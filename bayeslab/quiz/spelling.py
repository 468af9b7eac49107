"""A question's answers, written out as a student would type them."""

from typing import Any

from bayeslab.answers import Kind


def spell(kind: Kind, value: Any) -> str:
    return kind.spell(value)
