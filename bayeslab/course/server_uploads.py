"""What the server asks the gradebook about the work that was uploaded to it."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta

from bayeslab.course.folder import Course
from bayeslab.course.policy import terms_for
from bayeslab.course.settings import Assignment

# Later than this, the same files are recorded again. They still use no attempt and are no later.
RETRY_WINDOW = timedelta(minutes=10)


def newest_work_id(course: Course) -> int:
    return int(course.db.value("SELECT coalesce(max(id), 0) FROM work"))


def ungraded_after(course: Course, work: int, faulty_too: bool) -> Sequence[tuple[int, str]]:
    """The id and student of newer work that has no verdict or, if asked, met a grader error."""
    return course.db.rows(
        """SELECT w.id, s.student FROM work w JOIN submissions s ON s.id = w.submission
        LEFT JOIN verdicts v ON v.work = w.id
        WHERE w.id > ? AND s.source = 'server' AND NOT s.withdrawn
        AND (v.work IS NULL OR (? AND v.faulty)) ORDER BY w.id""",
        *(work, faulty_too),
    )


def upload_token(
    course: Course,
    assignment: Assignment,
    student: str,
    files: Sequence[tuple[str, bytes]],
    now: datetime,
) -> str:
    """The same files as last time are a retry, and so get last time's token and receipt."""
    digests = sorted(hashlib.sha256(data).digest() for _, data in files)
    content = hashlib.sha256(b"".join(digests)).hexdigest()
    rows = course.db.rows(
        """SELECT id, token, stored_at, withdrawn FROM submissions
        WHERE assignment = ? AND student = ? AND source = 'server' ORDER BY id DESC LIMIT 1""",
        *(assignment.name, student),
    )
    previous, token, stored_at, withdrawn = rows[0] if rows else (0, "", "", False)
    if token.startswith(content) and not withdrawn:
        # After a teammate's upload, the same files are a change of mind.
        newest = course.gradebook.submissions(assignment.name, student)[-1].id == previous
        recent = newest and now - datetime.fromisoformat(stored_at) < RETRY_WINDOW
        if recent or terms_for(course, assignment, student).is_closed(now):
            return str(token)
    return f"{content} after {previous}"


def senders(course: Course, assignment: str) -> set[str]:
    """The students who have work on an assignment, their own or their group's."""
    sql = """SELECT DISTINCT student FROM submissions s WHERE assignment = ? AND NOT withdrawn
        AND EXISTS (SELECT 1 FROM work WHERE submission = s.id)"""
    sent = {student for (student,) in course.db.rows(sql, assignment)}
    groups = course.gradebook.groups(assignment)
    active = {groups[student] for student in sent & groups.keys()}
    return sent | {student for student, group in groups.items() if group in active}
