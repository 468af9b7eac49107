"""Judges other people's work on every core. Batches, the server and Gradescope all use it."""

import os
import queue
import statistics
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bayeslab.errors import UserError
from bayeslab.judge.launching import WorkerProcess
from bayeslab.judge.worker import Action, Done, Order, replay_file
from bayeslab.judge.worker import Task as Task
from bayeslab.keys import Keyring
from bayeslab.pack import Exercise
from bayeslab.pack.requirements import advice
from bayeslab.results import ExerciseResult, PartResult
from bayeslab.sandbox import limits

if TYPE_CHECKING:
    from bayeslab.judge.grading import Replayed

HIDDEN_IN_A_PACK = ("reference", "files", "quizzes", ".git")
# Work that takes this many times the usual is put back, and judged in full when the rest is done.
# That changes the order, never a grade.
PATIENCE = 4
LEAST_PATIENCE, FIRST_PATIENCE = 0.1, 2.0
KEY_RETRY_SECONDS = 30
OUR_FAULT = "The grader failed on this work. That is our fault, and no points are lost by it."


class _Entry(NamedTuple):
    task: Task
    action: Action | None
    hurried: bool
    finish: Callable[[Done], None]


def default_jobs() -> int:
    """Every core, as far as the memory allows."""
    import psutil

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    each = limits.MEMORY_BYTES + limits.LIBRARY_BYTES
    return max(1, min(cores or 1, psutil.virtual_memory().available // each))


def _imports_of(exercise: Exercise) -> list[str]:
    with suppress(UserError):  # building its key will tell of that
        return exercise.imports
    return []


class JudgePool:
    """`interactive` keeps a worker free of slow work, so that nobody waits behind a runaway.

    While the workers start, the `expected` exercises get their keys and their libraries.
    """

    def __init__(
        self,
        keyring: Keyring,
        hidden: Sequence[Path],
        jobs: int | None = None,
        unconfined: bool = False,
        interactive: bool = False,
        expected: Sequence[str] = (),
    ) -> None:
        self._keyring, self._expected = keyring, expected
        in_packs = [root / name for root in keyring.library.roots for name in HIDDEN_IN_A_PACK]
        exercises = filter(None, map(keyring.library.exercises.get, expected))
        preload = [module for exercise in exercises for module in _imports_of(exercise)]
        self._setup = keyring, [*hidden, keyring.folder, *in_packs], unconfined, preload
        self.jobs = max(jobs or default_jobs(), 1 + interactive)
        self._slow_places = self.jobs - interactive
        self._quick: deque[_Entry] = deque()
        self._slow: deque[_Entry] = deque()
        self._changed = threading.Condition()
        self._key_lock = threading.Lock()
        self._key_faults: dict[tuple[str, str], tuple[str | None, float]] = {}
        self._times: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=15))
        self._workers: list[WorkerProcess] = []
        self._threads: list[threading.Thread] = []
        self._closed = False
        self.faults: dict[str, str] = {}  # why each exercise's grader failed, for the instructor

    def __enter__(self) -> Self:
        try:
            self._workers += (WorkerProcess(*self._setup, core) for core in self._cores())
            for name in self._expected:
                self._build_keys(self._keyring, name)
            for worker in self._workers:
                worker.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        for worker in self._workers:
            self._threads.append(threading.Thread(target=self._feed, args=[worker], daemon=True))
            self._threads[-1].start()
        return self

    def _cores(self) -> Sequence[int | None]:
        """A worker and its forks take turns, which is quicker on a core of their own."""
        cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
        return cores if len(cores) == self.jobs else [None] * self.jobs

    def __exit__(self, *_: object) -> None:
        """Work that is not done yet gets no result, and so is graded by the next run."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.stop()
        for thread in self._threads:
            thread.join()
        for worker in self._workers:
            worker.close()

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, ExerciseResult]]:
        """In the order in which they finish, with only a few in memory at once."""
        finished: queue.SimpleQueue[tuple[Task, Done]] = queue.SimpleQueue()
        put_back: list[Task] = []
        running = 0

        def start(task: Task, hurried: bool) -> None:
            nonlocal running
            running += 1
            self._enqueue(_Entry(task, None, hurried, lambda done: finished.put((task, done))))

        def collect(until: int) -> Iterator[tuple[Task, ExerciseResult]]:
            nonlocal running
            while running > until:
                task, done = finished.get()
                running -= 1
                if done.took_long:
                    put_back.append(task)
                else:
                    yield task, self._result(task, done)

        for task in tasks:
            start(task, hurried=True)
            yield from collect(4 * self.jobs)
        yield from collect(self.jobs - 1)
        while put_back or running:
            while put_back:
                start(put_back.pop(0), hurried=False)
            yield from collect(running - 1)

    def submit(self, task: Task) -> "Future[ExerciseResult]":
        return self._promise(task, None, lambda done: self._result(task, done))

    def call(self, task: Task, function: Callable[..., Any], *arguments: Any) -> "Future[Any]":
        """Has a worker call `function(sandbox, grader, work, variant, files, *arguments)`."""

        def value(done: Done) -> Any:
            if done.failure:
                raise UserError(done.failure)
            return done.value

        return self._promise(task, Action(function, arguments), value)

    def replay(self, task: Task) -> "Future[list[Replayed]]":
        return self.call(task, replay_file)

    def _promise(
        self, task: Task, action: Action | None, unpack: Callable[[Done], Any]
    ) -> "Future[Any]":
        future: Future[Any] = Future()

        def finish(done: Done) -> None:
            if done.took_long:
                self._enqueue(_Entry(task, action, False, finish))
            elif future.set_running_or_notify_cancel():
                try:
                    future.set_result(unpack(done))
                except UserError as error:
                    future.set_exception(error)

        self._enqueue(_Entry(task, action, action is None, finish))
        return future

    def _enqueue(self, entry: _Entry) -> None:
        with self._changed:
            (self._quick if entry.hurried else self._slow).append(entry)
            self._changed.notify()

    def _feed(self, worker: WorkerProcess) -> None:
        while entry := self._next_entry():
            task = entry.task
            times = self._times[f"{entry.action and entry.action.function} {task.exercise}"]
            usual = PATIENCE * statistics.median(times.copy()) if times else FIRST_PATIENCE
            patience = max(usual, LEAST_PATIENCE) if entry.hurried else None
            done = Done(failure=self._build_keys(self._keyring.drawn(task.draw), task.exercise))
            if not done.failure:
                order = Order(entry.action, task._replace(ticket=None), patience)
                if (done := worker.ask(order)).worth_retrying:
                    done = worker.ask(order)
            if done.seconds and (entry.hurried or not times):
                times.append(done.seconds)
            with self._changed:
                self._slow_places += not entry.hurried
                self._changed.notify()
            if not self._closed:
                entry.finish(done)

    def _next_entry(self) -> _Entry | None:
        with self._changed:
            self._changed.wait_for(
                lambda: self._closed or self._quick or (self._slow and self._slow_places)
            )
            if self._closed:
                return None
            if self._quick:
                return self._quick.popleft()
            self._slow_places -= 1
            return self._slow.popleft()

    def _build_keys(self, keyring: Keyring, name: str) -> str | None:
        """Once, here, so that the workers find them cached. Returns what is wrong, if anything."""
        fault, until = self._key_faults.get((name, keyring.draw), (None, 0.0))
        if time.monotonic() > until:
            with self._key_lock:
                try:
                    exercise = keyring.library.exercises.get(name)
                    if exercise and (missing := exercise.missing_libraries()):
                        raise UserError(advice(name, missing))
                    keyring.grading(name)
                    keyring.practice(name)
                    fault, until = None, float("inf")
                except Exception as error:  # a server runs on while its instructor mends it
                    fault, until = str(error), time.monotonic() + KEY_RETRY_SECONDS
                self._key_faults[name, keyring.draw] = fault, until
        return fault

    def _result(self, task: Task, done: Done) -> ExerciseResult:
        if not done.failure:
            result: ExerciseResult = done.value
            return result
        name = task.exercise
        self.faults[name] = done.failure  # it may quote a reference, so students don't see it
        points, title, version = {name: 0.0}, name, ""
        with suppress(UserError):
            item = self._keyring.library.item(name)
            title, version = item.title, item.version
            points = dict.fromkeys(item.part_ids, 0.0) or points
            if not self._build_keys(keyring := self._keyring.drawn(task.draw), name):
                points = {info.id: info.points for info in keyring.grading(name).outline}
        parts = [
            PartResult(p, "grader_error", 0, most, None, OUR_FAULT) for p, most in points.items()
        ]
        return ExerciseResult(name, title, version, parts)
