"""Storing folders and bulk downloads. Doing it again, whole or in part, changes nothing."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import combinations, groupby
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.attributions import Attribution, Piece
from bayeslab.course.folder import Course
from bayeslab.course.intake import add_found, search_stored, sort_for
from bayeslab.course.moodle_times import note_time, same_upload, without_others_time
from bayeslab.course.recognition import Files, Sorted
from bayeslab.course.records import Student, Submission
from bayeslab.course.settings import Assignment
from bayeslab.course.sorting import TABLE_SUFFIXES, Sorting, Unmatched
from bayeslab.course.unread import MADE_FOR, lapsed_reasons
from bayeslab.course.withdrawal import restore_draft
from bayeslab.files import digest_of
from bayeslab.lms.archives import unpack

COMMIT_SECONDS = 0.25  # the longest that a running server waits for the gradebook


class UnusedFile(Struct, frozen=True):
    student: str | None
    file: str
    reason: str


class Intake(Struct):
    new: int = 0
    known: int = 0
    unused: list[UnusedFile] = []
    unmatched: list[Unmatched] = []
    enrolled: list[Student] = []  # from their folders' names, in a course with no roster
    dropped: list[Student] = []  # handed work in, but are no longer on the roster
    withdrawn: list[Student] = []  # whose work here was withdrawn earlier, and stays so
    notes: list[str] = []


def take_in(
    course: Course,
    assignment: Assignment,
    paths: Sequence[Path],
    *,
    times: Path | None = None,
    assigned: Mapping[str, str] = {},
    drafts: bool = False,
    any_assignment: bool = False,
    skip_unused: bool = False,
) -> Intake:
    """`assigned` gives the student for each label that could not be matched, and is remembered."""
    sorting = Sorting(course, assignment, paths, times=times, assigned=assigned, drafts=drafts)
    intake = Intake(
        unused=[UnusedFile(None, name, reason) for name, reason in sorting.unreadable],
        unmatched=sorting.unmatched,
        enrolled=sorting.enrolled,
    )
    sources = (path.resolve() for path in paths if path.suffix.lower() not in TABLE_SUFFIXES)
    download = "\n".join(map(str, sources)).encode(errors="replace").decode()
    _store_all(_Storing(course, assignment, intake, download, any_assignment), sorting)
    search_stored(course, assignment, skip_unused=skip_unused)
    sorting.finish()
    intake.notes += sorting.notes
    intake.unused = list(dict.fromkeys(intake.unused))  # each upload of the same files lists them
    return intake


def _store_all(storing: "_Storing", sorting: Sorting) -> None:
    course, intake, groups = storing.course, storing.intake, sorting.groups
    dropped = {s.id: s for s in course.roster.students(dropped_too=True) if not s.enrolled}
    # One student's files share a commit, so a kill can't change which of them is the last.
    owners = groupby((group for group in groups if group[0].students), lambda g: g[0].students)
    finished = False
    while not finished:
        finished, until = True, time.monotonic() + COMMIT_SECONDS
        with course.db.transaction():
            for students, theirs in owners:
                intake.dropped += [
                    dropped.pop(student) for student in students if student in dropped
                ]
                for claim, pieces in theirs:
                    for submission in storing.store(claim, sorting.holder(claim), pieces):
                        sorting.stored(claim, submission)
                if time.monotonic() > until:
                    finished = False
                    break
        if not finished:
            time.sleep(0.01)  # lets another process have the lock


@dataclass
class _Storing:
    course: Course
    assignment: Assignment
    intake: Intake
    download: str
    any_assignment: bool
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def store(self, whose: Attribution, student: str, pieces: list[Piece]) -> Iterator[Submission]:
        course, book = self.course, self.course.gradebook
        files = list(unpack(piece.entry for piece in pieces))
        contents = sorted(digest_of(d) if isinstance(d, bytes) else name for name, d in files)
        facts = whose.source, str(whose.arrived_at), whose.late_flag
        token = _token(facts, contents)
        # Format 1 stored a group's hand-in once for each member.
        name = self.assignment.name
        copies = [
            found
            for holder in self._possible_holders(whose, student)
            for found in (
                *book.copies(holder, name, token),
                *filter(None, [self._stored_in_format_1(holder, facts, contents)]),
            )
        ]
        whose = without_others_time(book, name, student, whose, copies)
        stored = [self._search_again(found, files) for found in same_upload(book, whose, copies)]
        token += f" at {whose.listed_at}" * bool(copies)
        self.intake.known += bool(stored)
        self.intake.new += not stored
        for submission in stored or [self._store_new(whose, student, pieces, files, token)]:
            note_time(book, whose, submission)
            if whose.group:
                book.file_under_group(submission.id, whose.group)
            if submission.withdrawn and not restore_draft(course, self.assignment, submission.id):
                self.intake.withdrawn += filter(None, [course.roster.get(submission.student)])
            else:
                self.intake.unused += [
                    UnusedFile(submission.student, f.name, f.reason) for f in submission.unused
                ]
            yield submission

    def _possible_holders(self, whose: Attribution, student: str) -> list[str]:
        book, name = self.course.gradebook, self.assignment.name
        if not whose.group:
            return [student]
        earlier = (each.student for each in book.filed_under_groups(name, whose.group))
        return sorted({*book.teammates(name, student), *earlier})

    def _store_new(
        self, whose: Attribution, student: str, pieces: list[Piece], files: Files, token: str
    ) -> Submission:
        book = self.course.gradebook
        work, unused = self._sort(student, files)
        # Canvas's prefix differs by file, and feedback belongs beside one that was graded.
        graded = (p for p in pieces if work and work[0].name.startswith(p.entry.name))
        submission = book.store(
            *(student, self.assignment.name, work),
            token=token,
            source=whose.source,
            arrived_at=whose.arrived_at,
            late_flag=whose.late_flag,
            prefix=next(graded, pieces[0]).prefix,
            stored_at=self.now,
            label=whose.label,
            download=self.download,
        )
        book.note_search(submission.id, self.assignment.items, unused)
        return replace(submission, unused=unused)

    def _sort(self, student: str, files: Files) -> Sorted:
        return sort_for(
            self.course, self.assignment, student, files, any_assignment=self.any_assignment
        )

    def _search_again(self, submission: Submission, files: Files) -> Submission:
        """For what was not wanted the first time."""
        book = self.course.gradebook
        wanted = set(self.assignment.items).difference(book.searched_for(submission.id))
        if lapsed_reasons(self.course, submission) or (
            self.any_assignment and any(f.reason.startswith(MADE_FOR) for f in submission.unused)
        ):
            wanted = set(self.assignment.items)
        if not wanted:
            return submission
        stored = {work.file_name for work in book.work_in(submission.id)}
        found, unused = self._sort(submission.student, files)
        unused = [file for file in unused if file.name not in stored]
        add_found(self.course, submission, wanted, found, unused)
        return replace(submission, unused=unused)

    def _stored_in_format_1(
        self, student: str, facts: tuple[object, ...], contents: list[str]
    ) -> Submission | None:
        """Its tokens took in the assignment's items, which may since have gained or lost some."""
        book, name = self.course.gradebook, self.assignment.name
        sql = "SELECT 1 FROM submissions WHERE assignment = ? AND student = ? AND download = ''"
        if not self.course.db.value(sql, name, student):
            return None
        ever = sorted({*self.assignment.items, *(w.exercise for w in book.work_of(name, student))})
        for size in range(len(ever), max(len(ever) - 3, 0), -1):
            for items in combinations(ever, size):
                if found := book.with_token(student, name, _token((*facts, list(items)), contents)):
                    book.note_search(found.id, items, found.unused)
                    return found
        return None


def _token(facts: tuple[object, ...], contents: list[str]) -> str:
    return digest_of(repr((facts, contents)).encode())
