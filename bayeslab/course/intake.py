"""Taking in one student's files."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.policy import attempts_used, terms_for
from bayeslab.course.records import Submission, WorkFile
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.lms.archives import entry_of, unpack
from bayeslab.pack.library import Item
from bayeslab.receipts import RECEIPT, Unused
from bayeslab.work import recognise

MAX_COPIES = 10  # of one exercise in one submission
COPY_NUMBER = re.compile(r"(?:-(\d{1,3})| ?\((\d{1,3})\))(?=\.|$)")


def sort_files(
    files: Iterable[tuple[str, bytes]], items: Sequence[Item]
) -> tuple[list[WorkFile], list[Unused]]:
    """Open any zips, and tell the files that hold these items from the rest."""
    return sort_unpacked(unpack(entry_of(name, data) for name, data in files), items)


def sort_unpacked(
    files: Iterable[tuple[str, bytes | UserError]], items: Sequence[Item]
) -> tuple[list[WorkFile], list[Unused]]:
    used: dict[bytes, WorkFile] = {}
    unused = []
    copies: Counter[str] = Counter()
    for name, data in files:
        if name.endswith(RECEIPT) or data in used:
            continue
        try:
            if isinstance(data, UserError):
                raise data
            held = recognise("It", data, items)
            room = [exercise for exercise in held if copies[exercise] < MAX_COPIES]
            if not room:
                raise UserError(f"It is past the limit of {MAX_COPIES} files for {held[0]}.")
            copies.update(room)
            used[data] = WorkFile(name, data, room)
        except UserError as error:
            unused.append(Unused(name, str(error)))
    return _in_copy_order(list(used.values())), unused


def _in_copy_order(files: list[WorkFile]) -> list[WorkFile]:
    """Beside hw1.py, both hw1-2.py and "hw1 (2).py" are later copies of it."""
    originals = Counter(COPY_NUMBER.sub("", file.name) for file in files)
    return [
        replace(file, sequence=sum(int(a or b) for a, b in COPY_NUMBER.findall(file.name)))
        if originals[COPY_NUMBER.sub("", file.name)] > 1
        else file
        for file in files
    ]


def receive(
    course: Course,
    assignment: Assignment,
    student: str,
    files: Iterable[tuple[str, bytes]],
    *,
    token: str,
    now: datetime | None = None,
) -> Submission:
    """Store an upload to the server, or refuse it whole and say which rule is in the way."""
    now = now or datetime.now(UTC)
    book = course.gradebook
    if earlier := book.with_token(student, assignment.name, token):
        return earlier
    if not assignment.is_released(now):
        raise UserError(f"{assignment.name} is not released yet.")
    terms = terms_for(course, assignment, student)
    if terms.close and terms.is_closed(now):
        raise UserError(
            f"{assignment.name} closed at {show_time(terms.close, course.settings.zone)}. "
            "Ask your instructor for an extension."
        )
    work, unused = sort_files(files, [course.library.item(name) for name in assignment.items])
    if not work:
        reasons = "".join(f" {file.name}: {file.reason}" for file in unused[:5])
        raise UserError(f"Nothing here is work on {assignment.name}.{reasons}")
    with course.db.transaction():
        if earlier := book.with_token(student, assignment.name, token):
            return earlier
        work, over = _within_limit(course, assignment, student, work)
        if not work:
            raise UserError(over[0].reason)
        return book.store(
            *(student, assignment.name, work),
            token=token,
            source="server",
            arrived_at=now,
            stored_at=now,
            unused=unused + over,
        )


def _within_limit(
    course: Course, assignment: Assignment, student: str, files: list[WorkFile]
) -> tuple[list[WorkFile], list[Unused]]:
    """An exercise with no attempts left doesn't hold back the others that came with it."""
    limit = assignment.max_attempts
    if limit is None:
        return files, []
    used = attempts_used(course, assignment, student)
    stored = {(w.exercise, w.digest) for w in course.gradebook.work_of(assignment.name, student)}
    kept, over = [], []
    for file in sorted(files, key=lambda file: -file.sequence):
        digest, allowed = digest_of(file.data), []
        for exercise in file.exercises:
            if (exercise, digest) not in stored:
                if used[exercise] >= limit:
                    reason = f"You have no attempts left at {exercise}: the limit is {limit}."
                    over.append(Unused(file.name, reason))
                    continue
                used[exercise] += 1
            allowed.append(exercise)
        if allowed:
            kept.append(replace(file, exercises=allowed))
    return kept, over
