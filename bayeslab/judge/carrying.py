"""Charges a mistake once: a later part is judged again, with the reference answering its calls.

The reference runs in a process of its own, because the arguments are the student's. Only values
cross, and only after the earlier part's verdict is fixed.
"""

import builtins
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from bayeslab.judge.phrasing import status_for
from bayeslab.judge.verdicts import GradingRun, judge_part
from bayeslab.parts.base import FATAL, Caller, Grade
from bayeslab.sandbox.session import Errand, Evidence, Source
from bayeslab.sandbox.wire import Call, Job

OpenReference = Callable[[], AbstractContextManager[Caller]]

MOST_CALLS = 30_000  # of the reference, for one part
MOST_SECONDS = 120
STORED = """
from bayeslab.answers.arguments import store

def read(function, arguments, options):
    return store(function(*arguments))
"""


def failed_foundations(
    run: GradingRun, evidence: Evidence, grades: dict[str, Grade], name: str
) -> list[str]:
    """The earlier parts that this one calls, and that were tried and are wrong."""
    order, part = list(run.parts), run.parts[name]
    # A second reading of a part with few answers would be a second guess.
    if status_for(grades[name]) in ("passed", "pending") or (part.kind and part.kind.guessable):
        return []
    broken = {bound for step in evidence.failed if step.fault for bound in step.names}

    def is_wrong(grade: Grade, other: str) -> bool:
        unwritten = grade.fault and grade.fault.cause == "unwritten"
        if unwritten or status_for(grade) in ("passed", "pending", "grader_error"):
            return False
        return grade.status != "not_attempted" or other in broken

    return [
        other
        for other in evidence.reaches.get(name, ())
        if other in run.parts
        and run.parts[other].replaceable
        and (order.index(other) < order.index(name) or other in part.builds_on)
        and is_wrong(grades[other], other)
    ]


def judge_again(
    run: GradingRun,
    source: Source,
    reference: Caller,
    name: str,
    earlier: list[str],
    first: Grade,
) -> Grade:
    """The better of the two grades. Nothing that the second run computed is shown."""
    part, answers = run.parts[name], _Answers(run, reference)
    with source.standing_in(earlier, answers).live() as work:
        work.evidence.outcomes[name] = run.grader.run(work, part, run.variant)
        again = judge_part(run, name, work.evidence)
    if answers.trouble:
        raise answers.trouble
    if again.status == "grader_error":
        return again
    if part.reads_variable:
        passes = again.credit == 1
        return Grade(1, carried_from=earlier[0], answer=first.answer) if passes else first
    if again.credit > first.credit:
        return replace(again, carried_from=earlier[0])
    return again if again.mistake and not first.mistake and again.credit == first.credit else first


class _Answers:
    def __init__(self, run: GradingRun, reference: Caller) -> None:
        self._run, self._reference = run, reference
        self._calls_left, self._until = MOST_CALLS, time.monotonic() + MOST_SECONDS
        self.trouble: Exception | None = None  # the sandbox's own, which is no verdict

    def __call__(self, name: str, arguments: list[Any]) -> Any:
        self._calls_left -= 1
        if self._calls_left < 0 or time.monotonic() > self._until or self.trouble:
            raise TimeoutError
        job = Job(name, [Call(arguments, self._calls_left)], reader=STORED)
        try:
            outcome = self._reference.run(Errand(job, self._run.parts[name].seconds))[0]
        except Exception as trouble:
            self.trouble = trouble
            raise
        if fault := outcome.fault:
            self._calls_left *= fault.cause not in FATAL
            raise getattr(builtins, fault.type, ValueError)
        return outcome.value
