"""A learner's own notebook in place of the sandbox: its live names are judged where they are."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from bayeslab.answers.arguments import restore
from bayeslab.answers.plain import plain
from bayeslab.sandbox.history import failure_behind, origins_in
from bayeslab.sandbox.loans import Loans
from bayeslab.sandbox.own_code import OwnCode, modules_in
from bayeslab.sandbox.runner import Fatal, OutOfTime, Runner
from bayeslab.sandbox.session import Answerer, Errand, Evidence
from bayeslab.sandbox.stand_ins import put_in_place
from bayeslab.sandbox.wire import Fault, Load, Outcome, Step

CACHED = type(cache(len))
MISSING = Outcome(fault=Fault("missing"))  # in place of an older version that a failed cell left


class KernelSource:
    """Of `request` it uses the graded names and the own numbers."""

    def __init__(self, namespace: dict[str, Any], request: Load) -> None:
        self._namespace, self._request = namespace, request
        self._runner = Runner(namespace, reseed=lambda _: None)  # the generators are theirs
        self._stand_ins: list[str] = []
        self._loans = Loans()

    def run(self, errands: Mapping[str, Sequence[Errand]]) -> Evidence:
        with self.live() as kernel:
            for part, todo in errands.items():
                kernel.evidence.outcomes[part] = kernel.run_all(todo)
            return kernel.evidence

    @contextmanager
    def live(self) -> Iterator["LiveKernel"]:
        code = OwnCode(self._namespace, modules_in(Path.cwd()))
        evidence, functions = self._evidence(code), self._request.functions or {}
        with ExitStack() as stack:
            stack.enter_context(_pyplot_left_as_found())
            if self._stand_ins:  # neither run may be served what the other one worked out
                _empty_caches(code)
                stack.callback(_empty_caches, code)
            for name in self._stand_ins:
                stack.enter_context(put_in_place(code, name, functions[name] or [], self._loans))
            yield LiveKernel(self._runner, evidence)

    def as_written(self, name: str) -> "KernelSource":
        return self  # a kernel keeps no past

    def also_running(self, statements: Iterable[int]) -> "KernelSource":
        return self  # it has run them all

    def standing_in(self, names: Iterable[str], answer: Answerer) -> "KernelSource":
        other = KernelSource(self._namespace, self._request)
        other._loans.ask = lambda question: answer(question, other._loans.honour)
        functions = self._request.functions or {}
        other._stand_ins = [n for n in names if n in self._namespace and n in functions]
        return other

    def _evidence(self, code: OwnCode) -> Evidence:
        read, functions = self._runner.read, self._request.functions or {}
        evidence = Evidence(variables={name: read(name) for name in self._request.variables})
        for name, given in self._request.numbers.items():
            if not (found := read(name)).fault and found.value != plain(restore(given)):
                evidence.other_numbers[name] = found.value
        origins = origins_in(self._namespace)
        for name in (*functions, *self._request.variables):
            if fault := failure_behind(name, self._namespace):
                evidence.failed.append(Step(len(evidence.failed), [name], 0, 0, fault))
                if name in evidence.variables:
                    evidence.variables[name] = MISSING
            words = [name] if name in functions else origins.words_behind(name)
            evidence.reaches[name] = code.reached(words, (n for n in functions if n != name))
        return evidence


@contextmanager
def _pyplot_left_as_found() -> Iterator[None]:
    """Our calls must leave no figure to show, nor the effect of a `plt.xlabel = "n"`."""
    if not (plt := sys.modules.get("matplotlib.pyplot")):
        yield
        return
    functions = {name: value for name, value in vars(plt).items() if callable(value)}
    figures = plt.get_fignums()
    try:
        yield
    finally:
        vars(plt).update(functions)
        for number in {*plt.get_fignums()}.difference(figures):
            plt.close(number)


def _empty_caches(code: OwnCode) -> None:
    for value in [value for scope in code.scopes for value in scope.values()]:
        if type(value) is CACHED:
            value.cache_clear()


class LiveKernel:
    def __init__(self, runner: Runner, evidence: Evidence) -> None:
        self._runner, self.evidence = runner, evidence

    def run(self, errand: Errand) -> list[Outcome]:
        return self.run_all([errand])

    def run_all(self, errands: Sequence[Errand]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        try:
            for errand in errands:
                if any(errand.job.function in step.names for step in self.evidence.failed):
                    outcomes += [MISSING] * len(errand.job.calls)
                    continue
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
