"""Judging random output against its exact law. docs/judging.md has the method."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bayeslab.answers.values import Array, Mismatch

# The chance that right code fails one simulation part, shared among its statistics.
FALSE_ALARM = 1e-8
QUANTILES = (0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95)

# What a key holds for one case. "cuts" is None where the returned numbers are themselves the
# statistics; otherwise it lists, for each number, the points at which shares are counted.
Bands = dict[str, Any]


class Law:
    """The distribution of one returned number: `scale` times a frozen scipy.stats one."""

    def __init__(self, frozen: Any, scale: float = 1.0) -> None:
        self.frozen = frozen
        self.scale = float(scale)

    @staticmethod
    def share(p: float, reps: int) -> "Law":
        return _Share(min(max(float(p), 0.0), 1.0), int(reps))

    @staticmethod
    def cuts(
        points: Sequence[float], probabilities: Sequence[float], error: float = 0, name: str = ""
    ) -> "Law":
        law = _Tabled(points, probabilities, error)
        law.name = name
        return law

    @staticmethod
    def bounded_mean(mean: float, variance: float, width: float, reps: int) -> "Law":
        return _BoundedMean(mean, variance, width, reps)

    error = 0.0
    name = ""

    def interval(self, tail: float) -> tuple[float, float]:
        """Bounds that the number falls below, or above, with probability at most `tail`."""
        # Half a step beyond a count, so that rounding in k / reps can't matter.
        pad = 0.5 * hasattr(self.frozen, "pmf")
        low, high = self.frozen.ppf(tail) - pad, self.frozen.isf(tail) + pad
        return float(low * self.scale), float(high * self.scale)

    def table(self) -> tuple[list[float], list[float]]:
        """A few points, and the probability of falling at or below each."""
        points = np.unique(self.frozen.ppf(QUANTILES)) + 0.5 * hasattr(self.frozen, "pmf")
        return (points * self.scale).tolist(), self.frozen.cdf(points).tolist()


class _Share(Law):
    def __init__(self, p: float, reps: int) -> None:
        super().__init__(_Binomial(reps, p), 1 / reps)


class _Binomial:
    """As scipy.stats.binom(n, p), which takes longer to freeze than to use."""

    pmf = None

    def __init__(self, n: int, p: float) -> None:
        from scipy.stats import binom

        self.ppf = lambda q: np.maximum(binom.ppf(q, n, p), 0)
        self.isf = lambda q: n - np.maximum(binom.ppf(q, n, 1 - p), 0)
        self.cdf = lambda k: binom.cdf(k, n, p)


class _Tabled(Law):
    def __init__(self, points: Sequence[float], shares: Sequence[float], error: float) -> None:
        self.points, self.shares, self.error = points, shares, error

    def interval(self, tail: float) -> tuple[float, float]:
        raise TypeError("Law.cuts describes draws, and can't bound an estimate")

    def table(self) -> tuple[list[float], list[float]]:
        return [float(point) for point in self.points], [float(p) for p in self.shares]


class _BoundedMean(Law):
    def __init__(self, mean: float, variance: float, width: float, reps: int) -> None:
        self.mean, self.variance, self.width, self.reps = mean, variance, width, reps

    def interval(self, tail: float) -> tuple[float, float]:
        level = -math.log(tail) / self.reps
        linear = self.width * level / 3
        margin = linear + math.sqrt(linear**2 + 2 * self.variance * level)
        return float(self.mean - margin), float(self.mean + margin)

    def table(self) -> tuple[list[float], list[float]]:
        return [], []


def bands_for(laws: Sequence[Law], samples: int, false_alarm: float) -> Bands:
    """Where a right sampler's statistics lie, except with probability `false_alarm`."""
    if samples == 1:
        low, high = zip(*(law.interval(false_alarm / 2 / len(laws)) for law in laws), strict=True)
        return {"cuts": None, "low": list(low), "high": list(high)}
    from scipy.stats import binom

    tables = [law.table() for law in laws]
    shares = np.array([p for _, probabilities in tables for p in probabilities])
    errors = np.array(
        [law.error for law, (cuts, _) in zip(laws, tables, strict=True) for _ in cuts]
    )
    tail = false_alarm / 2 / max(shares.size, 1)
    fewest = binom.ppf(tail, samples, np.clip(shares - errors, 0, 1))
    most = samples - binom.ppf(tail, samples, np.clip(1 - shares - errors, 0, 1))
    return {
        "cuts": [cuts for cuts, _ in tables],
        "names": [
            law.name or (f"entry [{index}]" if len(laws) > 1 else "the value")
            for index, law in enumerate(laws)
        ],
        "low": ((fewest - 0.5) / samples).tolist(),
        "high": ((most + 0.5) / samples).tolist(),
    }


def statistics(samples: Array, bands: Bands) -> Array:
    """`samples` has a row for each independent sample and a column for each number in it."""
    width = len(bands["cuts"] or bands["low"])
    if samples.shape[1] != width:
        raise Mismatch(f"It gives {samples.shape[1]} number(s), and should give {width}.")
    if not np.isfinite(samples).all():
        raise Mismatch("It holds NaN or an infinite value.")
    if bands["cuts"] is None:
        return np.asarray(samples[0])
    columns = zip(samples.T, bands["cuts"], strict=True)
    return np.concatenate([(column[:, None] <= cuts).mean(axis=0) for column, cuts in columns])


def assert_plausible(got: Array, want: Bands) -> None:
    """Require every statistic of the output to lie where a right sampler's would."""
    found = statistics(got, want)
    outside = np.flatnonzero((found < want["low"]) | (found > want["high"]))
    if not outside.size:
        return
    # Of shares, the one that is furthest off says more than the first, which is in a tail.
    beyond = np.maximum(want["low"] - found, found - want["high"])
    at = outside[0] if want["cuts"] is None else beyond.argmax()
    value, low, high = found[at], want["low"][at], want["high"][at]
    if want["cuts"] is None:
        what = f"Entry [{at}]" if found.size > 1 else "It"
        raise Mismatch(f"{what} is {value:.4g}. A right simulation gives {low:.4g} to {high:.4g}.")
    named = zip(want["names"], want["cuts"], strict=True)
    name, cut, cuts = [(name, cut, cuts) for name, cuts in named for cut in cuts][at]
    cut = 0 if abs(cut) < 1e-6 * max(np.diff(cuts), default=0) else cut  # a hair off an atom at 0
    raise Mismatch(
        f"In {value:.1%} of {len(got)} draws, {name} is at or below {cut:.4g}."
        f" A right simulation gives {max(low, 0):.1%} to {min(high, 1):.1%}."
    )
