"""The order of hand-ins from Canvas, which gives no times and whose downloads come in any order."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from bayeslab.course.records import StoredWork, Submission
from bayeslab.lms.downloads import canvas_file_number

INSTANT = timedelta(microseconds=1)


def in_known_order(work: Sequence[StoredWork]) -> list[StoredWork]:
    """One student's or group's work, in which no hand-in passes for later than it can be."""
    own = {
        each.submission.id: each.submission
        for each in work
        if each.submission.source == "canvas" and not each.old_rules
    }
    if len(own) < 2:
        return list(work)
    latest_first = sorted(own.values(), key=_signs_of_lateness, reverse=True)
    for submission in latest_first:
        later = [other.time for other in own.values() if _is_later(other, submission)]
        if later and not submission.arrived_at:
            latest = min(submission.stored_at, min(later) - INSTANT)
            own[submission.id] = replace(submission, arrived_by=latest)
    return [replace(each, submission=own.get(each.submission.id, each.submission)) for each in work]


def _signs_of_lateness(submission: Submission) -> tuple[bool, int]:
    """Canvas numbers files as they are uploaded."""
    return bool(submission.late_flag), canvas_file_number(submission.prefix)


def _is_later(one: Submission, other: Submission) -> bool:
    """Only if no sign says otherwise: an extension in Canvas takes the flag away."""
    (late, number), (other_late, other_number) = map(_signs_of_lateness, (one, other))
    if not (number and other_number):
        return late > other_late
    return late >= other_late and number > other_number
