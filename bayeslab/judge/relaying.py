"""Passes calls between a piece of work and the reference, which answers for its wrong parts."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from itertools import count
from typing import Any, Protocol

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.answers.containers import Container, container_of, put_in
from bayeslab.judge.verdicts import GradingRun
from bayeslab.parts.base import FATAL, Caller, Part
from bayeslab.sandbox.session import Answerer, CallBack, Errand
from bayeslab.sandbox.wire import Call, LentCall, Question, Result, StandInCall

MOST_SECONDS = 120  # of waiting for the reference, for one part
MOST_DEPTH = 10  # of calls that go back and forth
MOST_ENTRIES = 10_000  # of an array that is answered one entry at a time

Containers = dict[str, Container | None]  # for each part


class LiveReference(Caller, Protocol):
    def call_lent(self, call: LentCall, seconds: float) -> Result: ...


OpenReference = Callable[[Answerer], AbstractContextManager[LiveReference]]


class Relay:
    def __init__(self, run: GradingRun, start: Callable[[Answerer], LiveReference]) -> None:
        self._run, self._start, self._seeds = run, start, count()
        self._callers: list[CallBack] = []  # one for each question that is still open
        self.containers: Containers = {}  # to give each part's results in, if any
        self._usual: Containers = {}  # the reference's, where it gave several values
        self.asked: dict[str, bool] = {}  # for each part, whether every call got an answer
        self.seconds_left: float = MOST_SECONDS
        self.trouble: Exception | None = None  # the sandbox's own, which is no verdict

    @cached_property
    def _reference(self) -> LiveReference:
        return self._start(self._for_reference)

    def as_given(self, containers: Containers) -> list[Container | None]:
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
                with self._noting_trouble():
                    return self._reference.call_lent(question, self.seconds_left)
            result = self._stand_in(question)
        except Exception as error:  # the arguments are the student's, and may be anything
            result = Result(error=type(error).__name__)
        finally:
            self._callers.pop()
            self.seconds_left -= time.monotonic() - started
        if isinstance(question, StandInCall):
            self.asked[question.name] = self.asked.get(question.name, True) and not result.error
        return result

    @contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except Exception as trouble:
            self.trouble = self.trouble or trouble
            raise

    def _for_reference(self, question: Question, _: CallBack) -> Result:
        assert isinstance(question, LentCall)
        started = time.monotonic()
        try:
            return self._callers[-1](question)
        finally:
            self.seconds_left += time.monotonic() - started  # the work has its own limits

    def _stand_in(self, call: StandInCall) -> Result:
        grader, part = self._run.grader, self._run.parts[call.name]
        if call.arguments is None:
            return Result(error="TypeError")
        if part.reads_variable:
            result = Result(_with_integers(grader.key.answers[self._run.variant][part.id].right))
        else:
            arguments = part.as_its_own(call.arguments, grader.key_of(part.id))
            result = self._called(part, arguments, MOST_SECONDS if call.lends else part.seconds)
            result = (result.error and self._entry_by_entry(part, arguments)) or result
        value = restore(result.value)
        if isinstance(value, tuple | list | np.ndarray):
            wanted, self._usual[part.id] = self.containers[part.id], container_of(value)
            with suppress(ValueError, TypeError):  # pieces of different shapes make no array
                return Result(store(put_in(wanted, value, part.returns))) if wanted else result
        return result

    def _called(self, part: Part, arguments: list[Any], seconds: float) -> Result:
        job = part.stand_in_job(Call(arguments, next(self._seeds)))
        errand = Errand(job, seconds)
        _ = errand.framed  # a failure in this is the arguments' fault
        with self._noting_trouble():
            [outcome] = self._reference.run(errand)
        if fault := outcome.fault:
            self.seconds_left = -math.inf if fault.cause in FATAL else self.seconds_left
        return Result(error=fault.type or "ValueError") if fault else Result(outcome.value)

    def _entry_by_entry(self, part: Part, arguments: list[Any]) -> Result | None:
        """The student's function may take whole arrays, where the reference takes one number."""
        places = part.spread(arguments, self._run.grader.key_of(part.id))
        entries = np.broadcast(*(np.asarray(restore(arguments[at])) for at in places))
        if not places or not 0 < entries.size <= MOST_ENTRIES:
            return None
        values, until = [], time.monotonic() + self.seconds_left
        for numbers in entries:
            given = dict(enumerate(arguments)) | dict(zip(places, store([*numbers]), strict=True))
            if (
                time.monotonic() > until
                or (one := self._called(part, [*given.values()], part.seconds)).error
            ):
                return None
            values.append(restore(one.value))
        columns = np.array(values, float).T
        if columns.ndim == 1:
            return Result(store(columns.reshape(entries.shape)))
        return Result(store(tuple(column.reshape(entries.shape) for column in columns)))


def _with_integers(value: Any) -> Any:
    """A count may be used as a size or an index."""
    if isinstance(value, list):
        return list(map(_with_integers, value))
    return store(int(value)) if isinstance(value, float) and value.is_integer() else value
