"""Taking in one student's files."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.policy import attempts_used, terms_for
from bayeslab.course.recognition import Files, Sorted, sort_unpacked
from bayeslab.course.records import Submission, WorkFile
from bayeslab.course.settings import Assignment
from bayeslab.course.unread import MADE_FOR, former_names, lapsed_reasons, unread
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.lms.archives import entry_of, unpack
from bayeslab.receipts import Unused
from bayeslab.work import Header

STORED_BYTES = 250_000_000  # of uploads, for one student or group and one assignment


def sort_for(
    course: Course,
    assignment: Assignment,
    student: str,
    files: Files,
    *,
    any_assignment: bool = False,
) -> Sorted:
    """Work whose header names another assignment is left unused, unless `any_assignment`."""
    book = course.gradebook
    course.draws.of(assignment)
    names = {"", assignment.name, *former_names(course, assignment.name)}
    shared = []
    if book.group_of(assignment.name, student):
        # The group's own numbers, those that a member fetched before it was formed, or those
        # that it used before its members changed.
        keyring, team = course.keyring_for(assignment), book.teammates(assignment.name, student)
        shared = [keyring.variant_of(student), *map(course.keyring.variant_of, team)]
        shared += filter(None, (work.variant for work in book.work_of(assignment.name, student)))

    def place(file: WorkFile, headers: dict[str, Header]) -> list[WorkFile]:
        placed, elsewhere = [], ""
        for exercise in file.exercises:
            header = headers.get(exercise)
            made_for = header.assignment if header and header.assignment not in names else ""
            variant = header.variant if header and header.variant in shared else None
            if made_for and not any_assignment:
                elsewhere = made_for
                continue
            if variant is None and shared:
                variant = shared[0]
            placed.append(replace(file, exercises=[exercise], variant=variant, made_for=made_for))
        if not placed:
            raise UserError(f"{MADE_FOR}, {elsewhere[:100]}.")
        return placed

    return sort_unpacked(files, [course.library.item(name) for name in assignment.items], place)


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
    terms = terms_for(course, assignment, student)
    if not terms.is_released(now):
        raise UserError(f"{assignment.title} is not released yet.")
    if terms.close and terms.is_closed(now):
        raise UserError(
            f"{assignment.title} closed at {show_time(terms.close, course.settings.zone)}. "
            "Ask your instructor for an extension."
        )
    unpacked = unpack(entry_of(name, data) for name, data in files)
    work, unused = sort_for(course, assignment, student, unpacked)
    if not work:
        reasons = "".join(f" {_base(file.name)}: {file.reason}" for file in unused[:5])
        raise UserError(f"Nothing here is work on {assignment.title}.{reasons}")
    with course.db.transaction():
        if earlier := book.with_token(student, assignment.name, token):
            return earlier
        work, over = _within_attempts(course, assignment, student, work)
        if not work:
            raise UserError(over[0].reason)
        _require_room(course, assignment, student, work)
        submission = book.store(
            *(student, assignment.name, work),
            token=token,
            source="server",
            arrived_at=now,
            stored_at=now,
            unused=unused + over,
        )
        book.note_search(submission.id, assignment.items, submission.unused)
        return submission


def search_stored(course: Course, assignment: Assignment, *, skip_unused: bool = False) -> None:
    """Look in the stored files for the items that the assignment has gained.

    A hand-in with files that only its download has is left for that, unless `skip_unused`.
    """
    book = course.gradebook
    for submission, items, _, lacks_files in unread(course, assignment):
        if lacks_files and not skip_unused:
            continue
        stored = book.work_in(submission.id)
        files: dict[str, bytes] = {}
        for work in stored:
            folder = posixpath.dirname(work.file_name)
            for path, data in book.helper_files(work).items():
                files.setdefault(posixpath.normpath(posixpath.join(folder, path)), data)
            files[work.file_name] = book.data(work)
        foreign = any(work.draw is not None for work in stored)
        found, _ = sort_for(
            course, assignment, submission.student, files.items(), any_assignment=foreign
        )
        lapsed = lapsed_reasons(course, submission) if lacks_files else set()
        unused = [file for file in submission.unused if file.reason not in lapsed]
        with course.db.transaction():
            add_found(course, submission, items, found, unused)


def add_found(
    course: Course,
    submission: Submission,
    items: Collection[str],
    found: Iterable[WorkFile],
    unused: Sequence[Unused],
) -> None:
    """Work on `items` joins the submission that it was found in, and keeps that one's time."""
    book = course.gradebook
    if not book.submission(submission.id):  # erased meanwhile
        return
    known = {(work.exercise, work.digest) for work in book.work_in(submission.id)}
    wanted = (file for file in found if file.exercises[0] in items)
    book.add_work(
        submission, [f for f in wanted if (f.exercises[0], digest_of(f.data)) not in known]
    )
    book.note_search(submission.id, {*book.searched_for(submission.id), *items}, unused)


def _base(name: str) -> str:
    return name.rpartition("/")[2]


def _require_room(
    course: Course, assignment: Assignment, student: str, files: Sequence[WorkFile]
) -> None:
    sizes = course.gradebook.stored_sizes(assignment.name, student)
    contents = {data for file in files for data in (file.data, *file.helpers.values())}
    if sum((sizes | {digest_of(data): len(data) for data in contents}).values()) > STORED_BYTES:
        raise UserError(
            f"This would take your uploads for {assignment.title} past the limit of "
            f"{STORED_BYTES // 10**6} MB in all. Clear your notebooks' outputs, or send your work "
            "to your instructor."
        )


def _within_attempts(
    course: Course, assignment: Assignment, student: str, files: list[WorkFile]
) -> Sorted:
    """An exercise with no attempts left doesn't hold back the others that came with it."""
    limit = assignment.max_attempts
    if limit is None:
        return Sorted(files, [])
    used = attempts_used(course, assignment, student)
    stored = {(w.exercise, w.content) for w in course.gradebook.work_of(assignment.name, student)}
    kept, over = list(files), []
    for exercise in assignment.items:
        title, left = course.library.item(exercise).title, limit - used[exercise]
        new = [
            file
            for file in files
            if file.exercises == [exercise]
            and (exercise, digest_of(file.data) + file.helpers_digest) not in stored
        ]
        if 0 < left < len(new):
            raise UserError(
                f"{' and '.join(_base(file.name) for file in new)} each hold work on {title}, and "
                f"would each use an attempt, but you have {left} left. Send the one that you mean."
            )
        for file in new if left <= 0 else ():
            kept.remove(file)
            reason = f"You have no attempts left at {title}: the limit is {limit}."
            over.append(Unused(file.name, reason))
    return Sorted(kept, over)
