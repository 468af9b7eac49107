"""Grading one submission inside Gradescope's container."""

import json
import signal
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bayeslab.course.folder import Course
from bayeslab.course.intake import sort_for
from bayeslab.course.judging import grade_queue
from bayeslab.course.recognition import Files, sort_unpacked
from bayeslab.course.records import Student
from bayeslab.course.scores import standing
from bayeslab.course.settings import Assignment
from bayeslab.files import write_atomically
from bayeslab.lms.archives import entry_of, unpack
from bayeslab.reports.gradescope.earlier import EarlierSubmission, restore_earlier, verdicts_to_keep
from bayeslab.reports.gradescope.packing import COURSE
from bayeslab.reports.gradescope.results_json import NOT_JUDGED, no_result, results
from bayeslab.work import read_work


class User(msgspec.Struct):
    email: str


class Metadata(msgspec.Struct):
    created_at: datetime
    users: list[User] = []
    previous_submissions: list[EarlierSubmission] = []


class _TimeIsUp(BaseException):
    """Not an Exception, which would be taken for a grader's fault."""


def prepare(root: Path) -> None:
    course, assignment = _open(root)
    keyring = course.keyring_for(assignment)
    for name in assignment.items:
        keyring.grading(name)
        keyring.practice(name)
        course.blank(name)


def grade(root: Path, seconds: float = 540) -> None:
    """A result with no score is written first, and stands if anything goes wrong."""
    written = root / "results" / "results.json"
    written.write_text(json.dumps(no_result(NOT_JUDGED)))
    course, assignment = _open(root)
    described, folder = root / "submission_metadata.json", root / "submission"
    metadata = msgspec.json.decode(described.read_bytes(), type=Metadata)
    paths = (p for p in sorted(folder.rglob("*")) if p.is_file() and not p.is_symlink())
    entries = (entry_of(path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths)
    unpacked = list(unpack(entries))

    student = _author(course, assignment, metadata.users, unpacked)
    files, unused = sort_for(course, assignment, student.id, unpacked)
    submission = course.gradebook.store(
        *(student.id, assignment.name, files),
        token=uuid.uuid4().hex,
        source="gradescope",
        arrived_at=metadata.created_at,
    )
    hidden = [root / "source", root / "results", folder, described]
    with _for_at_most(seconds):
        # One job fits the default 768 MB.
        judged = grade_queue(course, assignment, hidden=hidden, jobs=1)
        for exercise, fault in judged.faults.items():
            print(f"{exercise}: {fault}")  # only the staff see this
    work = course.gradebook.work_in(submission.id)
    earlier = restore_earlier(course, submission, work, metadata.previous_submissions)
    # Gradescope chooses among attempts. The earlier ones only hold the guesses that were made.
    outcome = standing(course, replace(assignment, attempt="last"), student, [*earlier, *work])
    result = results(outcome, unused) | {"extra_data": verdicts_to_keep(outcome)}
    write_atomically(written, json.dumps(result).encode())
    written.chmod(0o644)


@contextmanager
def _for_at_most(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _TimeIsUp

    before = signal.signal(signal.SIGALRM, stop)
    with suppress(_TimeIsUp):
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


def _open(root: Path) -> tuple[Course, Assignment]:
    course = Course(root / "source" / COURSE)
    return course, course.assignment(next(iter(course.settings.assignments)))


def _author(
    course: Course, assignment: Assignment, users: Sequence[User], unpacked: Files
) -> Student:
    """Of a group, the member whose numbers the files use."""
    directory, members = course.roster.directory(), []
    for email in [user.email for user in users] or ["staff"]:
        found = directory.by_id(email)
        student = course.roster.get(found.pop()) if len(found) == 1 else None
        if student is None:
            print(f"{email} is not on the roster, so their own numbers are not known.")
            student = Student(email, email=email)
            course.roster.save(student)
        members.append(student)
    if len(members) == 1:
        return members[0]
    files, _ = sort_unpacked(unpacked, [course.library.item(name) for name in assignment.items])
    used = {h.variant for file in files for h in read_work(file.name, file.data).headers.values()}
    keyring = course.keyring_for(assignment)
    return max(members, key=lambda member: keyring.variant_of(member.id) in used)
