"""A function that is judged on what it returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from bayeslab.answers.plain import holds_objects
from bayeslab.answers.slips import SLIPS, find_slip
from bayeslab.answers.tables import unlabelled
from bayeslab.answers.values import show
from bayeslab.errors import PackError
from bayeslab.parts.base import HALF, Grade, Materials, generator
from bayeslab.parts.called import CalledPart, DrawCase, Findings
from bayeslab.parts.case_building import CaseBuilder, CaseNeed, Row
from bayeslab.parts.cases import ORDINARY, Alternative, Case, PartKey
from bayeslab.results import Example
from bayeslab.sandbox.wire import Fault, Outcome

AT_EDGES = "Right on ordinary cases, which earns half, but not on cases with {}."
ON_MOST = "It is right on most ordinary cases, but not on all of them."
SMALL_CASES, SMALL_DRAWS = 2, 30
PROBE_SECONDS = 0.2


class FunctionPart(CalledPart):
    """`@function(cases)`: a function that is judged on random cases."""

    form = "function"
    replaceable = True
    cases_per_mistake = 2

    def __init__(
        self,
        cases: DrawCase,
        points: float = 1,
        edges: Mapping[str, DrawCase] | None = None,
        count: int = 12,
        builds_on: Sequence[str] = (),
        seconds: float = 3,
        in_place: bool = False,
        returns: Sequence[str] = (),
    ) -> None:
        super().__init__(cases, points, edges, count, builds_on, seconds)
        self.in_place, self.returns = in_place, returns

    def rule(self) -> str:
        return "It may change its arguments. " * self.in_place + super().rule()

    def guidance(self) -> list[str]:
        return [
            "Functions are tried on random cases. One that is right on ordinary cases earns half"
            " if it is wrong on an edge case. Return results unrounded.",
            *["A function that changes an argument in place earns half, unless its rule allows it."]
            * (not self.in_place),
            "A mistake is charged once. Later parts that are right given it keep their points.",
        ]

    def builder(self, materials: Materials, seed: str) -> CaseBuilder:
        return _FunctionCases(self, materials, seed)

    def probes(self, practice: PartKey) -> list[Case]:
        return practice.small

    def probe_jobs(self, cases: Sequence[Case]) -> list[Any]:
        jobs = self.jobs(cases)
        for errand in jobs:
            errand.seconds = PROBE_SECONDS
        return jobs

    def grade_of_right(self, found: Findings) -> Grade:
        if not self.in_place and any(outcome.changed_input for outcome in found.outcomes):
            return Grade(HALF, SLIPS["input_changed"], "input_changed")
        return Grade(1)

    def grade_of_carried(self, found: Findings, carried: Alternative) -> Grade:
        return replace(self.grade_of_right(found), carried_from=carried.source)

    def credit(self, failing_kinds: list[str], fault: Fault | None) -> tuple[float, str]:
        if ORDINARY in failing_kinds:
            return 0, ""
        # A crash at one edge leaves the later ones untried.
        edges = failing_kinds[:1] if fault and fault.cause != "exception" else failing_kinds
        return HALF, AT_EDGES.format("; ".join(edges))

    def diagnosis(self, found: Findings, pretence: str | None) -> tuple[str | None, str]:
        name, why = super().diagnosis(found, pretence)
        outcomes = [found.outcomes[index] for index in found.failing]
        if name:
            return name, why
        if any(outcome.fault for outcome in outcomes):
            return None, ON_MOST * (not outcomes[0].fault and _is_right_on_most(found))
        pairs = [(found.gots[index], found.key.cases[index].want) for index in found.failing]
        if all(unread := [self.unread(got, want) for got, want in pairs]):
            return "dict_for_tuple", unread[0]
        pairs = [(got if holds_objects(want) else unlabelled(got), want) for got, want in pairs]
        slip = find_slip(pairs, printed=any(outcome.printed for outcome in outcomes))
        return slip, SLIPS[slip] if slip else ON_MOST * _is_right_on_most(found)

    def problem(self, case: Case, outcome: Outcome) -> str | None:
        changed = outcome.changed_input and not self.in_place
        return (
            super().problem(case, outcome) or "An argument is different after the call." * changed
        )

    def want_text(self, case: Case, example: Example | None) -> str:
        labelled = example and holds_objects(case.want)
        return show(case.want) + (f". {example.problem}" if example and labelled else "")


def _is_right_on_most(found: Findings) -> bool:
    """Of the ordinary cases, but not on all."""
    ordinary = {index for index, case in enumerate(found.key.cases) if case.kind == ORDINARY}
    return 0 < 2 * len(ordinary.intersection(found.failing)) < len(ordinary)


class _FunctionCases(CaseBuilder):
    def needs(self, rows: list[Row]) -> Iterator[CaseNeed]:
        yield from super().needs(rows)
        constant = rows[0][0].want
        if all(case.want is None for case, _ in rows):
            raise PackError(
                f"The reference of {self.part.id} returns nothing, and only a result is compared."
                " Return it, or grade a change in place with a plain test."
            )

        def defeats(row: Row) -> bool:
            case = row[0]
            return case.kind == ORDINARY and bool(self.part.mismatch(constant, case.want, case))

        yield CaseNeed(defeats, "a constant passes every ordinary case")

    def small_cases(self) -> list[Case]:
        rng = generator(self.seed, self.part.id, "small")
        drawn = [self.candidate(ORDINARY, rng) for _ in range(SMALL_DRAWS)]
        fair = filter(self.is_fair, sorted(drawn, key=lambda case: case.size))
        return [self.answered(case) for case in islice(fair, SMALL_CASES)]


function = FunctionPart
