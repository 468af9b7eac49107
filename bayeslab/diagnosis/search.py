"""Looks for the smallest edits that make a function right on the practice cases."""

import ast
import math
import statistics
import time
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any, NamedTuple

from msgspec import Struct

from bayeslab.diagnosis.definitions import Clue
from bayeslab.diagnosis.effects import Effects
from bayeslab.diagnosis.planning import Placed, Plan, Round, part_way
from bayeslab.diagnosis.remembering import Memory
from bayeslab.diagnosis.syntax_trees import TreeEdit, applied
from bayeslab.diagnosis.trials import (
    FAILED,
    LEAST_CASES,
    NO_RESULT,
    TOO_LONG,
    Codes,
    Trials,
    compiled,
    recompiled,
    running,
)

EXACT, NEAR = 1e-6, 0.02  # some tests accept an approximation, such as one from a grid
ROUGH = 3  # powers of ten above EXACT, from which a better repair is looked for
MOST_REPAIRS = 8
MOST_EDITS, MOST_LEADS = 3, 4
FOR_FIRST_EDITS = 0.9  # of the time
NEAR_CASES = 6


class Repair(Struct):
    """Where the edits are, and the results that they give. What they were is not told."""

    clues: list[Clue]
    values: list[Any]


class Searched(Struct):
    repairs: list[Repair]
    narrowed: list[Clue]  # for when no repair passes the author's test


class Rank(NamedTuple):
    edits: int
    roughness: float
    missed: int = 0
    is_early: bool = False


class Lead(NamedTuple):
    """An edit that puts some cases right, or only brings them all nearer."""

    score: float
    placed: Placed
    values: list[Any]
    only_nearer: bool = False


def _may_matter(edit: TreeEdit, lines_run: set[int] | None) -> bool:
    """Changing an expression that a case never reaches can't put that case right."""
    if not isinstance(edit.at, ast.expr) or len(edit.changes) > 1:
        return True
    return lines_run is None or edit.at.lineno in lines_run


