"""What the settings mean for one student: their deadlines, their lateness, their attempts."""

import math
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork, Submission
from bayeslab.course.settings import Assignment

NEVER = datetime.max.replace(tzinfo=UTC)


class Terms(Struct, frozen=True):
    """An assignment's times for one student."""

    assignment: Assignment  # with the dates of their section
    due: datetime | None
    close: datetime | None
    extended: bool
    slip_days: int = 0  # that they can spend on it; a standing's terms know them

    @property
    def held_until(self) -> datetime | None:
        """Held feedback, scores included, waits until work would count as late."""
        if self.assignment.feedback == "at_once" or self.due is None:
            return None
        return self.due + timedelta(minutes=self.assignment.grace_minutes)

    def is_released(self, now: datetime) -> bool:
        return self.assignment.is_released(now)

    def is_closed(self, now: datetime) -> bool:
        return self.close is not None and now > self.close

    def shows_feedback(self, now: datetime) -> bool:
        return self.held_until is None or now > self.held_until


class Lateness(Struct, frozen=True):
    late: bool | None  # None where it can't be told
    percent: float = 0
    note: str = ""
    slip_days: int = 0  # spent on it


def terms_for(course: Course, assignment: Assignment, student: str) -> Terms:
    """A group has the latest dates that any of its members has."""
    team = course.gradebook.teammates(assignment.name, student)
    own = [_own_terms(course, assignment, member) for member in team]
    return max(own, key=lambda terms: terms.due or NEVER)


def for_section(course: Course, assignment: Assignment, student: str) -> Assignment:
    """With the dates of the student's section, or of the one that they were in when it was due."""
    if not assignment.sections or not (found := course.roster.get(student)):
        return assignment
    section = kept_section(course, assignment, student)
    if section is None:
        section = section_for(assignment, found.sections)
    return with_dates_of(assignment, section)


def kept_section(course: Course, assignment: Assignment, student: str) -> str | None:
    """As `section_for`, before they moved. It lapses if course.toml no longer names the section."""
    kept = course.roster.kept_section(assignment.name, student)
    return kept if kept in ("", *assignment.sections) else None


def section_for(assignment: Assignment, sections: Iterable[str]) -> str:
    """Of those that have dates of their own, the one that is due last. Empty if none has."""
    theirs = {section.casefold() for section in sections}
    options = (name for name in assignment.sections if name.casefold() in theirs)
    return max(options, key=lambda name: with_dates_of(assignment, name).due or NEVER, default="")


def with_dates_of(assignment: Assignment, section: str) -> Assignment:
    if not (dates := assignment.sections.get(section)):
        return assignment
    close = assignment.close
    if close and dates.due:
        close = _moved(close, assignment.due, dates.due)
    release, due = dates.release or assignment.release, dates.due or assignment.due
    return replace(assignment, release=release, due=due, close=dates.close or close)


def _moved(close: datetime, old_due: datetime | None, due: datetime) -> datetime:
    """The close time moves by as much as the due time."""
    return close + (due - old_due) if old_due else max(close, due)


def _own_terms(course: Course, assignment: Assignment, student: str) -> Terms:
    assignment = for_section(course, assignment, student)
    extensions = course.gradebook.extensions(assignment.name, student)
    granted = extensions[-1].due if extensions else None
    due, close = assignment.due, assignment.close
    # The class's date may have been moved past an extension since it was granted.
    extended = granted is not None and (due is None or granted > due)
    if granted and extended:
        due, close = granted, close and _moved(close, due, granted)
    if due and close:
        close = max(close, due + timedelta(minutes=assignment.grace_minutes))
    return Terms(assignment, due, close, extended)


def lateness_at(moment: datetime, terms: Terms) -> Lateness:
    policy = terms.assignment
    if terms.due is None or moment - terms.due <= timedelta(minutes=policy.grace_minutes):
        return Lateness(False)
    days = math.ceil((moment - terms.due) / timedelta(days=1))

    def cost(charged: int) -> float:
        return min(charged * policy.late_percent_per_day, policy.late_percent_max)

    slipped = min(days, terms.slip_days)
    if cost(days - slipped) == cost(days):
        slipped = 0  # they are never spent for nothing
    note = f"{days} day{'s' * (days > 1)} late"
    if slipped:
        note += f", using {slipped} slip day{'s' * (slipped > 1)}"
    return Lateness(True, cost(days - slipped), note, slipped)


def lateness(submission: Submission, terms: Terms) -> Lateness:
    policy = terms.assignment
    if submission.arrived_at and terms.due:
        return lateness_at(submission.arrived_at, terms)
    if submission.late_flag:
        if terms.extended:
            return Lateness(None, 0, "flagged late, but has an extension and no arrival time")
        return Lateness(True, policy.late_flag_percent, "flagged late")
    if terms.due and submission.late_flag is None and submission.stored_at > terms.due:
        return Lateness(None, 0, "arrival time unknown")
    return Lateness(False)


def is_untouched(work: StoredWork) -> bool:
    return bool(work.result and all(p.status == "not_attempted" for p in work.result.parts))


def attempts_used(course: Course, assignment: Assignment, student: str) -> Counter[str]:
    """By exercise. A grader error, an untouched stub and an unchanged file use none."""
    used = {
        (work.exercise, work.content)
        for work in course.gradebook.work_of(assignment.name, student)
        if not is_untouched(work)
        and not (work.result and any(p.status == "grader_error" for p in work.result.parts))
    }
    return Counter(exercise for exercise, _ in used)
