"""Finding where wrong work goes wrong, for the feedback pages. Each file is searched once."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from bayeslab.course.explanations import keep_explanation, needs_explaining
from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.course.scores import standings
from bayeslab.course.settings import Assignment
from bayeslab.results import ExerciseResult

IN_FLIGHT = 64


def unexplained(course: Course, assignment: Assignment) -> list[int]:
    """The ids of the work that counts and still needs it."""
    counted = (item.work for each in standings(course, assignment) for item in each.items)
    return sorted({work.id for work in counted if work and needs_explaining(course, work)})


def explain_all(course: Course, ids: Sequence[int], unconfined: bool) -> Iterator[int]:
    """Yields each id as its explanation is kept."""
    if not ids:
        return
    from bayeslab.diagnosis.explaining import explain_in_pool
    from bayeslab.judge.pool import JudgePool

    waiting: deque[tuple[StoredWork, Future[ExerciseResult]]] = deque()

    def finish() -> int:
        work, future = waiting.popleft()
        keep_explanation(course, work, future.result())
        return work.id

    with JudgePool(course.keyring, hidden=[course.folder], unconfined=unconfined) as pool:
        for work in map(course.gradebook.work, ids):
            if work and work.result:
                waiting.append((work, explain_in_pool(pool, course.task(work), work.result)))
            if len(waiting) >= IN_FLIGHT:
                yield finish()
        while waiting:
            yield finish()
