"""The grade for the whole course, so far."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from bayeslab import terminal
from bayeslab.course.folder import Course
from bayeslab.course.records import Student
from bayeslab.course.scores import UNSETTLED, State, term_standings
from bayeslab.course.settings import Category
from bayeslab.lms.table_writing import write_table

Cell = str | float | None
BY_POINTS = {"": Category(weight=100)}  # for a course with no categories


class AssignmentLine(Struct, frozen=True):
    name: str
    title: str
    category: str
    state: State
    total: float | None  # 0 for missing work that is counted
    max_total: float
    counted: bool  # False for missing work that is not yet due
    dropped: bool
    extra_credit: bool  # within its category
    slip_days: int


class CategoryLine(Struct, frozen=True):
    name: str
    weight: float
    percent: float | None  # None while nothing in it counts, or something is unsettled


class CourseStanding(Struct, frozen=True):
    student: Student
    percent: float | None  # as for a category
    lines: list[AssignmentLine]
    categories: list[CategoryLine]
    slip_days_left: int | None


def course_standing(
    course: Course, student: Student, now: datetime, as_student: bool = False
) -> CourseStanding:
    """`as_student` leaves out what is not released to them, and what has its feedback held."""
    settings, lines = course.settings, {}
    term = term_standings(course, student)
    for name, found in term.items():
        terms, assignment = found.terms, found.terms.assignment
        if as_student and not (terms.is_released(now) and terms.shows_feedback(now)):
            continue
        # Until the class's work has been given to `grade`, nobody's is known to be missing.
        deadline = terms.due or terms.close or assignment.release
        is_due = deadline is None or now > deadline
        state = found.state
        if state == "missing" and course.roster.has_anonymous_work(name):
            state = "queued"
        counted = state != "missing" or (is_due and course.gradebook.has_work(name))
        category = settings.categories.get(assignment.category or "")
        lines[name] = AssignmentLine(
            *(name, assignment.title, assignment.category or "", state),
            total=0 if counted and state == "missing" else found.total,
            max_total=found.max_total,
            counted=counted,
            dropped=False,
            extra_credit=assignment.extra_credit and not (category and category.extra_credit),
            slip_days=found.slip_days,
        )
    categories, earned, weight, bonus, unsettled = [], 0.0, 0.0, 0.0, False
    for name, category in (settings.categories or BY_POINTS).items():
        theirs = [line for line in lines.values() if line.category == name and line.counted]
        share = None
        if any(line.state in UNSETTLED for line in theirs):
            unsettled = unsettled or bool(category.weight)
        else:
            share, dropped = _best_share(theirs, category.drop_lowest)
            lines |= {line.name: replace(line, dropped=True) for line in dropped}
        if share is not None and category.extra_credit:
            bonus += category.weight * share
        elif share is not None:
            earned, weight = earned + category.weight * share, weight + category.weight
        percent = None if share is None else round(100 * share, 4)
        categories.append(CategoryLine(name, category.weight, percent))
    spent = sum(found.slip_days for found in term.values())
    return CourseStanding(
        student=student,
        percent=None if unsettled or not weight else round(100 * earned / weight + bonus, 4),
        lines=list(lines.values()),
        categories=categories if settings.categories else [],
        slip_days_left=settings.slip_days - spent if settings.slip_days else None,
    )


def _best_share(
    lines: Sequence[AssignmentLine], drop: int
) -> tuple[float | None, list[AssignmentLine]]:
    """Points earned over points possible, without those whose dropping helps the most.

    The lowest percentage may be on a small assignment, and so not the best to drop. Ranking by
    the points above the share so far, until the share stops rising, finds the best (Dinkelbach).
    """
    extra = sum(line.total or 0 for line in lines if line.extra_credit)
    usual = [line for line in lines if not line.extra_credit and line.max_total]
    if not usual:
        return None, []
    drop, share = min(drop, len(usual) - 1), -1.0
    dropped: list[AssignmentLine] = []
    while True:
        ranked = sorted(usual, key=lambda line: (line.total or 0) - share * line.max_total)
        kept = ranked[drop:]
        earned = extra + sum(line.total or 0 for line in kept)
        better = earned / sum(line.max_total for line in kept)
        if better <= share:
            return share, dropped
        share, dropped = better, ranked[:drop]


def exported_table(course: Course, now: datetime) -> bytes:
    """Its totals tell of verdicts. An assignment that is still open stays open to new answers."""
    header, rows = course_table(course, now)
    for name, assignment in course.settings.assignments.items():
        dates = (assignment.due, *(section.due for section in assignment.sections.values()))
        if all(due < now for due in dates if due) and course.gradebook.has_work(name):
            course.gradebook.note_shown(name)
    return write_table([header, *rows])


def course_table(course: Course, now: datetime) -> tuple[list[str], list[list[Cell]]]:
    """A row for each student. An empty cell is a grade that is not known yet."""
    for name in course.settings.assignments:
        course.assignment(name)  # which reports a name that the packs or the roster lack
    settings, sections = course.settings, bool(course.roster.sections())
    drops = any(category.drop_lowest for category in settings.categories.values())
    header = ["id", "name", "email", *["section"] * sections]
    rows: list[list[Cell]] = []
    most = dict.fromkeys(settings.assignments, 0.0)
    for student in course.roster:
        found = course_standing(course, student, now)
        most |= {line.name: line.max_total for line in found.lines}
        waiting = [f"{line.name} ({line.state})" for line in found.lines if line.state in UNSETTLED]
        rows.append(
            [
                *(student.id, student.name, student.email),
                *[", ".join(student.sections)] * sections,
                *(line.total for line in found.lines),
                *(category.percent for category in found.categories),
                *[", ".join(line.name for line in found.lines if line.dropped)] * drops,
                *[found.slip_days_left] * bool(settings.slip_days),
                *(found.percent, ", ".join(waiting)),
            ]
        )
    header += [f"{name} (of {terminal.points(points)})" for name, points in most.items()]
    header += [f"{name} %" for name in settings.categories]
    header += [*["dropped"] * drops, *["slip days left"] * bool(settings.slip_days)]
    return [*header, "course grade %", "waiting for"], rows
