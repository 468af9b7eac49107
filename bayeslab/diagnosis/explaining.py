"""Adds where and why to a result. Points and statuses are never changed."""

from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from msgspec.structs import replace

from bayeslab.diagnosis import wording
from bayeslab.diagnosis.definitions import Finding
from bayeslab.diagnosis.outside_functions import TopLevel
from bayeslab.diagnosis.patterns import Observed, pattern_in
from bayeslab.diagnosis.probing import READER, Inquiry
from bayeslab.diagnosis.search import Repair
from bayeslab.judge.grader import Grader
from bayeslab.judge.grading import sandboxed
from bayeslab.judge.verdicts import GradingRun
from bayeslab.parts.base import FATAL, Part
from bayeslab.parts.cases import ORDINARY, Case
from bayeslab.parts.function import FunctionPart
from bayeslab.results import ExerciseResult, Location, PartResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.session import Conversation, Errand, Source
from bayeslab.sandbox.wire import Call, Job, Outcome
from bayeslab.work import Work, is_untouched

if TYPE_CHECKING:
    from bayeslab.judge.pool import JudgePool
    from bayeslab.judge.worker import Task

T = TypeVar("T")
Remark = tuple[str, Location | None]

SEARCH_SECONDS = 0.7  # of CPU time, for all the parts of one result
SPARE_SECONDS = 0.5  # past which a job is given up
WRONG = ("failed", "error", "timeout")


def explain(run: GradingRun, source: Source, result: ExerciseResult) -> ExerciseResult:
    with ExitStack() as stack:
        diagnosis = Diagnosis(run, source, result, stack)
        return replace(result, parts=list(map(diagnosis.of, result.parts)))


def explain_file(
    sandbox: Sandbox,
    grader: Grader,
    work: Work,
    variant: int,
    files: Mapping[str, bytes],
    result: ExerciseResult,
) -> ExerciseResult:
    if not any(map(_is_open, result.parts)):
        return result
    sandbox.preload([Inquiry.__module__])  # a confined process can't read this package
    session = sandboxed(sandbox, grader, work, variant, files)
    session.request.variables = []  # the code behind typed answers may take long
    return explain(GradingRun(grader, work, variant), session, result)


def explain_in_pool(
    pool: "JudgePool", task: "Task", result: ExerciseResult
) -> "Future[ExerciseResult]":
    """It gives `result` back if the diagnosis fails, since the verdict stands without one."""
    explained: Future[ExerciseResult] = Future()

    def finish(done: "Future[ExerciseResult]") -> None:
        explained.set_result(result if done.cancelled() or done.exception() else done.result())

    if any(map(_is_open, result.parts)):
        pool.call(task, explain_file, result).add_done_callback(finish)
    else:
        explained.set_result(result)
    return explained


def _is_open(part: PartResult) -> bool:
    return part.status in (*WRONG, "not_attempted") and not part.carried_from


