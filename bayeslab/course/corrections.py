"""An instructor's marks and extensions."""

from datetime import UTC, datetime

from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.policy import for_section
from bayeslab.course.records import Extension, Mark, Student
from bayeslab.course.scores import ItemStanding, standing
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.results import PartResult


def mark(
    course: Course,
    assignment: Assignment,
    student: Student,
    part: str,
    points: float | None,
    *,
    comment: str,
    author: str,
) -> Mark:
    """Give a part these points, before weights and penalties. None restores the grader's."""
    item, verdict = find_part(course, assignment, student, part)
    if points is not None and not 0 <= points <= verdict.max_points:
        raise UserError(f"{verdict.id} takes 0 to {verdict.max_points:g} points, not {points:g}.")
    work = course.gradebook.work_of(assignment.name, student.id)
    made = Mark(
        student=student.id,
        assignment=assignment.name,
        exercise=item.name,
        part=verdict.id,
        points=points,
        comment=comment,
        author=author,
        made_at=datetime.now(UTC),
        through=max((attempt.id for attempt in work), default=0),
        digest=item.work.digest if item.work else None,
        answer=verdict.answer if verdict.written else None,
    )
    course.gradebook.add(made)
    return made


def find_part(
    course: Course, assignment: Assignment, student: Student, part: str
) -> tuple[ItemStanding, PartResult]:
    """`part` is an id, or EXERCISE.PART where two packs use the same id."""
    known = [
        (item, verdict)
        for item in standing(course, assignment, student).items
        if (result := item.result or course.blank(item.name))
        for verdict in result.parts
    ]
    found = [(i, v) for i, v in known if part in (v.id, f"{i.name}.{v.id}")]
    if len(found) != 1:
        names = [f"{i.name}.{v.id}" for i, v in found] or [v.id for _, v in known]
        raise UserError(
            f"{part!r} doesn't name one part of {assignment.name}. Choose from: {', '.join(names)}."
        )
    return found[0]


def extend(
    course: Course,
    assignment: Assignment,
    student: Student,
    due: datetime | None,
    *,
    comment: str,
    author: str,
) -> Extension:
    """Give one student a later due date. None withdraws their extension."""
    usual = for_section(course, assignment, student.id).due
    if due and usual and due <= usual:
        raise UserError(
            f"{assignment.name} is due at {show_time(usual, course.settings.zone)} "
            "as it is, and an extension must be later."
        )
    granted = Extension(student.id, assignment.name, due, comment, author, datetime.now(UTC))
    course.gradebook.add(granted)
    return granted
