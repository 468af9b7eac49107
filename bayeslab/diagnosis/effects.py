"""Learns from the edits that fail: which entries each line moves, and which edits come near."""

from typing import Any

from bayeslab.diagnosis.closeness import entry_errors
from bayeslab.diagnosis.definitions import Definition, Lines
from bayeslab.diagnosis.syntax_trees import TreeEdit
from bayeslab.diagnosis.trials import Trials

SAME, WRONG = 1e-9, 1e-3
NEAREST_PER_LINE = 5


class Effects:
    """On one case, whose result was `before` any of the edits."""

    def __init__(self, trials: Trials, case: int, before: Any) -> None:
        self._trials, self._case, self._want = trials, case, trials.entries[case]
        self._distance, entries = trials.distance(case, before), trials.entries_in(case, before)
        self._before = self._want if entries is None else entries
        errors = entry_errors(self._before, self._want)
        self._right, self._wrong = errors < SAME, errors > WRONG
        self.tells = bool(self._right.any() and self._wrong.any())
        self._near: dict[Any, dict[float, tuple[Definition, TreeEdit]]] = {}
        self.on_target: Lines = set()  # an edit there moved the wrong entries and no right one
        self._off_target: Lines = set()

    def note(self, definition: Definition, edit: TreeEdit, value: Any) -> None:
        if (got := self._trials.entries_in(self._case, value)) is None:
            return
        line = definition.function, edit.at.lineno
        if (distance := float(entry_errors(got, self._want).mean())) < 0.95 * self._distance:
            self._near.setdefault(line, {}).setdefault(distance, (definition, edit))
        if self.tells and (moved := entry_errors(got, self._before) > SAME).any():
            fits = moved[self._wrong].all() and not moved[self._right].any()
            (self.on_target if fits else self._off_target).add(line)

    @property
    def off_target(self) -> Lines:
        return self._off_target - self.on_target

    def nearest(self) -> list[tuple[Definition, TreeEdit]]:
        """A few for each line, since most come near only by chance."""
        found = [
            (distance, edits[distance])
            for edits in self._near.values()
            for distance in sorted(edits)[:NEAREST_PER_LINE]
        ]
        return [edit for _, edit in sorted(found, key=lambda pair: pair[0])]
