"""What a hand-in would cost and count for, told before it is made."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.guesses import answers_in
from bayeslab.course.policy import (
    Lateness,
    Terms,
    attempts_used,
    lateness_at,
    terms_for,
)
from bayeslab.course.scores import slip_days_left
from bayeslab.course.settings import Assignment
from bayeslab.course.showings import Showings

FEEDBACK_IS_OUT = (
    "Your feedback on this assignment is out, so nothing that you hand in now will change your "
    "grade, even on an exercise that you left out. Ask your instructor if you need an extension."
)


class ItemPreview(Struct, frozen=True):
    attempts_left: int | None
    one_guess: list[str]  # the parts that allow only one
    guessed: list[str]  # those of them whose answer is final


class Preview(Struct, frozen=True):
    lateness: Lateness
    slip_days_left: int | None  # that this assignment can use; None in a course without them
    notices: list[str]  # sentences for the student
    items: dict[str, ItemPreview]
    counts: bool  # False once held feedback on the assignment has been shown


def preview(course: Course, assignment: Assignment, student: str, now: datetime) -> Preview:
    terms, enrolled = terms_for(course, assignment, student), course.roster.get(student)
    left = None
    if course.settings.slip_days and enrolled:
        left = min(slip_days_left(course, enrolled, before=assignment), assignment.slip_days)
        terms = replace(terms, slip_days=left)
    showings, limit = Showings(course, terms, student), assignment.max_attempts
    handed_in = course.gradebook.work_of(assignment.name, student)
    seen = [w for w in handed_in if showings.first_seen(w.submission) <= now]
    counts = now <= showings.counts_until(handed_in)
    used = attempts_used(course, assignment, student) if limit else {}
    strict = not assignment.allow_retries
    items = {}
    for name in assignment.items:
        blank, theirs = course.blank(name), [work for work in seen if work.exercise == name]
        guessable = [part.id for part in blank.parts if part.guessable] if blank and strict else []
        final = {part for work in theirs for part in answers_in(work, guessable)}
        items[name] = ItemPreview(
            attempts_left=max(limit - used.get(name, 0), 0) if limit else None,
            one_guess=guessable,
            guessed=[part for part in guessable if part in final],
        )
    charge = lateness_at(now, terms)
    if not counts:
        return Preview(charge, left, [FEEDBACK_IS_OUT], items, counts)
    notices = [
        _cost(charge, terms),
        _which_counts(terms, now),
        _one_guess(terms, now) if any(item.one_guess for item in items.values()) else "",
    ]
    if len(team := course.gradebook.teammates(assignment.name, student)) > 1:
        names = [member.name or member.id for member in filter(None, map(course.roster.get, team))]
        notices.append(f"What you hand in counts for your whole group: {', '.join(names)}.")
    return Preview(charge, left, list(filter(None, notices)), items, counts)


def _cost(charge: Lateness, terms: Terms) -> str:
    if not charge.late:
        return _price_of_lateness(terms)
    cost = (
        f"It loses {charge.percent:g}% of its score." if charge.percent else "It loses no points."
    )
    spent = f" of the {terms.slip_days} that you have for it" if charge.slip_days else ""
    return f"Work handed in now is {charge.note}{spent}. {cost}"


def _price_of_lateness(terms: Terms) -> str:
    policy = terms.assignment
    daily = min(policy.late_percent_per_day, policy.late_percent_max)
    if terms.due is None or not daily:
        return ""
    late = "Late work"
    if policy.grace_minutes:
        late = f"Work that is more than {policy.grace_minutes:g} minutes late"
    text = f"{late} loses {daily:g}% of its score"
    if daily < policy.late_percent_max:
        text += " for each day started"
        text += f", {policy.late_percent_max:g}% at most" * (policy.late_percent_max < 100)
    days = f"{terms.slip_days} slip day{'s' * (terms.slip_days > 1)}"
    return f"{text}." + f" You have {days} for it, used first." * bool(terms.slip_days)


def _which_counts(terms: Terms, now: datetime) -> str:
    policy = terms.assignment
    text = "If you hand an exercise in more than once, " + (
        "the last attempt counts, even if it scores less."
        if policy.attempt == "last"
        else "the best attempt counts, after any late penalty."
    )
    if terms.held_until and not policy.allow_retries:
        if terms.shows_feedback(now):
            return (
                "Feedback now appears at once, so only your first hand-in for this assignment can "
                "count. Send all of your work together."
            )
        text += (
            " Once your feedback appears, after the due time, nothing more counts, even on an "
            "exercise that you left out."
        )
    return text


def _one_guess(terms: Terms, now: datetime) -> str:
    rule = (
        "the first answer that you hand in is final. Leave one blank until you are sure."
        if terms.shows_feedback(now)
        else "the last answer that you hand in before your feedback appears is final."
    )
    return f"A multiple-choice or true-or-false question allows one guess: {rule}"
