"""Adds where and why to a result. Points and statuses are never changed."""

from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bayeslab.diagnosis.answer_sources import AnswerSources
from bayeslab.diagnosis.examining import Examination, Shared
from bayeslab.diagnosis.outside_functions import TopLevel
from bayeslab.diagnosis.probing import Inquiry
from bayeslab.judge.grader import Grader
from bayeslab.judge.grading import sandboxed
from bayeslab.judge.verdicts import GradingRun
from bayeslab.parts.base import Part
from bayeslab.parts.function import FunctionPart
from bayeslab.results import WRONG, ExerciseResult, PartResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.session import Conversation, Source
from bayeslab.work import Work, is_untouched

if TYPE_CHECKING:
    from bayeslab.judge.pool import JudgePool
    from bayeslab.judge.worker import Task


def explain(run: GradingRun, source: Source, result: ExerciseResult) -> ExerciseResult:
    parts = list(result.parts)
    # The verdict stands without a diagnosis, so no failure here may reach the caller.
    with suppress(Exception), ExitStack() as stack:
        diagnosis = Diagnosis(run, source, result, stack)
        for number, part in enumerate(parts):
            with suppress(Exception):
                parts[number] = diagnosis.of(part)
    return replace(result, parts=parts)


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
        exercise = run.grader.exercise
        given = " ".join([*run.numbers, exercise.starter_code if exercise else ""])
        files = [*exercise.files, *run.grader.key.variants[run.variant].files] if exercise else []
        self._top_level = TopLevel(run.code, list(run.parts), given, files)
        self._sources = AnswerSources(run, result)
        wrong = (
            run.parts.get(part.id)
            for part in result.parts
            if part.status in WRONG and _is_open(part)
        )
        passed = [p.id for p in result.parts if p.status == "passed" and not p.carried_from]
        self._shared = Shared({part.id for part in wrong if isinstance(part, FunctionPart)}, passed)

    def of(self, result: PartResult) -> PartResult:
        part = self._run.parts.get(result.id)
        if not part or not _is_open(result):
            return result
        remark = next(self._top_level.remarks(part, result), None)
        if not remark and part.kind and part.kind.numeric:
            stale = None if self._run.work else self._sources.staleness(result)
            remark = stale or self._sources.shared_helper(result)
        if remark and not self._run.work:  # a kernel doesn't know where its cells stand
            remark = remark[0], None
        if not remark and part.written_as == "function" and self._is_begun(part, result):
            with ExitStack() as stack:
                work = self._work
                if part.id in work.evidence.rereadable:
                    work = stack.enter_context(self._source.as_written(part.id).live())
                remark = Examination(self._run, work, part, self._shared).remark(result)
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
