"""Moodle's zip has no times, so only its worksheet tells two uploads of the same files apart."""

from collections.abc import Sequence

from msgspec.structs import replace

from bayeslab.course.attributions import Attribution
from bayeslab.course.gradebook import Gradebook
from bayeslab.course.records import Submission


def without_others_time(
    book: Gradebook, assignment: str, student: str, whose: Attribution, copies: Sequence[Submission]
) -> Attribution:
    """A worksheet whose time is that of the sender's other files is of another download.

    `copies` are the stored hand-ins of these very files.
    """
    if not whose.listed_at:
        return whose
    moment, own = book.in_zone(whose.listed_at), {copy.id for copy in copies}
    taken = any(
        moment in (other.arrived_at, other.listed_at)
        for other in book.submissions(assignment, student)
        if other.id not in own and (whose.group or other.student == student)
    )
    return replace(whose, listed_at=None) if taken else whose


def same_upload(
    book: Gradebook, whose: Attribution, copies: Sequence[Submission]
) -> list[Submission]:
    """Those of `copies` that may be this upload, and not an earlier or a later one."""
    if not (whose.listed_at and whose.own_worksheet):
        return list(copies)
    moment = book.in_zone(whose.listed_at)
    return [copy for copy in copies if copy.listed_at == moment] or [
        copy
        for copy in copies
        if not copy.listed_at
        # One that was set aside as a draft was stored before it was handed in.
        if moment <= copy.stored_at or moment == copy.arrived_at or copy.withdrawn
    ]


def note_time(book: Gradebook, whose: Attribution, submission: Submission) -> None:
    if whose.listed_at and whose.own_worksheet:
        book.note_arrival(submission.id, "listed_at", whose.listed_at)
    elif whose.listed_at and not submission.arrived_at:
        book.note_arrival(submission.id, "presumed_at", whose.listed_at)