class Diagnosis:
    """Its processes are sent practice cases only, so whatever they say may be shown."""

    def __init__(
        self, run: GradingRun, source: Source, result: ExerciseResult, stack: ExitStack
    ) -> None:
        self._run, self._source, self._stack = run, source, stack
        self._top_level = TopLevel(run.work, list(run.parts)) if run.work else None
        self._cells = [(cell.source, cell.number) for cell in run.work.cells] if run.work else []
        self._seconds_left = SEARCH_SECONDS
        self._searches_left = sum(
            part.status in WRONG
            and _is_open(part)
            and isinstance(run.parts.get(part.id), FunctionPart)
            for part in result.parts
        )
        self._mended: dict[str, int] = {}

    def of(self, result: PartResult) -> PartResult:
        part = self._run.parts.get(result.id)
        if not part or not _is_open(result):
            return result
        remark = next(self._top_level.remarks(part, result), None) if self._top_level else None
        if not remark and part.written_as == "function" and self._is_begun(part, result):
            with ExitStack() as stack:
                work = self._work
                if part.id in work.evidence.rereadable:
                    work = stack.enter_context(self._source.as_written(part.id).live())
                remark = self._of_function(work, part, result)
        if not remark or remark[0] in result.message:
            return result
        message = f"{result.message} {remark[0]}".strip()
        return replace(result, message=message, location=remark[1] or result.location)

    def _is_begun(self, part: Part, result: PartResult) -> bool:
        """Code under the starter's `raise` counts as not attempted."""
        work, exercise = self._run.work, self._run.grader.exercise
        return result.status in WRONG or not (
            work and exercise and is_untouched(work, exercise, [part.id])
        )

    @cached_property
    def _work(self) -> Conversation:
        return self._stack.enter_context(self._source.live())

    def _of_function(self, work: Conversation, part: Part, result: PartResult) -> Remark | None:
        key = self._run.grader.shown_key_of(part.id)
        is_plain = isinstance(part, FunctionPart)
        cases = sorted(
            [*key.cases, *key.small], key=lambda case: (case.kind != ORDINARY, case.size)
        )
        # A plot or a simulation is slow, and is run again only to see its error.
        tried = cases if is_plain else cases[: result.status != "failed"]
        calls = [Call(list(case.arguments.values()), case.seed) for case in tried]
        outcomes = [] if result.status == "timeout" else self._outcomes(work, Job(part.id, calls))
        faults = [outcome.fault for outcome in outcomes if outcome.fault]
        if any(
            fault.cause in ("missing", "signature") or fault.missing_library or fault.missing_file
            for fault in faults
        ):
            return None
        inquiry = Inquiry(part.id, self._cells, list(self._run.parts), next(iter(faults), None))
        habits = self._ask(work, inquiry, list[Finding]) or []
        if remark := self._first_of(habits, wording.CERTAIN):
            return remark
        if result.status not in WRONG:
            return None
        if not isinstance(part, FunctionPart):
            return None if result.mistake else self._first_of(habits, wording.LIKELY)
        right = [
            n for n, seen in enumerate(zip(cases, outcomes, strict=False)) if _is_right(part, *seen)
        ]
        if len(right) == len(cases):
            return None
        is_safe = all(fault.cause not in FATAL or fault.cause == "timeout" for fault in faults)
        if is_safe and (remark := self._repaired(work, part, inquiry, cases, right, habits)):
            return remark
        if result.mistake in [known.name for known in key.mistakes]:
            return None  # the author's own words say more
        if remark := self._first_of(habits, wording.LIKELY):
            return remark
        calls_seen = [
            Observed(case.arguments, outcome.value, case.want, n in right)
            for n, (case, outcome) in enumerate(zip(cases, outcomes, strict=False))
        ]
        return None if faults else (pattern_in(calls_seen), None)

    def _repaired(
        self,
        work: Conversation,
        part: FunctionPart,
        inquiry: Inquiry,
        cases: list[Case],
        right: list[int],
        habits: list[Finding],
    ) -> Remark | None:
        required = [n for n, case in enumerate(cases) if case.kind == ORDINARY]
        required = list(range(len(cases))) if set(required) <= set(right) else required
        # An early part gets more than its share, because most searches end long before their time.
        seconds = self._seconds_left / (1 + 0.5 * max(self._searches_left - 1, 0))
        inquiry = replace(
            inquiry,
            cases=[list(case.arguments.values()) for case in cases],
            wants=[case.want for case in cases],
            required=required,
            known_right=right,
            in_place=part.in_place,
            seconds=seconds,
            mended=self._mended,
        )
        found = self._ask(work, inquiry, tuple[list[Repair], float])
        repairs, used = found or ([], seconds)
        self._seconds_left -= min(max(used, 0), seconds)
        self._searches_left -= 1
        confirmed = [
            (number, repair)
            for number, repair in enumerate(repairs)
            if len(repair.values) == len(cases)
            and repair.findings
            and not any(part.mismatch(repair.values[n], cases[n].want, cases[n]) for n in required)
        ]
        if not confirmed:
            return None
        self._mended[part.id], best = confirmed[0]
        if len(best.findings) > 1:
            if remark := self._first_of(habits, wording.LIKELY):
                return remark
            ordered = sorted(best.findings, key=lambda finding: (finding.cell, finding.line))
            places = [p for f in ordered if (p := wording.location_of(f, self._run.work))]
            return (wording.sentence_for_several(places), places[0]) if places else None
        if not (remark := self._first_of(best.findings, wording.REPAIRS)):
            return None
        [found_at] = best.findings
        beside = [h for h in habits if (h.cell, h.line) == (found_at.cell, found_at.line)]
        if found_at.kind in ("expression", "line") and (
            why := self._first_of(beside, wording.LIKELY)
        ):
            return f"{why[0]} {remark[0]}", remark[1]
        return remark

    def _first_of(self, findings: list[Finding], sentences: dict[str, str]) -> Remark | None:
        for finding in findings:
            if finding.kind in sentences and (
                place := wording.location_of(finding, self._run.work)
            ):
                return wording.sentence_for(finding, place, sentences), place
        return None

    @staticmethod
    def _outcomes(work: Conversation, job: Job, seconds: float = 0) -> list[Outcome]:
        return work.run(Errand(job, seconds + SPARE_SECONDS)) if job.calls else []

    def _ask(self, work: Conversation, inquiry: Inquiry, answer: type[T]) -> T | None:
        options: dict[str, Any] = msgspec.to_builtins(inquiry, builtin_types=[bytes])
        job = Job(inquiry.part, [Call([], 0)], reader=READER, options=options)
        [outcome] = self._outcomes(work, job, inquiry.seconds)
        try:
            return msgspec.convert(outcome.value, answer)
        except msgspec.ValidationError:
            return None


def _is_right(part: FunctionPart, case: Case, outcome: Outcome) -> bool:
    return not outcome.fault and not part.problem(case, outcome)
