"""Draws one part's cases, until they tell the right answer and every mistake apart."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, cycle, islice
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from bayeslab.answers.arguments import GENERATOR, store
from bayeslab.answers.values import agree, numeric
from bayeslab.errors import PackError
from bayeslab.keys.model import FEW_REPLICATES, ORDINARY, Alternative, Case, PartKey, is_raised
from bayeslab.keys.recording import (
    MOST_SIMULATION_CASES,
    Function,
    Recorded,
    recorder_for,
    without_generator,
)
from bayeslab.keys.variants import earlier_mistakes, generator
from bayeslab.pack import Exercise
from bayeslab.pack.parts import CASES_PER_EDGE, SMALL_CALLS, Part
from bayeslab.pack.references import why_of

FAIR_REDRAWS = 500
SEPARATING_REDRAWS = 200
OPTIONAL_REDRAWS = 12
ROOMY = 8  # a key with this many cases takes no more that are merely helpful

Row = tuple[Case, list[Recorded]]  # a case, and each mistake's answer to it


class Need(NamedTuple):
    """Something that the cases must show."""

    is_met: Callable[[Row], bool]
    complaint: str
    cases: int = 1
    required: bool = True


def _is_far(mistake: int, row: Row) -> bool:
    return row[1][mistake].far


class CaseBuilder:
    def __init__(self, exercise: Exercise, part: Part, seed: str) -> None:
        self.exercise, self.part, self.reference = exercise, part, exercise.reference
        self.rng = generator(seed, part.id)
        self.recorder = recorder_for(part)
        self.mistakes = self.reference.having("mistake", part.id)
        self.truth: Function = self.reference.solution(part.id)
        if part.form != "function":
            if not (declared := self.reference.having("expects", part.id)):
                raise PackError(f"{self.reference.path} needs an @expects({part.id}) function.")
            self.truth = declared[0]

    def build(self) -> PartKey:
        rows = [
            self._row(self._draw(kind))
            for kind in self.part.kinds_of_case
            for _ in range(CASES_PER_EDGE if kind else self.part.count)
        ]
        for need in self._needs(rows):
            missing = need.cases - len(list(islice(filter(need.is_met, rows), need.cases)))
            tries = SEPARATING_REDRAWS if need.required else OPTIONAL_REDRAWS * (len(rows) < ROOMY)
            drawn = (
                self._row(self._draw(k)) for k in islice(cycle(self.part.kinds_of_case), tries)
            )
            found = list(islice(filter(need.is_met, drawn), missing))
            if len(found) < missing and need.required:
                raise PackError(f"{self.part.id}: in {tries} draws, {need.complaint}.")
            rows += found
        order = list(self.part.kinds_of_case)
        rows.sort(key=lambda row: order.index(row[0].kind))
        if self.part.sampling.estimates:
            rows.append(self._row(self._with_few_replicates([case for case, _ in rows])))
        if self.part.form == "simulation" and len(rows) > MOST_SIMULATION_CASES:
            raise PackError(f"{self.part.id} needs over {MOST_SIMULATION_CASES} cases.")
        cases = [case for case, _ in rows]
        mistakes = [
            _alternative(wrong.__name__, why_of(wrong), [answers[index] for _, answers in rows])
            for index, wrong in enumerate(self.mistakes)
        ]
        return PartKey(cases, mistakes, list(self._carried(cases)))

    def _draw(self, kind: str) -> Case:
        parameters = self.exercise.stub.slots[self.part.id].parameters or []
        sampling = self.part.sampling
        # Draws are asked for twice, which is what shows a fixed seed.
        times = 0 if self.part.form != "simulation" else 2 if sampling.draws else sampling.calls
        for _ in range(FAIR_REDRAWS):
            drawn = self.part.kinds_of_case[kind](self.rng)
            if set(drawn) != set(parameters) - {"rng"}:
                raise PackError(f"{self.part.id} takes {parameters}; its cases give {list(drawn)}.")
            arguments = {p: store(drawn[p]) if p in drawn else GENERATOR for p in parameters}
            case = Case(kind, arguments, int(self.rng.integers(2**31)), times, None)
            rules = self.reference.having("fair", self.part.id)
            if all(is_fair(*without_generator(case)) for is_fair in rules):
                return self._answered(case)
        raise PackError(
            f"{self.part.id}: none of {FAIR_REDRAWS} {kind or 'ordinary'} cases is fair."
        )

    def _answered(self, case: Case) -> Case:
        want, comparer = self.recorder.want(self.truth, case), self.recorder.comparer
        if self.part.form != "simulation" and (
            mismatch := comparer.mismatch(comparer.as_got(want), want, case)
        ):
            raise PackError(f"The reference of {self.part.id} fails its own test: {mismatch}")
        return replace(case, want=want)

    def _with_few_replicates(self, cases: list[Case]) -> Case:
        """A case's twin, on which a result that ignores the number of replicates must fail."""
        sampling = self.part.sampling
        for case in cases:
            arguments = case.arguments | {str(sampling.estimates): sampling.small}
            seed = int(self.rng.integers(2**31))
            small = self._answered(Case(FEW_REPLICATES, arguments, seed, SMALL_CALLS, None))
            bands = list(zip(small.want["low"], small.want["high"], strict=True))
            if not bands or any(low > 0 and high < 1 for low, high in bands):
                return small
        raise PackError(f"{self.part.id}: {sampling.small} replicates rarely vary. Raise `small`.")

    def _row(self, case: Case) -> Row:
        return case, [self.recorder.record(wrong, case) for wrong in self.mistakes]

    def _needs(self, rows: list[Row]) -> Iterator[Need]:
        names, form = [wrong.__name__ for wrong in self.mistakes], self.part.form
        for index, name in enumerate(names):
            cases = 2 if form == "function" else 1
            yield Need(partial(_is_far, index), f"{name} is not far from right", cases)
        for i, j in combinations(range(len(names)), 2):
            complaint = f"{names[i]} can't be told from {names[j]}"
            # Samplers cost too much to insist: both are caught either way.
            yield Need(partial(self._differ, i, j), complaint, required=form != "simulation")
        if form == "function":
            yield Need(
                partial(self._defeats, rows[0][0].want), "a constant passes every ordinary case"
            )

    def _differ(self, i: int, j: int, row: Row) -> bool:
        case, answers = row
        return self.recorder.apart(answers[i], answers[j], case)

    def _defeats(self, constant: Any, row: Row) -> bool:
        case = row[0]
        mismatch = self.recorder.comparer.mismatch
        return case.kind == ORDINARY and mismatch(constant, case.want, case) is not None

    def _carried(self, cases: list[Case]) -> Iterator[Alternative]:
        for source, name, why, stand_in in earlier_mistakes(self.exercise, self.part.id):
            for route in [self.truth, *self.reference.having("route", self.part.id)]:
                with self.reference.replacing(source, stand_in):
                    answers = self._under_mistake(route, cases)
                if any(answer.wrong for answer in answers) and _says_something(cases, answers):
                    yield _alternative(name, why, answers, source)

    def _under_mistake(self, route: Function, cases: list[Case]) -> list[Recorded]:
        if self.part.form == "simulation" and route is self.truth:
            with suppress(Exception):
                bands = [self.recorder.want(route, case) for case in cases]
                if bands != [case.want for case in cases]:
                    return [Recorded(band, True, True) for band in bands]
            route = self.reference.solution(self.part.id)  # the law doesn't call the earlier part
        return [self.recorder.record(route, case) for case in cases]


def _alternative(
    name: str, why: str, recorded: list[Recorded], source: str | None = None
) -> Alternative:
    return Alternative(name, why, [r.answer for r in recorded], [r.wrong for r in recorded], source)


def _says_something(cases: list[Case], recorded: list[Recorded]) -> bool:
    """Whether these answers take work: not zeros, NaN, exceptions or one constant."""
    answers = [r.answer for r, case in zip(recorded, cases, strict=True) if case.kind == ORDINARY]
    telling = [answer for answer in answers if not is_raised(answer) and not _blank(answer)]
    return 2 * len(telling) > len(answers) and not (
        len(answers) > 1 and all(agree(answer, telling[0]) for answer in telling)
    )


def _blank(answer: Any) -> bool:
    if isinstance(answer, dict):
        curves = answer.get("curves", [])
        return bool(curves) and all(_blank(ys) for _, ys in curves)
    if (values := numeric(answer)) is None:
        return answer is None
    flat = values.size > 1 and np.ptp(values) == 0
    return bool(not np.isfinite(values).all() or not values.any() or flat)
