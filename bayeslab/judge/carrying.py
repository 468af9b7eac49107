"""Charges a mistake once: a later part is judged again, with the reference answering its calls.

The reference runs in a process of its own, because the arguments are the student's. Only values
cross, and only after the earlier part's verdict is fixed.
"""

import builtins
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.judge.phrasing import status_for
from bayeslab.judge.verdicts import GradingRun, judge_part
from bayeslab.parts.base import FATAL, Caller, Grade
from bayeslab.sandbox.session import Errand, Evidence, Source
from bayeslab.sandbox.wire import Call, Job

OpenReference = Callable[[], AbstractContextManager[Caller]]

MOST_CALLS = 300_000  # of the reference, for one part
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
    sources: list[Source],
    reference: Caller,
    name: str,
    earlier: list[str],
    first: Grade,
) -> Grade:
    """The best grade on any of the `sources`. Nothing that these runs computed is shown."""
    part, best = run.parts[name], first
    for again in _attempts(run, sources, reference, name, earlier):
        if again.status == "grader_error":
            return again
        if again.credit == 1:
            return Grade(1, carried_from=earlier[0], answer=first.answer)
        if part.reads_variable:
            continue  # its message would echo the value
        if again.credit > best.credit:
            best = replace(again, carried_from=earlier[0])
        elif again.credit == best.credit and again.mistake and not best.mistake:
            best = again
        elif best is first and not again.fault:
            best = replace(first, wrong_in_itself=True)
    return best


def _attempts(
    run: GradingRun, sources: list[Source], reference: Caller, name: str, earlier: list[str]
) -> Iterator[Grade]:
    """A tuple, a list and an array are one answer, and the later part may count on any of them."""
    for source in sources:
        for form in (None, np.array, list):
            answers = _Answers(run, reference, form)
            with source.standing_in(earlier, answers).live() as work:
                work.evidence.outcomes[name] = run.grader.run(work, run.parts[name], run.variant)
                grade = judge_part(run, name, work.evidence)
            if answers.trouble:
                raise answers.trouble
            yield grade
            if not answers.gave_several or status_for(grade) == "timeout":
                break


class _Answers:
    def __init__(self, run: GradingRun, reference: Caller, form: Callable[..., Any] | None) -> None:
        self._run, self._reference, self._form = run, reference, form
        self.gave_several = False
        self._calls_left, self._until = MOST_CALLS, time.monotonic() + MOST_SECONDS
        self.trouble: Exception | None = None  # the sandbox's own, which is no verdict

    def __call__(self, name: str, arguments: list[Any]) -> Any:
        self._calls_left -= 1
        if self._calls_left < 0 or time.monotonic() > self._until or self.trouble:
            raise TimeoutError
        arguments = self._run.parts[name].as_its_own(arguments, self._run.grader.key_of(name))
        job = Job(name, [Call(arguments, self._calls_left)], reader=STORED)
        try:
            outcome = self._reference.run(Errand(job, self._run.parts[name].seconds))[0]
        except Exception as trouble:
            self.trouble = trouble
            raise
        if fault := outcome.fault:
            self._calls_left *= fault.cause not in FATAL
            raise getattr(builtins, fault.type, ValueError)
        value = restore(outcome.value)
        if not isinstance(value, tuple | list | np.ndarray):
            return outcome.value
        self.gave_several = True
        with suppress(ValueError, TypeError):  # pieces of different shapes make no array
            return store(self._form(value)) if self._form else outcome.value
        return outcome.value
