"""A table of arrival times, for work that came without them."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from bayeslab.course.folder import Course
from bayeslab.errors import UserError
from bayeslab.lms.rosters import IDS, NAMES, clean
from bayeslab.lms.table_reading import plain, read_table
from bayeslab.lms.times import read_time

STUDENT_TITLES = [*IDS, "email", "email address", *NAMES]
TIME_TITLES = [
    *("submitted at", "submitted", "submission time", "arrived at", "arrived", "arrival"),
    *("arrival time", "last modified (submission)", "timestamp", "time", "date"),
]
FURTHEST_ZONE = timedelta(hours=14)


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
    latest = datetime.now(UTC) + FURTHEST_ZONE * (not course.settings.timezone)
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
            if course.gradebook.in_zone(moment) > latest:
                raise UserError(f"{text} is in the future. Check the date and its time zone.")
            if times.setdefault(student, moment) != moment:
                raise UserError(f"{student} has two times. Keep that of the work you downloaded.")
        except UserError as error:
            raise UserError(f"{path}, row {line}: {error}") from error
    if not times:
        raise UserError(f"{path} has a header but no times.")
    return times
