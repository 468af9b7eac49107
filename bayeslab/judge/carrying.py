"""Charges a mistake once: a later part is judged again, with the reference answering its calls.

The reference runs in a process of its own, because the arguments are the student's. Only values
cross, and only after the earlier part's verdict is fixed. A function among them is lent.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, Protocol

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.answers.containers import ARRAY, LIST, Container, container_of, put_in
from bayeslab.judge.phrasing import status_for
from bayeslab.judge.verdicts import GradingRun, judge_part
from bayeslab.parts.base import FATAL, Caller, Grade
from bayeslab.sandbox.session import Answerer, CallBack, Conversation, Errand, Evidence, Source
from bayeslab.sandbox.wire import Call, LentCall, Question, Result, StandInCall

MOST_SECONDS = 120  # of waiting for the reference, for one part
MOST_DEPTH = 10  # of calls that go back and forth


class LiveReference(Caller, Protocol):
    def call_lent(self, call: LentCall, seconds: float) -> Result: ...


OpenReference = Callable[[Answerer], AbstractContextManager[LiveReference]]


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

    def __init__(
        self, run: GradingRun, evidence: Evidence, reference: OpenReference, stack: ExitStack
    ) -> None:
        self._run = run
        self._containers = {
            name: next((outcome.container for outcome in outcomes if outcome.container), ())
            for name, outcomes in evidence.outcomes.items()
        }
        self._answers = _Answers(run, lambda answer: stack.enter_context(reference(answer)))
        self._loaded: dict[tuple[Any, ...], Conversation] = {}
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
            elif best is first and not again.fault and self._answers.was_asked:
                best = replace(first, wrong_in_itself=True)
        return best

    def _attempts(self, sources: list[Source], name: str, earlier: list[str]) -> Iterator[Grade]:
        """Results come in the student's own containers first, though the slip may lie in those."""
        run, answers = self._run, self._answers
        own = {other: self._containers.get(other, ()) for other in earlier}
        guesses = [{n: own[n] or guess for n in earlier} for guess in ((), ARRAY, LIST)]
        guesses.append(dict.fromkeys(earlier, ()))
        for source in sources:
            tried: list[dict[str, Container]] = []
            for containers in guesses:
                if answers.as_given(containers) in map(answers.as_given, tried):
                    continue
                tried.append(containers)
                work = self._load(source, containers)
                work.evidence.outcomes[name] = run.grader.run(work, run.parts[name], run.variant)
                grade = judge_part(run, name, work.evidence)
                if answers.trouble:
                    raise answers.trouble
                yield grade
                if status_for(grade) == "timeout":
                    break

    def _load(self, source: Source, containers: dict[str, Container]) -> Conversation:
        answers = self._answers
        if (key := (source, *containers.items())) not in self._loaded:
            self._processes.close()
            answers.containers, answers.was_asked = containers, False
            answers.seconds_left = MOST_SECONDS
            standing_in = source.standing_in(containers, answers.for_work)
            self._loaded = {key: self._processes.enter_context(standing_in.live())}
        answers.seconds_left = MOST_SECONDS
        return self._loaded[key]


class _Answers:
    """Passes calls between the work and the reference."""

    def __init__(self, run: GradingRun, start: Callable[[Answerer], LiveReference]) -> None:
        self._run, self._start, self._seeds = run, start, count()
        self._callers: list[CallBack] = []  # one for each question that is still open
        self.containers: dict[str, Container] = {}  # to give each part's results in, if any
        self._usual: dict[str, Container] = {}  # the reference's, where it gave several values
        self.was_asked = False
        self.seconds_left: float = MOST_SECONDS
        self.trouble: Exception | None = None  # the sandbox's own, which is no verdict

    @cached_property
    def _reference(self) -> LiveReference:
        return self._start(self._for_reference)

    def as_given(self, containers: dict[str, Container]) -> list[Container]:
        """What they come to, as far as the calls have shown."""
        return [containers.get(name) or usual for name, usual in self._usual.items()]

    def for_work(self, question: Question, call_back: CallBack) -> Result:
        if self.seconds_left <= 0 or self.trouble:
            return Result(error="TimeoutError")
        if len(self._callers) == MOST_DEPTH:
            return Result(error="RecursionError")
        self._callers.append(call_back)
        started = time.monotonic()
        try:
            if isinstance(question, LentCall):
                return self._reference.call_lent(question, self.seconds_left)
            return self._stand_in(question)
        except Exception as trouble:
            self.trouble = self.trouble or trouble
            return Result(error="RuntimeError")
        finally:
            self._callers.pop()
            self.seconds_left -= time.monotonic() - started

    def _for_reference(self, question: Question, _: CallBack) -> Result:
        assert isinstance(question, LentCall)
        started = time.monotonic()
        try:
            return self._callers[-1](question)
        finally:
            self.seconds_left += time.monotonic() - started  # the work has its own limits

    def _stand_in(self, call: StandInCall) -> Result:
        part, self.was_asked = self._run.parts[call.name], True
        try:
            arguments = part.as_its_own(call.arguments, self._run.grader.key_of(call.name))
        except Exception as error:  # the arguments are the student's, and may be anything
            return Result(error=type(error).__name__)
        job = part.stand_in_job(Call(arguments, next(self._seeds)))
        outcome = self._reference.run(Errand(job, MOST_SECONDS if call.lends else part.seconds))[0]
        if fault := outcome.fault:
            self.seconds_left = -math.inf if fault.cause in FATAL else self.seconds_left
            return Result(error=fault.type or "ValueError")
        value = restore(outcome.value)
        if not isinstance(value, tuple | list | np.ndarray):
            return Result(outcome.value)
        wanted, self._usual[call.name] = self.containers[call.name], container_of(value)
        with suppress(ValueError, TypeError):  # pieces of different shapes make no array
            return Result(store(put_in(wanted, value, part.returns)) if wanted else outcome.value)
        return Result(outcome.value)
