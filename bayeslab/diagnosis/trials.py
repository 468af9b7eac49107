"""Runs edited versions of a student's function on practice cases, none of them for long."""

import ast
import builtins
import math
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from bayeslab.answers.arguments import restore, was_changed
from bayeslab.answers.plain import plain
from bayeslab.answers.tables import unlabelled
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.syntax_trees import NOTE, Spot, TreeEdit, applied, call, constant, name
from bayeslab.sandbox.runner import FLAGS, AskedForInput

# For one call. Between these, an edited function gets a multiple of the student's own time.
LEAST_SECONDS, MOST_SECONDS = 0.002, 0.15
LEAST_STEPS = 2000  # lines and calls; where nearly every edit runs away, they must be cut short
LEAST_CASES = 3
FAILED, TOO_LONG = NO_RESULT = {"failed": True}, {"too long": True}

Codes = dict[FunctionType, CodeType]


class TooLong(BaseException):
    """Not an Exception, so that the student's own handlers don't swallow it."""


class Trials:
    def __init__(
        self, subject: Any, cases: list[list[Any]], wants: list[Any], in_place: bool
    ) -> None:
        self._subject, self._cases, self._in_place = subject, cases, in_place
        self.wants = [unlabelled(want) for want in wants]
        self._seconds = MOST_SECONDS
        self._look_at = self._deadline = math.inf
        self._traces = True
        self.kinds: dict[str, dict[str, str]] = {}  # of each function's variables
        self._steps, self._most_steps = 0, math.inf
        self._lines: set[int] = set()
        self.runs_away = False
        # For each case that was surveyed:
        self.unedited: list[Any] = []
        self.times: list[float] = []
        self.lines_run: list[set[int]] = []

    def survey(self, seconds: float, may_run_away: bool) -> None:
        """Runs the student's own code on as many cases as there is time for, and sets the pace."""
        until, steps = time.thread_time() + seconds, [0]
        for case in range(len(self._cases)):
            if case >= LEAST_CASES and time.thread_time() > until:
                break
            started, self._lines = time.thread_time(), set()
            self.unedited.append(self.value(case))
            self.lines_run.append(self._lines)
            self.times.append(time.thread_time() - started)
            if self.unedited[-1] is not TOO_LONG:
                steps.append(self._steps)
            else:
                self.runs_away, self.times[-1] = True, 0
                self._seconds = max(self._seconds / 4, 4 * max(self.times), LEAST_SECONDS)
        # A wrong function may be quick only because it is wrong.
        least = LEAST_SECONDS * (2 if may_run_away else 12)
        self._seconds = min(max(least, 4 * max(self.times)), MOST_SECONDS)
        self._most_steps = max(LEAST_STEPS, 20 * max(steps)) if self.runs_away else math.inf
        self._lines = set()

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Tracing slows loops several times over, so a timer takes its place where there is one."""
        is_main = threading.current_thread() is threading.main_thread()
        if sys.platform == "win32" or self.runs_away or not is_main:
            yield
            return
        before = signal.signal(signal.SIGVTALRM, self._stop_if_late)
        signal.setitimer(signal.ITIMER_VIRTUAL, LEAST_SECONDS, LEAST_SECONDS)
        self._traces = False
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, before)

    def value(self, case: int) -> Any:
        arguments, tracer = restore(self._cases[case]), sys.gettrace()
        self._steps, self._look_at = 0, time.perf_counter() + self._seconds
        try:
            try:
                self._deadline = time.thread_time() + self._seconds
                sys.settrace(self._trace if self._traces else tracer)
                value = plain(self._subject(*arguments))
            finally:
                self._deadline = math.inf
                sys.settrace(tracer)
            changed = not self._in_place and any(map(was_changed, arguments, self._cases[case]))
        except TooLong:
            self._deadline = math.inf
            return TOO_LONG
        except (Exception, SystemExit, AskedForInput):
            return FAILED
        return FAILED if changed else value

    def value_with(self, definition: Definition, edit: TreeEdit, case: int) -> Any:
        with applied(edit):
            code = compiled(definition)
        with running({definition.function: code} if code else {}):
            return self.value(case) if code else FAILED

    def note_kinds(self, definition: Definition, spots: list[Spot], case: int) -> None:
        """Runs a case to see what each expression gives, so that senseless edits are not tried."""
        nodes, kinds = [spot.get() for spot in spots], definition.expression_kinds

        def note(number: int, value: Any) -> Any:
            if kinds.get(nodes[number], "int") == "int":  # a total may start as 0
                kinds[nodes[number]] = _kind_of(value)
            return value

        noted = [(s, call(name(NOTE), constant(n), s.get())) for n, s in enumerate(spots)]
        setattr(builtins, NOTE, note)
        try:
            self.value_with(definition, TreeEdit(noted, None), case)
        finally:
            delattr(builtins, NOTE)

    def _stop_if_late(self, *_: object) -> None:
        if (left := self._deadline - time.thread_time()) < 0:
            raise TooLong
        self._look_at = time.perf_counter() + left

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        self._steps += 1
        if self._steps > self._most_steps:
            raise TooLong
        if time.perf_counter() > self._look_at:
            self._stop_if_late()
        if frame.f_globals.get("__name__") != "__main__":
            return None  # a library's lines are not followed, only its calls
        self._lines.add(frame.f_lineno)
        if event == "return" and len(self.unedited) < LEAST_CASES:
            kinds = self.kinds.setdefault(frame.f_code.co_name, {})
            kinds |= {word: _kind_of(value) for word, value in frame.f_locals.items()}
        return self._trace

    def error(self, case: int, value: Any) -> float:
        """Relative to the right result. It only sifts: the author's own test has the last word."""
        return (
            math.inf if value in NO_RESULT else relative_error(unlabelled(value), self.wants[case])
        )


def _kind_of(value: Any) -> str:
    if callable(value):
        return "callable"
    if isinstance(value, list | tuple | range):
        return "list"
    if getattr(value, "ndim", 0):
        return "array"
    if isinstance(value, int | np.integer | np.bool_):
        return "int"
    return "float" if isinstance(value, float | np.floating | np.ndarray) else "other"


def relative_error(got: Any, want: Any) -> float:
    if got == want:
        return 0.0
    if isinstance(want, dict) and isinstance(got, dict) and got.keys() == want.keys():
        return relative_error([got[key] for key in want], list(want.values()))
    if isinstance(got, list) and len(got) == 1 and not isinstance(want, list):
        got = got[0]
    if isinstance(want, list):
        if not isinstance(got, list) or len(got) != len(want):
            return math.inf
        worst = 0.0
        for pair in zip(got, want, strict=True):
            if (worst := max(worst, relative_error(*pair))) > 1e6:
                break
        return worst
    if not (isinstance(got, int | float) and isinstance(want, int | float)):
        return math.inf
    error = abs(got - want) / (abs(want) + 1e-6)
    return math.inf if math.isnan(error) else error


@contextmanager
def running(codes: Codes) -> Iterator[None]:
    """Every caller of the functions gets the edited code, decorators and other parts too."""
    before = {function: function.__code__ for function in codes}
    try:
        for function, code in codes.items():
            function.__code__ = code
        yield
    finally:
        for function, code in before.items():
            function.__code__ = code


def compiled(definition: Definition) -> CodeType | None:
    """Its tree as it stands. None if that is not Python."""
    try:
        module = compile(ast.Module([definition.node], []), "<edited>", "exec", FLAGS)
    except (SyntaxError, ValueError, TypeError):
        return None
    codes = [code for code in module.co_consts if isinstance(code, CodeType)]
    return codes[-1] if codes and not codes[-1].co_freevars else None
