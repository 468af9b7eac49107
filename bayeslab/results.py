"""The one record of a verdict, which the terminal, JSON, pages and the gradebook all read.

Everything in it may be shown to the student whose work it is about.
"""

from typing import Any, Literal

from msgspec import Struct, to_builtins

Status = Literal["passed", "failed", "error", "timeout", "not_attempted", "pending", "grader_error"]
UNJUDGED: frozenset[Status] = frozenset({"pending", "grader_error"})
WRONG: frozenset[Status] = frozenset({"failed", "error", "timeout"})
NOT_IN_JSON = ("behaviour", "sketch")


class Example(Struct, frozen=True):
    """One small failing call, always from the practice cases."""

    call: str
    got: str
    problem: str
    printed: str = ""


class Location(Struct, frozen=True):
    """A line of the student's own file."""

    where: str  # "line 12", or "cell 3, line 2"
    code: str


class PartResult(Struct, frozen=True):
    id: str
    status: Status
    points: float
    max_points: float
    mistake: str | None = None
    message: str = ""
    title: str = ""
    example: Example | None = None
    location: Location | None = None
    carried_from: str | None = None  # the earlier part whose mistake was not charged again
    answer: str | None = None  # a typed or written answer, as it was read
    written: bool = False  # a person marks it
    guessable: bool = False  # it has so few possible answers that a course allows one guess
    # Equal for work that is wrong in the same way. It is keyed, so it tells nothing of the cases.
    behaviour: str | None = None
    sketch: str | None = None  # what a plot drew on a practice case, for `sketches.as_svg`


class ExerciseResult(Struct, frozen=True):
    exercise: str
    title: str
    version: str  # of the exercise's files in the pack
    parts: list[PartResult]
    notes: list[str] = []  # faults that cost nothing, and what is still to be judged
    missing_libraries: list[str] = []  # that the file needs, and the judging machine lacks

    @property
    def score(self) -> float:
        return sum(part.points for part in self.parts)

    @property
    def max_score(self) -> float:
        return sum(part.max_points for part in self.parts)

    @property
    def settled(self) -> bool:
        """False while the score is only a lower bound."""
        return not any(part.status in UNJUDGED for part in self.parts)

    @property
    def faultless(self) -> bool:
        """Everything that could be judged here passed."""
        return all(part.status in ("passed", "pending") for part in self.parts)

    def as_json(self, student: str | None) -> dict[str, Any]:
        """One entry of `results` in the output of `--json`."""
        return {
            "student": student,
            "exercise": self.exercise,
            "score": self.score,
            "max_score": self.max_score,
            "parts": [
                {name: value for name, value in part.items() if name not in NOT_IN_JSON}
                for part in to_builtins(self.parts)
            ],
            "notes": self.notes,
        }
