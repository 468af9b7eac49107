"""Folders and bulk downloads, sorted by whose work they hold, and what else comes with them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from bayeslab.course.arrivals import read_arrivals
from bayeslab.course.attributions import Attribution
from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Links
from bayeslab.course.matching import Matcher
from bayeslab.course.participants import STAND_IN, Participants
from bayeslab.course.records import Student, Submission
from bayeslab.course.senders import Senders
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.keys.model import CLASSIC
from bayeslab.lms.people import id_key
from bayeslab.work import read_work

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


class Unmatched(Struct, frozen=True):
    label: str
    candidates: list[str]
    files: list[str]
    reason: str = ""  # where there is more to say than who fits


class Sorting:
    """Store each of `groups`, calling `stored` for every submission, and then call `finish`."""

    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        paths: Sequence[Path],
        *,
        times: Path | None = None,
        assigned: Mapping[str, str] = {},
        drafts: bool = False,
    ) -> None:
        self.course, self.assignment = course, assignment
        self.notes: list[str] = []
        self.enrolled: list[Student] = []
        self._stated = read_arrivals(course, times) if times else {}
        self._timed: set[str] = set()
        self._other_names: list[str] = []
        settling = {label: course.roster.find(who).id for label, who in assigned.items()}
        sources, tables = _sources_and_tables(course, paths)
        self._participants = Participants(course, assignment, tables)
        settled = course.gradebook.matches(assignment.name) | settling
        self._match(sources, settled, drafts)
        has_roster = course.roster.export() or Links(course).classes()
        if not has_roster and self._enrol_folders():
            self._match(sources, settled, drafts)
        for label in settling.keys() - {whose.label for whose, _ in self.groups}:
            raise UserError(f"Nothing in these paths is labelled {label!r}. Copy it from the list.")
        with course.db.transaction():
            self._participants.reveal()
            for label, student in settling.items():
                course.gradebook.match(assignment.name, label, student)
            for whose, _ in self.groups:
                for student in whose.students:
                    self._participants.add_stand_in(student)

    @property
    def unmatched(self) -> list[Unmatched]:
        found: dict[str, Unmatched] = {}
        for whose, pieces in self.groups:
            if not whose.students:
                listed = found.setdefault(whose.label, Unmatched(whose.label, [], [], whose.reason))
                listed.candidates.extend(c for c in whose.candidates if c not in listed.candidates)
                listed.files.extend(piece.entry.name for piece in pieces)
        return list(found.values())

    def stored(self, whose: Attribution, submission: Submission) -> None:
        book = self.course.gradebook
        moment = self._stated.get(submission.student)
        if not moment and whose.source == "moodle":
            moment = self._participants.arrival(submission)
        if moment:
            book.state_arrival(submission.id, moment)
            self._timed.add(submission.student)
        authors = whose.students
        if whose.other_name:
            authors = tuple(book.teammates(self.assignment.name, submission.student))
            self._other_names += [whose.label] * (len(authors) == 1)
        if len(authors) > 1 or submission.student.startswith(STAND_IN):
            self._accept_numbers(authors, submission)

    def finish(self) -> None:
        book = self.course.gradebook
        with self.course.db.transaction():
            self.notes += self._participants.finish()
            for student in sorted(self._stated.keys() - self._timed):
                shared = [work.submission for work in book.work_of(self.assignment.name, student)]
                theirs = [each for each in shared if each.student == student] or shared
                if newest := max(theirs, key=lambda each: each.id, default=None):
                    book.state_arrival(newest.id, self._stated[student])
        if any(s.startswith(STAND_IN) for whose, _ in self.groups for s in whose.students):
            self.notes.append(
                "This download is anonymous, so its work is graded by participant number, on the "
                "numbers in each file. Once Moodle has revealed the names, give the new worksheet "
                "to this command: the work moves to the students, and is judged on their own."
            )
        if self._other_names:
            self.notes.append(
                f"Canvas's name is not the student's in: {', '.join(self._other_names)}. If these "
                "are groups, only one member of each has the work. Export the group set in Canvas, "
                f"and give that file to `bayeslab groups {self.assignment.name}`."
            )

    def _match(self, paths: Sequence[Path], settled: dict[str, str], drafts: bool) -> None:
        matcher = Matcher(Senders(self.course.roster, self._participants), settled, drafts)
        for path in paths:
            matcher.add(path)
        self.groups, self.unreadable = matcher.groups(), matcher.unreadable

    def _enrol_folders(self) -> bool:
        names = {
            id_key(name): name
            for whose, pieces in self.groups
            if not whose.students and whose.source == "folder"
            if not (name := whose.label.partition("/")[0]).startswith(pieces[0].entry.name + "@")
        }
        roster = self.course.roster
        known = roster.directory()
        self.enrolled = [Student(name) for name in names.values() if not known.by_id(name)]
        with self.course.db.transaction():
            for student in self.enrolled:
                roster.save(student)
        return bool(self.enrolled)

    def _accept_numbers(self, authors: Sequence[str], submission: Submission) -> None:
        """A group may work on any member's numbers. Those of anonymous work can't be checked."""
        course, book = self.course, self.course.gradebook
        theirs = set(map(course.keyring.variant_of, authors))
        if submission.student.startswith(STAND_IN):
            theirs = set(course.keyring.variants) - {CLASSIC}
        for work in book.work_in(submission.id):
            with suppress(UserError):
                header = read_work(work.file_name, book.data(work)).headers.get(work.exercise)
                if header and header.variant in theirs and work.result is None:
                    book.accept_variant(work.id, header.variant)


def _sources_and_tables(course: Course, paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    sources, tables = [], []
    for path in dict.fromkeys(paths):
        if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
            tables.append(path)
        elif course.folder.is_relative_to(path.resolve()):
            raise UserError(f"{path} holds the course itself. Name the submissions' own folder.")
        else:
            sources.append(path)
    return sources, tables
