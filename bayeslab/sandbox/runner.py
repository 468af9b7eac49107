"""Calls a student's functions and reads their variables, in a file's namespace or a kernel's."""

import __future__

import ast
import builtins
import inspect
import io
import linecache
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from bayeslab.answers.arguments import GENERATOR, restore, was_changed
from bayeslab.answers.containers import container_of
from bayeslab.answers.plain import plain
from bayeslab.sandbox.figures import drawn_by
from bayeslab.sandbox.loans import Loans
from bayeslab.sandbox.stand_ins import DIVERTED
from bayeslab.sandbox.wire import Call, Cause, Fault, Job, Outcome, Step

KEPT_PRINT = 400
KEPT_TEXT = 300
LEAST_RECURSION_LIMIT = 1000
# Annotations are left unevaluated where nothing reads them, so that they can't fail.
FLAGS = __future__.annotations.compiler_flag


class AskedForInput(BaseException):
    """Not an Exception, so that a loop which asks again after an error still ends."""


class OutOfTime(BaseException):
    pass


class Fatal(Exception):
    """After this fault the process can't be trusted with more work."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class _Sink(io.RawIOBase):
    """Keeps the start of what is printed and drops the rest."""

    kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if len(self.kept) < KEPT_PRINT:
            self.kept = (self.kept + bytes(data[:KEPT_PRINT]))[:KEPT_PRINT]
        return len(data)

    def close(self) -> None:
        pass


class _Buffer(io.BufferedWriter):
    def close(self) -> None:
        """Scripts wrap sys.stdout.buffer anew, and a wrapper that is dropped closes it."""


class _Stream(io.TextIOWrapper):
    def close(self) -> None:
        pass

    def detach(self) -> Any:
        return self.buffer


def _refuse_input(*_: object) -> str:
    raise AskedForInput


CAUSES: dict[type[BaseException], Cause] = {
    SystemExit: "exit",
    AskedForInput: "input",
    NotImplementedError: "unwritten",
    MemoryError: "memory",
    OutOfTime: "timeout",
    SyntaxError: "syntax",
    BaseException: "exception",
}


class Runner:
    def __init__(
        self, namespace: dict[str, Any], reseed: Callable[[int], None], loans: Loans | None = None
    ) -> None:
        self.namespace, self.loans = namespace, loans or Loans()
        self._reseed = reseed
        self._codes: dict[ast.stmt, CodeType] = {}
        self.executed: list[tuple[int, ast.stmt]] = []  # each with its cell
        self.failed_elsewhere: list[Step] = []
        self.resets_warnings = True
        self.can_be_stopped = "get_ipython" in namespace  # by Ctrl-C or a notebook's button
        self._sink = _Sink()
        self._out, self._err = (
            _Stream(_Buffer(sink), "utf-8", "replace") for sink in (self._sink, _Sink())
        )

    def for_module(self, namespace: dict[str, Any]) -> "Runner":
        return Runner(namespace, self._reseed, self.loans)

    @contextmanager
    def quiet(self) -> Iterator[None]:
        """Prints and warnings cost nothing, whatever an earlier cell made of them."""
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(self._out))
            stack.enter_context(redirect_stderr(self._err))
            if self.resets_warnings:
                stack.enter_context(warnings.catch_warnings(action="ignore"))
                stack.enter_context(np.errstate(all="warn", under="ignore"))
            stack.callback(setattr, builtins, "input", builtins.input)
            builtins.input = _refuse_input
            yield

    def compiled(self, node: ast.stmt, cell: int) -> CodeType:
        if node not in self._codes:
            self._codes[node] = compile(ast.Module([node], []), f"<cell {cell}>", "exec", FLAGS)
        return self._codes[node]

    def _defined_with_annotations(self, node: ast.stmt, cell: int) -> bool:
        """A class or a decorator may read them. If they fail, it gets them as text."""
        if isinstance(node, ast.ClassDef) or getattr(node, "decorator_list", None):
            with suppress(NameError, AttributeError, TypeError):
                module = ast.Module([node], [])
                exec(compile(module, f"<cell {cell}>", "exec", dont_inherit=True), self.namespace)
                return True
        return False

    def execute(self, node: ast.stmt, cell: int) -> Fault | None:
        self.executed.append((cell, node))
        try:
            try:
                if not self._defined_with_annotations(node, cell):
                    exec(self.compiled(node, cell), self.namespace)
            finally:
                sys.setrecursionlimit(max(sys.getrecursionlimit(), LEAST_RECURSION_LIMIT))
        except BaseException as error:
            fault = self.fault_of(error)
            if not fault.line:
                fault.cell, fault.line = cell, getattr(error, "lineno", None) or node.lineno
            return fault
        return None

    def read(self, name: str) -> Outcome:
        if name not in self.namespace:
            return Outcome(fault=Fault("missing"))
        if self.namespace[name] is ...:
            return Outcome(fault=Fault("unwritten", function=name))
        try:
            value = self.namespace[name]
            return Outcome(plain(value), container=container_of(value))
        except BaseException as error:
            return Outcome(fault=self.fault_of(error))

    def run(self, job: Job) -> list[Outcome]:
        function = self.namespace.get(job.function)
        if job.function not in self.namespace or not (callable(function) or job.reader):
            cause: Cause = "not_a_function" if job.function in self.namespace else "missing"
            return [Outcome(fault=Fault(cause))] * len(job.calls)
        # Finding a stub untouched shouldn't cost an import of Matplotlib.
        names = getattr(getattr(function, "__code__", None), "co_names", ())
        draws = job.wanted in ("drawing", "sketch") and names != ("NotImplementedError",)
        with self.quiet():
            self._reseed(job.calls[0].seed)
            return [self._call(job, function, call, draws) for call in job.calls]

    def _call(self, job: Job, function: Any, call: Call, draws: bool) -> Outcome:
        self._out.flush()
        self._sink.kept = b""
        outcome = Outcome()
        rng = np.random.default_rng(call.seed) if GENERATOR in call.arguments else None
        arguments = self.loans.restore(call.arguments, rng)
        try:
            if job.reader:
                outcome.value = _reader(job.reader)(function, arguments, job.options)
            elif draws:
                outcome.value = drawn_by(
                    lambda: function(*restore(call.arguments, rng)), job.wanted
                )
            elif job.wanted == "stored":
                outcome.value = self.loans.store(function(*arguments))
            elif call.times:
                first = function(*arguments)
                values, outcome.container = [plain(first)], container_of(first)
                values += (
                    plain(function(*restore(call.arguments, rng))) for _ in range(call.times - 1)
                )
                outcome.value = plain(values)
            elif (value := function(*arguments)) is ...:
                outcome.fault = Fault("unwritten", function=job.function)
            else:
                outcome.value, outcome.container = plain(value), container_of(value)
                outcome.changed_input = any(map(was_changed, arguments, call.arguments))
        except BaseException as error:
            outcome.fault = self.fault_of(error)
            if type(error) is TypeError and not job.reader and not _accepts(function, arguments):
                outcome.fault = Fault("signature")
        self._out.flush()
        outcome.printed = self._sink.kept.decode(errors="replace")
        return outcome

    def fault_of(self, error: BaseException) -> Fault:
        if isinstance(error, KeyboardInterrupt) and self.can_be_stopped:
            raise error
        cause = next(cause for kind, cause in CAUSES.items() if isinstance(error, kind))
        if cause == "memory":
            traceback.clear_frames(error.__traceback__)
        fault = self.locate(cause, traceback.walk_tb(error.__traceback__))
        fault.type = type(error).__name__[:60]
        if cause in ("memory", "timeout"):
            raise Fatal(fault) from None
        text = traceback.format_exception_only(error)[-1].partition(": ")[2].strip()
        fault.text = text[:KEPT_TEXT].encode(errors="replace").decode()
        fault.name, fault.absent = _not_found(error)
        return fault

    def locate(self, cause: Cause, frames: Iterable[tuple[FrameType, int]]) -> Fault:
        """A fault at the innermost of the frames that is the student's."""
        fault = Fault(cause)
        for frame, line in frames:
            if frame.f_globals is self.namespace and frame.f_code.co_filename != DIVERTED:
                source = frame.f_code.co_filename
                cell = re.fullmatch(r"<cell (\d+)>", source)
                fault.cell, fault.line = int(cell[1]) if cell else 0, line or 0
                fault.code = "" if cell else linecache.getline(source, fault.line)
                if not frame.f_code.co_name.startswith("<"):
                    fault.function = frame.f_code.co_name
        return fault


def _not_found(error: BaseException) -> tuple[str, str]:
    """The name, or else the module or file, that an error says is not there."""
    name = absent = ""
    if isinstance(error, ModuleNotFoundError):
        absent = str(error.name or "")
    elif isinstance(error, NameError) or isinstance(getattr(error, "obj", 0), ModuleType):
        name = str(getattr(error, "name", None) or "")
    elif isinstance(error, ImportError):
        name = "".join(re.findall(r"^cannot import name '(\w+)'", str(error)))
    elif isinstance(error, FileNotFoundError):
        absent = str(error.filename or str(error).removesuffix(" not found."))  # NumPy's words
        absent = absent.removeprefix(f"{Path.cwd()}{os.sep}")
    return name[:KEPT_TEXT], absent[-KEPT_TEXT:].encode(errors="replace").decode()


@cache
def _reader(source: str) -> Any:
    module: dict[str, Any] = {"__name__": "reader"}
    exec(compile(source, "<reader>", "exec"), module)
    return module["read"]


def _accepts(function: Callable[..., Any], arguments: list[Any]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:
        pass  # a built-in that has no signature to inspect
    return True
