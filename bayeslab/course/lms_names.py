"""What an LMS called the stored work, which is how it takes feedback back."""

from typing import NamedTuple

from bayeslab.course.folder import Course
from bayeslab.course.gradebook import read_unused


class LmsFile(NamedTuple):
    student: str
    label: str
    prefix: str  # what the LMS put before the name
    name: str  # the student's own, of the file that the prefix belongs to
    group: str


def lms_files(course: Course, assignment: str, lms: str) -> list[LmsFile]:
    """One for each submission, or for each member of its group, oldest first."""
    rows = course.db.rows(
        """SELECT student, label, prefix, unused, group_name,
            (SELECT file_name FROM work WHERE submission = s.id ORDER BY id LIMIT 1)
        FROM submissions s WHERE assignment = ? AND source = ? AND prefix != '' AND NOT withdrawn
        ORDER BY arrived_at, id""",
        *(assignment, lms),
    )
    return [
        LmsFile(member, label, prefix, _outermost(graded, unused), group)
        for student, label, prefix, unused, group, graded in rows
        for member in (course.gradebook.teammates(assignment, student) if group else [student])
    ]


def _outermost(graded: str | None, unused: bytes) -> str:
    """Of hw.zip/a.py, the LMS knows only the zip."""
    return (graded or next((file.name for file in read_unused(unused)), "")).partition("/")[0]
