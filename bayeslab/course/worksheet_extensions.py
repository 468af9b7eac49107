"""Following the due dates that Moodle's worksheets give to some students."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from bayeslab.course.folder import Course
from bayeslab.course.policy import NEVER, for_section, terms_for
from bayeslab.course.records import Extension
from bayeslab.course.settings import Assignment
from bayeslab.course.worksheet_history import ReadWorksheet

GRANTED_BY = "Moodle worksheet"


def follow_extensions(
    course: Course, assignment: Assignment, sheets: Sequence[ReadWorksheet]
) -> Iterator[str]:
    """`sheets` are newest first. Gives what the instructor should be told."""
    if not assignment.due:
        return
    usual = assignment.due.astimezone(course.settings.zone).replace(tzinfo=None)
    dates = {sheet: sheet.own_dates(usual) for sheet in reversed(sheets) if sheet.layout.english}
    numbers = {student: number for sheet in dates for number, student in sheet.students.items()}
    changed, in_doubt = [], []
    for student, number in numbers.items():
        if not student or not course.roster.get(student):
            continue
        listing = [sheet for sheet in dates if number in sheet.students]
        source = listing[0]
        for sheet in listing[1:]:
            had, has = dates[source].get(number), dates[sheet].get(number)
            # Time is taken away only by a worksheet that is known to be the newer.
            if not had or (has and has >= had) or sheet.is_newer_than(source):
                source = sheet
        if _follow(course, assignment, student, dates[source].get(number)):
            changed.append(student)
        if source is not listing[-1] and listing[-1].fresh:
            in_doubt.append(student)
    if changed:
        yield f"Due dates taken from the worksheet for: {', '.join(changed)}."
    if in_doubt:
        yield (
            f"An earlier worksheet gave more time to: {', '.join(in_doubt)}. Nothing in this one "
            "shows that it is newer, so they keep it. To take it back, run "
            f"`bayeslab extend {assignment.name} STUDENT --clear`."
        )


def _follow(course: Course, assignment: Assignment, student: str, date: datetime | None) -> bool:
    """Except where the instructor has set a date since, or a later one."""
    book = course.gradebook
    history = book.extensions(assignment.name, student)
    from_moodle = [e.due for e in history if e.author == GRANTED_BY]
    due = book.in_zone(date) if date else None
    if due and due <= (for_section(course, assignment, student).due or NEVER):
        due = None
    if due == (from_moodle[-1] if from_moodle else None):
        return False
    if not history or history[-1].author != GRANTED_BY:
        present = terms_for(course, assignment, student).due
        if due is None or (present and due <= present):
            return False
    book.add_extension(Extension(student, assignment.name, due, "", GRANTED_BY, datetime.now(UTC)))
    return True
