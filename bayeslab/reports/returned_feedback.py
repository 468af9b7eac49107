"""The feedback pages as a zip, named so that an LMS hands each to the right student."""

import re
import zipfile
from collections import Counter, defaultdict
from typing import IO

from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.lms_names import LmsFile, lms_files
from bayeslab.course.scores import Standing, standings
from bayeslab.course.settings import Assignment
from bayeslab.lms.feedback_files import feedback_like
from bayeslab.reports.feedback import feedback_page
from bayeslab.reports.pages import page_name

TAKES_FEEDBACK = ("canvas", "moodle", "brightspace")


def write_feedback_zip(
    course: Course, assignment: Assignment, stream: IO[bytes], figures: bool
) -> Counter[str]:
    """A page for each student who handed anything in. Counts them by the LMS that named them."""
    newest = {
        file.student: (lms, file)
        for lms in TAKES_FEEDBACK
        for file in lms_files(course, assignment.name, lms)
        if not re.search(r"^/|\.\./|\\", file.prefix)
    }
    readers: dict[str, list[Standing]] = defaultdict(list)
    for standing in standings(course, assignment):
        student = standing.student.id
        if standing.state != "missing" or course.gradebook.submissions(assignment.name, student):
            readers[newest[student][1].prefix if student in newest else ""].append(standing)

    named: Counter[str] = Counter()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for prefix, members in readers.items():
            if prefix:
                lms, file = newest[members[0].student.id]
                if returned := _for_lms(course, lms, file, members, figures):
                    archive.writestr(*returned)
                    named[lms] += len(members)
                    continue
            for member in members:
                page = feedback_page(course, member, figures=figures)
                archive.writestr(page_name(member.student.id), page)
                named[""] += 1
    return named


def _for_lms(
    course: Course, lms: str, file: LmsFile, members: list[Standing], figures: bool
) -> tuple[str, bytes] | None:
    """A group reads one file, so it gets none if its members' feedback differs."""
    if len(members) > 1:
        names = ", ".join(member.student.name or member.student.id for member in members)
        members = [replace(m, student=replace(m.student, name=names)) for m in members]
    page, *others = {feedback_page(course, member, figures=figures) for member in members}
    if others:
        return None
    if lms != "canvas":
        return f"{file.prefix}feedback.html", page.encode()
    # Canvas gives what comes back the name of the student's own file.
    suffix = "".join(re.findall(r"\.\w+$", file.name.lower()))
    data = feedback_like(suffix, page)
    return None if data is None else (f"{file.prefix}feedback{suffix}", data)
