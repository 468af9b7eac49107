"""Groups that only an LMS knows of. Their one file is stored for each member, under one label."""

from bayeslab.course.folder import Course
from bayeslab.course.settings import Assignment

SHARED = """SELECT DISTINCT student, source, label FROM submissions
    WHERE assignment = ?1 AND NOT withdrawn AND (source, label) IN (
        SELECT source, label FROM submissions WHERE assignment = ?1 AND NOT withdrawn
        AND label != '' AND source NOT IN ('folder', 'server')
        GROUP BY source, label HAVING count(DISTINCT student) > 1
    ) ORDER BY id"""


def lms_groups(course: Course, assignment: Assignment) -> dict[str, str]:
    """A name for each such student's group."""
    rows = course.db.rows(SHARED, assignment.name)
    return {student: f"{source}/{label}" for student, source, label in rows}
