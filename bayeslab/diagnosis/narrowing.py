"""What can be said of where a fault is, short of an edit that mends it."""

import ast
from collections.abc import Collection
from typing import Any

from bayeslab.answers.tables import unlabelled
from bayeslab.diagnosis import suspects
from bayeslab.diagnosis.closeness import relative_error
from bayeslab.diagnosis.definitions import Clue, Definition, Lines
from bayeslab.diagnosis.syntax_trees import ANYWHERE, LOAD, TreeEdit, numpy
from bayeslab.diagnosis.trials import LEAST_CASES, NO_RESULT, Trials
from bayeslab.diagnosis.value_search import ValueSearch

RIGHT, WRONG = 1e-3, 0.02  # an entry whose error is between these may be an approximation


class Narrowing:
    """`doubtful` are the graded functions that did not pass."""

    def __init__(
        self,
        trials: Trials,
        definitions: list[Definition],
        passed: Collection[str],
        doubtful: Collection[str],
    ) -> None:
        self._trials, self._definitions = trials, definitions
        self._passed, self._doubtful = passed, doubtful
        self._vouched_for: set[str] = set()  # the names that right entries depend on
        self._behind_entries = self._find_behind_entries() if definitions else []
        self.by_value = ValueSearch(trials, definitions, trials.unedited)
        self._solved: Lines = set()

    def lines(self) -> tuple[Lines, Lines]:
        """Those that may be at fault, and those that right entries of the result vouch for."""
        # New nodes have line 1.
        every = {
            (each.function, line) for each in self._definitions for line in (1, *each.line_numbers)
        }
        if not self._behind_entries:
            return every, set()
        own, *helpers = self._definitions
        called = self._relied_on(self._behind_entries)
        lines = suspects.lines_of(self._behind_entries) | {own.node.body[-1].lineno}
        suspect = {(own.function, line) for line in lines}
        doubted = {helper.function for helper in helpers if helper.node.name in called}
        suspect |= {(function, line) for function, line in every if function in doubted}
        return suspect, every - suspect

    def solve(self, until: float) -> Lines:
        """The lines where another value would put the whole result right."""
        self._solved = self.by_value.solvable(self.lines()[0], until)
        return self._solved

    def clues(self, tried_small_edits: bool) -> list[Clue]:
        """A line that only hands a value on is cleared once the small edits of it have failed."""
        if len(self._solved) == 1:
            [(function, line)] = self._solved
            [definition] = (each for each in self._definitions if each.function is function)
            return [definition.clue_on("solved", line)]
        trials = self._trials
        if not self._definitions or any(value in NO_RESULT for value in trials.unedited):
            return []
        several = (case for case, wanted in enumerate(trials.entries) if wanted.size > 1)
        results = dict(enumerate(trials.unedited))
        if any(trials.entries_in(n, results[n]) is None for n in several if n in results):
            return []  # an entry too few or too many may come from any line
        own, *helpers = self._definitions
        code: list[Any] = self._behind_entries or suspects.statements_of(own)
        if self._relied_on(code) & {*self._doubtful, *(helper.node.name for helper in helpers)}:
            return []
        left = [each for each in code if suspects.calculates(each, self._passed)]
        handing_on = [each for each in code if each not in left and not isinstance(each, ast.Name)]
        if len({each.lineno for each in left}) != 1 or (handing_on and not tried_small_edits):
            return []
        return [own.clue("only_source" if self._behind_entries else "only_calculation", left[0])]

    def _relied_on(self, code: list[ast.AST]) -> set[str]:
        return suspects.names_in(code) - self._vouched_for - {self._definitions[0].node.name}

    def _find_behind_entries(self) -> list[ast.AST]:
        """Nothing unless some entries of the result are always right, and others are not."""
        own, trials = self._definitions[0], self._trials
        listed = suspects.returned_entries(own)
        pairs = list(zip(map(unlabelled, trials.unedited), trials.wants, strict=False))
        if not listed or len(pairs) < LEAST_CASES:
            return []
        spot, entries = listed
        if not all(
            type(got) is type(want) is list and len(got) == len(want) for got, want in pairs
        ):
            return []
        owners = entries
        if len(entries) != len(pairs[0][1]):  # some of them are arrays that were joined
            sizes = ast.List([numpy("size", entry) for entry in entries], LOAD, **ANYWHERE)
            counts = trials.value_with(own, TreeEdit([(spot, sizes)], None), 0)
            counted = zip(entries, counts if isinstance(counts, list) else (), strict=False)
            owners = [entry for entry, count in counted for _ in range(count)]
        if any(len(want) != len(owners) for _, want in pairs):
            return []
        errors = dict.fromkeys(entries, 0.0)
        for got, want in pairs:
            for entry, *both in zip(owners, got, want, strict=True):
                errors[entry] = max(errors[entry], relative_error(*both))
        right = [entry for entry in entries if errors[entry] < RIGHT]
        wrong = [entry for entry in entries if errors[entry] > WRONG]
        if not (right and wrong):
            return []
        self._vouched_for = suspects.sources(own, right)
        return suspects.behind_only(own, wrong, self._vouched_for)
