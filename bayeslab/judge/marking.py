"""Marks one function, plot or simulation from its outcomes on a key's cases."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayeslab.answers.slips import SLIPS, find_slip, share_a_draw
from bayeslab.answers.values import Mismatch, numeric
from bayeslab.keys.forms import Comparer
from bayeslab.keys.model import FEW_REPLICATES, ORDINARY, Alternative, PartKey, raised
from bayeslab.sandbox.wire import Fault, Outcome

PARTIAL = 0.5
AT_EDGES = "Right on ordinary cases, which earns half, but not on cases with {}."


@dataclass(frozen=True)
class Mark:
    """Nothing in it comes from a case's values, so it is safe to show for hidden cases."""

    credit: float
    message: str = ""
    mistake: str | None = None
    carried: Alternative | None = None
    fault: Fault | None = None
    kind: str = ORDINARY  # of the first case that went wrong


class Marking:
    def __init__(self, comparer: Comparer, key: PartKey, outcomes: list[Outcome]) -> None:
        self.comparer, self.key, self.outcomes = comparer, key, outcomes
        self.form = comparer.part.form
        self.mismatches = [
            Mismatch("") if outcome.fault else comparer.mismatch(outcome.value, case.want, case)
            for outcome, case in zip(outcomes, key.cases, strict=True)
        ]
        self.wrong = [mismatch is not None for mismatch in self.mismatches]

    @cached_property
    def gots(self) -> list[Any]:
        return [raised(o.fault.type) if o.fault else o.value for o in self.outcomes]

    def mark(self, made: Callable[[str], str | None]) -> Mark:
        """`made` gives the mistake that was found in an earlier part."""
        habit = self._sampling_habit() if self.form == "simulation" else None
        if not any(self.wrong) and not habit:
            if any(outcome.changed_input for outcome in self.outcomes):
                return Mark(PARTIAL, SLIPS["input_changed"], "input_changed")
            return Mark(1)
        inherited = (c for c in self.key.carried if c.source and made(c.source) == c.name)
        if not habit and (carried := self._closest(inherited)):
            return self._carried(carried)

        failing = [index for index, wrong in enumerate(self.wrong) if wrong]
        kinds = list(dict.fromkeys(self.key.cases[index].kind for index in failing)) or [ORDINARY]
        fault = self.outcomes[failing[0]].fault if failing else None
        if failing and all(getattr(self.mismatches[index], "minor", False) for index in failing):
            return Mark(PARTIAL, f"{self.mismatches[failing[0]]} That earns half.")
        name, why = self._diagnosis(failing, habit)
        if self.form == "function" and ORDINARY not in kinds:
            # A crash at one edge leaves the later ones untried.
            edges = kinds[:1] if fault and fault.cause != "exception" else kinds
            where = AT_EDGES.format("; ".join(edges))
            return Mark(PARTIAL, f"{where} {why}".strip(), name, fault=fault, kind=kinds[0])
        return Mark(0, why, name, fault=fault, kind=kinds[0])

    def _closest(self, known: Iterable[Alternative]) -> Alternative | None:
        fits = [(self.comparer.fit(self.gots, self.wrong, k, self.key.cases), k) for k in known]
        found = [(fit, alternative) for fit, alternative in fits if fit is not None]
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _carried(self, carried: Alternative) -> Mark:
        if self.form == "plot":
            for got, answer, case in zip(self.gots, carried.answers, self.key.cases, strict=True):
                if (mismatch := self.comparer.mismatch(got, answer, case)) and mismatch.minor:
                    return Mark(PARTIAL, f"{mismatch} That earns half.", carried=carried)
        return Mark(1, carried=carried)

    def _diagnosis(self, failing: list[int], habit: str | None) -> tuple[str | None, str]:
        kinds = {self.key.cases[index].kind for index in failing}
        if kinds - {FEW_REPLICATES} and (known := self._closest(self.key.mistakes)):
            return known.name, known.why
        outcomes = [self.outcomes[index] for index in failing]
        if any(outcome.fault for outcome in outcomes):
            return None, ""
        slip = habit or ("replicates_ignored" if kinds == {FEW_REPLICATES} else None)
        printed = any(outcome.printed for outcome in outcomes)
        if self.form == "function":
            slip = find_slip([(self.gots[i], self.key.cases[i].want) for i in failing], printed)
        elif self.form == "simulation" and self.gots[0] == [None] * self.key.cases[0].times:
            slip = find_slip([(None, None)], printed)
        elif self.comparer.part.sampling.draws and any(map(share_a_draw, self.gots)):
            slip = "shared_draw"
        return slip, SLIPS[slip] if slip else ""

    def _sampling_habit(self) -> str | None:
        """Repeated calls that all give one result can't be drawing afresh."""
        for got, case, wrong in zip(self.gots, self.key.cases, self.wrong, strict=True):
            results = numeric(got) if case.times > 1 else None
            if results is None or not results.ndim or not results.size:
                continue
            if (results != results[0]).any():
                continue
            # Honest counts can repeat, if rarely. Honest continuous values or long arrays can't.
            varied = len(np.unique(results)) > 1 and self.comparer.part.sampling.draws
            estimate = case.kind == FEW_REPLICATES and (results != results.round()).any()
            if wrong or varied or estimate:
                same_with_more = any(got[:1] == other for other in self.gots)
                return "not_simulated" if same_with_more else "fixed_seed"
        return None
