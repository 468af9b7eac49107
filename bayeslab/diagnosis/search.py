"""Looks for the smallest edits that make a function right on the practice cases."""

import ast
import math
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple

from msgspec import Struct

from bayeslab.diagnosis import added_steps, expression_edits, statement_edits, term_edits
from bayeslab.diagnosis.definitions import Clue, Definition
from bayeslab.diagnosis.narrowing import Lines, Narrowing
from bayeslab.diagnosis.syntax_trees import TreeEdit, applied, places_in
from bayeslab.diagnosis.trials import FAILED, NO_RESULT, Codes, Trials, compiled, running

ROUNDS: tuple[tuple[Any, ...], ...] = (
    (expression_edits.likeliest, statement_edits.replacements),
    (expression_edits.replacements,),
    (statement_edits.removals_and_additions, added_steps.additions),
    (
        term_edits.forgotten,
        term_edits.variations,
        term_edits.running_totals,
        term_edits.other_terms,
        term_edits.corrections,
    ),
)
SHORTCUTS = (term_edits.forgotten, added_steps.endings)  # for a slow function
SLOW = 1 / 400  # the share of a search's time that one call takes
EXACT, NEAR = 1e-6, 0.02  # some tests accept an approximation, such as one from a grid
MOST_REPAIRS = 8
MOST_EDITS, MOST_LEADS = 3, 4


class Repair(Struct):
    """Where the edits are, and the results that they give. What they were is not told."""

    clues: list[Clue]
    values: list[Any]


class Searched(Struct):
    repairs: list[Repair]
    narrowed: list[Clue]  # for when no repair passes the author's test


class Lead(NamedTuple):
    """An edit that puts some cases right."""

    score: float
    definition: Definition
    edit: TreeEdit
    values: list[Any]


def _may_matter(edit: TreeEdit, lines_run: set[int]) -> bool:
    """Changing an expression that a case never reaches can't put that case right."""
    if not isinstance(edit.at, ast.expr) or len(edit.changes) > 1:
        return True
    return edit.at.lineno in lines_run


