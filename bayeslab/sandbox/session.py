"""Takes one file through the sandbox. After a crash or time-out, a new process does the rest."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, Protocol

from msgspec.structs import replace

from bayeslab.sandbox.budget import LoadBudget
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import libraries_named_in
from bayeslab.sandbox.missing import Shortages
from bayeslab.sandbox.watch import Died, Watch
from bayeslab.sandbox.wire import (
    Fault,
    Job,
    LentCall,
    Load,
    Loaded,
    Outcome,
    Question,
    Reply,
    Report,
    Result,
    Step,
    frame,
)

MOST_NESTING = 16
# Of the judge's own time in answering stand-ins, as a multiple of the student's limit.
ANSWERING_FACTOR = 4

CallBack = Callable[[LentCall], Result]
# Given what a piece of work asks, and the way to call the functions that it has lent.
Answerer = Callable[[Question, CallBack], Result]


@dataclass
class Errand:
    """One job, and how long it may take."""

    job: Job
    seconds: float
    blames: bool = True  # after a time-out, it waits to hear which line was at fault

    @cached_property
    def framed(self) -> bytes:
        return frame(self.job)


@dataclass
class Evidence:
    """What came of a piece of work. All of it is the far side's word, and may be forged."""

    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)  # for each call, in order
    variables: dict[str, Outcome] = field(default_factory=dict)
    failed: list[Step] = field(default_factory=list)
    failed_elsewhere: list[Step] = field(default_factory=list)  # in files that it imports
    other_numbers: dict[str, Any] = field(default_factory=dict)
    reaches: dict[str, list[str]] = field(default_factory=dict)  # among the graded names
    is_indirect: bool = False  # so a name may reach more than is listed
    rereadable: list[str] = field(default_factory=list)  # functions that `as_written` may change
    suspects: dict[str, list[int]] = field(default_factory=dict)  # statements that were left out
    missing_libraries: list[str] = field(default_factory=list)  # that a graded name needed
    lost_imports: list[str] = field(default_factory=list)  # the starter's, which were put back

    def with_part_from(self, other: "Evidence", name: str) -> "Evidence":
        mixed = copy(self)
        mixed.outcomes = self.outcomes | {name: other.outcomes[name]}
        mixed.variables = self.variables | {n: v for n, v in other.variables.items() if n == name}
        return mixed


class Conversation(Protocol):
    """Work that has been loaded, and takes one job after another."""

    evidence: Evidence

    def run(self, errand: Errand) -> list[Outcome]:
        """An outcome for every call."""


class Source(Protocol):
    """Where a student's code is: in a file, or alive in a notebook's kernel."""

    def run(self, errands: Mapping[str, Sequence[Errand]]) -> Evidence: ...

    def live(self) -> AbstractContextManager[Conversation]: ...

    def as_written(self, name: str) -> "Source":
        """The same work, with the names as they stood where the function `name` was defined."""

    def also_running(self, statements: Iterable[int]) -> "Source":
        """The same work, with these statements too."""

    def standing_in(self, names: Iterable[str], answer: Answerer) -> "Source":
        """The same work, with `answer` in place of these functions of the student's."""


