"""Folders and bulk downloads, sorted by whose work they hold, and what else comes with them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from bayeslab.course.arrivals import read_arrivals
from bayeslab.course.attributions import Attribution
from bayeslab.course.download_groups import form_groups, holder_of
from bayeslab.course.folder import Course
from bayeslab.course.lti_links import Links
from bayeslab.course.matching import Matcher
from bayeslab.course.participants import Participants
from bayeslab.course.records import StoredWork, Student, Submission
from bayeslab.course.regrouping import Groups
from bayeslab.course.senders import Senders
from bayeslab.course.settings import Assignment
from bayeslab.course.worksheet_history import STAND_IN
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
        self._settled, self._drafts = settled, drafts
        self._lacks_zip = bool(tables) and not sources
        self._match(sources, tables)
        has_roster = course.roster.export() or Links(course).classes()
        if not has_roster and self._enrol_folders():
            self._match(sources, tables)
        for label in settling.keys() - {whose.label for whose, _ in self.groups}:
            raise UserError(f"Nothing in these paths is labelled {label!r}. Copy it from the list.")
        with course.db.transaction():
            self._participants.reveal()
            for label, student in settling.items():
                course.gradebook.match(assignment.name, label, student)
            self._form_groups()
        self._teams = Groups(course.gradebook.groups(assignment.name))

    @property
    def unmatched(self) -> list[Unmatched]:
        found: dict[str, Unmatched] = {}
        for whose, pieces in self.groups:
            if not whose.students:
                listed = found.setdefault(whose.label, Unmatched(whose.label, [], [], whose.reason))
                listed.candidates.extend(c for c in whose.candidates if c not in listed.candidates)
                listed.files.extend(piece.entry.name for piece in pieces)
        return list(found.values())

    def holder(self, whose: Attribution) -> str:
        return holder_of(self._teams, whose)

    def stored(self, whose: Attribution, submission: Submission) -> None:
        stated = [self._stated[student] for student in whose.students if student in self._stated]
        if moment := max(stated, key=self.course.gradebook.in_zone, default=None):
            self.course.gradebook.note_arrival(submission.id, "stated_at", moment)
            self._timed.update(whose.students)
        if whose.other_name and submission.student not in self._teams.names:
            self._other_names.append(whose.label)
        if submission.student.startswith(STAND_IN):
            self._accept_numbers(submission)

    def finish(self) -> None:
        book = self.course.gradebook
        with self.course.db.transaction():
            self.notes += self._participants.finish()
            self._set_drafts_aside()
            for submission in book.filed_under_groups(self.assignment.name):
                self._accept_numbers(submission)
            for student in sorted(self._stated.keys() - self._timed):
                shared = [work.submission for work in book.work_of(self.assignment.name, student)]
                theirs = [each for each in shared if each.student == student] or shared
                if newest := max(theirs, key=lambda each: each.id, default=None):
                    book.note_arrival(newest.id, "stated_at", self._stated[student])
        if any(s.startswith(STAND_IN) for whose, _ in self.groups for s in whose.students):
            self.notes.append(
                "This download is anonymous, so its work is graded by participant number, on the "
                "numbers in each file. Once Moodle has revealed the names, give the new worksheet "
                "to this command: the work moves to the students, and is judged on their own."
            )
        if self._lacks_zip:
            self.notes.append(
                "A worksheet holds no work, and its times go only to the work that comes with it. "
                f"Give Moodle's zip too: `bayeslab grade {self.assignment.name} ZIP WORKSHEET`."
            )
        if self._other_names:
            self.notes.append(
                f"Canvas's name is not the student's in: {', '.join(self._other_names)}. If these "
                "are groups, only one member of each has the work. Export the group set in Canvas, "
                f"and give that file to `bayeslab groups {self.assignment.name}`."
            )

    def _match(self, sources: Sequence[Path], tables: Sequence[Path]) -> None:
        senders = Senders(self.course.roster, self._participants)
        matcher = Matcher(senders, self._settled, self._drafts)
        # Nothing in a worksheet names its zip, so as many of each are paired in their order.
        worksheets = dict(zip(sources, tables, strict=True)) if len(sources) == len(tables) else {}
        for path in sources:
            matcher.add(path, worksheets.get(path))
        self.groups, self.unreadable = matcher.groups(), matcher.unreadable

    def _form_groups(self) -> None:
        matched = [(whose, pieces) for whose, pieces in self.groups if whose.students]
        claims = [whose for whose, _ in matched]
        stated = self._participants.groups(pieces[0].prefix for _, pieces in matched)
        for student in {*filter(stated.get, stated), *(s for c in claims for s in c.students)}:
            self._participants.add_stand_in(student)
        self.notes += form_groups(self.course, self.assignment, stated, claims)

    def _set_drafts_aside(self) -> None:
        if not self._drafts and (who := set(self._participants.set_drafts_aside(self._settled))):
            self.notes.append(
                "Work that was graded before the worksheet came is a draft, and no longer counts "
                f"for: {', '.join(sorted(who))}. To count it, give the zip again with --drafts."
            )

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

    def _accept_numbers(self, submission: Submission) -> None:
        """Those of a member, in work that was stored before the group was known.

        Those of anonymous work can't be checked.
        """
        course, book = self.course, self.course.gradebook
        theirs = set(map(course.keyring.variant_of, self._teams.team(submission.student)))
        if submission.student in self._teams.names:
            theirs.add(course.keyring_for(self.assignment).variant_of(submission.student))
        if submission.student.startswith(STAND_IN):
            theirs = set(course.keyring.variants) - {CLASSIC}
        for work in filter(_may_be_on_other_numbers, book.work_in(submission.id)):
            with suppress(UserError):
                header = read_work(work.file_name, book.data(work)).headers.get(work.exercise)
                if header and header.variant in theirs - {work.variant}:
                    book.accept_variant(work.id, header.variant)
                    book.forget_verdict(work.id)


def _may_be_on_other_numbers(work: StoredWork) -> bool:
    parts = work.result.parts if work.result else []
    return not parts or any(part.status == "pending" and not part.written for part in parts)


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
