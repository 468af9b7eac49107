"""Passes calls between a piece of work and the reference, which answers for its wrong parts."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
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
MOST_ENTRIES = 10_000  # of an array that is answered one entry or row at a time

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
        self.by_rows = False  # whether to answer a call on several rows one row at a time
        self.met_rows = False  # whether there was such a call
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
            spread = part.spread(arguments, grader.key_of(part.id))
            self.met_rows |= any(spread.values())
            result = self._called(part, arguments, MOST_SECONDS if call.lends else part.seconds)
            if spread and (result.error or (self.by_rows and any(spread.values()))):
                result = self._piece_by_piece(part, arguments, spread) or result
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

    def _piece_by_piece(
        self, part: Part, arguments: list[Any], spread: dict[int, int]
    ) -> Result | None:
        """The student's function may take many numbers or rows, where the reference takes one."""
        arrays = {at: np.asarray(restore(arguments[at])) for at in spread}
        cuts = {at: array.ndim - spread[at] for at, array in arrays.items()}
        shape = np.broadcast_shapes(*(array.shape[: cuts[at]] for at, array in arrays.items()))
        if not 0 < math.prod(shape) <= MOST_ENTRIES:
            return None
        arrays = {at: np.broadcast_to(a, shape + a.shape[cuts[at] :]) for at, a in arrays.items()}
        values, until = [], time.monotonic() + self.seconds_left
        for index in np.ndindex(shape):
            given = dict(enumerate(arguments)) | {at: store(arrays[at][index]) for at in arrays}
            if (
                time.monotonic() > until
                or (one := self._called(part, [*given.values()], part.seconds)).error
            ):
                return None
            values.append(restore(one.value))

        def joined(pieces: Sequence[Any]) -> Any:
            return np.array(pieces, float).reshape(shape + np.shape(pieces[0]))

        is_row = isinstance(values[0], np.ndarray) and any(spread.values())
        if is_row or np.isscalar(values[0]):
            return Result(store(joined(values)))
        return Result(store(tuple(map(joined, zip(*values, strict=True)))))


def _with_integers(value: Any) -> Any:
    """A count may be used as a size or an index."""
    if isinstance(value, list):
        return list(map(_with_integers, value))
    return store(int(value)) if isinstance(value, float) and value.is_integer() else value
