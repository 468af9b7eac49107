"""An assignment's grades as the file that an LMS takes."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.course.lms_names import LmsFile, lms_files
from bayeslab.course.records import RosterFile
from bayeslab.course.scores import STATE_LABELS, standings
from bayeslab.course.settings import Assignment
from bayeslab.course.worksheet_history import STAND_IN
from bayeslab.errors import UserError
from bayeslab.lms.downloads import moodle_sender
from bayeslab.lms.gradebooks import WRITERS, Filling
from bayeslab.lms.rosters import ClassList, read_roster
from bayeslab.lms.worksheets import Worksheet
from bayeslab.reports.pages import some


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
    out_of: float | None = None,
    missing_as_zero: bool = False,
) -> Upload:
    """Fill in `export`, or else the newest of that LMS's exports that the course has read."""
    export = export or course.roster.export(lms, assignment.name) or course.roster.export(lms)
    if export is None:
        what = "assignment's grading worksheet" if lms == "moodle" else "gradebook export"
        raise UserError(
            f"{lms.title()} takes back only its own file. Pass the {what} with --gradebook."
        )
    listed = read_roster(export.file_name, export.data, export.lms)
    if listed.lms != lms:
        raise UserError(f"{export.file_name} is not a {lms.title()} export with all its columns.")
    handed_in = lms_files(course, assignment.name, lms)
    rows = _rows_by_student(course, listed)
    blind = bool(listed.layout and listed.layout.blind)
    if listed.layout:
        theirs = _rows_of_senders(Worksheet(listed.table, listed.layout), handed_in)
        # Participant numbers belong to one assignment, so another's sheet would grade that one.
        if (handed_in and not theirs) or export.assignment not in (None, assignment.name):
            raise UserError(
                f"{export.file_name} is the worksheet of another Moodle assignment. "
                "Download this one's, and pass it with --gradebook."
            )
        named = {row for found in rows.values() for row in found}
        rows = {student: own for student, own in theirs.items() if own - named} | rows

    grades: dict[int, float] = {}
    maximum = 0.0
    left_out = defaultdict(list)
    for standing in standings(course, assignment):
        maximum, student = standing.max_total, standing.student.id
        if blind and student not in rows and standing.state == "missing":
            continue  # they may be any of the participants
        total = 0 if missing_as_zero and standing.state == "missing" else standing.total
        if total is None:
            left_out[STATE_LABELS[standing.state].lower()].append(student)
        elif student not in rows:
            why = f"not in {export.file_name}; pass a newer one with --gradebook"
            left_out[why].append(student)
        else:
            grades |= dict.fromkeys(rows[student], float(total))
    if blind and missing_as_zero:
        with_work = {row for found in rows.values() for row in found}
        grades |= {person.row: 0 for person in listed.people if person.row not in with_work}

    titles = [assignment.title, assignment.name]
    if lms == "blackboard":  # its downloads are named after the column
        titles += _blackboard_titles(handed_in)
    filling = Filling(listed, export.data, grades, maximum, titles, column, out_of)
    data = WRITERS[lms](filling)
    notes = [f"Left out ({why}): {some(students)}" for why, students in left_out.items()]
    name = f"{assignment.name}-{lms}{filling.suffix}"
    return Upload(name, data, filling.written, filling.notes + notes)


def _rows_by_student(course: Course, listed: ClassList) -> dict[str, set[int]]:
    rows = defaultdict(set)
    for person, student in zip(listed.people, identify(course.roster, listed), strict=True):
        if student:
            rows[student].add(person.row)
    return dict(rows)


def _rows_of_senders(sheet: Worksheet, handed_in: list[LmsFile]) -> dict[str, set[int]]:
    """By the participant numbers of the stored work, which is all that a blind sheet has."""
    rows: dict[str, set[int]] = {}
    for file in handed_in:
        sender = moodle_sender(file.prefix)
        if sender and (members := sheet.senders(sender.name, sender.number)):
            if sheet.group_called(sender.name):
                members = [each for each in members if STAND_IN + each.number == file.student]
            rows[file.student] = {each.row for each in members}
    return rows


def _blackboard_titles(handed_in: list[LmsFile]) -> list[str]:
    found = (re.match(r"(.+)_[^_]+_attempt_\d{4}", file.prefix) for file in handed_in)
    return [title for title, _ in Counter(match[1] for match in found if match).most_common(1)]
