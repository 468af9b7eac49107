"""Feeds stored uploads to the judge. The gradebook is the queue, so a restart loses nothing."""

import logging
import math
import threading
import time
from collections import Counter, deque
from collections.abc import Iterable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import NamedTuple, Self

from bayeslab.course.explanations import keep_explanation, needs_explaining
from bayeslab.course.folder import Course
from bayeslab.course.intake import search_stored
from bayeslab.course.records import StoredWork
from bayeslab.course.server_uploads import newest_work_id, ungraded_after
from bayeslab.course.settings import Settings
from bayeslab.course.unknown_numbers import with_doubtful_answers_held
from bayeslab.diagnosis.explaining import explain_in_pool
from bayeslab.judge.pool import JudgePool
from bayeslab.results import ExerciseResult

PLACES_EACH = 2  # in the pool at once, so that others wait behind two of a student's tasks at most
BYTES_IN_POOL = 50_000_000
RUSH_BACKLOG = 8  # past it, nothing is explained until the verdicts are out
SWEEP_SECONDS = 5  # between looks at all the work, for what other commands restored or left
RETRY_SECONDS = 600  # between tries of work that met a grader error, whose cause may have passed

log = logging.getLogger("bayeslab.server")


class QueuedWork(NamedTuple):
    work: int
    student: str


class Running(NamedTuple):
    size: int
    future: Future[ExerciseResult]


class GradingQueue:
    """One thread owns the state. Other threads only leave it requests."""

    def __init__(self, course: Course, pool: JudgePool) -> None:
        self._course, self._pool = course, pool
        self._messages: SimpleQueue[QueuedWork | None] = SimpleQueue()
        self._lines: dict[str, deque[QueuedWork]] = {}
        self._running: dict[QueuedWork, Running] = {}
        self._known: set[QueuedWork] = set()
        self._to_explain: dict[int, StoredWork] = {}
        self._explaining: tuple[StoredWork, Future[ExerciseResult]] | None = None
        self._newest = 0
        self._next_sweep = self._next_retry = -math.inf
        self._searched_for: Settings | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self.wake()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self.wake()
        self._thread.join()

    @property
    def backlog(self) -> int:
        return len(self._known)

    @property
    def faults(self) -> dict[str, str]:
        """Why graders failed. It may quote a reference, so it is for instructors alone."""
        return dict(self._pool.faults)

    def wake(self) -> None:
        self._messages.put(None)

    def judge_again(self, works: Iterable[StoredWork]) -> None:
        for work in works:
            self._messages.put(QueuedWork(work.id, work.submission.student))

    def explain(self, works: Iterable[StoredWork | None]) -> bool:
        """Have the lines at fault looked for. True if there are any still to come."""
        wanted = {work.id: work for work in works if work and needs_explaining(self._course, work)}
        if wanted:
            self._to_explain.update(wanted)
            self.wake()
        return bool(wanted)

    def _run(self) -> None:
        while not self._closed:
            self._read_messages()
            try:
                self._keep_finished()
                self._find_ungraded()
                self._start_waiting()
                self._explain_next()
            except Exception:  # a full disk, say: every step above can be taken again
                log.exception("Grading is held up, and will be tried again.")

    def _find_ungraded(self) -> None:
        now = time.monotonic()
        retry = now >= self._next_retry
        sweep = retry or now >= self._next_sweep
        if sweep and (settings := self._course.settings) != self._searched_for:
            for name in settings.assignments:  # one may have gained an exercise
                search_stored(self._course, self._course.assignment(name))
            self._searched_for = settings
        newest = newest_work_id(self._course)  # first, so that nothing can arrive unseen
        found = ungraded_after(self._course, 0 if sweep else self._newest, faulty_too=retry)
        self._newest = newest
        if sweep:
            self._next_sweep = now + SWEEP_SECONDS
        if retry:
            self._next_retry = now + RETRY_SECONDS
        for work, student in found:
            self._line_up(QueuedWork(work, student))

    def _read_messages(self) -> None:
        try:
            job = self._messages.get(timeout=SWEEP_SECONDS)
            while True:
                if job:
                    self._line_up(job)
                job = self._messages.get_nowait()
        except Empty:
            return

    def _line_up(self, job: QueuedWork) -> None:
        if job not in self._known:
            self._known.add(job)
            self._lines.setdefault(job.student, deque()).append(job)

    def _keep_finished(self) -> None:
        done = {job: run for job, run in self._running.items() if run.future.done()}
        if done:
            self._course.gradebook.record(
                (job.work, with_doubtful_answers_held(self._course, job.work, run.future.result()))
                for job, run in done.items()
            )
        for job in done:
            del self._running[job]
            self._known.remove(job)

    def _start_waiting(self) -> None:
        taken = Counter(job.student for job in self._running)
        room = BYTES_IN_POOL - sum(run.size for run in self._running.values())
        for student, line in list(self._lines.items()):
            while line and taken[student] < PLACES_EACH and room > 0:
                room -= self._start(line[0])
                line.popleft()
                taken[student] += 1
            if not line:
                del self._lines[student]

    def _explain_next(self) -> None:
        """One at a time, so that there is always a grading process left for verdicts."""
        if self._explaining and self._explaining[1].done():
            (work, future), self._explaining = self._explaining, None
            keep_explanation(self._course, work, future.result())
        while self._to_explain and not self._explaining and self.backlog <= RUSH_BACKLOG:
            work = self._to_explain.pop(min(self._to_explain.copy()))
            if work.result and needs_explaining(self._course, work):
                future = explain_in_pool(self._pool, self._course.task(work), work.result)
                self._explaining = work, future
                future.add_done_callback(lambda _: self.wake())

    def _start(self, job: QueuedWork) -> int:
        work = self._course.gradebook.work(job.work)
        if work is None:  # its student has been erased
            self._known.remove(job)
            return 0
        task = self._course.task(work)
        future, size = self._pool.submit(task), len(task.data) + sum(map(len, task.files.values()))
        self._running[job] = Running(size, future)
        future.add_done_callback(lambda _: self.wake())
        return size
