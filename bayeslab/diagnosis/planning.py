"""The order in which edits are tried: the likeliest for their cost first."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from bayeslab.diagnosis import added_steps, expression_edits, statement_edits, term_edits
from bayeslab.diagnosis.definitions import Definition, Lines
from bayeslab.diagnosis.effects import Effects
from bayeslab.diagnosis.narrowing import Narrowing
from bayeslab.diagnosis.syntax_trees import Spot, TreeEdit, places_in
from bayeslab.diagnosis.trials import Trials
from bayeslab.diagnosis.value_search import ValueSearch

Placed = tuple[Definition, TreeEdit]
Kinds = tuple[Callable[[Definition, list[Spot]], Iterator[TreeEdit]], ...]

LIKELIEST: Kinds = (
    statement_edits.copies,
    expression_edits.likeliest,
    statement_edits.replacements,
)
REPLACING: Kinds = (expression_edits.replacements, expression_edits.other_variables)
ADDING: Kinds = (
    term_edits.single_entries,
    statement_edits.removals_and_additions,
    added_steps.additions,
)
LARGE: Kinds = (
    term_edits.forgotten,
    term_edits.variations,
    term_edits.running_totals,
    term_edits.arguments,
    term_edits.other_terms,
    term_edits.corrections,
)
SMALL = LIKELIEST, REPLACING, ADDING
SHORTCUTS: Kinds = (term_edits.forgotten, added_steps.commonest, added_steps.endings)
SLOW = 1 / 2000  # the share of a search's time that one call takes


class Round(NamedTuple):
    edits: Iterable[Placed]
    is_early: bool = False  # it comes before likelier edits, so they may yet do better


def part_way(until: float, share: float) -> float:
    now = time.thread_time()
    return now + share * (until - now)


class Plan:
    """`trusted` are the helpers that serve a right part. They come last."""

    def __init__(
        self,
        trials: Trials,
        definitions: list[Definition],
        trusted: list[Definition],
        narrowing: Narrowing,
        seconds: float,
    ) -> None:
        self._trials, self._narrowing, self._trusted = trials, narrowing, trusted
        self._definitions = sorted(definitions, key=lambda each: not each.serves_wrong_part)
        self._seconds, self.deadline = seconds, time.thread_time() + seconds
        self.tried_small_edits = self.found_early = False

    def first_edits(self, case: int, effects: Effects, until: float) -> Iterator[Round]:
        suspect, others = self._narrowing.lines()
        by_value = self._narrowing.by_value
        yield self._round(LIKELIEST, suspect)
        self._note_kinds(self._definitions, case)
        if is_slow := self._trials.times[case] > SLOW * self._seconds:
            if effects.tells:
                yield Round(by_value.nudges(suspect))
            if effects.on_target:
                suspect, others = suspect - effects.off_target, others | effects.off_target
            yield self._round(SHORTCUTS, suspect)._replace(is_early=True)
            if not self.found_early:
                yield Round(by_value.edits(suspect, 0, part_way(until, 0.25)), is_early=True)
        yield self._round(REPLACING, suspect)
        if self.found_early or not is_slow:  # a right entry can survive a slip
            yield self._round(LIKELIEST + REPLACING, others)
        if self.found_early:
            return
        yield self._round(ADDING, suspect)
        self.tried_small_edits = time.thread_time() < until
        solved = self._narrowing.solve(part_way(until, 0.4))
        yield self._round(LARGE, solved)
        yield Round(by_value.edits(suspect, 0, part_way(until, 0.3)))
        if self._trusted:
            self._note_kinds(self._trusted, case)
            lines = {(each.function, line) for each in self._trusted for line in each.line_numbers}
            yield self._round(LIKELIEST + REPLACING + SHORTCUTS, lines)
        yield self._round(LARGE, suspect - solved)
        yield from (Round(by_value.edits(suspect, stage, part_way(until, 0.6))) for stage in (1, 2))
        yield from (self._round(kinds, others) for kinds in (*SMALL, LARGE))

    def further_edits(
        self, made: Placed, values: list[Any], same_line: bool, until: float
    ) -> Iterator[Round]:
        """On top of one that was `made`, and that gave `values`."""
        definition, edit = made
        own = {(definition.function, line) for line in (1, edit.at.lineno)}  # new nodes have line 1
        suspect, others = (set(), set()) if same_line else self._narrowing.lines()
        yield from (self._round(kinds, lines) for lines in (own, suspect - own) for kinds in SMALL)
        yield Round(ValueSearch(self._trials, self._definitions, values).edits(own, 0, until))
        yield from (self._round(LARGE, lines) for lines in (own, suspect - own))
        yield from (self._round(kinds, others - own) for kinds in SMALL)

    def _note_kinds(self, definitions: list[Definition], case: int) -> None:
        for definition in definitions:
            if time.thread_time() < self.deadline:
                data = expression_edits.data_in(definition, places_in(definition.node))
                self._trials.note_kinds(definition, data, case)

    def _round(self, kinds: Kinds, lines: Lines) -> Round:
        is_reversed = self._trials.runs_away and kinds is LIKELIEST
        return Round(self._edits(kinds[::-1] if is_reversed else kinds, lines))

    def _edits(self, kinds: Kinds, lines: Lines) -> Iterator[Placed]:
        for kind in kinds:
            for definition in self._definitions + self._trusted if lines else ():
                places = places_in(definition.node)
                places = [p for p in places if (definition.function, p.get().lineno) in lines]
                for edit in kind(definition, places) if places else ():
                    yield definition, edit
