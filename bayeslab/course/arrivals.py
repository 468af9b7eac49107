"""Arrival times that come apart from the work: in a Moodle worksheet, or in a table of times."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.course.records import RosterFile
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.lms.rosters import IDS, NAMES, clean, read_roster
from bayeslab.lms.tables import plain, read_table
from bayeslab.lms.times import read_time

STUDENT_TITLES = [*IDS, "email", "email address", *NAMES]
TIME_TITLES = [
    *("submitted at", "submitted", "submission time", "arrived at", "arrived", "arrival"),
    *("arrival time", "last modified (submission)", "timestamp", "time", "date"),
]


class Worksheets:
    """Moodle names files by a number that only the assignment's worksheet explains."""

    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.students: dict[str, str | None] = {}
        self._times: dict[str, str] = {}
        roster = course.roster
        kept = [roster.export("moodle"), roster.export("moodle", assignment.name)]
        # The numbers of another assignment are all different, so its worksheet does no harm.
        for file in dict.fromkeys(filter(None, kept)):
            sheet = read_roster(file.file_name, file.data)
            column = sheet.table.column("last modified (submission)")
            for person, student in zip(sheet.people, identify(roster, sheet), strict=True):
                if person.number and person.id:
                    self.students[person.number] = student
                if person.number and column is not None and file.assignment == assignment.name:
                    self._times[person.number] = sheet.table.rows[person.row][column]

    def arrival(self, label: str) -> datetime | None:
        with suppress(UserError):
            return read_time(self._times.get(label.rpartition("_")[2], ""))
        return None


def keep_worksheet(course: Course, assignment: Assignment, path: Path) -> None:
    data = path.read_bytes()
    advice = "Give a class list to `bayeslab roster`, and a table of times to --times."
    if not read_roster(path.name, data).is_worksheet:
        raise UserError(f"{path} is not a Moodle grading worksheet. {advice}")
    file = RosterFile("moodle", path.name, assignment.name, data)
    if file != course.roster.export("moodle", assignment.name):
        with course.db.transaction():
            course.roster.keep(file)


def read_arrivals(course: Course, path: Path) -> dict[str, datetime]:
    """Each student's time, by roster id."""

    def is_header(row: list[str]) -> bool:
        titles = set(map(plain, row))
        return all(titles & set(map(plain, some)) for some in (STUDENT_TITLES, TIME_TITLES))

    needs = "a student and a time, as in id,submitted_at"
    table = read_table(path.name, path.read_bytes(), is_header, needs)
    who = [column for title in STUDENT_TITLES if (column := table.column(title)) is not None]
    when = [table.column(*TIME_TITLES) or 0]
    if (day := table.column("date")) not in (None, when[0]) and when[0] == table.column("time"):
        when.insert(0, day or 0)
    directory, times = course.roster.directory(), {}
    for line, row in zip(table.lines, table.rows, strict=True):
        text = " ".join(clean(row[column]) for column in when).strip()
        if not text:
            continue
        try:
            cells = [clean(row[column]) for column in who]
            fits = (directory.by_id(cell) or directory.by_name(cell) for cell in cells)
            student = next((found.pop() for found in fits if len(found) == 1), None)
            if student is None:
                raise UserError(f"{cells[0]!r} is not one student on the roster.")
            moment = read_time(text)
            if times.setdefault(student, moment) != moment:
                raise UserError(f"{student} has two times. Keep that of the work you downloaded.")
        except UserError as error:
            raise UserError(f"{path}, row {line}: {error}") from error
    return times
