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
    is_untouched,
    lateness_at,
    terms_for,
)
from bayeslab.course.scores import slip_days_left
from bayeslab.course.settings import Assignment
from bayeslab.course.showings import Showings


class ItemPreview(Struct, frozen=True):
    attempts_left: int | None
    counts: bool  # False once held feedback on it has been shown
    one_guess: list[str]  # the parts that allow only one
    guessed: list[str]  # those of them whose answer is final


class Preview(Struct, frozen=True):
    lateness: Lateness
    slip_days_left: int | None  # that this assignment can use; None in a course without them
    notices: list[str]  # sentences for the student
    items: dict[str, ItemPreview]


def preview(course: Course, assignment: Assignment, student: str, now: datetime) -> Preview:
    terms, enrolled = terms_for(course, assignment, student), course.roster.get(student)
    left = None
    if course.settings.slip_days and enrolled:
        left = min(slip_days_left(course, enrolled, before=assignment), assignment.slip_days)
        terms = replace(terms, slip_days=left)
    showings, limit = Showings(course, terms, student), assignment.max_attempts
    seen = [
        work
        for work in course.gradebook.work_of(assignment.name, student)
        if not is_untouched(work) and showings.first_seen(work.submission) <= now
    ]
    used = attempts_used(course, assignment, student) if limit else {}
    strict = not assignment.allow_retries
    over = strict and terms.held_until is not None and terms.shows_feedback(now)
    items = {}
    for name in assignment.items:
        blank, theirs = course.blank(name), [work for work in seen if work.exercise == name]
        guessable = [part.id for part in blank.parts if part.guessable] if blank and strict else []
        final = {part for work in theirs for part in answers_in(work, guessable)}
        items[name] = ItemPreview(
            attempts_left=max(limit - used.get(name, 0), 0) if limit else None,
            counts=not (over and theirs),
            one_guess=guessable,
            guessed=[part for part in guessable if part in final],
        )
    charge = lateness_at(now, terms)
    notices = [
        _cost(charge, terms),
        _which_counts(course, terms, items, now),
        _one_guess(terms, now) if any(item.one_guess for item in items.values()) else "",
    ]
    if len(team := course.gradebook.teammates(assignment.name, student)) > 1:
        names = [member.name or member.id for member in filter(None, map(course.roster.get, team))]
        notices.append(f"What you hand in counts for your whole group: {', '.join(names)}.")
    return Preview(charge, left, list(filter(None, notices)), items)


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


def _which_counts(
    course: Course, terms: Terms, items: dict[str, ItemPreview], now: datetime
) -> str:
    policy = terms.assignment
    text = "If you hand an exercise in more than once, " + (
        "the last attempt counts, even if it scores less."
        if policy.attempt == "last"
        else "the best attempt counts, after any late penalty."
    )
    if finished := [course.library.item(n).title for n, item in items.items() if not item.counts]:
        text = (
            f"Your feedback on {', '.join(finished)} is out, so more work on "
            f"{'it' if len(finished) == 1 else 'them'} won't change your grade."
        )
    elif terms.held_until and not policy.allow_retries:
        text += (
            " Feedback now appears at once, so only your first attempt can count."
            if terms.shows_feedback(now)
            else " Once your feedback appears, after the due time, further attempts don't count."
        )
    return text


def _one_guess(terms: Terms, now: datetime) -> str:
    rule = (
        "the first answer that you hand in is final. Leave one blank until you are sure."
        if terms.shows_feedback(now)
        else "the last answer that you hand in before your feedback appears is final."
    )
    return f"A multiple-choice or true-or-false question allows one guess: {rule}"
