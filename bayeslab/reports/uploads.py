"""An assignment's grades and feedback as files that an LMS takes."""

import re
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import IO

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.course.records import RosterFile
from bayeslab.course.scores import standings
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.lms.gradebooks import WRITERS, Sheet
from bayeslab.lms.rosters import ClassList, read_roster
from bayeslab.reports.feedback import feedback_page
from bayeslab.reports.pages import STATES, page_name, some

TAKES_FEEDBACK = ("canvas", "moodle", "brightspace")


@dataclass(frozen=True)
class Upload:
    file_name: str
    data: bytes
    students: int
    notes: list[str]


def lms_upload(
    course: Course,
    assignment: Assignment,
    lms: str,
    *,
    export: RosterFile | None = None,
    column: str | None = None,
    missing_as_zero: bool = False,
) -> Upload:
    """Fill in `export`, or else the newest of that LMS's exports that the course has read."""
    export = export or course.roster.export(lms, assignment.name) or course.roster.export(lms)
    if export is None:
        what = "assignment's grading worksheet" if lms == "moodle" else "gradebook export"
        raise UserError(
            f"{lms.title()} takes back only its own file. Pass the {what} with --gradebook."
        )
    listed = read_roster(export.file_name, export.data, "moodle" if lms == "moodle" else None)
    if listed.lms != lms:
        raise UserError(f"{export.file_name} is not a {lms.title()} export with all its columns.")
    rows = defaultdict(list)
    for person, student in zip(listed.people, identify(course.roster, listed), strict=True):
        rows[student].append(person.row)
    prefixes = _prefixes(course, assignment, lms)
    if listed.is_worksheet:
        _require_own_worksheet(export, listed, assignment, prefixes)

    grades: dict[int, float] = {}
    maximum = 0.0
    left_out = defaultdict(list)
    for standing in standings(course, assignment):
        maximum, student = standing.max_total, standing.student.id
        total = 0 if missing_as_zero and standing.state == "missing" else standing.total
        if total is None:
            left_out[STATES[standing.state].lower()].append(student)
        elif student not in rows:
            left_out[f"not in {export.file_name}; pass a newer one with --gradebook"].append(
                student
            )
        else:
            grades |= dict.fromkeys(rows[student], float(total))

    titles = [assignment.title, assignment.name]
    if lms == "blackboard":  # its downloads are named after the column
        titles += _blackboard_titles(prefixes)
    sheet = Sheet(listed, export.data, grades, maximum, titles, column)
    data = WRITERS[lms](sheet)
    notes = [f"Left out ({why}): {some(students)}" for why, students in left_out.items()]
    name = f"{assignment.name}-{lms}{sheet.suffix}"
    return Upload(name, data, sheet.written, sheet.notes + notes)


def write_feedback_zip(
    course: Course, assignment: Assignment, stream: IO[bytes], figures: bool
) -> Counter[str]:
    """A page for each student who handed anything in. Counts them by the LMS that named them."""
    prefixes = {lms: _prefixes(course, assignment, lms) for lms in TAKES_FEEDBACK}
    owners = Counter(prefix for found in prefixes.values() for prefix in found.values())
    named: Counter[str] = Counter()
    book = course.gradebook
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for standing in standings(course, assignment):
            student = standing.student.id
            if standing.state == "missing" and not book.submissions(assignment.name, student):
                continue
            system, name = "", page_name(student)
            for lms, found in prefixes.items():
                prefix = found.get(student)
                if prefix and owners[prefix] == 1 and not re.search(r"^/|\.\./|\\", prefix):
                    system, name = lms, f"{prefix}feedback.html"
            archive.writestr(name, feedback_page(course, standing, figures=figures))
            named[system] += 1
    return named


def _prefixes(course: Course, assignment: Assignment, lms: str) -> dict[str, str]:
    """What the LMS put before the name of each student's newest file."""
    sql = """SELECT student, prefix FROM submissions
        WHERE assignment = ? AND source = ? AND prefix != '' ORDER BY arrived_at, id"""
    return dict(course.db.rows(sql, assignment.name, lms))


def _blackboard_titles(prefixes: dict[str, str]) -> list[str]:
    found = (re.match(r"(.+)_[^_]+_attempt_\d{4}", prefix) for prefix in prefixes.values())
    return [title for title, _ in Counter(match[1] for match in found if match).most_common(1)]


def _require_own_worksheet(
    export: RosterFile, listed: ClassList, assignment: Assignment, prefixes: dict[str, str]
) -> None:
    """Participant numbers belong to one assignment, so another's sheet would grade that one."""
    found = (re.search(r"_(\d+)_assignsubmission_", prefix) for prefix in prefixes.values())
    handed_in = {match[1] for match in found if match}
    strangers = handed_in and handed_in.isdisjoint(person.number for person in listed.people)
    if strangers or export.assignment not in (None, assignment.name):
        raise UserError(
            f"{export.file_name} is the worksheet of another Moodle assignment. "
            "Download this one's, and pass it with --gradebook."
        )
