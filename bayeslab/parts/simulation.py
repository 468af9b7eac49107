"""A function that is judged on the law of its random output. docs/judging.md has the method."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from bayeslab.answers.arguments import restore
from bayeslab.answers.laws import FALSE_ALARM, Law, bands_for, statistics
from bayeslab.answers.mismatch import Mismatch
from bayeslab.answers.plain import plain
from bayeslab.answers.slips import SLIPS, find_slip, share_a_draw
from bayeslab.answers.tables import unlabelled
from bayeslab.answers.values import Array, as_array, numeric, show
from bayeslab.errors import PackError
from bayeslab.parts.base import Attempt, Materials, Trial
from bayeslab.parts.called import (
    CalledPart,
    DrawCase,
    Findings,
    Recorded,
    arguments_of,
    without_generator,
)
from bayeslab.parts.case_building import CaseBuilder
from bayeslab.parts.cases import Case, is_raised, raised
from bayeslab.parts.reference import Function

FEW_REPLICATES = "few replicates"
SMALL_CALLS = 150
ESTIMATE_RUNS = 7
# In standard errors: the half-width of a right band, and how far outside it a mistake must lie.
RIGHT_ERRORS = 6.3
FAR_ERRORS = 4.5
# Shares the chance of a false alarm among more cases than a key will have.
MOST_CASES = 12


class SimulationPart(CalledPart):
    """`@simulation(cases)`: a function that is judged on the law of its random output."""

    form = "simulation"
    slow = declares_truth = replaceable = True

    def __init__(
        self,
        cases: DrawCase,
        points: float = 1,
        count: int = 3,
        builds_on: Sequence[str] = (),
        seconds: float = 10,
        *,
        estimates: str | None = None,
        small: int = 5,
        draws: str | None = None,
        calls: int | None = None,
        observe: Callable[[Any, Any], Any] | None = None,
        returns: Sequence[str] = (),
    ) -> None:
        if [estimates, draws, calls].count(None) != 2:
            raise TypeError("a simulation takes one of estimates=, draws= and calls=")
        super().__init__(cases, points, None, count, builds_on, seconds)
        self.estimates, self.small, self.draws, self.observe = estimates, small, draws, observe
        self.returns = returns
        # Draws are asked for twice, which is what shows a fixed seed.
        self.calls = 2 if draws else calls or 1

    def guidance(self) -> list[str]:
        return [
            "A simulation is judged on the distribution of its results, so any right method"
            " passes. Draw from the `rng` that you are given, and fix no seed inside the function."
        ]

    # Comparing one call.

    def read(self, got: Any) -> Any:
        return list(map(super().read, got)) if self.returns and isinstance(got, list) else got

    def observed(self, got: Any, want: Any, case: Case) -> Array:
        """A row for each independent sample."""
        if not isinstance(got, list) or len(got) != case.times:
            raise Mismatch("The results are too large to judge.")
        got = unlabelled(got)
        if self.observe:
            arguments = arguments_of(case)
            got = [self.observe(result, arguments) for result in got]
        if (samples := numeric(got)) is None:
            raise Mismatch("It should be made of numbers, and have the same shape each time.")
        if self.draws:
            size = case.arguments[self.draws]
            as_array(samples[0], (size, *samples.shape[2:]))
            return samples.reshape(case.times * size, -1)
        return samples.reshape(case.times, -1)

    def well_shaped(self, got: Any, want: Any) -> bool:
        return True  # it has been observed as an array of numbers

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        if is_raised(got) or is_raised(answer):
            return super().distance(got, answer, case)
        if self.mismatch(got, answer, case):
            return None
        low, high = np.array(answer["low"]), np.array(answer["high"])
        spread = (high - low) / 12
        offset = (statistics(self.observed(got, answer, case), answer) - (low + high) / 2) / spread
        return float(np.sum(offset**2 / 2 + np.log(spread)))  # minus a normal log-likelihood

    def tells_apart(self, is_wrong: bool, was_wrong: bool, answer: Any) -> bool:
        return answer is not None

    # Its key.

    def builder(self, materials: Materials, seed: str) -> CaseBuilder:
        return _SimulationCases(self, materials, seed)

    def call(self, function: Function, case: Case) -> Any:
        stored, rng = list(case.arguments.values()), np.random.default_rng(case.seed)
        return [plain(function(*restore(stored, rng))) for _ in range(case.times)]

    def want(self, function: Function, case: Case) -> Any:
        laws = function(*without_generator(case))
        samples = case.times * (case.arguments[self.draws] if self.draws else 1)
        laws = [laws] if isinstance(laws, Law) else laws
        bands = bands_for(laws, samples, FALSE_ALARM / MOST_CASES)
        if not np.isfinite(bands["low"] + bands["high"]).all():
            raise ValueError("the law has no finite bounds")
        return bands

    def record(self, function: Function, case: Case) -> Recorded:
        """A mistake has no declared law, so its band is estimated by running it."""
        if case.kind == FEW_REPLICATES:
            return Recorded(None, False, False)
        estimating = case.want["cuts"] is None
        seeds = range(case.seed + 1, case.seed + 1 + (ESTIMATE_RUNS if estimating else 1))
        try:
            gots = (self.call(function, replace(case, seed=seed)) for seed in seeds)
            runs = [self.observed(got, case.want, case) for got in gots]
            found = np.array([statistics(samples, case.want) for samples in runs])
        except Exception as failure:
            return Recorded(raised(type(failure).__name__), True, True)
        low, high, centre = np.array(case.want["low"]), np.array(case.want["high"]), found.mean(0)
        if estimating:
            right_error = (high - low) / (2 * RIGHT_ERRORS)
            ratio = np.abs(centre) / np.maximum(np.abs(low + high) / 2, right_error)
            seen = found.std(axis=0, ddof=1)
            error = np.maximum(seen, right_error * np.minimum(ratio, 1))
            # Wide, since an error may grow with the estimate. The judge takes the likeliest fit.
            margin = 7.5 * np.maximum(seen, right_error * np.maximum(ratio, 1))
        else:
            count = len(runs[0])
            error = np.sqrt(np.maximum(centre * (1 - centre), 1 / count) / count)
            margin = 9 * error + 12 / count
        outside = np.maximum(low - centre, centre - high)
        bands = case.want | {"low": (centre - margin).tolist(), "high": (centre + margin).tolist()}
        return Recorded(
            bands, bool((outside > 0).any()), bool((outside > FAR_ERRORS * error).any())
        )

    def apart(self, one: Recorded, other: Recorded, case: Case) -> bool:
        if is_raised(one.answer) or is_raised(other.answer):
            return bool(one.answer != other.answer)
        a, b = (np.array([bands["low"], bands["high"]]) for bands in (one.answer, other.answer))
        narrower = np.minimum(a[1] - a[0], b[1] - b[0])
        return bool((np.abs(a.mean(axis=0) - b.mean(axis=0)) > narrower / 2).any())

    # Its verdict.

    def pretence(self, found: Findings) -> str | None:
        """Repeated calls that all give one result can't be drawing afresh."""
        for got, case, wrong in zip(found.gots, found.key.cases, found.mismatches, strict=True):
            results = numeric(unlabelled(got)) if case.times > 1 else None
            if results is None or not results.ndim or not results.size:
                continue
            if (results != results[0]).any():
                continue
            # Honest counts can repeat, if rarely. Honest continuous values or long arrays can't.
            varied = len(np.unique(results)) > 1 and self.draws
            estimate = case.kind == FEW_REPLICATES and (results != results.round()).any()
            if wrong or varied or estimate:
                same_with_more = any(got[:1] == other for other in found.gots)
                return "not_simulated" if same_with_more else "fixed_seed"
        return None

    def diagnosis(self, found: Findings, pretence: str | None) -> tuple[str | None, str]:
        kinds = {found.key.cases[index].kind for index in found.failing}
        if kinds - {FEW_REPLICATES} and (known := self.closest(found, found.key.mistakes)):
            return known.name, known.why
        outcomes = [found.outcomes[index] for index in found.failing]
        if any(outcome.fault for outcome in outcomes):
            return None, ""
        if isinstance(results := found.gots[0], list) and results and self.unread(results[0]):
            return "dict_for_tuple", self.unread(results[0])
        slip = pretence or ("replicates_ignored" if kinds == {FEW_REPLICATES} else None)
        if found.gots[0] == [None] * found.key.cases[0].times:
            slip = find_slip([(None, None)], any(outcome.printed for outcome in outcomes))
        elif self.draws and any(map(share_a_draw, found.gots)):
            slip = "shared_draw"
        return slip, SLIPS[slip] if slip else ""

    def got_text(self, got: Any, case: Case) -> str:
        if not isinstance(got, list) or not got:
            return show(got)
        return show(got[0]) + f" on the first of {case.times} calls" * (case.times > 1)

    def trials(self, materials: Materials, right: Attempt) -> Iterator[Trial]:
        def running(function: Function) -> Attempt:
            """On the key's own seeds, which building it did not use."""
            answers = []
            for case in right.key.cases:
                try:
                    answers.append(self.call(function, case))
                except Exception as error:
                    answers.append(raised(type(error).__name__))
            return right._replace(outcomes=list(map(self.outcome_of, answers)))

        yield Trial(
            "simulated references", "", running(materials.reference.solution(self.id)), True
        )
        for wrong in materials.reference.having("mistake", self.id):
            name = wrong.__name__
            yield Trial("simulated mistakes", name, running(wrong), False, name, by_chance=True)


