"""Takes one file through the sandbox. After a crash or time-out, a new process does the rest."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from bayeslab.sandbox import limits
from bayeslab.sandbox.host import Link, Sandbox
from bayeslab.sandbox.watch import Died, Watch
from bayeslab.sandbox.wire import Fault, Job, Load, Loaded, Outcome, Reply, Step, frame

MOST_NESTING = 12


@dataclass
class Errand:
    """One job, and how long it may take."""

    job: Job
    seconds: float

    @cached_property
    def framed(self) -> bytes:
        return frame(self.job)


@dataclass
class Evidence:
    """What came of a piece of work. All of it is the far side's word, and may be forged."""

    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)  # for each call, in order
    variables: dict[str, Outcome] = field(default_factory=dict)
    failed: list[Step] = field(default_factory=list)
    other_numbers: dict[str, Any] = field(default_factory=dict)


class Source(Protocol):
    """Where a student's code is: in a file, or alive in a notebook's kernel."""

    @property
    def leaves_traces(self) -> bool:
        """Whether one run can tell the next what it saw."""

    def run(self, errands: Mapping[str, Sequence[Errand]]) -> Evidence: ...


class Session:
    def __init__(self, sandbox: Sandbox, request: Load, patience: float | None = None) -> None:
        self._sandbox, self._request = sandbox, request
        self._give_way_at = time.monotonic() + patience if patience else None
        self._fatal: list[Step] = []
        self._load_seconds = self._reload_seconds = 0.0
        self._unloadable: Fault | None = None

    @property
    def leaves_traces(self) -> bool:
        return self._sandbox.mode == "user"  # without Landlock, /tmp is open to any user

    def run(self, errands: Mapping[str, Sequence[Errand]]) -> Evidence:
        evidence = Evidence()
        waiting = list(errands)
        loaded = None
        while not self._unloadable and (waiting or not loaded):
            with self._sandbox.process() as link:
                watch = Watch(link, self._sandbox.scratch, self._give_way_at)
                if not (report := self._load(link, watch)):
                    continue
                loaded = loaded or report
                # Only now is any case sent, so nothing that loading says can reveal one.
                while waiting:
                    part = waiting.pop(0)
                    evidence.outcomes[part], alive = _run_part(link, watch, errands[part])
                    if not alive:
                        break
        lost = Outcome(fault=self._unloadable or Fault("missing"))
        for part in waiting:
            evidence.outcomes[part] = [lost] * sum(len(e.job.calls) for e in errands[part])
        loaded = loaded or Loaded([], {}, {})
        for name in self._request.variables:
            evidence.variables[name] = _vetted(loaded.variables.get(name, lost))
        failed = [step for step in loaded.failed + self._fatal if step.fault]
        evidence.failed = sorted(failed, key=lambda step: step.index)
        evidence.other_numbers = {
            name: value for name, value in loaded.other_numbers.items() if _is_plain(value)
        }
        return evidence

    def _load(self, link: Link, watch: Watch) -> Loaded | None:
        """None if a statement was fatal. The next attempt skips it."""
        link.send(frame(self._request))
        step = None
        try:
            while isinstance(report := watch.next(self._seconds_for(step)), Step):
                step = report
                if watch.used > limits.LOAD_SECONDS:
                    raise Died(Fault("timeout"))
            if isinstance(report, Loaded):
                self._reload_seconds += watch.used
                if self._reload_seconds > limits.RELOAD_SECONDS:
                    self._request.definitions_only_from = 0
                return report
            raise Died(Fault("crash"))
        except Died as death:
            self._load_seconds += watch.used
            self._give_up_on(step, death.fault)
            return None

    def _seconds_for(self, step: Step | None) -> float:
        stuck = [s.index for s in self._fatal if s.fault and s.fault.cause == "timeout"]
        if step and stuck and step.index > stuck[0]:
            return limits.LATER_STATEMENT_SECONDS
        return limits.STATEMENT_SECONDS

    def _give_up_on(self, step: Step | None, fault: Fault) -> None:
        request = self._request
        if step is None or request.definitions_only_from == 0:
            self._unloadable = fault
            return
        if not fault.line:
            fault.cell, fault.line = step.cell, step.line
        step.fault = fault
        self._fatal.append(step)
        request.skip.append(step.index)
        if request.definitions_only_from is not None:
            request.definitions_only_from = 0
        elif (
            self._load_seconds > limits.LOAD_SECONDS
            or len(self._fatal) >= limits.MOST_FATAL_STATEMENTS
        ):
            request.definitions_only_from = max(step.index, 0)


def _run_part(link: Link, watch: Watch, errands: Sequence[Errand]) -> tuple[list[Outcome], bool]:
    """An outcome for every call, and whether the process lives. Silence never passes."""
    outcomes: list[Outcome] = []
    try:
        for errand in errands:
            link.send(errand.framed)
            reply = watch.next(errand.seconds)
            if not isinstance(reply, Reply) or len(reply.outcomes) != len(errand.job.calls):
                raise Died(Fault("crash"))
            outcomes += map(_vetted, reply.outcomes)
    except Died as death:
        calls = sum(len(errand.job.calls) for errand in errands)
        return outcomes + [Outcome(fault=death.fault)] * (calls - len(outcomes)), False
    return outcomes, True


def _vetted(outcome: Outcome) -> Outcome:
    return outcome if _is_plain(outcome.value) else Outcome(fault=Fault("oversize"))


def _is_plain(value: Any, depth: int = 0) -> bool:
    """Honest replies always are. A forged one must not reach the judge's own code."""
    if isinstance(value, dict):
        value = list(value.values())
    if type(value) is not list:
        return value is None or type(value) in (float, int, str, bool, bytes)
    if depth > MOST_NESTING:
        return False
    return set(map(type, value)) <= {float, int} or all(_is_plain(v, depth + 1) for v in value)
