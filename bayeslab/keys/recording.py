"""Runs the reference, or a mistake, on one case, and turns the result into a key's answer."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bayeslab.answers.arguments import GENERATOR, restore
from bayeslab.answers.laws import FALSE_ALARM, Law, bands_for, statistics
from bayeslab.answers.plain import plain
from bayeslab.answers.values import agree
from bayeslab.keys.forms import comparer_for
from bayeslab.keys.model import FEW_REPLICATES, Case, is_raised, raised
from bayeslab.pack.parts import Part

Function = Callable[..., Any]

FAR = 1e-3  # a relative difference that no tolerance for rounding reaches
ESTIMATE_RUNS = 7
# In standard errors: the half-width of a right band, and how far outside it a mistake must lie.
RIGHT_ERRORS = 6.3
FAR_ERRORS = 4.5
# Shares the chance of a false alarm among more cases than a simulation's key will have.
MOST_SIMULATION_CASES = 12


class Recorded(NamedTuple):
    answer: Any
    wrong: bool
    far: bool


def call(function: Function, case: Case, seed: int | None = None) -> Any:
    """What the sandbox would report for this function."""
    stored = list(case.arguments.values())
    if not case.times:
        return plain(function(*restore(stored)))
    rng = np.random.default_rng(case.seed if seed is None else seed)
    return [plain(function(*restore(stored, rng))) for _ in range(case.times)]


def without_generator(case: Case) -> list[Any]:
    return [restore(value) for value in case.arguments.values() if value != GENERATOR]


class Recorder:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.comparer = comparer_for(part)

    def want(self, function: Function, case: Case) -> Any:
        """`function` is the solution, or for plots and simulations what it `expects`."""
        return call(function, case)

    def record(self, function: Function, case: Case) -> Recorded:
        try:
            answer = self.want(function, case)
        except Exception as failure:
            return Recorded(raised(type(failure).__name__), True, True)
        wrong = bool(self.comparer.mismatch(self.comparer.as_got(answer), case.want, case))
        return Recorded(answer, wrong, wrong and not agree(answer, case.want, FAR))

    def apart(self, one: Recorded, other: Recorded, case: Case) -> bool:
        """Whether this case tells two mistakes apart."""
        return (one.wrong or other.wrong) and any(
            self.comparer.distance(self.comparer.as_got(a.answer), b.answer, case) is None
            for a, b in ((one, other), (other, one))
        )


class PlotRecorder(Recorder):
    def want(self, function: Function, case: Case) -> Any:
        return {name: plain(v) for name, v in function(*without_generator(case)).items()}


class SimulationRecorder(Recorder):
    def want(self, function: Function, case: Case) -> Any:
        laws = function(*without_generator(case))
        draws = self.part.sampling.draws
        samples = case.times * (case.arguments[draws] if draws else 1)
        false_alarm = FALSE_ALARM / MOST_SIMULATION_CASES
        bands = bands_for([laws] if isinstance(laws, Law) else laws, samples, false_alarm)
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
            runs = [self.comparer.observed(call(function, case, seed), case) for seed in seeds]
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


def recorder_for(part: Part) -> Recorder:
    return {"plot": PlotRecorder, "simulation": SimulationRecorder}.get(part.form, Recorder)(part)
