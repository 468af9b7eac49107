"""A student who changes section keeps the dates of the work that was already due."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from bayeslab.course.folder import Course
from bayeslab.course.policy import for_section, kept_section, section_for, with_dates_of
from bayeslab.course.records import Student
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError


class Move(NamedTuple):
    before: Student
    after: Student
    kept: list[str]  # the assignments in which they keep their dates


@contextmanager
def keeping_past_dates(course: Course, now: datetime) -> Iterator[list[Move]]:
    """Change the roster in the block. The list is filled in when it ends."""
    moves: list[Move] = []
    with course.db.transaction():
        students = {student.id: student for student in course.roster.students(dropped_too=True)}
        # An assignment that names an unknown section has given nobody a date or a grade yet.
        dated = [
            assignment
            for assignment in course.settings.assignments.values()
            if assignment.sections
            if not course.unknown_sections(assignment)
        ]
        yield moves
        for after in course.roster.students(dropped_too=True):
            before = students.get(after.id)
            if before and set(before.sections) != set(after.sections):
                kept = [each.name for each in dated if _keep(course, each, before, now)]
                moves.append(Move(before, after, kept))


def backdate(course: Course, student: Student) -> None:
    """Give them their present section's dates in every assignment."""
    with course.db.transaction():
        sql = "DELETE FROM kept_sections WHERE student = ?"
        if not course.db.execute(sql, student.id).rowcount:
            raise UserError(f"{student.id} has their present section's dates everywhere as it is.")
        course.gradebook.touch(student.id)


def _keep(course: Course, assignment: Assignment, before: Student, now: datetime) -> bool:
    """Where either date has passed, since the move would make work late, or late work on time."""
    if kept_section(course, assignment, before.id) is not None:
        return True
    section = section_for(assignment, before.sections)
    old = with_dates_of(assignment, section).due
    new = for_section(course, assignment, before.id).due
    if old == new or not any(due and due < now for due in (old, new)):
        return False
    sql = "INSERT OR REPLACE INTO kept_sections VALUES (?, ?, ?)"
    course.db.execute(sql, assignment.name, before.id, section)
    return True
