"""Storing folders and bulk downloads. Doing it again, whole or in part, changes nothing."""

import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from bayeslab.course.arrivals import Worksheets, read_arrivals
from bayeslab.course.claims import Claim, Piece
from bayeslab.course.folder import Course
from bayeslab.course.intake import sort_unpacked
from bayeslab.course.matching import Groups, Matcher
from bayeslab.course.records import Student, Submission
from bayeslab.course.senders import Senders
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.lms.archives import unpack
from bayeslab.lms.people import id_key

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
COMMIT_SECONDS = 0.25  # the longest that a running server waits for the gradebook


class UnusedFile(Struct, frozen=True):
    student: str | None
    file: str
    reason: str


class Unmatched(Struct, frozen=True):
    label: str
    candidates: list[str]
    files: list[str]


class Intake(Struct):
    new: int = 0
    known: int = 0
    unused: list[UnusedFile] = []
    unmatched: list[Unmatched] = []
    enrolled: list[Student] = []  # from their folders' names, in a course with no roster
    dropped: list[Student] = []  # handed work in, but are no longer on the roster


def take_in(
    course: Course,
    assignment: Assignment,
    paths: Sequence[Path],
    *,
    times: Path | None = None,
    assigned: Mapping[str, str] = {},
) -> Intake:
    """`assigned` gives the student for each label that could not be matched, and is remembered."""
    book, intake = course.gradebook, Intake()
    stated = read_arrivals(course, times) if times else {}
    settling = {label: course.roster.find(who).id for label, who in assigned.items()}
    sources, tables = [], []
    for path in dict.fromkeys(paths):
        if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
            tables.append(path)
        elif course.folder.is_relative_to(path.resolve()):
            raise UserError(f"{path} holds the course itself. Name the submissions' own folder.")
        else:
            sources.append(path)
    worksheets = Worksheets(course, assignment, tables)
    settled = book.matches(assignment.name) | settling
    groups = _match(course, sources, worksheets, settled, intake)
    if course.roster.export() is None and _enrol_folders(course, groups, intake):
        groups = _match(course, sources, worksheets, settled, intake)
    for label in settling.keys() - {claim.label for claim, _ in groups}:
        raise UserError(f"Nothing in these paths is labelled {label!r}. Copy it from the list.")
    for label, student in settling.items():
        book.match(assignment.name, label, student)

    unmatched: dict[str, Unmatched] = {}
    for claim, pieces in groups:
        if not claim.students:
            listed = unmatched.setdefault(claim.label, Unmatched(claim.label, [], []))
            listed.candidates.extend(c for c in claim.candidates if c not in listed.candidates)
            listed.files.extend(piece.entry.name for piece in pieces)
    intake.unmatched = list(unmatched.values())
    _store_all(course, assignment, groups, worksheets, stated, intake)
    return intake


def _match(
    course: Course,
    paths: Sequence[Path],
    worksheets: Worksheets,
    settled: dict[str, str],
    intake: Intake,
) -> Groups:
    if not paths:
        return []
    matcher = Matcher(Senders(course.roster, worksheets.students), settled)
    for path in paths:
        matcher.add(path)
    intake.unused = [UnusedFile(None, name, reason) for name, reason in matcher.unreadable]
    return matcher.groups()


def _enrol_folders(course: Course, groups: Groups, intake: Intake) -> bool:
    names = {
        id_key(name): name
        for claim, pieces in groups
        if not claim.students and claim.source == "folder"
        if not (name := claim.label.partition("/")[0]).startswith(pieces[0].entry.name + "@")
    }
    known = course.roster.directory()
    intake.enrolled = [Student(name) for name in names.values() if not known.by_id(name)]
    with course.db.transaction():
        for student in intake.enrolled:
            course.roster.save(student)
    return bool(intake.enrolled)


def _store_all(
    course: Course,
    assignment: Assignment,
    groups: Groups,
    worksheets: Worksheets,
    stated: dict[str, datetime],
    intake: Intake,
) -> None:
    book, now = course.gradebook, datetime.now(UTC)
    dropped = {s.id: s for s in course.roster.students(dropped_too=True) if not s.enrolled}
    timed = set()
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
                        moment = stated.get(submission.student)
                        if not moment and claim.source == "moodle":
                            moment = worksheets.arrival(submission, claim.label)
                        if moment:
                            book.state_arrival(submission.id, moment)
                            timed.add(submission.student)
                if time.monotonic() > until:
                    finished = False
                    break
        if not finished:
            time.sleep(0.01)  # lets another process have the lock
    with course.db.transaction():
        for worksheet in worksheets.new:
            course.roster.keep(worksheet)
        for student in stated.keys() - timed:
            for newest in book.submissions(assignment.name, student)[-1:]:
                book.state_arrival(newest.id, stated[student])


def _store(
    course: Course,
    assignment: Assignment,
    claim: Claim,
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
