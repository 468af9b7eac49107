"""What a key holds for one part. Handouts store these, so fields may be added but not changed."""

from typing import Any

from msgspec import Struct

ORDINARY = ""


class Case(Struct, frozen=True):
    kind: str  # ORDINARY, or the name of an edge
    arguments: dict[str, Any]  # as stored values, in the stub's order
    seed: int
    times: int
    want: Any

    @property
    def size(self) -> int:
        return len(repr(self.arguments))


class Alternative(Struct, frozen=True):
    """The answers of a known mistake, or of right work on top of an earlier part's mistake."""

    name: str
    why: str
    answers: list[Any]  # for each case
    wrong: list[bool]
    source: str | None = None


class PartKey(Struct, frozen=True):
    cases: list[Case] = []
    mistakes: list[Alternative] = []
    carried: list[Alternative] = []
    small: list[Case] = []  # short calls for feedback to show; they earn nothing

    def smallest_first(self, kind: str) -> list[int]:
        indexes = [index for index, case in enumerate(self.cases) if case.kind == kind]
        return sorted(indexes, key=lambda index: self.cases[index].size)


def raised(exception_type: str) -> dict[str, str]:
    """Stands for the answer of a call that raises."""
    return {"raised": exception_type}


def is_raised(answer: Any) -> bool:
    return isinstance(answer, dict) and "raised" in answer
