"""Charges a mistake once: a later part is judged again, with the reference answering its calls.

The reference runs in a process of its own, because the arguments are the student's. Only values
cross, and only after the earlier part's verdict is fixed.
"""

import builtins
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.judge.phrasing import status_for
from bayeslab.judge.verdicts import GradingRun, judge_part
from bayeslab.parts.base import FATAL, Caller, Grade
from bayeslab.sandbox.session import Conversation, Errand, Evidence, Source
from bayeslab.sandbox.wire import Call

OpenReference = Callable[[], AbstractContextManager[Caller]]

MOST_CALLS = 300_000  # of the reference, for one part
MOST_SECONDS = 120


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
        and run.parts[other].has_stand_in
        and (order.index(other) < order.index(name) or other in part.builds_on)
        and is_wrong(grades[other], other)
    ]


class SecondChances:
    """For one piece of work. Parts that stand on the same mistakes share one load of it."""

    def __init__(self, run: GradingRun, reference: OpenReference, stack: ExitStack) -> None:
        self._run = run
        self._reference = cache(lambda: stack.enter_context(reference()))
        self._loaded: dict[tuple[Any, ...], tuple[Conversation, _Answers]] = {}
        self._processes = stack.enter_context(ExitStack())

    def judge_again(
        self, sources: list[Source], name: str, earlier: list[str], first: Grade
    ) -> Grade:
        """The best grade on any of the `sources`. Nothing that these runs computed is shown."""
        part, best = self._run.parts[name], first
        for again in self._attempts(sources, name, earlier):
            if again.status == "grader_error":
                return again
            if again.credit == 1:
                return Grade(1, carried_from=earlier[0], answer=first.answer)
            is_told = not part.reads_variable  # or its message would echo the value
            if is_told and again.credit > best.credit:
                best = replace(again, carried_from=earlier[0])
            elif is_told and again.credit == best.credit and again.mistake and not best.mistake:
                best = again
            elif best is first and not again.fault:
                best = replace(first, wrong_in_itself=True)
        return best

    def _attempts(self, sources: list[Source], name: str, earlier: list[str]) -> Iterator[Grade]:
        """A tuple, a list and an array are one answer, and the later part may count on any."""
        run = self._run
        for source in sources:
            for form in (None, np.array, list):
                work, answers = self._load(source, earlier, form)
                work.evidence.outcomes[name] = run.grader.run(work, run.parts[name], run.variant)
                grade = judge_part(run, name, work.evidence)
                if answers.trouble:
                    raise answers.trouble
                yield grade
                if not answers.gave_several or status_for(grade) == "timeout":
                    break

    def _load(
        self, source: Source, earlier: list[str], form: Callable[..., Any] | None
    ) -> tuple[Conversation, "_Answers"]:
        if (key := (source, form, *earlier)) not in self._loaded:
            self._processes.close()
            answers = _Answers(self._run, self._reference(), form)
            work = self._processes.enter_context(source.standing_in(earlier, answers).live())
            self._loaded = {key: (work, answers)}
        self._loaded[key][1].renew()
        return self._loaded[key]


class _Answers:
    def __init__(self, run: GradingRun, reference: Caller, form: Callable[..., Any] | None) -> None:
        self._run, self._reference, self._form = run, reference, form
        self.gave_several = False
        self.trouble: Exception | None = None  # the sandbox's own, which is no verdict
        self.renew()

    def renew(self) -> None:
        self._calls_left, self._until = MOST_CALLS, time.monotonic() + MOST_SECONDS

    def __call__(self, name: str, arguments: list[Any]) -> Any:
        self._calls_left -= 1
        if self._calls_left < 0 or time.monotonic() > self._until or self.trouble:
            raise TimeoutError
        part = self._run.parts[name]
        arguments = part.as_its_own(arguments, self._run.grader.key_of(name))
        job = part.stand_in_job(Call(arguments, self._calls_left))
        try:
            outcome = self._reference.run(Errand(job, part.seconds))[0]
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