def _gist(code: CodeType) -> Hashable:
    """Different edits often come to the same code."""
    constants = (_gist(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts)
    return code.co_name, code.co_code, code.co_names, code.co_varnames, code.co_freevars, *constants


def _best(leads: list[Lead]) -> list[Lead]:
    best = {repr(lead.values): lead for lead in reversed(leads)}  # the first of each kind
    return sorted(best.values(), key=lambda lead: (-lead.score, leads.index(lead)))[:MOST_LEADS]


@contextmanager
def _keeping(placed: Placed) -> Iterator[None]:
    definition, edit = placed
    with applied(edit), running(recompiled([definition])):
        yield


class Search:
    """The `required` cases must come right. A repair that puts the others right too is better."""

    def __init__(
        self, trials: Trials, plan: Plan, memory: Memory, required: list[int], right: list[int]
    ) -> None:
        self._trials, self._plan, self._memory, self._required = trials, plan, memory, required
        errors = (trials.error(case, value) for case, value in enumerate(trials.unedited))
        self._allowed = [
            max(EXACT, min(2 * error, 1) if case in right else min(NEAR, error / 10))
            for case, error in enumerate(errors)
        ]
        self._found: list[tuple[Rank, Repair, Codes]] = []
        self._is_solved = False

    def run(self) -> list[tuple[Repair, Codes]]:
        values, deadline = self._trials.unedited, self._plan.deadline
        if wrong := self._wrong_in(values):
            self._memory.recalls = True
            effects = Effects(self._trials, wrong[0], values[wrong[0]])
            until = part_way(deadline, FOR_FIRST_EDITS)
            rounds = self._plan.first_edits(wrong[0], effects, until)
            leads = self._try(rounds, [], values, until, effects)
            if all(rank.roughness >= ROUGH for rank, _, _ in self._found):
                near = self._near_misses(effects, wrong[:NEAR_CASES])
                leads = _best(leads) + near[:MOST_LEADS]
                self._follow([], leads, deadline)
                for lead in leads:  # the author's test may be more lenient than ours
                    with _keeping(lead.placed):
                        self._note([lead.placed], lead.values, Rank(MOST_EDITS + 1, ROUGH))
        self._found.sort(key=lambda found: found[0])
        return [(repair, codes) for _, repair, codes in self._found[:MOST_REPAIRS]]

    def _wrong_in(self, values: list[Any]) -> list[int]:
        """The quickest cases first."""
        wrong = [case for case in self._required if not self._is_near(case, values[case])]
        return sorted(wrong, key=self._trials.times.__getitem__)

    def _try(
        self,
        rounds: Iterable[Round],
        made: list[Placed],
        values: list[Any],
        until: float,
        effects: Effects | None = None,
    ) -> list[Lead]:
        """Each edit in turn, on top of those `made`, which gave `values`."""
        leads: list[Lead] = []
        tried: set[Hashable] = set()
        if not (wrong := self._wrong_in(values)):
            return leads
        first, score, sooner = wrong[0], self._score(values), part_way(until, 0.6)
        for edits, is_early in rounds:
            for placed in edits:
                hurry = self._found or (leads and self._plan.tried_small_edits)
                if time.thread_time() > (sooner if hurry else until):
                    return leads
                definition, edit = placed
                if not made and not _may_matter(edit, self._trials.lines_run[first]):
                    continue
                with applied(edit):
                    code = compiled(definition)
                if not code or (gist := _gist(code)) in tried:
                    continue
                tried.add(gist)
                with running({definition.function: code}):
                    value = self._trials.value(first)
                    if effects and value not in NO_RESULT:
                        effects.note(definition, edit, value)
                    results = self._results(first, value, values[first] in NO_RESULT)
                    if results and self._note_if_right([*made, placed], results, is_early):
                        break
                    if results and (better := self._score(results)) > score:
                        leads.append(Lead(better, placed, results))
            if self._is_solved or time.thread_time() > until:
                break
        return leads

    def _near_misses(self, effects: Effects, cases: list[int]) -> list[Lead]:
        """The edits that bring each of the cases closer, the closest first."""
        trials, found, until = self._trials, [], part_way(self._plan.deadline, 0.5)
        before = {case: trials.distance(case, trials.unedited[case]) + 1e-12 for case in cases}
        for placed in effects.nearest() if len(cases) >= LEAST_CASES else ():
            if time.thread_time() > until:
                break
            with _keeping(placed):
                results, shares = {}, []
                for case in cases:
                    results[case] = trials.value(case)
                    shares.append(trials.distance(case, results[case]) / before[case])
                    if shares[-1] >= 1:
                        break
                else:
                    every = range(len(self._allowed))
                    values = [results[n] if n in results else trials.value(n) for n in every]
                    found.append(Lead(-statistics.median(shares), placed, values, True))
        return sorted(found, key=lambda lead: -lead.score)

    def _follow(self, made: list[Placed], leads: list[Lead], until: float) -> None:
        for number, lead in enumerate(leads):
            if self._is_solved or time.thread_time() > until:
                return
            end, edits = part_way(until, 1 / min(len(leads) - number, 2)), [*made, lead.placed]
            with _keeping(lead.placed):
                # Coming nearer is too weak a sign to be joined with an edit of another line.
                rounds = self._plan.further_edits(lead.placed, lead.values, lead.only_nearer, end)
                further = self._try(rounds, edits, lead.values, end)
                if len(edits) + 1 < MOST_EDITS:
                    self._follow(edits, _best(further), end)

    def _results(self, first: int, value: Any, failed_before: bool) -> list[Any] | None:
        """None if the first case shows no progress, as it does for nearly every edit."""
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

    def _note_if_right(self, edits: list[Placed], values: list[Any], is_early: bool) -> bool:
        """Whether it is so exactly right that no other edit of its round need be tried."""
        errors = [self._trials.error(case, value) for case, value in enumerate(values)]
        missed = [case for case, error in enumerate(errors) if error > self._allowed[case]]
        if set(missed) & set(self._required) or not self._holds_afresh():
            return False
        worst = max(errors[case] for case in self._required)
        roughness = math.log10(worst / EXACT) if worst > EXACT else 0
        self._note(edits, values, Rank(len(edits), round(roughness), len(missed), is_early))
        if roughness < ROUGH and not missed:
            self._plan.found_early, self._is_solved = is_early, not is_early
        return not (roughness or missed)

    def _note(self, edits: list[Placed], values: list[Any], rank: Rank) -> None:
        clues = [definition.clue(edit.kind, edit.at) for definition, edit in edits]
        # A new node has line 1, and stands where an earlier edit put it.
        clues = [clues[0] if clue.line == 1 else clue for clue in clues]
        codes = {definition.function: definition.function.__code__ for definition, _ in edits}
        self._found.append((rank, Repair(clues, values), codes))

    def _holds_afresh(self) -> bool:
        """A function that keeps state may be right only on what was remembered of it."""
        case = min(self._required, key=self._trials.times.__getitem__)
        if time.thread_time() + self._trials.times[case] > self._plan.deadline:
            return True
        self._memory.recalls = False
        value, self._memory.recalls = self._trials.value(case), True
        return value is TOO_LONG or self._is_near(case, value)