class Search:
    """The `required` cases must come right. A repair that puts the others right too is better."""

    def __init__(
        self,
        trials: Trials,
        definitions: list[Definition],
        narrowing: Narrowing,
        required: list[int],
        seconds: float,
    ) -> None:
        self._trials, self._definitions, self._required = trials, definitions, required
        self._narrowing, self._seconds = narrowing, seconds
        self.tried_small_edits = False
        self._deadline = time.thread_time() + seconds
        self._found: list[tuple[tuple[float, ...], Repair, Codes]] = []
        self._is_solved = False

    def run(self, known_right: list[int]) -> list[tuple[Repair, Codes]]:
        values = self._trials.unedited
        errors = [self._trials.error(case, value) for case, value in enumerate(values)]
        self._allowed = [
            max(EXACT, min(2 * error, 1) if case in known_right else min(NEAR, error / 10))
            for case, error in enumerate(errors)
        ]
        with self._trials.timed():
            self._explore([], values, self._deadline)
        self._found.sort(key=lambda found: found[0])
        return [(repair, codes) for _, repair, codes in self._found[:MOST_REPAIRS]]

    def _explore(
        self, made: list[tuple[Definition, TreeEdit]], values: list[Any], until: float
    ) -> None:
        wrong = [case for case in self._required if not self._is_near(case, values[case])]
        if not wrong:
            return
        first = min(wrong, key=self._trials.times.__getitem__)
        leads: list[Lead] = []
        score, started = self._score(values), time.thread_time()
        for edits, lines in self._plan(first, is_first_edit=not made):
            for definition, edit in self._edits(edits, lines):
                hurry = edits is ROUNDS[-1] and leads
                if time.thread_time() > (started + (until - started) / 2 if hurry else until):
                    break
                if not made and not _may_matter(edit, self._trials.lines_run[first]):
                    continue
                with applied(edit):
                    if not (code := compiled(definition)):
                        continue
                with running({definition.function: code}):
                    results = self._results(first, values[first] in NO_RESULT)
                    if results and self._note_if_right([*made, (definition, edit)], results):
                        return
                    if results and (better := self._score(results)) > score:
                        leads.append(Lead(better, definition, edit, results))
            if self._is_solved:
                return
        if len(made) + 1 < MOST_EDITS:
            self._follow(made, leads, until)

    def _follow(
        self, made: list[tuple[Definition, TreeEdit]], leads: list[Lead], until: float
    ) -> None:
        best = {repr(lead.values): lead for lead in reversed(leads)}  # the first of each kind
        chosen = sorted(best.values(), key=lambda lead: (-lead.score, leads.index(lead)))[
            :MOST_LEADS
        ]
        for number, (_, definition, edit, values) in enumerate(chosen):
            left = until - time.thread_time()
            if self._is_solved or left <= 0:
                return
            with ExitStack() as stack:
                stack.enter_context(applied(edit))
                code = compiled(definition) or definition.function.__code__
                stack.enter_context(running({definition.function: code}))
                share = left / min(len(chosen) - number, 2)
                self._explore([*made, (definition, edit)], values, time.thread_time() + share)

    def _plan(self, first: int, is_first_edit: bool) -> Iterator[tuple[Any, Lines]]:
        """The rounds in turn, with the lines that each is for: the suspect ones first."""
        *small, large = ROUNDS
        suspect, others = self._narrowing.lines()
        if is_first_edit and self._trials.times[first] > SLOW * self._seconds:
            small = [small[0], SHORTCUTS, *small[1:]]
        for edits in small:
            yield edits, suspect
            if is_first_edit and edits is small[0]:
                self._note_kinds(first)
        if is_first_edit:
            now = time.thread_time()
            self.tried_small_edits = now < self._deadline
            solved = self._narrowing.solve(until=now + (self._deadline - now) / 2)
            yield from ((large, solved), (large, suspect - solved))
        yield from ((edits, others) for edits in ROUNDS[: None if is_first_edit else -1])

    def _note_kinds(self, case: int) -> None:
        for definition in self._definitions:
            if time.thread_time() < self._deadline:
                data = expression_edits.data_in(definition, places_in(definition.node))
                self._trials.note_kinds(definition, data, case)

    def _edits(self, kinds: Any, lines: Lines) -> Iterator[tuple[Definition, TreeEdit]]:
        for kind in reversed(kinds) if self._trials.runs_away and kinds is ROUNDS[0] else kinds:
            for definition in self._definitions if lines else ():
                places = places_in(definition.node)
                places = [p for p in places if (definition.function, p.get().lineno) in lines]
                for edit in kind(definition, places) if places else ():
                    yield definition, edit

    def _results(self, first: int, failed_before: bool) -> list[Any] | None:
        """None if the first case shows no progress, as it does for nearly every edit."""
        value = self._trials.value(first)
        if not self._is_near(first, value) and (value in NO_RESULT or not failed_before):
            return None
        results = [FAILED] * len(self._allowed)
        results[first], misses = value, 0
        for case in range(len(results)):
            if case != first and misses < 3:
                results[case] = self._trials.value(case)
                misses += results[case] in NO_RESULT
        return results

    def _is_near(self, case: int, value: Any) -> bool:
        return self._trials.error(case, value) <= self._allowed[case]

    def _score(self, values: list[Any]) -> float:
        return sum(
            self._is_near(c, values[c]) + (values[c] not in NO_RESULT) / 3 for c in self._required
        )

    def _note_if_right(self, edits: list[tuple[Definition, TreeEdit]], values: list[Any]) -> bool:
        """Whether it is so exactly right that no other edit need be tried."""
        errors = [self._trials.error(case, value) for case, value in enumerate(values)]
        missed = [case for case, error in enumerate(errors) if error > self._allowed[case]]
        if set(missed) & set(self._required):
            return False
        worst = max(errors[case] for case in self._required)
        roughness = math.log10(worst / EXACT) if worst > EXACT else 0
        clues = [definition.clue(edit.kind, edit.at) for definition, edit in edits]
        codes = {definition.function: definition.function.__code__ for definition, _ in edits}
        rank = len(edits), round(roughness), len(missed), len(self._found)
        self._found.append((rank, Repair(clues, values), codes))
        self._is_solved |= roughness < 3
        return not (roughness or missed)
