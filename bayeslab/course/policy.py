"""What the settings mean for one student: their deadlines, their lateness, their attempts."""

import math
from collections import Counter
from datetime import datetime, timedelta

from msgspec import Struct

from bayeslab.course.folder import Course
from bayeslab.course.records import Extension, Submission, Work
from bayeslab.course.settings import Assignment


class Terms(Struct, frozen=True):
    """An assignment's times for one student."""

    assignment: Assignment
    due: datetime | None
    close: datetime | None
    extended: bool

    def is_closed(self, now: datetime) -> bool:
        return self.close is not None and now > self.close

    def shows_feedback(self, now: datetime) -> bool:
        """Held feedback, scores included, waits until work would count as late."""
        if self.assignment.feedback == "at_once" or self.due is None:
            return True
        return now > self.due + timedelta(minutes=self.assignment.grace_minutes)


class Lateness(Struct, frozen=True):
    late: bool | None  # None where it can't be told
    percent: float = 0
    note: str = ""


def terms_for(course: Course, assignment: Assignment, student: str) -> Terms:
    extensions = course.gradebook.history(Extension, assignment.name, student)
    granted = extensions[-1].due if extensions else None
    due, close = assignment.due, assignment.close
    # The class's date may have been moved past an extension since it was granted.
    extended = granted is not None and (due is None or granted > due)
    if granted and extended:
        if close:
            close = close + (granted - due) if due else max(close, granted)
        due = granted
    if due and close:
        close = max(close, due + timedelta(minutes=assignment.grace_minutes))
    return Terms(assignment, due, close, extended)


def lateness(submission: Submission, terms: Terms) -> Lateness:
    policy = terms.assignment
    if submission.arrived_at and terms.due:
        overdue = submission.arrived_at - terms.due
        if overdue <= timedelta(minutes=policy.grace_minutes):
            return Lateness(False)
        days = math.ceil(overdue / timedelta(days=1))
        percent = min(days * policy.late_percent_per_day, policy.late_percent_max)
        return Lateness(True, percent, f"{days} day{'s' * (days > 1)} late")
    if submission.late_flag:
        if terms.extended:
            return Lateness(None, 0, "flagged late, but has an extension and no arrival time")
        return Lateness(True, policy.late_flag_percent, "flagged late")
    if terms.due and submission.late_flag is None and submission.stored_at > terms.due:
        return Lateness(None, 0, "arrival time unknown")
    return Lateness(False)


def is_untouched(work: Work) -> bool:
    return bool(work.result and all(p.status == "not_attempted" for p in work.result.parts))


def attempts_used(course: Course, assignment: Assignment, student: str) -> Counter[str]:
    """By exercise. A grader error, an untouched stub and an unchanged file use none."""
    used = {
        (work.exercise, work.digest)
        for work in course.gradebook.work_of(assignment.name, student)
        if not is_untouched(work)
        and not (work.result and any(p.status == "grader_error" for p in work.result.parts))
    }
    return Counter(exercise for exercise, _ in used)
