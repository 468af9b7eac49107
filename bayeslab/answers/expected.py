"""The right and the known wrong answers to a typed question, and the verdict on a student's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct

ROUNDED = "rounded"


class Answer:
    """The right answer, and each known wrong one as `name=(value, why)`."""

    def __init__(self, value: Any, /, **wrong: tuple[Any, str]) -> None:
        self.value = value
        self.wrong = wrong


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


class Verdict(NamedTuple):
    right: bool
    mistake: str | None = None
    message: str = ""
    ticks: Sequence[tuple[str, str]] = ()  # each wrongly chosen letter, and why it is wrong

    @property
    def ask_again(self) -> bool:
        """The work is right, so practice asks for more figures and counts no miss."""
        return self.mistake == ROUNDED
