"""Draws one part's cases, until they tell the right answer and every mistake apart."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, cycle, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from bayeslab.answers.arguments import GENERATOR, restore, store
from bayeslab.answers.plain import description_in
from bayeslab.answers.values import agree, numeric
from bayeslab.errors import PackError
from bayeslab.parts.base import Materials, generator
from bayeslab.parts.called import CalledPart, Recorded, without_generator
from bayeslab.parts.cases import ORDINARY, Alternative, Case, PartKey, is_raised
from bayeslab.parts.reference import Function, why_of

if TYPE_CHECKING:
    from numpy.random import Generator

CASES_PER_EDGE = 3
FAIR_REDRAWS = 500
SEPARATING_REDRAWS = 200
OPTIONAL_REDRAWS = 12
ROOMY = 8  # a key with this many cases takes no more that are merely helpful

Row = tuple[Case, list[Recorded]]  # a case, and each mistake's answer to it


class CaseNeed(NamedTuple):
    """Something that the cases must show."""

    is_met: Callable[[Row], bool]
    complaint: str
    cases: int = 1
    required: bool = True


def _is_far(mistake: int, row: Row) -> bool:
    return row[1][mistake].far


class CaseBuilder:
    tells_every_mistake_apart = True

    def __init__(self, part: CalledPart, materials: Materials, seed: str) -> None:
        self.part, self.materials, self.seed = part, materials, seed
        self.reference = materials.reference
        self.rng = generator(seed, part.id)
        self.mistakes = self.reference.having("mistake", part.id)
        self.truth = part.truth(materials)

    def build(self, kept: Sequence[Case] = ()) -> PartKey:
        part = self.part
        rows = [self.row(case) for case in self._still_fitting(kept)]
        for kind in part.kinds_of_case:
            have = sum(case.kind == kind for case, _ in rows)
            lacking = (CASES_PER_EDGE if kind else part.count) - have
            rows += [self.row(self.draw(kind)) for _ in range(lacking)]
        for need in self.needs(rows):
            missing = need.cases - len(list(islice(filter(need.is_met, rows), need.cases)))
            tries = SEPARATING_REDRAWS if need.required else OPTIONAL_REDRAWS * (len(rows) < ROOMY)
            drawn = (self.row(self.draw(k)) for k in islice(cycle(part.kinds_of_case), tries))
            found = list(islice(filter(need.is_met, drawn), missing))
            if len(found) < missing and need.required:
                raise PackError(f"{part.id}: in {tries} draws, {need.complaint}.")
            rows += found
        order = list(part.kinds_of_case)
        rows.sort(key=lambda row: order.index(row[0].kind))
        rows += map(self.row, self.extra_cases([case for case, _ in rows], kept))
        cases = [case for case, _ in rows]
        mistakes = [
            _alternative(wrong.__name__, why_of(wrong), [answers[index] for _, answers in rows])
            for index, wrong in enumerate(self.mistakes)
        ]
        return PartKey(cases, mistakes, list(self._carried(cases)), self.small_cases())

    def times(self) -> int:
        return 0

    def extra_cases(self, cases: list[Case], kept: Sequence[Case]) -> list[Case]:
        return []

    def small_cases(self) -> list[Case]:
        return []

    def candidate(self, kind: str, rng: "Generator") -> Case:
        parameters, drawn = self.materials.parameters or [], self.part.kinds_of_case[kind](rng)
        if set(drawn) != set(parameters) - {"rng"}:
            raise PackError(f"{self.part.id} takes {parameters}; its cases give {list(drawn)}.")
        arguments = {p: store(drawn[p]) if p in drawn else GENERATOR for p in parameters}
        return Case(kind, arguments, int(rng.integers(2**31)), self.times(), None)

    def is_fair(self, case: Case) -> bool:
        rules = self.reference.having("fair", self.part.id)
        return all(is_fair(*without_generator(case)) for is_fair in rules)

    def draw(self, kind: str) -> Case:
        for _ in range(FAIR_REDRAWS):
            if self.is_fair(case := self.candidate(kind, self.rng)):
                return self.answered(case)
        raise PackError(
            f"{self.part.id}: none of {FAIR_REDRAWS} {kind or 'ordinary'} cases is fair."
        )

    def answered(self, case: Case) -> Case:
        want = self.part.want(self.truth, case)
        if found := description_in(want):
            raise PackError(
                f"The reference of {self.part.id} returns {found}, which can't be compared."
                " Return its numbers, or grade it with a plain test."
            )
        if mismatch := self.part.mismatch(self.part.as_got(want), want, case):
            raise PackError(f"The reference of {self.part.id} fails its own test: {mismatch}")
        return replace(case, want=want)

    def row(self, case: Case) -> Row:
        return case, [self.part.record(wrong, case) for wrong in self.mistakes]

    def _still_fitting(self, kept: Sequence[Case]) -> Iterator[Case]:
        for case in kept:
            if case.kind in self.part.kinds_of_case and case.times == self.times():
                fresh = self.candidate(case.kind, generator(self.seed, "sample")).arguments
                if list(case.arguments) == list(fresh):
                    arguments = {n: _typed_as(fresh[n], v) for n, v in case.arguments.items()}
                    if self.is_fair(case := replace(case, arguments=arguments)):
                        yield self.answered(case)

    def needs(self, rows: list[Row]) -> Iterator[CaseNeed]:
        names = [wrong.__name__ for wrong in self.mistakes]
        for index, name in enumerate(names):
            complaint = f"{name} is not far from right"
            yield CaseNeed(partial(_is_far, index), complaint, self.part.cases_per_mistake)
        for i, j in combinations(range(len(names)), 2):
            complaint = f"{names[i]} can't be told from {names[j]}"
            required = self.tells_every_mistake_apart
            yield CaseNeed(partial(self._differ, i, j), complaint, required=required)

    def _differ(self, i: int, j: int, row: Row) -> bool:
        case, answers = row
        return self.part.apart(answers[i], answers[j], case)

    def _carried(self, cases: list[Case]) -> Iterator[Alternative]:
        called = [earlier for earlier in self.materials.foundations if earlier.replaceable]
        for known in (m for earlier in called for m in earlier.known_mistakes(self.materials)):
            for route in [self.truth, *self.reference.having("route", self.part.id)]:
                with self.reference.replacing(known.part, known.stand_in):
                    answers = self.under_mistake(route, cases)
                if any(answer.wrong for answer in answers) and _says_something(cases, answers):
                    yield _alternative(known.name, known.why, answers, known.part)

    def under_mistake(self, route: Function, cases: list[Case]) -> list[Recorded]:
        return [self.part.record(route, case) for case in cases]


def _typed_as(fresh: Any, kept: Any) -> Any:
    """A kept case may hold as floats the counts that the grader draws as integers."""
    if isinstance(fresh, dict) and "integers" in fresh:
        with suppress(TypeError, ValueError, AttributeError):
            values = restore(kept)
            if np.array_equal(values, values.astype(int)):
                return store(values.astype(int))
    return kept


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
        curves = [ys for _, ys in answer.get("curves", [])] or answer.get("values")
        return bool(curves) and all(_blank(entry) for entry in curves or ())
    if (values := numeric(answer)) is None:
        return answer is None
    flat = values.size > 1 and np.ptp(values) == 0
    return bool(not np.isfinite(values).all() or not values.any() or flat)
