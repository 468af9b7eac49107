"""What a student is told of their own work, in pages and in JSON alike.

Held feedback is left out here, so that no view can show it by mistake.
"""

from datetime import datetime

from msgspec.structs import replace

from bayeslab.course.deadlines import show_time
from bayeslab.course.explanations import with_explanation
from bayeslab.course.folder import Course
from bayeslab.course.policy import Lateness, Terms, lateness
from bayeslab.course.preview import preview
from bayeslab.course.records import StoredWork, Student, Submission
from bayeslab.course.scores import STATE_LABELS, ItemStanding, standing
from bayeslab.course.settings import Assignment
from bayeslab.course.showings import Showings
from bayeslab.receipts import AssignmentProgress, ItemProgress, Receipt, ReceiptItem
from bayeslab.results import ExerciseResult

LABELS = STATE_LABELS | {"held": "Handed in", "missing": "Not handed in", "queued": "Being graded"}

ONE_GUESS = "Where a question allows one guess, your answer in another hand-in counts."


def held_until(course: Course, terms: Terms, student: str, now: datetime) -> str:
    """Empty if the student is to be shown their feedback, which is then noted as seen."""
    if terms.held_until is None or terms.shows_feedback(now):
        Showings(course, terms, student).note_look(now)
        return ""
    return show_time(terms.held_until, course.settings.zone)


def progress(
    course: Course, assignment: Assignment, student: Student, now: datetime
) -> AssignmentProgress:
    current = standing(course, assignment, student)
    outlook = preview(course, assignment, student.id, now)
    terms, zone = current.terms, course.settings.zone
    held = held_until(course, terms, student.id, now)
    possible = sum(item.max_score * item.weight for item in current.items)
    items = []
    for item in current.items:
        state = ("held" if item.work else "missing") if held else item.state
        items.append(
            ItemProgress(
                *(item.name, item.title, state, LABELS[state]),
                score=item.score if state == "graded" else None,
                max_score=item.max_score,
                attempts_left=outlook.items[item.name].attempts_left,
                weight=item.weight,
                worth=round(item.max_score * item.weight * current.max_total / (possible or 1), 4),
            )
        )
    state = ("held" if current.latest else "missing") if held else current.state
    return AssignmentProgress(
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
        overdue=bool(outlook.lateness.late),
        notices=outlook.notices,
    )


def receipt(
    course: Course,
    submission: Submission,
    now: datetime,
    *,
    for_staff: bool = False,
    explained: bool = False,
) -> Receipt:
    """If `explained`, its results have the lines at fault that have been found so far."""
    assignment = course.settings.assignments[submission.assignment]
    current = standing(course, assignment, course.roster.find(submission.student))
    held = "" if for_staff else held_until(course, current.terms, submission.student, now)
    items = {item.name: item for item in current.items}

    def shown(work: StoredWork) -> ExerciseResult | None:
        if held or not work.result:
            return None
        result = with_explanation(course, work, work.result) if explained else work.result
        return _weighted(result, assignment.part_weights(work.exercise))

    pieces = [
        ReceiptItem(
            *(work.id, work.exercise, work.file_name, work.digest),
            result=shown(work),
            caveat="" if held else _caveat(work, items.get(work.exercise)),
        )
        for work in course.gradebook.work_in(submission.id)
    ]
    moment = submission.time.astimezone(course.settings.zone)
    return Receipt(
        id=submission.id,
        student=submission.student,
        assignment=submission.assignment,
        received=moment.strftime("%Y-%m-%d %H:%M:%S %Z"),
        late=late_note(lateness(submission, current.terms)),
        held_until=held,
        waiting=not held and not submission.withdrawn and any(p.result is None for p in pieces),
        pieces=pieces,
        unused=submission.unused,
    )


def _weighted(result: ExerciseResult, weights: dict[str, float]) -> ExerciseResult:
    parts, told = [], []
    for part in result.parts:
        weight = weights.get(part.id, 1)
        parts.append(
            replace(part, points=weight * part.points, max_points=weight * part.max_points)
        )
        if weight != 1:
            counts = f"counts ×{weight:g}" if weight else "does not count"
            told.append(f"In this course “{part.title or part.id}” {counts}, as its points show.")
    return replace(result, parts=parts, notes=[*result.notes, *told])


def late_note(charge: Lateness) -> str:
    if not charge.late:
        return ""
    return f"{charge.note}, {charge.percent:g}% off" if charge.percent else charge.note


def _caveat(work: StoredWork, item: ItemStanding | None) -> str:
    """A receipt shows what the grader made of one file, which is not always what counts."""
    if work.submission.withdrawn:
        return "An instructor has withdrawn this hand-in, so it doesn't count."
    if not (work.result and item and item.work):
        return ""
    if work.result.missing_libraries and not (work.as_is or work.result.faultless):
        return (
            f"The course's machine lacks {', '.join(work.result.missing_libraries)}, so this is "
            "not your grade. It waits for your instructor."
        )
    counted = {part.id: part.answer for part in item.result.parts} if item.result else {}
    changed = [p for p in work.result.parts if p.guessable and p.answer != counted.get(p.id)]
    if item.work.content != work.content:
        again = item.guessed_again and changed
        return "Another attempt at this is the one that counts." + f" {ONE_GUESS}" * bool(again)
    if any(part.id in item.guesses for part in changed):
        return ONE_GUESS
    judged = {part.id: (part.status, part.points) for part in work.result.parts}
    if item.result and any(
        (part.status, part.points) != judged.get(part.id) and part.id not in item.guesses
        for part in item.result.parts
    ):
        return "This is the grader's verdict. Marks by hand have changed your score since."
    return ""
