"""Giving one student more time."""

from datetime import UTC, datetime

from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.policy import for_section
from bayeslab.course.records import Extension, Student
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError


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
    course.gradebook.add_extension(granted)
    return granted
