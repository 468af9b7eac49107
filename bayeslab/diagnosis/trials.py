"""Runs edited versions of a student's function on practice cases, none of them for long."""

import ast
import math
import sys
import time
from types import CodeType, FrameType
from typing import Any

from bayeslab.answers.arguments import restore, was_changed
from bayeslab.answers.plain import plain
from bayeslab.answers.tables import unlabelled
from bayeslab.diagnosis.definitions import Definition
from bayeslab.sandbox.runner import FLAGS, AskedForInput

# For one call. Between these, an edited function gets a multiple of the student's own time.
LEAST_SECONDS, MOST_SECONDS = 0.002, 0.1
FAILED = {"failed": True}


class TooLong(BaseException):
    """Not an Exception, so that the student's own handlers don't swallow it."""


class Trials:
    def __init__(
        self, subject: Any, cases: list[list[Any]], wants: list[Any], in_place: bool
    ) -> None:
        self._subject, self._cases, self._in_place = subject, cases, in_place
        self._wants = [unlabelled(want) for want in wants]
        self._seconds = MOST_SECONDS
        self._look_at = self._deadline = 0.0

    def unedited(self) -> list[Any]:
        """The student's own results, which also set the pace."""
        values, times = [], [0.0]
        for case in range(len(self._cases)):
            started = time.thread_time()
            values.append(self.value(case))
            if (took := time.thread_time() - started) < self._seconds:
                times.append(took)
            else:
                self._seconds = max(self._seconds / 4, 4 * max(times), LEAST_SECONDS)
        self._seconds = min(
            max(LEAST_SECONDS * (1 + 2 * (FAILED in values)), 6 * max(times)), MOST_SECONDS
        )
        return values

    def value(self, case: int) -> Any:
        arguments, tracer = restore(self._cases[case]), sys.gettrace()
        self._deadline = time.thread_time() + self._seconds
        self._look_at = time.perf_counter() + self._seconds
        try:
            sys.settrace(self._watch)  # a timer would do, but Windows and threads have none
            try:
                value = plain(self._subject(*arguments))
            finally:
                sys.settrace(tracer)
            changed = not self._in_place and any(map(was_changed, arguments, self._cases[case]))
        except (Exception, TooLong, SystemExit, AskedForInput):
            return FAILED
        return FAILED if changed else value

    def _watch(self, frame: FrameType, *_: object) -> Any:
        if time.perf_counter() > self._look_at:
            if (left := self._deadline - time.thread_time()) < 0:
                raise TooLong
            self._look_at = time.perf_counter() + left
        # A library's lines are not followed, only its calls.
        return self._watch if frame.f_globals.get("__name__") == "__main__" else None

    def error(self, case: int, value: Any) -> float:
        """Relative to the right result. It only sifts: the author's own test has the last word."""
        return math.inf if value is FAILED else _error(unlabelled(value), self._wants[case])


def _error(got: Any, want: Any) -> float:
    if got == want:
        return 0.0
    if isinstance(want, dict) and isinstance(got, dict) and got.keys() == want.keys():
        return _error([got[key] for key in want], list(want.values()))
    if isinstance(got, list) and len(got) == 1 and not isinstance(want, list):
        got = got[0]
    if isinstance(want, list):
        if not isinstance(got, list) or len(got) != len(want):
            return math.inf
        worst = 0.0
        for pair in zip(got, want, strict=True):
            if (worst := max(worst, _error(*pair))) > 1e6:
                break
        return worst
    if not (isinstance(got, int | float) and isinstance(want, int | float)):
        return math.inf
    error = abs(got - want) / (abs(want) + 1e-6)
    return math.inf if math.isnan(error) else error


def compiled(definition: Definition) -> CodeType | None:
    """Its tree as it stands. None if that is not Python."""
    try:
        module = compile(ast.Module([definition.node], []), "<edited>", "exec", FLAGS)
    except (SyntaxError, ValueError, TypeError):
        return None
    codes = [code for code in module.co_consts if isinstance(code, CodeType)]
    return codes[-1] if codes and not codes[-1].co_freevars else None
