"""Putting stored work before the judge."""

import time
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.course.settings import Assignment
from bayeslab.course.unknown_numbers import with_doubtful_answers_held
from bayeslab.results import ExerciseResult

COMMIT_SECONDS = 0.5  # a kill costs at most this much judging, and never a submission
Verdicts = list[tuple[int, ExerciseResult]]
Progress = Callable[[int, int], None]  # done, out of


class Judged(NamedTuple):
    pieces: int
    faults: dict[str, str]  # why each exercise's grader failed; not for students


def judge(
    course: Course,
    work: Iterator[StoredWork],
    total: int,
    keep: Callable[[Verdicts], None],
    *,
    hidden: Sequence[Path] = (),
    jobs: int | None = None,
    unconfined: bool = False,
    progress: Progress | None = None,
) -> Judged:
    """Judge `total` pieces of work, and pass the verdicts to `keep` a batch at a time."""
    if not total:
        return Judged(0, {})
    from bayeslab.judge.pool import JudgePool

    if progress:
        progress(0, total)
    batch: Verdicts = []
    secrets = [course.folder, *(path.resolve() for path in hidden)]
    first = list(islice(work, 10))
    expected = [piece.exercise for piece in first]
    with JudgePool(course.keyring, secrets, jobs, unconfined, expected=expected) as pool:
        due = time.monotonic() + COMMIT_SECONDS
        try:
            for done, (task, result) in enumerate(
                pool.run(map(course.task, chain(first, work))), 1
            ):
                batch.append((task.ticket, with_doubtful_answers_held(course, task.ticket, result)))
                if progress:
                    progress(done, total)
                if time.monotonic() > due:
                    keep(batch)
                    batch, due = [], time.monotonic() + COMMIT_SECONDS
        finally:
            keep(batch)
    return Judged(total, pool.faults)


def grade_queue(
    course: Course,
    assignment: Assignment,
    *,
    hidden: Sequence[Path] = (),
    jobs: int | None = None,
    unconfined: bool = False,
    progress: Progress | None = None,
) -> Judged:
    """Grade what has no verdict or met a grader error, or lacked a library that is now here."""
    book, items = course.gradebook, set(assignment.items)
    wanted = {work for work, _, exercise, _ in book.versions(assignment.name) if exercise in items}
    lacking = book.lacking_libraries(assignment.name)
    now_here = set(filter(is_installed, set().union(*lacking.values())))
    again = {work for work, modules in lacking.items() if now_here.intersection(modules)}
    queue = sorted(wanted & again.union(book.queue(assignment.name, faulty_too=True)))
    return judge(
        *(course, filter(None, map(book.work, queue)), len(queue), book.record),
        hidden=hidden,
        jobs=jobs,
        unconfined=unconfined,
        progress=progress,
    )


def is_installed(module: str) -> bool:
    """The name is from a student's file. Looking for a top-level one imports nothing."""
    top = module.partition(".")[0]
    return top.isidentifier() and top != "__main__" and find_spec(top) is not None


def outdated(course: Course, assignment: Assignment) -> list[str]:
    """The exercises whose files have changed since some work on them was graded."""
    current = {name: course.library.item(name).version for name in assignment.items}
    graded = {(name, version) for _, _, name, version in course.gradebook.versions(assignment.name)}
    return sorted({name for name, old in graded if old and old != current.get(name, old)})
