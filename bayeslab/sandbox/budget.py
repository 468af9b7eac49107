"""Holds top-level code to its time limits, and decides what the next attempt leaves out."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from bayeslab.sandbox import limits
from bayeslab.sandbox.libraries import SAMPLERS
from bayeslab.sandbox.watch import Died, Watch
from bayeslab.sandbox.wire import Fault, Load, Loaded, Report, Step, Unprepared

SAMPLER_IMPORT = re.compile(rf"(?:import|from) +(?:{'|'.join(SAMPLERS)})\b")
SAMPLER_FACTOR = 6  # these libraries compile a model before they draw from it


class LoadBudget:
    """It changes the request as it learns which statements are fatal."""

    def __init__(self, request: Load) -> None:
        self._request = request
        self.fatal: list[Step] = []
        self.unloadable: Fault | None = None
        self._wasted_seconds = self._reload_seconds = 0.0
        self._slowest: tuple[float, Step | None] = 0.0, None
        samples = any(SAMPLER_IMPORT.search(source) for source, _ in request.cells)
        self._factor = SAMPLER_FACTOR if samples and not request.seconds else 1
        self._total_seconds = max(limits.LOAD_SECONDS * self._factor, request.seconds or 0)

    def follow(self, next_report: Callable[[float], Report], watch: Watch) -> Loaded | Unprepared:
        """Waits out one attempt. Raises Died if a statement was fatal."""
        step, started = None, 0.0
        try:
            while True:
                report = next_report(self._seconds_for(step))
                if step and watch.used - started > self._slowest[0]:
                    self._slowest = watch.used - started, step
                if not isinstance(report, Step):
                    break
                if watch.used > self._total_seconds:
                    step = self._slowest[1]
                    raise Died(Fault("timeout"))
                step, started = report, watch.used
            if isinstance(report, Unprepared) and self._request.libraries and not step:
                return report
            if not isinstance(report, Loaded):
                raise Died(Fault("crash"))
        except Died as death:
            self._give_up_on(step, death.fault, watch.used)
            raise
        self._reload_seconds += watch.used
        if self._reload_seconds / self._total_seconds > limits.RELOAD_SECONDS / limits.LOAD_SECONDS:
            self._request.definitions_only_from = 0
        return report

    def _seconds_for(self, step: Step | None) -> float:
        stuck = {s.fault.function for s in self.fatal if s.fault and s.fault.cause == "timeout"}
        if step and stuck.intersection(step.calls):
            return limits.LATER_STATEMENT_SECONDS
        return self._request.seconds or limits.STATEMENT_SECONDS * self._factor

    def _give_up_on(self, step: Step | None, fault: Fault, seconds: float) -> None:
        request = self._request
        self._slowest = 0.0, None
        if step and step.doubtful and not request.hurried:
            request.hurried = True
            return
        if step is None or request.definitions_only_from == 0:
            self.unloadable = fault
            return
        if not fault.line:
            fault.cell, fault.line = step.cell, step.line
        step.fault = fault
        self.fatal.append(step)
        request.skip = [*request.skip, step.index]
        self._wasted_seconds += seconds
        if request.definitions_only_from is not None:
            request.definitions_only_from = 0
        elif (
            self._wasted_seconds > self._total_seconds
            or len(self.fatal) >= limits.MOST_FATAL_STATEMENTS
        ):
            request.definitions_only_from = max(step.index, 0)

    def failures_with(self, reported: list[Step]) -> list[Step]:
        """Statements that were left out for lack of time are charged to the one that took it."""
        late = [s for s in reported if s.fault and s.fault.cause == "timeout" and not s.fault.line]
        failed = [step for step in reported if step.fault and step not in late] + self.fatal
        culprit = self.fatal[-1] if self.fatal else self._slowest[1]
        if late and culprit:
            fault = culprit.fault or Fault("timeout", cell=culprit.cell, line=culprit.line)
            names = [*culprit.names, *(name for step in late for name in step.names)]
            failed = [step for step in failed if step is not culprit]
            failed.append(replace(culprit, names=names, fault=fault))
        return sorted(failed, key=lambda step: step.index)
