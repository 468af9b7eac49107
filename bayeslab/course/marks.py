"""Applying a person's marks to the grader's verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.records import Mark, Work
from bayeslab.course.settings import Assignment
from bayeslab.results import ExerciseResult, PartResult


class Marked(NamedTuple):
    result: ExerciseResult
    in_force: dict[str, Mark]  # by part
    overtaken: bool  # a mark was made on other work than this


def marks_of(course: Course, assignment: Assignment, student: str) -> list[Mark]:
    return course.gradebook.history(Mark, assignment.name, student)


def apply_marks(
    marks: list[Mark], work: Work | None, result: ExerciseResult, attempts: Sequence[Work]
) -> Marked:
    """`work` is one of the student's `attempts` at an exercise, or None if they made none."""
    marks = [mark for mark in marks if mark.exercise == result.exercise]
    if not marks:
        return Marked(result, {}, False)
    in_force = {p.id: mark for p in result.parts if (mark := _mark_for(p, work, marks))}
    newest = {mark.part: mark for mark in marks}
    return Marked(
        replace(result, parts=[_marked(p, in_force.get(p.id)) for p in result.parts]),
        in_force,
        any(m.points is not None and m.part not in in_force for m in newest.values()),
    )


def _mark_for(part: PartResult, work: Work | None, marks: list[Mark]) -> Mark | None:
    """A mark holds for the work that there was when it was made, not for later changes."""
    for mark in reversed(marks):
        if mark.part != part.id:
            continue
        if mark.points is None:
            return None
        if mark.answer is not None:
            if mark.answer == part.answer:
                return mark
        elif work is None or work.id <= mark.through or work.digest == mark.digest:
            return mark
    return None


def _marked(part: PartResult, mark: Mark | None) -> PartResult:
    if mark is None or mark.points is None:
        return part
    full = mark.points >= part.max_points
    return replace(
        part,
        status="passed" if full else "failed",
        points=min(mark.points, part.max_points) if part.max_points else mark.points,
        message=f"Marked by hand: {mark.comment}" if mark.comment else "Marked by hand.",
        mistake=None if full else part.mistake,
        example=None if full else part.example,
        location=None if full else part.location,
    )
