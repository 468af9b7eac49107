"""Runs edited versions of a student's function on practice cases, none of them for long."""

import ast
import builtins
import math
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from bayeslab.answers.arguments import restore, was_changed
from bayeslab.answers.plain import plain
from bayeslab.answers.tables import unlabelled
from bayeslab.answers.values import Array
from bayeslab.diagnosis.closeness import aligned, entries_of, entry_errors, relative_error
from bayeslab.diagnosis.definitions import Definition
from bayeslab.diagnosis.syntax_trees import (
    MEMORY,
    NOTE,
    Spot,
    TreeEdit,
    applied,
    call,
    constant,
    name,
)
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
        self._labelled_wants = wants
        self.wants = [unlabelled(want) for want in wants]
        self.entries = [entries_of(want) for want in self.wants]
        self._seconds = MOST_SECONDS
        self._look_at = self._deadline = math.inf
        self.stop_at = math.inf  # no call goes on past this CPU time
        self._traces, self._has_timer = True, False
        self.kinds: dict[str, dict[str, str]] = {}  # of each function's variables
        self._steps, self._most_steps = 0, math.inf
        self._lines: set[int] = set()
        self.runs_away = False
        # For each case that was surveyed:
        self.unedited: list[Any] = []
        self.times: list[float] = []
        self.lines_run: list[set[int] | None] = []  # None if it was not followed to its end

    def survey(self, seconds: float, may_run_away: bool, patience: float = 0) -> None:
        """Runs the student's own code on as many cases as there is time for, and sets the pace.

        `patience` is for one call of a function that is known to end.
        """
        began, steps = time.thread_time(), [0]
        self._seconds = max(patience, MOST_SECONDS)
        with self.timed() if patience else nullcontext():
            for case in range(len(self._cases)):
                spent = time.thread_time() - began
                if spent > (seconds if case >= LEAST_CASES else MOST_SECONDS if patience else 1):
                    break
                if not self._survey_one(case):
                    break
                steps += [self._steps] * (self.unedited[-1] is not TOO_LONG)
        # A wrong function may be quick only because it is wrong.
        least = LEAST_SECONDS * (2 if may_run_away else 12)
        self._seconds = min(max(least, 4 * max(self.times, default=0)), MOST_SECONDS)
        self._most_steps = max(LEAST_STEPS, 20 * max(steps)) if self.runs_away else math.inf
        self._lines = set()

    def _survey_one(self, case: int) -> bool:
        """False if the diagnosis ran out of time, which says nothing about the case."""
        started, self._lines, self._traces = time.thread_time(), set(), True
        if (value := self.value(case)) is TOO_LONG and time.thread_time() >= self.stop_at:
            return False
        self.unedited.append(value)
        self.lines_run.append(self._lines if self._traces else None)
        self.times.append(time.thread_time() - started)
        if self.unedited[-1] is TOO_LONG:
            self.runs_away, self.times[-1] = True, 0
            self._seconds = max(self._seconds / 4, 4 * max(self.times), LEAST_SECONDS)
        return True

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Tracing slows loops several times over, so a timer takes its place where there is one."""
        is_main = threading.current_thread() is threading.main_thread()
        if sys.platform == "win32" or self.runs_away or not is_main:
            yield
            return
        before = signal.signal(signal.SIGVTALRM, self._stop_if_late)
        signal.setitimer(signal.ITIMER_VIRTUAL, LEAST_SECONDS, LEAST_SECONDS)
        self._traces, self._has_timer = False, True
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, before)
            self._traces, self._has_timer = True, False

    def value(self, case: int) -> Any:
        if (seconds := min(self._seconds, self.stop_at - time.thread_time())) <= 0:
            return TOO_LONG
        arguments, tracer = restore(self._cases[case]), sys.gettrace()
        self._steps, self._look_at = 0, time.perf_counter() + seconds
        try:
            try:
                self._deadline = time.thread_time() + seconds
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
        with offering(NOTE, note):
            self.value_with(definition, TreeEdit(noted, None), case)
        for node, kind in kinds.items():
            if isinstance(node, ast.Name):
                definition.kinds.setdefault(node.id, kind)

    def comparable(self, case: int, value: Any) -> Any:
        return aligned(value, self._labelled_wants[case])

    def entries_in(self, case: int, value: Any) -> Array | None:
        """None unless the result has as many numbers as the right one."""
        entries = entries_of(self.comparable(case, value))
        return entries if entries.size == self.entries[case].size > 0 else None

    def distance(self, case: int, value: Any) -> float:
        """From 0 to 1, over all the entries."""
        got = self.entries_in(case, value)
        return 1.0 if got is None else float(entry_errors(got, self.entries[case]).mean())

    def ties(self, case: int) -> int:
        """How many of a case's numbers are 0 or 1, or equal to another."""
        numbers = [0, 1, 2, *(each for each in self._cases[case] if isinstance(each, int | float))]
        return len(numbers) - len(set(numbers))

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
            self._note_variables(frame)
        if self._has_timer and self._steps > LEAST_STEPS:  # enough has been seen
            self._traces = False
            sys.settrace(None)
            for outer, _ in traceback.walk_stack(frame):
                if outer.f_globals is frame.f_globals:
                    self._note_variables(outer)
        return self._trace

    def _note_variables(self, frame: FrameType) -> None:
        kinds = self.kinds.setdefault(frame.f_code.co_name, {})
        kinds |= {word: _kind_of(value) for word, value in frame.f_locals.items()}

    def error(self, case: int, value: Any) -> float:
        """Relative to the right result. It only sifts: the author's own test has the last word."""
        if value in NO_RESULT:
            return math.inf
        return relative_error(self.comparable(case, value), self.wants[case])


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


@contextmanager
def offering(word: str, tool: Any) -> Iterator[None]:
    """Edited code finds the tool under that name."""
    before = getattr(builtins, word, None)
    setattr(builtins, word, tool)
    try:
        yield
    finally:
        setattr(builtins, word, before) if before else delattr(builtins, word)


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


def recompiled(definitions: list[Definition]) -> Codes:
    return {each.function: code for each in definitions if (code := compiled(each))}


def compiled(definition: Definition) -> CodeType | None:
    """Its tree as it stands. None if that is not Python."""
    called = [(node, node.func) for node in definition.remembered]
    try:
        for node, function in called:
            node.func = call(name(MEMORY), function)
        module = compile(ast.Module([definition.node], []), "<edited>", "exec", FLAGS)
    except (SyntaxError, ValueError, TypeError):
        return None
    finally:
        for node, function in called:
            node.func = function
    codes = [code for code in module.co_consts if isinstance(code, CodeType)]
    return codes[-1] if codes and not codes[-1].co_freevars else None
