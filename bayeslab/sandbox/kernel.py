"""A learner's own notebook in place of the sandbox: its live names are judged where they are."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CodeType
from typing import Any

from bayeslab.answers.arguments import restore
from bayeslab.answers.plain import plain
from bayeslab.sandbox.runner import Fatal, OutOfTime, Runner
from bayeslab.sandbox.session import Answerer, Errand, Evidence, result_of
from bayeslab.sandbox.stand_ins import stand_in
from bayeslab.sandbox.wire import Load, Outcome


class KernelSource:
    """Of `request` it uses the graded names and the own numbers."""

    def __init__(self, namespace: dict[str, Any], request: Load) -> None:
        self._namespace, self._request = namespace, request
        self._runner = Runner(namespace, reseed=lambda _: None)  # the generators are theirs
        self._stand_ins: dict[str, Any] = {}

    def run(self, errands: Mapping[str, Sequence[Errand]]) -> Evidence:
        with self.live() as kernel:
            for part, todo in errands.items():
                kernel.evidence.outcomes[part] = kernel.run_all(todo)
            return kernel.evidence

    @contextmanager
    def live(self) -> Iterator["LiveKernel"]:
        own = {name: self._namespace[name] for name in self._stand_ins}
        evidence = self._evidence()
        self._namespace.update(self._stand_ins)
        try:
            yield LiveKernel(self._runner, evidence)
        finally:
            self._namespace.update(own)

    def as_written(self, name: str) -> "KernelSource":
        return self  # a kernel keeps no past

    def also_running(self, statements: Iterable[int]) -> "KernelSource":
        return self  # it has run them all

    def standing_in(self, names: Iterable[str], answer: Answerer) -> "KernelSource":
        other = KernelSource(self._namespace, self._request)
        for name in self._namespace.keys() & names:
            parameters = (self._request.functions or {}).get(name) or []
            other._stand_ins[name] = stand_in(
                name, self._namespace[name], parameters, lambda asked: result_of(answer, asked)
            )
        return other

    def _evidence(self) -> Evidence:
        read, functions = self._runner.read, self._request.functions or {}
        evidence = Evidence(variables={name: read(name) for name in self._request.variables})
        for name, given in self._request.numbers.items():
            if not (found := read(name)).fault and found.value != plain(restore(given)):
                evidence.other_numbers[name] = found.value
        for name in (*functions, *self._request.variables):
            reached = self._names_behind(name)
            evidence.reaches[name] = [n for n in functions if n in reached and n != name]
        return evidence

    def _names_behind(self, name: str) -> list[str]:
        names = [name]
        for known in names:
            function = self._namespace.get(known)
            own = getattr(function, "__globals__", None) is self._namespace
            codes = [getattr(function, "__code__", None)] if own else []
            for code in codes:
                if isinstance(code, CodeType):
                    names += [other for other in code.co_names if other not in names]
                    codes += code.co_consts
        return names


class LiveKernel:
    def __init__(self, runner: Runner, evidence: Evidence) -> None:
        self._runner, self.evidence = runner, evidence

    def run(self, errand: Errand) -> list[Outcome]:
        return self.run_all([errand])

    def run_all(self, errands: Sequence[Errand]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        try:
            for errand in errands:
                with _time_limit(errand.seconds):
                    outcomes += self._runner.run(errand.job)
        except Fatal as fatal:
            calls = sum(len(errand.job.calls) for errand in errands)
            outcomes += [Outcome(fault=fatal.fault)] * (calls - len(outcomes))
        return outcomes


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Where there are no timers, the notebook's stop button has to do."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise OutOfTime

    before = signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
