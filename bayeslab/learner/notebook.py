"""`bayeslab.check` in a notebook cell. It judges the live names, so no file is needed."""

import inspect
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bayeslab.answers.arguments import restore
from bayeslab.answers.plain import plain
from bayeslab.errors import UserError
from bayeslab.handout.bundle import handout_bytes
from bayeslab.judge.paper import Paper
from bayeslab.judge.session import with_judge
from bayeslab.learner.fetching import install_handout
from bayeslab.learner.workspace import Workspace
from bayeslab.sandbox.runner import Fatal, OutOfTime, Runner
from bayeslab.sandbox.session import Errand, Evidence
from bayeslab.sandbox.wire import Outcome
from bayeslab.terminal import show_result


def check(exercise: str, variant: int | None = None, handout: str | None = None) -> None:
    """Judge the functions and answers that are defined now, and show the result."""
    frame = inspect.currentframe()
    assert frame and frame.f_back
    try:
        workspace = Workspace.find()
        if handout and not workspace.progress.fetched.get(exercise, {}).get("assignment"):
            assignment = install_handout(workspace, handout_bytes(Path(handout))).assignment
            workspace.progress.fetched[exercise] = {"variant": variant, "assignment": assignment}
        topic = workspace.topic(exercise)
        dealt = workspace.variant(exercise) if variant is None else variant
        paper = Paper(topic.exercise, workspace.key(topic, dealt))
        if dealt not in paper.key.variants:
            raise UserError(
                "This cell's variant is not one of the course's. Fetch the notebook again."
            )
        live = _Live(frame.f_back.f_globals, paper, dealt)
        result = with_judge(lambda judge: judge.judge(paper, live, None, dealt))
    except UserError as error:
        print(error, file=sys.stderr)
        return
    workspace.record(result)
    if topic.assignment:
        result.notes.append(
            "Grading runs the saved notebook from the top. Restart, run all, and save."
        )
    show_result(result)


class _Live:
    """The learner's own kernel stands in for the sandbox."""

    leaves_traces = True

    def __init__(self, namespace: dict[str, Any], paper: Paper, variant: int) -> None:
        self._runner = Runner(namespace, reseed=lambda _: None)  # the generators are theirs
        self._variables = [info.id for info in paper.key.outline if info.kind]
        self._numbers = paper.numbers(variant)

    def run(self, errands: Mapping[str, Sequence[Errand]]) -> Evidence:
        evidence = Evidence(variables={name: self._runner.read(name) for name in self._variables})
        for name, given in self._numbers.items():
            found = self._runner.read(name)
            if not found.fault and found.value != plain(restore(given)):
                evidence.other_numbers[name] = found.value
        for part, todo in errands.items():
            outcomes = evidence.outcomes[part] = []
            try:
                for errand in todo:
                    with _time_limit(errand.seconds):
                        outcomes += self._runner.run(errand.job)
            except Fatal as fatal:
                calls = sum(len(errand.job.calls) for errand in todo)
                outcomes += [Outcome(fault=fatal.fault)] * (calls - len(outcomes))
        return evidence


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
