"""Grading one submission inside Gradescope's container."""

import json
import uuid
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from bayeslab.course.folder import Course
from bayeslab.course.grading import grade_queue
from bayeslab.course.intake import sort_unpacked
from bayeslab.course.records import Student, WorkFile
from bayeslab.course.scores import standing
from bayeslab.course.settings import Assignment
from bayeslab.lms.archives import entry_of, unpack
from bayeslab.reports.gradescope.bundle import COURSE
from bayeslab.reports.gradescope.results import results
from bayeslab.work import read_work


class User(msgspec.Struct):
    email: str


class Metadata(msgspec.Struct):
    created_at: datetime
    users: list[User] = []


def prepare(root: Path) -> None:
    course, assignment = _open(root)
    for name in assignment.items:
        course.keyring.grading(name)
        course.keyring.practice(name)
        course.blank(name)


def grade(root: Path) -> None:
    course, assignment = _open(root)
    described, folder = root / "submission_metadata.json", root / "submission"
    metadata = msgspec.json.decode(described.read_bytes(), type=Metadata)
    paths = (p for p in sorted(folder.rglob("*")) if p.is_file() and not p.is_symlink())
    entries = (entry_of(path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths)
    items = [course.library.item(name) for name in assignment.items]
    files, unused = sort_unpacked(unpack(entries), items)

    student = _author(course, metadata.users, files)
    submission = course.gradebook.store(
        *(student.id, assignment.name, files),
        token=uuid.uuid4().hex,
        source="gradescope",
        arrived_at=metadata.created_at,
    )
    hidden = [root / "source", root / "results", folder, described]
    grade_queue(course, assignment, hidden=hidden, jobs=1)  # one job fits the default 768 MB
    outcome = standing(course, assignment, student, course.gradebook.work_in(submission.id))
    (root / "results" / "results.json").write_text(json.dumps(results(outcome, unused)))


def _open(root: Path) -> tuple[Course, Assignment]:
    course = Course(root / "source" / COURSE)
    return course, course.assignment(next(iter(course.settings.assignments)))


def _author(course: Course, users: Sequence[User], files: Sequence[WorkFile]) -> Student:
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
    used = {h.variant for file in files for h in read_work(file.name, file.data).headers.values()}
    return max(members, key=lambda member: course.keyring.variant_of(member.id) in used)
