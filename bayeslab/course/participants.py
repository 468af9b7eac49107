"""What Moodle's grading worksheets add to a download: who, when, and with what extension."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.course.lms_names import lms_files
from bayeslab.course.policy import for_section, terms_for
from bayeslab.course.records import Extension, RosterFile, Student, Submission
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.lms.downloads import Sender, moodle_sender
from bayeslab.lms.rosters import read_roster
from bayeslab.lms.worksheets import Participant, Worksheet

STAND_IN = "anonymous-"  # and then the participant's number
GRANTED_BY = "Moodle worksheet"


class Listed(Struct, frozen=True):
    """What a worksheet says of one folder in the download."""

    students: tuple[str, ...]
    draft: bool
    submitted_at: datetime | None
    fresh: bool  # the worksheet has not been read before


class ReadWorksheet:
    def __init__(self, course: Course, file: RosterFile) -> None:
        self.file = file
        listed = read_roster(file.file_name, file.data, "moodle")
        self.sheet = Worksheet(listed.table, listed.layout) if listed.layout else None
        self.blind = bool(listed.layout and listed.layout.blind)
        self.students = {
            person.number: STAND_IN + person.number if self.blind and not person.id else student
            for person, student in zip(listed.people, identify(course.roster, listed), strict=True)
        }

    def senders(self, sender: Sender) -> list[Participant]:
        return self.sheet.senders(sender.name, sender.number) if self.sheet else []


class Participants:
    """Moodle names files by numbers that only the assignment's worksheet explains."""

    def __init__(self, course: Course, assignment: Assignment, given: Sequence[Path]) -> None:
        self.course, self.assignment = course, assignment
        own = course.roster.export("moodle", assignment.name)
        files = [_worksheet(path, assignment) for path in given]
        self._new = [file for file in files if file != own]
        # The class list may be this assignment's worksheet. If not, none of its numbers will fit.
        newest = course.roster.export("moodle")
        kept = [newest if newest and newest.assignment is None else None, own]
        newest_first = dict.fromkeys(filter(None, reversed(kept + files)))
        read = [ReadWorksheet(course, file) for file in newest_first]
        self._read = [each for each in read if each.sheet]
        self._revealed = {
            STAND_IN + number: student
            for each in reversed(self._read)
            for number, student in each.students.items()
            if student and not each.blind
        }

    @property
    def has_worksheet(self) -> bool:
        return bool(self._read)

    def has_number(self, number: str) -> bool:
        return any(number in each.students for each in self._read)

    def listed(self, sender: Sender) -> Listed | None:
        for each in self._read:
            if members := each.senders(sender):
                found = filter(None, (each.students.get(member.number) for member in members))
                students = {self._revealed.get(student, student) for student in found}
                times = [member.submitted_at for member in members if member.submitted_at]
                return Listed(
                    tuple(sorted(students)),
                    any(member.draft for member in members),
                    max(times, default=None),
                    each.file in self._new,
                )
        return None

    def arrival(self, submission: Submission) -> datetime | None:
        """The worksheet's time, unless it must be that of other work by the same student."""
        sender, book = moodle_sender(submission.prefix), self.course.gradebook
        listed = self.listed(sender) if sender else None
        if not listed or not listed.submitted_at:
            return None
        moment = book.in_zone(listed.submitted_at)
        if submission.arrived_at:
            return listed.submitted_at if listed.fresh and moment <= submission.stored_at else None
        theirs = book.submissions(submission.assignment, submission.student)
        taken = any(o.arrived_at == moment and o.student == submission.student for o in theirs)
        return None if taken else listed.submitted_at

    def add_stand_in(self, student: str) -> None:
        """Anonymous work is kept under its participant number until Moodle reveals the name."""
        if student.startswith(STAND_IN) and not self.course.roster.get(student):
            name = f"Participant {student.removeprefix(STAND_IN)}"
            identity = {"anonymous": {"assignment": self.assignment.name}}
            self.course.roster.save(Student(student, name, enrolled=False, identity=identity))

    def reveal(self) -> None:
        """Move the stand-ins' work to the students whom a worksheet now names."""
        for file in lms_files(self.course, self.assignment.name, "moodle"):
            if student := self._revealed.get(file.student):
                self.course.gradebook.match(self.assignment.name, file.label, student)

    def finish(self) -> Iterator[str]:
        """Once the work is stored. Gives what the instructor should be told."""
        handed_in = lms_files(self.course, self.assignment.name, "moodle")
        senders = list(filter(None, (moodle_sender(file.prefix) for file in handed_in)))
        own = [each for each in self._read if any(map(each.senders, senders))]
        for file in self._new:
            if senders and not any(each.file == file for each in own):
                yield (
                    f"{file.file_name} lists none of this assignment's work, so it was not used. "
                    "Moodle numbers each assignment anew: download this one's worksheet."
                )
            else:
                self.course.roster.keep(file)
        if own and own[0].sheet and not own[0].sheet.layout.english:
            yield (
                f"{own[0].file.file_name} is not in English, so its times, extensions and drafts "
                "were not read. To use them, add &lang=en to the address of Moodle's page, "
                "download the worksheet there, and give it to this command."
            )
        elif own and (granted := list(self._extend(own[0]))):
            yield f"Due dates taken from the worksheet for: {', '.join(granted)}."

    def _extend(self, read: ReadWorksheet) -> Iterator[str]:
        """Follow Moodle's dates, except where the instructor has set one since, or a later one."""
        course, assignment, book = self.course, self.assignment, self.course.gradebook
        if not assignment.due or not read.sheet:
            return
        usual = assignment.due.astimezone(course.settings.zone).replace(tzinfo=None)
        dates = read.sheet.own_dates(usual)
        for number, student in read.students.items():
            if not student or not course.roster.get(student):
                continue
            history = book.extensions(assignment.name, student)
            from_moodle = [e.due for e in history if e.author == GRANTED_BY]
            due = book.in_zone(dates[number]) if number in dates else None
            if due and due <= (for_section(course, assignment, student).due or due):
                due = None
            if due == (from_moodle[-1] if from_moodle else None):
                continue
            if not history or history[-1].author != GRANTED_BY:
                present = terms_for(course, assignment, student).due
                if due is None or (present and due <= present):
                    continue
            now = datetime.now(UTC)
            book.add_extension(Extension(student, assignment.name, due, "", GRANTED_BY, now))
            yield student


def _worksheet(path: Path, assignment: Assignment) -> RosterFile:
    data = path.read_bytes()
    if not read_roster(path.name, data, "moodle").is_worksheet:
        raise UserError(
            f"{path} is not a Moodle grading worksheet. "
            "Give a class list to `bayeslab roster`, and a table of times to --times."
        )
    return RosterFile("moodle", path.name, assignment.name, data)
