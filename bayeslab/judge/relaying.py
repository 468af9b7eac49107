"""Passes calls between a piece of work and the reference, which answers for its wrong parts."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, partial
from itertools import count
from typing import Any, Protocol

import numpy as np

from bayeslab.answers.arguments import restore, store
from bayeslab.answers.containers import Container, container_of, put_in
from bayeslab.judge.bulk_calls import BulkCall, Form
from bayeslab.judge.verdicts import GradingRun
from bayeslab.parts.base import FATAL, Caller, Part
from bayeslab.sandbox.session import Answerer, CallBack, Errand
from bayeslab.sandbox.wire import Call, LentCall, Question, Result, StandInCall

MOST_SECONDS = 120  # of waiting for the reference, for one part
MOST_DEPTH = 10  # of calls that go back and forth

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
        self.bulk_calls: dict[Form, BulkCall] = {}  # one of each form that was met
        self.in_pieces: frozenset[Form] = frozenset()  # the forms to answer piece by piece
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
            bulk = BulkCall(part.id, arguments, part.spread(arguments, grader.key_of(part.id)))
            if bulk.has_rows or (bulk.spread and result.error):
                self.bulk_calls.setdefault(bulk.form, bulk)
                if bulk.form in self.in_pieces:
                    answer = partial(self._called, part, seconds=part.seconds)
                    result = bulk.piece_by_piece(answer, self.seconds_left) or result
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


def _with_integers(value: Any) -> Any:
    """A count may be used as a size or an index."""
    if isinstance(value, list):
        return list(map(_with_integers, value))
    return store(int(value)) if isinstance(value, float) and value.is_integer() else value
