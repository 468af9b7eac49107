"""An assignment's Moodle worksheets, in the order that Moodle wrote them as far as they show it."""

from collections.abc import Sequence

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.course.records import RosterFile
from bayeslab.lms.rosters import ClassList, read_roster
from bayeslab.lms.worksheets import Layout, Worksheet

STAND_IN = "anonymous-"  # and then the participant's number


class ReadWorksheet(Worksheet):
    def __init__(self, course: Course, file: RosterFile, listed: ClassList, layout: Layout) -> None:
        super().__init__(listed.table, layout)
        self.file = file
        self.fresh = False  # it is read for the first time, and none is known to be newer
        self.students = {
            person.number: STAND_IN + person.number if layout.blind and not person.id else student
            for person, student in zip(listed.people, identify(course.roster, listed), strict=True)
        }


def read_worksheets(
    course: Course, assignment: str, given: Sequence[RosterFile]
) -> list[ReadWorksheet]:
    """Newest first. One that was read before keeps its place, under whatever name it comes."""
    # The class list may be this assignment's worksheet. If not, none of its numbers will fit.
    newest = course.roster.export("moodle")
    kept = [newest] if newest and newest.assignment is None else []
    kept += course.roster.worksheets(assignment)
    own = {file.data for file in kept if file.assignment}
    ordered: list[ReadWorksheet] = []
    for file in {file.data: file for file in (*kept, *given)}.values():
        listed = read_roster(file.file_name, file.data, "moodle")
        if not listed.layout:
            continue
        sheet = ReadWorksheet(course, file, listed, listed.layout)
        newer = [place for place, other in enumerate(ordered, 1) if other.is_newer_than(sheet)]
        sheet.fresh = file in given and file.data not in own and not newer
        ordered.insert(max(newer, default=0), sheet)
    return ordered
