"""What a student is told of their own work, in pages and in JSON alike.

Held feedback is left out here, so that no view can show it by mistake.
"""

from datetime import datetime, timedelta

from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.policy import Terms, attempts_used, lateness, terms_for
from bayeslab.course.records import Student, Submission
from bayeslab.course.scores import standing
from bayeslab.course.settings import Assignment
from bayeslab.receipts import ItemProgress, Piece, Progress, Receipt
from bayeslab.reports.pages import STATES

LABELS = STATES | {"held": "Handed in", "missing": "Not handed in", "queued": "Being graded"}


def held_until(course: Course, terms: Terms, now: datetime) -> str:
    """Empty if feedback is shown."""
    if terms.due is None or terms.shows_feedback(now):
        return ""
    grace = timedelta(minutes=terms.assignment.grace_minutes)
    return show_time(terms.due + grace, course.settings.zone)


def progress(course: Course, assignment: Assignment, student: Student, now: datetime) -> Progress:
    current = standing(course, assignment, student)
    terms, zone, limit = current.terms, course.settings.zone, assignment.max_attempts
    held = held_until(course, terms, now)
    used = attempts_used(course, assignment, student.id) if limit else {}
    items = []
    for item in current.items:
        state = ("held" if item.work else "missing") if held else item.state
        score = item.result.score if item.result and state == "graded" else None
        left = max(limit - used.get(item.name, 0), 0) if limit else None
        items.append(
            ItemProgress(item.name, item.title, state, LABELS[state], score, item.max_score, left)
        )
    state = ("held" if current.latest else "missing") if held else current.state
    return Progress(
        name=assignment.name,
        title=assignment.title,
        due=show_time(terms.due, zone) if terms.due else "",
        close=show_time(terms.close, zone) if terms.close else "",
        extended=terms.extended,
        closed=terms.is_closed(now),
        held_until=held,
        state=state,
        label=LABELS[state],
        total=None if held else current.total,
        max_total=current.max_total,
        penalty=0 if held else current.penalty,
        items=items,
    )


def receipt(
    course: Course, submission: Submission, now: datetime, *, for_staff: bool = False
) -> Receipt:
    terms = terms_for(course, course.assignment(submission.assignment), submission.student)
    held = "" if for_staff else held_until(course, terms, now)
    pieces = [
        Piece(work.id, work.exercise, work.file_name, work.digest, None if held else work.result)
        for work in course.gradebook.work_in(submission.id)
    ]
    charge = lateness(submission, terms)
    moment = (submission.arrived_at or submission.stored_at).astimezone(course.settings.zone)
    return Receipt(
        id=submission.id,
        student=submission.student,
        assignment=submission.assignment,
        received=moment.strftime("%Y-%m-%d %H:%M:%S %Z"),
        late=charge.note if charge.late else "",
        held_until=held,
        waiting=not held and any(piece.result is None for piece in pieces),
        pieces=pieces,
        unused=submission.unused,
    )
