"""Charges a mistake once: a later part is judged again, with the reference answering its calls.

The reference runs in a process of its own, because the arguments are the student's. Only values
cross, and only after the earlier part's verdict is fixed. A function among them is lent.
"""

import ast
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import takewhile
from typing import Any

from bayeslab.answers.containers import ARRAY, LIST, Container
from bayeslab.judge.phrasing import status_for
from bayeslab.judge.relaying import MOST_SECONDS, OpenReference, Relay
from bayeslab.judge.verdicts import GradingRun, judge_part
from bayeslab.parts.base import Grade
from bayeslab.sandbox.session import Conversation, Evidence, Source
from bayeslab.sandbox.statements import statements_in
from bayeslab.work import is_untouched


def failed_foundations(
    run: GradingRun, evidence: Evidence, grades: dict[str, Grade], name: str
) -> list[str]:
    """The parts that this one uses, or may use, and that were tried and are wrong."""
    earlier, part = list(takewhile(name.__ne__, run.parts)), run.parts[name]
    # A second reading of a part with few answers would be a second guess.
    if status_for(grades[name]) in ("passed", "pending") or (part.kind and part.kind.guessable):
        return []
    failed = [*evidence.failed, *evidence.failed_elsewhere]
    broken = {bound for step in failed if step.fault for bound in step.names}

    def is_unwritten(other: str) -> bool:
        is_own = _met_a_stub(grades[other]) and grades[other].status == "not_attempted"
        return is_own and not _is_written(other, run)

    def is_wrong(grade: Grade, other: str) -> bool:
        if status_for(grade) in ("passed", "pending", "grader_error"):
            return False
        if run.parts[other].reads_variable and not (other in earlier and run.grader.key.answers):
            return False
        behind = [other, *evidence.reaches.get(other, ())]
        if any(map(is_unwritten, filter(grades.get, behind))):
            return False
        return grade.status != "not_attempted" or other in broken or _met_a_stub(grade)

    used = list(evidence.reaches.get(name, ()))
    if evidence.is_indirect and (grades[name].status != "not_attempted" or name in broken):
        used += [n for n in earlier if n not in used and not run.parts[n].reads_variable]
    return [
        other
        for other in used
        if other in run.parts and run.parts[other].has_stand_in and is_wrong(grades[other], other)
    ]


def _met_a_stub(grade: Grade) -> bool:
    return bool(grade.fault and grade.fault.cause == "unwritten")


def _is_written(name: str, run: GradingRun) -> bool:
    """It has a `return` of the student's, and the starter's `raise` was only left in its way."""
    work, exercise = run.work, run.grader.exercise
    if not (work and exercise) or is_untouched(work, exercise, [name]):
        return False
    bodies = [
        statement.node.body
        for cell in work.cells
        if f"def {name}" in cell.source
        for statement in statements_in(cell.source, cell.number)
        if statement.names == [name] and isinstance(statement.node, ast.FunctionDef)
    ]
    return any(
        isinstance(node, ast.Return) for body in bodies for s in body for node in ast.walk(s)
    )


class SecondChances:
    """For one piece of work. Parts that stand on the same mistakes share one load of it."""

    def __init__(
        self, run: GradingRun, evidence: Evidence, reference: OpenReference, stack: ExitStack
    ) -> None:
        self._run = run
        self._containers = {
            name: next((outcome.container for outcome in outcomes if outcome.container), ())
            for name, outcomes in evidence.outcomes.items()
        } | {name: outcome.container for name, outcome in evidence.variables.items()}
        self._relay = Relay(run, lambda answer: stack.enter_context(reference(answer)))
        self._loaded: dict[tuple[Any, ...], Conversation] = {}
        self._processes = stack.enter_context(ExitStack())

    def judge_again(
        self, sources: list[Source], name: str, earlier: list[str], first: Grade
    ) -> Grade:
        """The best grade on any of the `sources`. Nothing that these runs computed is shown."""
        part, best = self._run.parts[name], first
        for again in self._attempts(sources, name, earlier):
            if again.status == "grader_error":
                return again
            if not (asked := [other for other in earlier if other in self._relay.asked]):
                continue
            if again.credit == 1:
                return Grade(1, carried_from=asked[0], answer=first.answer)
            is_told = not part.reads_variable  # or its message would echo the value
            if is_told and again.credit > best.credit:
                best = replace(again, carried_from=asked[0])
            elif is_told and again.credit == best.credit and again.mistake and not best.mistake:
                best = again
            elif best is first and not again.fault and all(self._relay.asked.values()):
                best = replace(first, wrong_in_itself=True)
        return best

    def _attempts(self, sources: list[Source], name: str, earlier: list[str]) -> Iterator[Grade]:
        """Results come in the student's own containers first, though the slip may lie in those."""
        run, relay = self._run, self._relay
        own = {other: self._containers.get(other, ()) for other in earlier}
        guesses = [{n: own[n] or guess for n in earlier} for guess in ((), ARRAY, LIST)]
        guesses.append(dict.fromkeys(earlier, ()))
        for source in sources:
            tried: list[dict[str, Container]] = []
            for containers in guesses:
                if relay.as_given(containers) in map(relay.as_given, tried):
                    continue
                tried.append(containers)
                work = self._load(source, containers)
                work.evidence.outcomes[name] = run.grader.run(work, run.parts[name], run.variant)
                grade = judge_part(run, name, work.evidence)
                if relay.trouble:
                    raise relay.trouble
                yield grade
                if status_for(grade) == "timeout":
                    break

    def _load(self, source: Source, containers: dict[str, Container]) -> Conversation:
        relay = self._relay
        if (key := (source, *containers.items())) not in self._loaded:
            self._processes.close()
            relay.containers, relay.asked = containers, {}
            relay.seconds_left = MOST_SECONDS
            standing_in = source.standing_in(containers, relay.for_work)
            self._loaded = {key: self._processes.enter_context(standing_in.live())}
        relay.seconds_left = MOST_SECONDS
        return self._loaded[key]
