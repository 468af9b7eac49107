"""From stored facts to grades. Nothing here is saved, so a change of policy applies at once."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.marks import apply_marks, marks_of
from bayeslab.course.policy import Lateness, Terms, is_untouched, lateness, terms_for
from bayeslab.course.records import Mark, Student, Work
from bayeslab.course.settings import Assignment
from bayeslab.results import UNJUDGED, ExerciseResult

State = Literal["graded", "missing", "queued", "pending", "grader_error"]
UNSETTLED: tuple[State, ...] = ("grader_error", "queued", "pending")


class ItemStanding(Struct, frozen=True):
    """One exercise or quiz of one student."""

    name: str
    title: str
    state: State
    weight: float
    max_score: float
    work: Work | None = None  # the attempt that counts, with the grader's own result
    result: ExerciseResult | None = None  # the same with marks applied
    marks: dict[str, Mark] = {}  # those in force, by part
    lateness: Lateness = Lateness(False)
    attempts: int = 0
    overtaken: bool = False  # a mark was made on other work than that which now counts

    @property
    def earned(self) -> float:
        """Weighted and less the penalty. Only a lower bound unless the state is graded."""
        score = self.result.score if self.result else 0
        return score * self.weight * (1 - self.lateness.percent / 100)


class Standing(Struct, frozen=True):
    """One student's assignment."""

    student: Student
    terms: Terms
    state: State
    items: list[ItemStanding]
    total: float | None  # None unless the state is graded: never a zero for what wasn't judged
    earned: float  # so far
    penalty: float  # points lost to lateness, already taken off
    max_total: float

    @property
    def latest(self) -> Work | None:
        """The newest work that counts."""
        return max((item.work for item in self.items if item.work), key=order, default=None)


def standings(course: Course, assignment: Assignment) -> Iterator[Standing]:
    """Every enrolled student, by id, one at a time."""
    return (standing(course, assignment, student) for student in course.roster)


def standing(
    course: Course, assignment: Assignment, student: Student, work: Sequence[Work] | None = None
) -> Standing:
    """Pass `work` to see what other verdicts than the stored ones would come to."""
    if work is None:
        work = course.gradebook.work_of(assignment.name, student.id)
    marks = marks_of(course, assignment, student.id)
    terms = terms_for(course, assignment, student.id)
    items = [
        _item(
            course,
            name,
            terms,
            work,
            marks,
        )
        for name in assignment.items
    ]
    states = {item.state for item in items}
    state: State = "missing"
    if any(item.work or item.result for item in items):
        state = next((state for state in UNSETTLED if state in states), "graded")
    possible = sum(item.max_score * item.weight for item in items)
    scale = assignment.points / possible if assignment.points and possible else 1
    earned = sum(item.earned for item in items)
    unpenalized = sum(item.result.score * item.weight for item in items if item.result)
    return Standing(
        student=student,
        terms=terms,
        state=state,
        items=items,
        total=round(earned * scale, 4) if state == "graded" else None,
        earned=round(earned * scale, 4),
        penalty=round((unpenalized - earned) * scale, 4),
        max_total=round(assignment.points or possible, 4),
    )


def order(work: Work) -> tuple[float, int]:
    """Later work sorts later. Where no arrival time is known, the time of storing stands in."""
    submission = work.submission
    return (submission.arrived_at or submission.stored_at).timestamp(), work.sequence


def _item(
    course: Course, name: str, terms: Terms, handed_in: Sequence[Work], marks: list[Mark]
) -> ItemStanding:
    attempts = [work for work in handed_in if work.exercise == name]
    blank = course.blank(name)
    nothing = ItemStanding(
        name=name,
        title=blank.title if blank else name,
        state="missing" if blank else "grader_error",
        weight=terms.assignment.weight(name),
        max_score=blank.max_score if blank else 0,
        attempts=len({work.digest for work in attempts}),
    )
    if not attempts:
        by_hand = _with_result(nothing, blank, marks, []) if blank and marks else nothing
        return by_hand if by_hand.marks else nothing

    # A file that was handed in again unchanged is no later than it was the first time.
    charges: dict[str, Lateness] = {}
    for work in sorted(attempts, key=order):
        charge = lateness(work.submission, terms)
        known = charges.get(work.digest)
        if known is None or _leniency(charge) < _leniency(known):
            charges[work.digest] = charge
    candidates = [work for work in attempts if not is_untouched(work)] or attempts
    if terms.assignment.attempt == "last":
        candidates = [
            work for work in candidates if not _is_borrowed(work, handed_in)
        ] or candidates
        newest = max(map(order, candidates))
        candidates = [work for work in candidates if order(work) == newest]
    options = []
    for work in candidates:
        option = replace(nothing, state="queued", work=work, lateness=charges[work.digest])
        if work.result:
            option = _with_result(option, _priced(work.result, blank), marks, attempts)
        options.append(option)
    return options[0] if len(options) == 1 else max(options, key=_promise)


def _is_borrowed(work: Work, handed_in: Sequence[Work]) -> bool:
    """One function copied into another exercise's file must not displace the real attempt."""
    parts = work.result.parts if work.result else []
    tried = sum(part.status != "not_attempted" for part in parts)
    shared = any(w.digest == work.digest and w.exercise != work.exercise for w in handed_in)
    return shared and 2 * tried < len(parts)


def _priced(result: ExerciseResult, blank: ExerciseResult | None) -> ExerciseResult:
    """A grader that can't even be loaded doesn't know what its parts are worth."""
    if blank is None or result.settled or result.max_score:
        return result
    fault = result.parts[0]
    parts = [replace(p, status=fault.status, message=fault.message) for p in blank.parts]
    return replace(result, parts=parts)


def _leniency(charge: Lateness) -> tuple[bool, float]:
    return charge.late is None, charge.percent  # a known time outranks an unknown one


def _promise(item: ItemStanding) -> tuple[float, bool, tuple[float, int] | None]:
    """The most that an attempt can come to, so that none is passed over while it might win."""
    most = item.max_score
    if item.result:
        most = sum(p.max_points if p.status in UNJUDGED else p.points for p in item.result.parts)
    kept = round(most * (100 - item.lateness.percent), 6)
    return kept, item.state == "graded", order(item.work) if item.work else None


def _with_result(
    item: ItemStanding, result: ExerciseResult, marks: list[Mark], attempts: Sequence[Work]
) -> ItemStanding:
    result, in_force, overtaken = apply_marks(marks, item.work, result, attempts)
    state: State = "graded"
    if any(part.status == "grader_error" for part in result.parts):
        state = "grader_error"
    elif any(part.status == "pending" and part.max_points for part in result.parts):
        state = "pending"
    return replace(
        item,
        state=state,
        result=result,
        marks=in_force,
        max_score=result.max_score,
        overtaken=overtaken,
    )
