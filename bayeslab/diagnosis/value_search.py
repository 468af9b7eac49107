"""Searches by value: what would an expression have to give, and does a short formula give that?"""

import ast
import time
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from bayeslab.diagnosis.added_steps import counts
from bayeslab.diagnosis.closeness import entry_errors
from bayeslab.diagnosis.definitions import Definition, Lines
from bayeslab.diagnosis.expression_edits import data_in, quotable
from bayeslab.diagnosis.formulas import Formula, Vocabulary, fitting, without_constant
from bayeslab.diagnosis.solving import LOG_WEIGHTED, SCALED, SHIFTED, WEIGHTED, Dial, Sample
from bayeslab.diagnosis.syntax_trees import Spot, TreeEdit, binary, places_in
from bayeslab.diagnosis.terms import NUMBERS
from bayeslab.diagnosis.trials import Trials

CASES = 3
ONE_TERM = 1.5  # the size of a formula that only adds a variable
LATER = 1e-4  # where two lines would do, the later one has more often lost a term
# How many cases a formula must fit, how closely, and whether it may be long. The more formulas
# there are, the more it takes to rule out chance.
STAGES = ((1, 1e-8, False), (CASES, 3e-3, False), (CASES, 1e-6, True))


class ValueSearch:
    """`values` are the function's results as it stands."""

    def __init__(self, trials: Trials, definitions: list[Definition], values: list[object]) -> None:
        self._trials, self._definitions = trials, definitions
        self._dials: dict[Spot, Dial] = {}
        self._vocabularies: dict[ast.AST, Vocabulary] = {}
        self._wrong_entries: dict[int, int] = {}
        for case, value in enumerate(values):
            got, want = trials.entries_in(case, value), trials.entries[case]
            if got is not None and (wrong := entry_errors(got, want) > 1e-3).any():
                self._wrong_entries[case] = len(np.unique(want[wrong].round(9)))

    @cached_property
    def _cases(self) -> list[int]:
        """Quick ones, and not those where a 0, a 1 or a repeated number makes formulas agree."""
        trials = self._trials
        return sorted(self._wrong_entries, key=lambda c: (1 + trials.ties(c)) * trials.times[c])

    def edits(self, lines: Lines, stage: int, until: float) -> list[tuple[Definition, TreeEdit]]:
        """The smallest formulas first, wherever they belong."""
        found: list[tuple[float, Definition, TreeEdit]] = []
        for dial in self._dials_on(lines, until) if self._cases else ():
            node = dial.spot.get()
            handicap = 0.2 * dial.definition.names_a_formula(node) - LATER * node.lineno
            with np.errstate(all="ignore"):
                for size, new in self._formulas(dial, *STAGES[stage]):
                    kind = "expression" if size <= ONE_TERM else "formula"
                    edit = TreeEdit([(dial.spot, new)], quotable(dial.spot), kind)
                    found.append((size + handicap, dial.definition, edit))
        return [(definition, edit) for _, definition, edit in sorted(found, key=lambda f: f[0])]

    def solvable(self, lines: Lines, until: float) -> Lines:
        """Where one number puts several wrong ones right. Nothing if time ran out."""
        telling = [case for case in self._cases if self._wrong_entries[case] > 1][: CASES + 1]
        found: Lines = set()
        for dial in self._dials_on(lines, until) if len(telling) >= CASES else ():
            line = dial.definition.function, dial.spot.get().lineno
            ways = (way for way in (SCALED, SHIFTED) if dial.need(telling[0], way))
            counted = (sum(bool(dial.need(case, way)) for case in telling) for way in ways)
            if line not in found and any(count >= CASES for count in counted):
                found.add(line)
        return found if time.thread_time() < until else set()

    def nudges(self, lines: Lines) -> Iterator[tuple[Definition, TreeEdit]]:
        """Slight changes of each line's outermost numbers, to see what they move."""
        for definition, spot in self._spots_on(lines):
            is_inner = definition.expression_kinds.get(spot.parent) in NUMBERS
            if not (is_inner and spot.parent.lineno == spot.get().lineno):
                nudged = binary(binary(spot.get(), ast.Mult, 0.99), ast.Add, 1e-4)
                yield definition, TreeEdit([(spot, nudged)], spot.get())

    def _spots_on(self, lines: Lines) -> list[tuple[Definition, Spot]]:
        return [
            (definition, spot)
            for definition in self._definitions
            for spot in data_in(definition, places_in(definition.node))
            if (definition.function, spot.get().lineno) in lines and _can_turn(definition, spot)
        ]

    def _dials_on(self, lines: Lines, until: float) -> Iterator[Dial]:
        """The values of whole statements come first, in case there is no time for the rest."""
        spots = self._spots_on(lines)
        for definition, spot in sorted(spots, key=lambda s: isinstance(s[1].parent, ast.BinOp)):
            if time.thread_time() > until:
                return
            if spot not in self._dials:
                self._dials[spot] = Dial(self._trials, definition, spot)
            yield self._dials[spot]

    def _formulas(self, dial: Dial, cases: int, tolerance: float, long: bool) -> Iterator[Formula]:
        function = dial.definition.node
        if function not in self._vocabularies:
            self._vocabularies[function] = Vocabulary(dial.definition)
        vocabulary = self._vocabularies[function]
        for way in dial.ways(self._cases[0]):
            found: list[list[Sample]] = []
            for case in self._cases[: cases + 1]:
                samples = dial.need(case, way) if len(found) < cases else []
                if samples and way in (WEIGHTED, LOG_WEIGHTED):
                    samples = without_constant(vocabulary, samples, way == LOG_WEIGHTED)
                found += [samples] * bool(samples)
            if len(found) >= min(cases, 2):
                every = [sample for samples in found for sample in samples]
                yield from fitting(vocabulary, dial.spot.get(), every, tolerance, long)


def _can_turn(definition: Definition, spot: Spot) -> bool:
    node = spot.get()
    if isinstance(node, ast.Compare | ast.BoolOp) or isinstance(spot.parent, ast.Subscript):
        return False
    return definition.expression_kinds.get(node, "float") in NUMBERS and not counts(
        definition, spot
    )
