"""Storing folders and bulk downloads. Doing it again, whole or in part, changes nothing."""

import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from bayeslab.course.attributions import Attribution, Piece
from bayeslab.course.folder import Course
from bayeslab.course.intake import sort_unpacked
from bayeslab.course.records import Student, Submission
from bayeslab.course.settings import Assignment
from bayeslab.course.sorting import Sorting, Unmatched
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
    notes: list[str] = []


def take_in(
    course: Course,
    assignment: Assignment,
    paths: Sequence[Path],
    *,
    times: Path | None = None,
    assigned: Mapping[str, str] = {},
    drafts: bool = False,
) -> Intake:
    """`assigned` gives the student for each label that could not be matched, and is remembered."""
    sorting = Sorting(course, assignment, paths, times=times, assigned=assigned, drafts=drafts)
    intake = Intake(
        unused=[UnusedFile(None, name, reason) for name, reason in sorting.unreadable],
        unmatched=sorting.unmatched,
        enrolled=sorting.enrolled,
    )
    _store_all(course, assignment, sorting, intake)
    sorting.finish()
    intake.notes += sorting.notes
    return intake


def _store_all(course: Course, assignment: Assignment, sorting: Sorting, intake: Intake) -> None:
    now, groups = datetime.now(UTC), sorting.groups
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
                    for submission in _store(course, assignment, claim, pieces, now, intake):
                        sorting.stored(claim, submission)
                if time.monotonic() > until:
                    finished = False
                    break
        if not finished:
            time.sleep(0.01)  # lets another process have the lock


def _store(
    course: Course,
    assignment: Assignment,
    claim: Attribution,
    pieces: list[Piece],
    now: datetime,
    intake: Intake,
) -> Iterator[Submission]:
    files = list(unpack(piece.entry for piece in pieces))
    contents = sorted(digest_of(data) if isinstance(data, bytes) else name for name, data in files)
    facts = (claim.source, str(claim.arrived_at), claim.late_flag, sorted(assignment.items))
    token = digest_of(repr((facts, contents)).encode())
    for student in claim.students:
        submission = course.gradebook.with_token(student, assignment.name, token)
        if submission:
            intake.known += 1
        else:
            intake.new += 1
            work, unused = sort_unpacked(files, list(map(course.library.item, assignment.items)))
            # Canvas's prefix differs by file, and feedback belongs beside one that was graded.
            graded = (p for p in pieces if work and work[0].name.startswith(p.entry.name))
            submission = course.gradebook.store(
                *(student, assignment.name, work),
                token=token,
                source=claim.source,
                arrived_at=claim.arrived_at,
                late_flag=claim.late_flag,
                prefix=next(graded, pieces[0]).prefix,
                unused=unused,
                stored_at=now,
                label=claim.label,
            )
        intake.unused += [UnusedFile(student, f.name, f.reason) for f in submission.unused]
        yield submission