class _SimulationCases(CaseBuilder):
    part: SimulationPart
    tells_every_mistake_apart = False  # samplers cost too much to insist; both are caught anyway

    def times(self) -> int:
        return self.part.calls

    def answered(self, case: Case) -> Case:
        return replace(case, want=self.part.want(self.truth, case))

    def extra_cases(self, cases: list[Case], kept: Sequence[Case]) -> list[Case]:
        """A case's twin, on which a result that ignores the number of replicates must fail."""
        part = self.part
        if len(cases) + bool(part.estimates) > MOST_CASES:
            raise PackError(f"{part.id} needs over {MOST_CASES} cases.")
        if not part.estimates:
            return []
        kept_seed = next((case.seed for case in kept if case.kind == FEW_REPLICATES), None)
        for case in cases:
            arguments = case.arguments | {part.estimates: part.small}
            seed = int(self.rng.integers(2**31)) if kept_seed is None else kept_seed
            small = self.answered(Case(FEW_REPLICATES, arguments, seed, SMALL_CALLS, None))
            bands = list(zip(small.want["low"], small.want["high"], strict=True))
            if not bands or any(low > 0 and high < 1 for low, high in bands):
                return [small]
        raise PackError(f"{part.id}: {part.small} replicates rarely vary. Raise `small`.")

    def under_mistake(self, route: Function, cases: list[Case]) -> list[Recorded]:
        if route is self.truth:
            with suppress(Exception):
                bands = [self.part.want(route, case) for case in cases]
                if bands != [case.want for case in cases]:
                    return [Recorded(band, True, True) for band in bands]
            route = self.reference.solution(self.part.id)  # the law doesn't call the earlier part
        return super().under_mistake(route, cases)


simulation = SimulationPart
