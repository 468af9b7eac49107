"""Holding typed answers where nothing says whose numbers they were worked out from.

A group may have used any member's numbers, and anonymous work anyone's.
"""

import re

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.course.worksheet_history import STAND_IN
from bayeslab.results import ExerciseResult, PartResult
from bayeslab.work import read_work

UNKNOWN_NUMBERS = (
    "This file doesn't say whose numbers it uses, so this answer waits for your instructor."
    " Keep the starter's header in the file that you hand in."
)


def with_doubtful_answers_held(
    course: Course, work_id: int, result: ExerciseResult
) -> ExerciseResult:
    doubtful = [part.id for part in result.parts if _may_be_misjudged(part)]
    work = course.gradebook.work(work_id) if doubtful else None
    if not work or not _may_use_anyones_numbers(work):
        return result
    held = _answers_on_unknown_numbers(course, work).intersection(doubtful)
    return replace(result, parts=[_held(p) if p.id in held else p for p in result.parts])


def _may_be_misjudged(part: PartResult) -> bool:
    """A number that is right was computed from the given ones, but a letter is right by luck."""
    return part.status == "failed" or (part.status == "passed" and part.guessable)


def _may_use_anyones_numbers(work: StoredWork) -> bool:
    """Without a header, only a group's work has a variant. It keeps it if the group ends."""
    return work.variant is not None or work.submission.student.startswith(STAND_IN)


def _answers_on_unknown_numbers(course: Course, work: StoredWork) -> set[str]:
    from bayeslab.judge.grader import Grader

    task = course.task(work)
    file = read_work(task.file_name, task.data)
    if work.exercise in file.headers:
        return set()
    key = course.keyring.drawn(task.draw).grading(work.exercise)
    grader = Grader(course.library.exercises.get(work.exercise), key)
    numbers = key.variants[task.variant].numbers
    team = course.gradebook.teammates(work.submission.assignment, work.submission.student)
    others = set(map(course.keyring.variant_of, team)) - {task.variant}
    # The same numbers may have been dealt with other files, or options in another order.
    telling = numbers and all(key.variants[other].numbers != numbers for other in others)
    if telling and all(re.search(rf"(?m)^{name} *=(?!=)", file.code) for name in numbers):
        return set()  # the judge has compared them
    slots = grader.exercise.stub.slots if grader.exercise else {}
    coded = {name for name, slot in slots.items() if slot.written_as != "variable"}
    return grader.depends_on_variant - coded


def _held(part: PartResult) -> PartResult:
    return PartResult(
        *(part.id, "pending", 0, part.max_points),
        message=UNKNOWN_NUMBERS,
        title=part.title,
        answer=part.answer,
        guessable=part.guessable,
    )
