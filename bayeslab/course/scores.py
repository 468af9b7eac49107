"""From stored facts to grades. Nothing here is saved, so a change of policy applies at once."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.attempts import AttemptChooser, ItemStanding, State
from bayeslab.course.folder import Course
from bayeslab.course.policy import NEVER, Terms, lateness, terms_for
from bayeslab.course.records import StoredWork, Student, Submission
from bayeslab.course.settings import Assignment

__all__ = [
    "STATE_LABELS", "UNSETTLED", "ItemStanding", "Standing", "State",
    "slip_days_left", "standing", "standings", "term_standings",
]  # fmt: skip
UNSETTLED: tuple[State, ...] = (
    "grader_error", "unread", "outdated", "needs_libraries", "queued", "pending",
)  # fmt: skip
STATE_LABELS: dict[str, str] = {
    "graded": "Graded",
    "missing": "No work",
    "queued": "Not graded yet",
    "pending": "Waits for a mark",
    "grader_error": "Grader error",
    "needs_libraries": "Waits for a library",
    "outdated": "Waits for regrading",
    "unread": "Waits for its files to be read again",
}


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
    def latest(self) -> StoredWork | None:
        """The newest work that counts."""
        counted = (item.work for item in self.items if item.work)
        return max(counted, key=lambda work: work.order, default=None)

    @property
    def slip_days(self) -> int:
        """One slip day covers all of an assignment's exercises."""
        return max(item.slip_days for item in self.items)


def standings(
    course: Course, assignment: Assignment, students: Iterable[Student] | None = None
) -> Iterator[Standing]:
    """Of these students, or else of everyone enrolled, by id, one at a time."""
    chosen = course.roster.graded_in(assignment.name) if students is None else students
    return (standing(course, assignment, student) for student in chosen)


def standing(
    course: Course,
    assignment: Assignment,
    student: Student,
    work: Sequence[StoredWork] | None = None,
) -> Standing:
    """Pass `work` to see what other verdicts than the stored ones would come to."""
    if work is None:
        work = course.gradebook.work_of(assignment.name, student.id)
    terms = terms_for(course, assignment, student.id)
    if _could_slip(terms, (attempt.submission for attempt in work)):
        terms = _with_slip_days(terms, slip_days_left(course, student, before=assignment))
    return _standing(course, terms, student, work)


def term_standings(course: Course, student: Student) -> dict[str, Standing]:
    """Of every assignment, in the order of course.toml."""
    left, found = course.settings.slip_days, {}
    for assignment in _by_due_date(course):
        terms = _with_slip_days(terms_for(course, assignment, student.id), left)
        work = course.gradebook.work_of(assignment.name, student.id)
        found[assignment.name] = _standing(course, terms, student, work)
        left -= found[assignment.name].slip_days
    return {name: found[name] for name in course.settings.assignments}


def slip_days_left(course: Course, student: Student, before: Assignment) -> int:
    left = course.settings.slip_days
    for assignment in _by_due_date(course):
        if not left or assignment.name == before.name:
            break
        terms = terms_for(course, assignment, student.id)
        if _could_slip(terms, course.gradebook.submissions(assignment.name, student.id)):
            work = course.gradebook.work_of(assignment.name, student.id)
            left -= _standing(course, _with_slip_days(terms, left), student, work).slip_days
    return left


def _by_due_date(course: Course) -> list[Assignment]:
    """The order in which slip days are spent."""
    return sorted(course.settings.assignments.values(), key=lambda each: each.due or NEVER)


def _could_slip(terms: Terms, submissions: Iterable[Submission]) -> bool:
    allowed = terms.assignment.slip_days
    return bool(allowed) and any(lateness(each, terms).percent for each in submissions)


def _with_slip_days(terms: Terms, left: int) -> Terms:
    return replace(terms, slip_days=min(left, terms.assignment.slip_days))


def _standing(
    course: Course, terms: Terms, student: Student, work: Sequence[StoredWork]
) -> Standing:
    assignment = terms.assignment
    chooser = AttemptChooser(course, terms, student.id, work)
    items = [chooser.standing(name) for name in assignment.items]
    states = {item.state for item in items if item.weight}
    state: State = "missing"
    if "unread" in states or any(item.work or item.result for item in items):
        state = next((state for state in UNSETTLED if state in states), "graded")
    possible = sum(item.max_score * item.weight for item in items)
    scale = assignment.points / possible if assignment.points and possible else 1
    earned = sum(item.earned for item in items)
    unpenalized = sum(item.score * item.weight for item in items)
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
