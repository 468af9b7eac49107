"""What Moodle's grading worksheets add to a download: who, in which group, and when."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from bayeslab.course.folder import Course
from bayeslab.course.lms_names import lms_files
from bayeslab.course.marks import pass_marks_on
from bayeslab.course.records import RosterFile, Student
from bayeslab.course.settings import Assignment
from bayeslab.course.withdrawal import set_draft_aside, submissions_of
from bayeslab.course.worksheet_extensions import follow_extensions
from bayeslab.course.worksheet_history import STAND_IN, ReadWorksheet, read_worksheets
from bayeslab.errors import UserError
from bayeslab.lms.downloads import Sender, moodle_sender
from bayeslab.lms.rosters import read_roster
from bayeslab.lms.worksheets import Participant


class Listed(Struct, frozen=True):
    """What a worksheet says of one folder in the download."""

    students: tuple[str, ...]
    group: str
    draft: bool
    submitted_at: datetime | None
    fresh: bool  # as the worksheet is
    given: bool  # the worksheet came with the download


class Participants:
    """Moodle names files by numbers that only the assignment's worksheet explains."""

    def __init__(self, course: Course, assignment: Assignment, given: Sequence[Path]) -> None:
        self.course, self.assignment = course, assignment
        self._files = {path: _worksheet(path, assignment) for path in given}
        files = list(self._files.values())
        self._read = read_worksheets(course, assignment.name, files)
        self._given = [sheet for sheet in self._read if sheet.file in files]
        self._newest = {n: sheet for sheet in reversed(self._read) for n in sheet.students}
        self._revealed = {
            STAND_IN + number: student
            for sheet in reversed(self._read)
            for number, student in sheet.students.items()
            if student and not sheet.layout.blind
        }

    @property
    def has_worksheet(self) -> bool:
        return bool(self._read)

    def has_number(self, number: str) -> bool:
        return number in self._newest

    def listed(self, sender: Sender, worksheet: Path | None = None) -> Listed | None:
        """A download's times are in its own worksheet, and its groups are in the newest.

        `worksheet` says which of several that were given is the download's own.
        """
        given = [
            s for s in self._given if not worksheet or s.file.data == self._files[worksheet].data
        ]
        fitting = (s for s in (*given, *self._read) if _members(s, sender))
        if not (sheet := next(fitting, None)):
            return None
        members, group = _members(sheet, sender), sheet.group_called(sender.name)
        present = [
            (newest, member.number)
            for member in members
            if (newest := self._newest[member.number]) is sheet
            or not group
            or member.number in [each.number for each in _members(newest, sender)]
        ]
        students = {self._student(*each) or self._student(sheet, each[1]) for each in present}
        times = [member.submitted_at for member in members if member.submitted_at]
        return Listed(
            students=tuple(sorted(students - {""})),
            group=group,
            draft=any(member.draft for member in members),
            submitted_at=max(times, default=None),
            fresh=sheet.fresh,
            given=sheet in given,
        )

    def groups(self, prefixes: Iterable[str]) -> dict[str, str]:
        """What is new of each student's group, which is empty for none.

        `prefixes` are those of the files that are about to be stored.
        """
        stored = self._stored_senders()
        senders = stored | set(filter(None, map(moodle_sender, prefixes)))
        return {
            student: group
            for sheet in reversed(self._listing(senders))
            if sheet.fresh or not stored
            for number, group in sheet.groups([sender.name for sender in senders]).items()
            if self._newest[number] is sheet and (student := self._student(sheet, number))
        }

    def add_stand_in(self, student: str) -> None:
        """Anonymous work is kept under its participant number until Moodle reveals the name."""
        if student.startswith(STAND_IN) and not self.course.roster.get(student):
            name = f"Participant {student.removeprefix(STAND_IN)}"
            identity = {"anonymous": {"assignment": self.assignment.name}}
            self.course.roster.save(Student(student, name, enrolled=False, identity=identity))

    def reveal(self) -> None:
        """Move the stand-ins' work to the students whom a worksheet now names."""
        book, name = self.course.gradebook, self.assignment.name
        for file in lms_files(self.course, name, "moodle"):
            if student := self._revealed.get(file.student):
                (book.reassign if file.group else book.match)(name, file.label, student)
                pass_marks_on(self.course, name, file.student, student)
        groups = book.groups(name)
        if not self._revealed.keys().isdisjoint(groups):
            book.set_groups(name, {self._revealed.get(s, s): g for s, g in groups.items()})

    def set_drafts_aside(self, settled: Collection[str]) -> Iterator[str]:
        """Those that were stored before any worksheet could tell. Gives their students."""
        if not any(sheet.fresh for sheet in self._given):
            return
        earlier = [sheet for sheet in self._read if not sheet.fresh]
        for submission in submissions_of(self.course, self.assignment):
            sender = moodle_sender(submission.prefix)
            listed = self.listed(sender) if sender and submission.label not in settled else None
            if sender and listed and listed.draft and listed.fresh:
                known = submission.arrived_at and any(_members(each, sender) for each in earlier)
                if not known and set_draft_aside(self.course, self.assignment, submission.id):
                    yield from listed.students

    def finish(self) -> Iterator[str]:
        """Once the work is stored. Gives what the instructor should be told."""
        roster, senders = self.course.roster, self._stored_senders()
        own = self._listing(senders)
        for sheet in reversed(self._given):
            name = sheet.file.file_name
            if senders and sheet not in own:
                yield (
                    f"{name} lists none of this assignment's work, so it was not used. "
                    "Moodle numbers each assignment anew: download this one's worksheet."
                )
            elif not sheet.fresh and any(self._newest[n] is not sheet for n in sheet.students):
                yield (
                    f"{name} is not the newest worksheet, so groups and extensions stay as they "
                    "are. To change them, use `bayeslab groups` and `bayeslab extend`."
                )
            elif sheet.file != roster.export("moodle", self.assignment.name):
                roster.keep(sheet.file)
        if own and not own[0].layout.english:
            yield (
                f"{own[0].file.file_name} is not in English, so its times, extensions and drafts "
                "were not read. To use them, add &lang=en to the address of Moodle's page, "
                "download the worksheet there, and give it to this command."
            )
        yield from follow_extensions(self.course, self.assignment, own)

    def _student(self, sheet: ReadWorksheet, number: str) -> str:
        student = sheet.students.get(number) or ""
        return self._revealed.get(student, student)

    def _stored_senders(self) -> set[Sender]:
        handed_in = lms_files(self.course, self.assignment.name, "moodle")
        return set(filter(None, (moodle_sender(file.prefix) for file in handed_in)))

    def _listing(self, senders: Collection[Sender]) -> list[ReadWorksheet]:
        """This assignment's own worksheets."""
        return [sheet for sheet in self._read if any(_members(sheet, each) for each in senders)]


def _members(sheet: ReadWorksheet, sender: Sender) -> list[Participant]:
    return sheet.senders(sender.name, sender.number)


def _worksheet(path: Path, assignment: Assignment) -> RosterFile:
    data = path.read_bytes()
    if not read_roster(path.name, data, "moodle").is_worksheet:
        raise UserError(
            f"{path} is not a Moodle grading worksheet. "
            "Give a class list to `bayeslab roster`, and a table of times to --times."
        )
    return RosterFile("moodle", path.name, assignment.name, data)