class Session:
    def __init__(
        self,
        sandbox: Sandbox,
        request: Load,
        patience: float | None = None,
        answer: Answerer | None = None,
    ) -> None:
        self.sandbox, self.request, self.answer = sandbox, request, answer
        self.give_way_at = time.monotonic() + patience if patience else None
        request.libraries = libraries_named_in("\n".join(source for source, _ in request.cells))
        self.budget = LoadBudget(request)
        self.written_at: dict[str, int] = {}

    def run(self, errands: Mapping[str, Sequence[Errand]]) -> Evidence:
        with self.live() as process:
            for part, todo in errands.items():
                process.evidence.outcomes[part] = process.run_all(todo)
            return process.evidence

    @contextmanager
    def live(self) -> Iterator["LiveProcess"]:
        with ExitStack() as stack:
            yield LiveProcess(self, stack)

    def preload(self, wanted: Collection[str]) -> None:
        """Only the libraries that are really used, and their time is not the student's."""
        started = time.monotonic()
        self.sandbox.preload(name for name in self.request.libraries if name in wanted)
        self.request.libraries = []
        if self.give_way_at:
            self.give_way_at += time.monotonic() - started

    def as_written(self, name: str) -> "Session":
        reading = (name, self.written_at[name]) if name in self.written_at else None
        return self._changed(self.answer, as_written=reading)

    def also_running(self, statements: Iterable[int]) -> "Session":
        return self._changed(self.answer, suspects=sorted(statements))

    def standing_in(self, names: Iterable[str], answer: Answerer) -> "Session":
        return self._changed(answer, stand_ins=list(names))

    def _changed(self, answer: Answerer | None, **changes: Any) -> "Session":
        other = Session(self.sandbox, replace(self.request, **changes), answer=answer)
        other.give_way_at, other.written_at = self.give_way_at, dict(self.written_at)
        if "stand_ins" in changes:  # what was fatal may have been the function that is replaced
            other.request.skip, other.request.definitions_only_from = [], None
        else:
            other.budget.fatal = list(self.budget.fatal)
        return other


