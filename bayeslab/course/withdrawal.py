"""Taking back work that was graded by mistake. It stays stored, so that this can be undone."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from bayeslab.course.folder import Course
from bayeslab.course.gradebook import TEAM
from bayeslab.course.records import Submission
from bayeslab.course.settings import Assignment

A_DRAFT = "Moodle lists it as a draft."


class GradedDownload(NamedTuple):
    """What one run of `grade` stored."""

    stored_at: datetime
    paths: list[str]
    submissions: list[int]
    withdrawn: int


def withdraw(
    course: Course, assignment: Assignment, submissions: Iterable[int], *, author: str, comment: str
) -> None:
    _set(course, assignment, submissions, True, author, comment)


def restore(
    course: Course, assignment: Assignment, submissions: Iterable[int], *, author: str, comment: str
) -> None:
    _set(course, assignment, submissions, False, author, comment)


def set_draft_aside(course: Course, assignment: Assignment, submission: int) -> bool:
    """Unless it has been withdrawn or restored before, which settled it."""
    if course.db.value("SELECT 1 FROM withdrawals WHERE submission = ?", submission):
        return False
    withdraw(course, assignment, [submission], author="bayeslab", comment=A_DRAFT)
    return True


def restore_draft(course: Course, assignment: Assignment, submission: int) -> bool:
    """Only if it was `set_draft_aside` that withdrew it."""
    sql = "SELECT author, comment FROM withdrawals WHERE submission = ? ORDER BY id DESC LIMIT 1"
    if course.db.rows(sql, submission) != [("bayeslab", A_DRAFT)]:
        return False
    restore(course, assignment, [submission], author="bayeslab", comment="")
    return True


def submissions_of(
    course: Course, assignment: Assignment, student: str | None = None
) -> list[Submission]:
    """Withdrawn or not: those of a student and their group, or else everyone's."""
    sql = f"""SELECT id FROM submissions WHERE assignment = ?1
        AND (?2 IS NULL OR student IN ({TEAM})) ORDER BY id"""
    rows = course.db.rows(sql, assignment.name, student)
    return [found for (number,) in rows if (found := course.gradebook.submission(number))]


def downloads_of(course: Course, assignment: Assignment) -> list[GradedDownload]:
    """Oldest first."""
    sql = """SELECT stored_at, download, group_concat(id), sum(withdrawn) FROM submissions
        WHERE assignment = ? AND source != 'server' GROUP BY stored_at ORDER BY min(id)"""
    return [
        GradedDownload(
            datetime.fromisoformat(at), paths.splitlines(), list(map(int, ids.split(","))), out
        )
        for at, paths, ids, out in course.db.rows(sql, assignment.name)
    ]


def _set(
    course: Course,
    assignment: Assignment,
    submissions: Iterable[int],
    withdrawn: bool,
    author: str,
    comment: str,
) -> None:
    db, now = course.db, datetime.now(UTC).isoformat()
    change = """UPDATE submissions SET withdrawn = ?1
        WHERE id = ?2 AND assignment = ?3 AND withdrawn != ?1"""
    with db.transaction():
        for number in submissions:
            if db.execute(change, withdrawn, number, assignment.name).rowcount:
                record = "INSERT INTO withdrawals VALUES (NULL, ?, ?, ?, ?, ?)"
                db.execute(record, number, withdrawn, comment, author, now)
        course.gradebook.touch()
