"""Charges a mistake once: a later part is judged again, with the reference answering its calls.

The reference runs in a process of its own, because the arguments are the student's. Only values
cross, and only after the earlier part's verdict is fixed. A function among them is lent.
"""

import ast
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise, takewhile, zip_longest
from typing import Any, NamedTuple

from bayeslab.answers.containers import ARRAY, LIST
from bayeslab.judge.bulk_calls import Form
from bayeslab.judge.meant_containers import containers_meant
from bayeslab.judge.phrasing import status_for
from bayeslab.judge.relaying import MOST_SECONDS, Containers, OpenReference, Relay
from bayeslab.judge.verdicts import GradingRun, judge_part
from bayeslab.parts.base import Grade
from bayeslab.sandbox.session import Conversation, Evidence, Source
from bayeslab.sandbox.statements import does_nothing, statements_in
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

    def is_wrong(grade: Grade, other: str) -> bool:
        if status_for(grade) in ("passed", "pending", "grader_error"):
            return False
        if run.parts[other].reads_variable and not (other in earlier and run.grader.key.answers):
            return False
        behind = [other, *evidence.reaches.get(other, ())]
        if any(_is_unwritten(each, grades[each], run) for each in behind if each in grades):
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


def _is_unwritten(name: str, grade: Grade, run: GradingRun) -> bool:
    """A constant is no attempt, and code with the starter's `raise` left in its way is one."""
    code, exercise = run.code, run.grader.exercise
    is_stub = _met_a_stub(grade) and grade.status == "not_attempted"
    if grade.credit or not exercise or is_untouched(code, exercise, [name]):
        return is_stub
    cells = [cell for cell in (*code.cells, *run.modules) if f"def {name}" in cell.source]
    is_in_a_module = any(cell in run.modules for cell in cells)
    blank = []
    for cell in [*code.cells, *run.modules] if is_in_a_module else cells:
        for statement, after in pairwise([*statements_in(*cell), None]):
            if statement and statement.names == [name]:
                strays = after and isinstance(after.node, SyntaxError) and not after.names
                only_fetches = is_in_a_module and _imports_by_its_name(statement.node)
                blank.append(only_fetches or (does_nothing(statement.node) and not strays))
    return all(blank) if blank else is_stub


def _imports_by_its_name(node: object) -> bool:
    return isinstance(node, ast.ImportFrom) and not node.names[0].asname


class _Load(NamedTuple):
    work: Conversation
    asked: dict[str, bool]  # as the relay notes it


class SecondChances:
    """For one piece of work. Parts that stand on the same mistakes share one load of it."""

    def __init__(
        self, run: GradingRun, evidence: Evidence, reference: OpenReference, stack: ExitStack
    ) -> None:
        self._run = run
        self._containers = {
            name: next((outcome.container for outcome in outcomes if outcome.container), None)
            for name, outcomes in evidence.outcomes.items()
        } | {name: outcome.container for name, outcome in evidence.variables.items()}
        self._relay = Relay(run, lambda answer: stack.enter_context(reference(answer)))
        self._loads: dict[tuple[Any, ...], _Load] = {}
        self._takes_many: dict[Form, bool] = {}
        self._alive: _Load | None = None
        self._processes = stack.enter_context(ExitStack())

    def judge_again(
        self, sources: list[Source], name: str, earlier: list[str], first: Grade
    ) -> Grade:
        """The best grade on any of the `sources`. Nothing that these runs computed is shown."""
        part, best = self._run.parts[name], first
        self._relay.seconds_left = MOST_SECONDS
        for again, answered in self._attempts(sources, name, earlier):
            if again.status == "grader_error":
                return again
            if not (asked := [other for other in earlier if other in answered]):
                continue
            if again.credit == 1:
                return Grade(1, carried_from=asked[0], answer=first.answer)
            is_told = not part.reads_variable  # or its message would echo the value
            if is_told and again.credit > best.credit:
                best = replace(again, carried_from=asked[0])
            elif is_told and again.credit == best.credit and again.mistake and not best.mistake:
                best = replace(again, wrong_in_itself=True)
            elif best is first and not again.fault and all(answered.values()):
                best = replace(first, wrong_in_itself=True)
        return best

    def _attempts(
        self, sources: list[Source], name: str, earlier: list[str]
    ) -> Iterator[tuple[Grade, dict[str, bool]]]:
        run, relay = self._run, self._relay
        for source in (source for _ in self._readings(sources[0]) for source in sources):
            tried: list[Containers] = []
            for containers in self._guesses(earlier):
                if relay.as_given(containers) in map(relay.as_given, tried):
                    continue
                tried.append(containers)
                work, asked = self._load(
                    source, containers, alive=not run.parts[name].reads_variable
                )
                work.evidence.outcomes[name] = run.grader.run(work, run.parts[name], run.variant)
                grade = judge_part(run, name, work.evidence)
                if relay.trouble:
                    raise relay.trouble
                yield grade, asked
                if status_for(grade) == "timeout":
                    break

    def _readings(self, source: Source) -> Iterator[None]:
        """Calls are answered whole, and then in pieces if the student's function takes many."""
        relay, takes_many = self._relay, self._takes_many
        relay.in_pieces = frozenset()
        while True:
            yield
            for form in relay.bulk_calls.keys() - takes_many.keys():
                call = relay.bulk_calls[form]
                self._processes.close()
                self._alive = None
                with source.live() as work:
                    takes_many[form] = not call.is_beyond(work, self._run.parts[call.part])
            if (forms := frozenset(filter(takes_many.get, takes_many))) == relay.in_pieces:
                return
            relay.in_pieces = forms

    def _guesses(self, earlier: list[str]) -> Iterator[Containers]:
        """Results come in the student's own containers first, though the slip may lie in those."""
        own, run = {other: self._containers.get(other) for other in earlier}, self._run
        yield own
        meant = [containers_meant(run.origins, n) if not own[n] else [] for n in earlier]
        for row in zip_longest(*meant):
            yield {name: own[name] or guess for name, guess in zip(earlier, row, strict=True)}
        for usual in (ARRAY, LIST):
            yield {name: own[name] or usual for name in earlier}
        yield dict.fromkeys(earlier)

    def _load(self, source: Source, containers: Containers, alive: bool) -> _Load:
        """Only the last one is kept alive, but a variable needs no more than its evidence."""
        load = self._loads.get(key := (source, self._relay.in_pieces, *containers.items()))
        if not load or (alive and load is not self._alive):
            self._processes.close()
            self._relay.containers, self._relay.asked = containers, {}
            standing_in = source.standing_in(containers, self._relay.for_work)
            load = _Load(self._processes.enter_context(standing_in.live()), self._relay.asked)
            self._alive = self._loads[key] = load
        return load