class LiveProcess:
    """No case is sent until the work has loaded, so nothing that loading says can reveal one."""

    def __init__(self, session: Session, stack: ExitStack) -> None:
        self._session, self._stack = session, stack
        self._request, self._budget = session.request, session.budget
        self._shortages = Shortages(self._request)
        self._alive = False
        self._death: Died | None = None  # kept for the calls that were waiting on it
        self.evidence = self._evidence_of(self._start() or Loaded([], {}, {}))

    def run(self, errand: Errand) -> list[Outcome]:
        return self.run_all([errand])

    def run_all(self, errands: Sequence[Errand]) -> list[Outcome]:
        """If the process dies, the rest share that fault. Silence never passes."""
        outcomes: list[Outcome] = []
        try:
            for errand in errands:
                if not (self._alive or self._start()):
                    raise Died(self._budget.unloadable or Fault("crash"))
                self._send(errand.framed)
                reply = self._next(errand.seconds, errand.blames)
                if not isinstance(reply, Reply) or len(reply.outcomes) != len(errand.job.calls):
                    raise Died(Fault("crash"))
                outcomes += [self._vetted(each, errand.job.function) for each in reply.outcomes]
        except Died as death:
            self._death = death
            self._end()
            self._shortages.classify(death.fault)
            calls = sum(len(errand.job.calls) for errand in errands)
            outcomes += [Outcome(fault=death.fault)] * (calls - len(outcomes))
        return outcomes

    def call_lent(self, call: LentCall, seconds: float) -> Result:
        try:
            if seconds < 0:
                raise Died(Fault("timeout"))
            self._watch.give_way_if_late()
            self._send(frame(call))
            if isinstance(result := self._next(seconds), Result):
                return result
            raise Died(Fault("crash"))
        except Died as death:
            self._death = self._death or death
            self._end()
            return Result(error="RuntimeError")

    def _send(self, data: bytes) -> None:
        if self._death:
            raise self._death
        self._link.send(data)

    def _end(self) -> None:
        self._alive = False
        self._stack.close()

    def _start(self) -> Loaded | None:
        """After a fatal statement it tries again without it."""
        while not self._budget.unloadable:
            self._link = self._stack.enter_context(
                self._session.sandbox.process(self._request.memory_mb)
            )
            self._death = None
            if self._request.files:
                _place(self._request.files, self._link.scratch)
                self._link.files_placed()
            self._watch = Watch(self._link, give_way_at=self._session.give_way_at)
            names_only = dict.fromkeys(self._request.files, b"")
            self._link.send(frame(replace(self._request, files=names_only)))
            try:
                loaded = self._budget.follow(self._next, self._watch)
            except Died:
                self._end()
                continue
            if isinstance(loaded, Loaded):
                self._alive = True
                return loaded
            self._end()
            self._session.preload(loaded.libraries)
        return None

    def _next(self, seconds: float, blames: bool = True) -> Report:
        """The next message that isn't a question."""
        watch, answer = self._watch, self._session.answer
        until, answering = watch.used + seconds, 0.0
        while isinstance(report := watch.next(until - watch.used, blames), Question):
            is_known = isinstance(report, LentCall) or report.name in self._request.stand_ins
            if not (is_known and answer):
                raise Died(Fault("crash"))
            if watch.used > until or answering > ANSWERING_FACTOR * seconds:
                raise Died(Fault("timeout"))
            watch.give_way_if_late()
            started = time.thread_time()
            self._send(frame(answer(report, lambda call: self.call_lent(call, until - watch.used))))
            answering += time.thread_time() - started
        return report

    def _evidence_of(self, loaded: Loaded) -> Evidence:
        request, shortages = self._request, self._shortages
        self.evidence = evidence = Evidence(failed=self._budget.failures_with(loaded.failed))
        evidence.failed_elsewhere = [s for s in loaded.failed_elsewhere if s.file in request.files]
        evidence.is_indirect = loaded.is_indirect
        for step in (*evidence.failed, *evidence.failed_elsewhere):
            if step.fault:
                shortages.classify(step.fault)
        lost = Outcome(fault=self._budget.unloadable or Fault("missing"))
        for name in request.variables:
            evidence.variables[name] = self._vetted(loaded.variables.get(name, lost), name)
        evidence.other_numbers = {n: v for n, v in loaded.other_numbers.items() if _is_plain(v)}
        graded = [*(request.functions or ()), *request.variables]
        for name in graded:
            reached = loaded.reaches.get(name, ())
            evidence.reaches[name] = [other for other in graded if other in reached]
        if not request.as_written:
            request.homes = request.homes if request.stand_ins else loaded.homes
            self._session.written_at, evidence.suspects = loaded.written_at, loaded.suspects
            evidence.rereadable = [n for n in request.functions or () if n in loaded.written_at]
        given = request.starter_imports
        evidence.lost_imports = [given[name] for name in given if name in loaded.lost_imports]
        evidence.missing_libraries = shortages.libraries
        return evidence

    def _vetted(self, outcome: Outcome, name: str) -> Outcome:
        if outcome.fault:
            outcome = replace(outcome, fault=(fault := replace(outcome.fault)))
            self._shortages.classify(fault)
            failed = [*self.evidence.failed_elsewhere, *self.evidence.failed]
            self._shortages.charge(fault, name, failed)
        return outcome if _is_plain(outcome.value) else Outcome(fault=Fault("oversize"))


def _place(files: Mapping[str, bytes], folder: Path) -> None:
    """Leaves out a path that leads elsewhere, or that an earlier one is in the way of."""
    for name, data in files.items():
        relative = PureWindowsPath(name)  # the strictest reading
        if relative.anchor or ".." in relative.parts or not relative.parts or "\0" in name:
            continue
        path = folder.joinpath(*relative.parts)
        in_the_way = any(parent.is_file() for parent in path.parents[: len(relative.parts) - 1])
        if max(map(len, map(str.encode, relative.parts))) < 250 and not (
            in_the_way or path.exists()
        ):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def _is_plain(value: Any, depth: int = 0) -> bool:
    """Honest replies always are. A forged one must not reach the judge's own code."""
    if isinstance(value, dict):
        value = list(value.values())
    if type(value) is not list:
        return value is None or type(value) in (float, int, str, bool, bytes)
    if depth > MOST_NESTING:
        return False
    return set(map(type, value)) <= {float, int} or all(_is_plain(v, depth + 1) for v in value)
