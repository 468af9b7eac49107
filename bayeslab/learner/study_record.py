"""What a learner has fetched, passed and been shown. It is stored as one JSON file."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.results import WRONG, ExerciseResult, PartResult

FORMAT = 1
DONE = ("passed", "pending")


@dataclass
class Progress:
    format: int = FORMAT
    packs: list[str] = field(default_factory=list)
    draw: str = "first"  # names the practice cases in use
    # For each fetched item: its variant, and the student and assignment if a course set it.
    fetched: dict[str, dict[str, Any]] = field(default_factory=dict)
    untouched: list[str] = field(default_factory=list)  # digests of files as they were fetched
    # For each checked item: each part's status, points and finding, the score and its maximum.
    checked: dict[str, dict[str, Any]] = field(default_factory=dict)
    latest: str = ""
    # These two name a part as EXERCISE.PART. The first release left the exercise out.
    hints: dict[str, int] = field(default_factory=dict)  # how many were given
    revealed: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "Progress":
        if not path.exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise UserError(f"{path} was written by a newer bayeslab. Upgrade to open it.")
            return cls(**stored)
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"{path} is damaged ({error}). Delete it and fetch again; your work is not in it."
            ) from None

    def write(self, path: Path) -> None:
        write_atomically(path, json.dumps(asdict(self)).encode())

    def set_by_course(self, name: str, assignment: str, variant: int) -> None:
        """An item that is set again, as a quiz in a midterm, remembers its earlier assignment."""
        how = self.fetched.setdefault(name, {})
        if how.get("assignment", assignment) != assignment:
            how.setdefault("earlier", {})[how["assignment"]] = how["variant"]
            self.checked.pop(name, None)
        how.get("earlier", {}).pop(assignment, None)
        how.update(variant=variant, assignment=assignment)

    def record(self, result: ExerciseResult, unjudged: Collection[str] = ()) -> None:
        """The `unjudged` parts stay as they were."""
        before = self.checked.get(result.exercise, {})
        statuses, earned, findings = {}, {}, {}
        for part in result.parts:
            if part.id in unjudged:
                statuses[part.id] = before.get("parts", {}).get(part.id, "not_attempted")
                full = part.max_points * (statuses[part.id] == "passed")
                earned[part.id] = before.get("points", {}).get(part.id, full)
                findings[part.id] = before.get("findings", {}).get(part.id, {})
            else:
                statuses[part.id], earned[part.id] = part.status, part.points
                findings[part.id] = (
                    _finding(part) if part.status not in DONE and part.message else {}
                )
        self.checked[result.exercise] = {
            "parts": statuses,
            "points": earned,
            "findings": findings,
            "score": sum(earned.values()),
            "max_score": result.max_score,
        }
        begun = set(statuses.values()) != {"not_attempted"}
        if begun and not (self.is_finished(result.exercise) and self.latest):
            self.latest = result.exercise

    def statuses(self, name: str) -> dict[str, str]:
        statuses: dict[str, str] = self.checked.get(name, {}).get("parts", {})
        return statuses

    def finding(self, name: str, part: str) -> dict[str, str]:
        """What was wrong with a part at its last check."""
        finding: dict[str, str] = self.checked.get(name, {}).get("findings", {}).get(part, {})
        return finding

    def is_finished(self, name: str) -> bool:
        statuses = set(self.statuses(name).values())
        return bool(statuses) and statuses <= set(DONE)

    def next_part(self, name: str, parts: list[str]) -> str | None:
        """The first part that was tried and went wrong, or else the first that is still to do."""
        statuses = self.statuses(name)
        to_do = [part for part in parts if statuses.get(part) not in DONE]
        wrong = [part for part in to_do if statuses.get(part) in WRONG]
        # An attempt that grading doesn't see, such as one under a misspelt name, has a line.
        unseen = [part for part in to_do if "where" in self.finding(name, part)]
        return next(iter(wrong + unseen + to_do), None)


def _finding(part: PartResult) -> dict[str, str]:
    finding = {"status": part.status, "mistake": part.mistake or "", "message": part.message}
    if part.location:
        finding |= {"where": part.location.where, "code": part.location.code}
    if part.example:
        finding |= {"call": part.example.call, "got": part.example.got}
    if part.sketch:
        finding["drew"] = "a figure"
    return finding
