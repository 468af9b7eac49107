"""A student's hand-ins on one assignment, as a list that says what became of each."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.policy import Lateness, lateness
from bayeslab.course.records import Submission
from bayeslab.course.scores import Standing


class ListedAttempt(NamedTuple):
    title: str
    score: float | None  # None while it waits or is held
    max_score: float
    settled: bool  # False while the score may still rise
    counts: bool


class HandIn(NamedTuple):
    ordinal: int  # among the student's own, from 1
    submission: Submission
    sender: str  # empty unless a teammate sent it
    lateness: Lateness
    attempts: list[ListedAttempt]


def hand_ins(course: Course, standing: Standing, *, held: bool) -> list[HandIn]:
    """Oldest first. While feedback is held, even which attempt is the best is left out."""
    name, student = standing.terms.assignment.name, standing.student.id
    items = {item.name: item for item in standing.items}
    attempts = defaultdict(list)
    for work in course.gradebook.work_of(name, student):
        if item := items.get(work.exercise):
            counts = not held and item.work is not None and item.work.id == work.id
            result = None if held else item.result if counts else work.result
            score = replace(item, result=result).score if result else None
            settled = item.state == "graded" if counts else bool(result and result.settled)
            attempts[work.submission.id].append(
                ListedAttempt(item.title, score, item.max_score, settled, counts)
            )
    return [
        HandIn(
            ordinal,
            submission,
            "" if submission.student == student else name_of(course, submission.student),
            lateness(submission, standing.terms),
            attempts[submission.id],
        )
        for ordinal, submission in enumerate(course.gradebook.submissions(name, student), 1)
    ]


def name_of(course: Course, student_id: str) -> str:
    student = course.roster.get(student_id)
    return (student and student.name) or student_id
