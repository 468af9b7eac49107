"""Arrival times that come apart from the work: in a Moodle worksheet, or in a table of times."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.course.records import RosterFile, Submission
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

    def __init__(self, course: Course, assignment: Assignment, given: Sequence[Path]) -> None:
        self.book, roster = course.gradebook, course.roster
        self.students: dict[str, str | None] = {}
        self._times: dict[str, tuple[str, bool]] = {}
        self._given = [_worksheet(path, assignment) for path in given]
        # The numbers of another assignment are all different, so its worksheet does no harm.
        kept = [roster.export("moodle"), roster.export("moodle", assignment.name)]
        self.new = [file for file in self._given if file not in kept]
        for file in dict.fromkeys(filter(None, kept + self._given)):
            sheet = read_roster(file.file_name, file.data)
            column = sheet.table.column("last modified (submission)")
            for person, student in zip(sheet.people, identify(roster, sheet), strict=True):
                if person.number and person.id:
                    self.students[person.number] = student
                if person.number and column is not None:
                    cell = sheet.table.rows[person.row][column]
                    self._times[person.number] = cell, file in self.new

    def arrival(self, submission: Submission, label: str) -> datetime | None:
        """The worksheet's time, unless it must be that of other work by the same student."""
        text, new = self._times.get(label.rpartition("_")[2], ("", False))
        try:
            written = read_time(text)
        except UserError:
            return None
        moment = self.book.in_zone(written)
        if submission.arrived_at:
            return written if new and moment <= submission.stored_at else None
        theirs = self.book.submissions(submission.assignment, submission.student)
        return None if any(other.arrived_at == moment for other in theirs) else written


def _worksheet(path: Path, assignment: Assignment) -> RosterFile:
    data = path.read_bytes()
    if not read_roster(path.name, data).is_worksheet:
        raise UserError(
            f"{path} is not a Moodle grading worksheet. "
            "Give a class list to `bayeslab roster`, and a table of times to --times."
        )
    return RosterFile("moodle", path.name, assignment.name, data)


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
    directory = course.roster.directory()
    times: dict[str, datetime] = {}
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
    if not times:
        raise UserError(f"{path} has a header but no times.")
    return times
