"""Finding where wrong work goes wrong, for the feedback pages. Each file is searched once."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.explanations import keep_explanation, needs_explaining
from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.course.scores import standings
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.reports.shared_faults import WrongFunction, borrowed, wrong_functions
from bayeslab.results import ExerciseResult, PartResult
from bayeslab.work import read_work

IN_FLIGHT = 64


def unexplained(course: Course, assignment: Assignment) -> list[int]:
    """The ids of the work that counts and still needs it."""
    counted = (item.work for each in standings(course, assignment) for item in each.items)
    return sorted({work.id for work in counted if work and needs_explaining(course, work)})


class PendingExplanation(NamedTuple):
    work: StoredWork
    result: ExerciseResult
    leading: list[WrongFunction]  # the first of their kind, which it searches
    following: list[WrongFunction]  # those left to an earlier search
    future: Future[ExerciseResult]


def explain_all(course: Course, ids: Sequence[int], unconfined: bool) -> Iterator[int]:
    """Yields each id as its explanation is kept."""
    if not ids:
        return
    from bayeslab.diagnosis.explaining import explain_in_pool
    from bayeslab.judge.pool import JudgePool

    waiting: deque[PendingExplanation] = deque()
    begun: set[Hashable] = set()
    searched: dict[Hashable, tuple[WrongFunction, PartResult]] = {}

    def start(work: StoredWork, result: ExerciseResult) -> PendingExplanation:
        task, wrong = course.task(work), []
        if not task.files:  # a student's own module may hold the fault
            with suppress(UserError):
                wrong = wrong_functions(read_work(task.file_name, task.data), result)
        leading = [each for each in wrong if each.likeness not in begun]
        following = [each for each in wrong if each.likeness in begun]
        begun.update(each.likeness for each in leading)
        left = {each.verdict.id for each in following}
        rest = replace(result, parts=[part for part in result.parts if part.id not in left])
        return PendingExplanation(
            work, result, leading, following, explain_in_pool(pool, task, rest)
        )

    def finish() -> int:
        work, result, leading, following, future = waiting.popleft()
        parts = {part.id: part for part in future.result().parts}
        searched.update({each.likeness: (each, parts[each.verdict.id]) for each in leading})
        lent = [borrowed(each, *searched[each.likeness]) for each in following]
        if all(lent):
            explained = replace(result, parts=[*parts.values(), *filter(None, lent)])
        else:
            explained = explain_in_pool(pool, course.task(work), result).result()
        keep_explanation(course, work, explained)
        return work.id

    with JudgePool(course.keyring, hidden=[course.folder], unconfined=unconfined) as pool:
        for work in map(course.gradebook.work, ids):
            if work and work.result:
                waiting.append(start(work, work.result))
            if len(waiting) >= IN_FLIGHT:
                yield finish()
        while waiting:
            yield finish()
