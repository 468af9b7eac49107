"""Measures a sampler's draws against a target, and decides whether they pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct
from scipy import special

from bayeslab.answers.laws import FALSE_ALARM
from bayeslab.answers.values import Array
from bayeslab.parts.draws import mixing
from bayeslab.parts.draws.target import Target

# An effective sample size is itself an estimate, and is trusted only to within this factor.
DOUBT = 4
DOUBT_OF_A_COUNT = 2  # of distinct values, which varies far less
CLAIM_HELD = 0.7
MOST_TIGHTENING = 20  # times the effective sample size that is asked for
GRID_ROOM = 0.66  # leaves a tolerance of 2.5 times the heaviest point's mass, even in the tails
SIGNS_ALIKE = 0.3
ALIKE = 0.4  # two departures are the same if they differ by less than this share of their size


class Signature(Struct):
    """How a sampler departs from the target, which is what a key keeps of a known mistake."""

    departures: list[list[float]]
    constant: list[bool]  # for each column
    mixes: bool
    size: float  # the independent draws that it was worth
    negative: list[float]  # the share of each column that is below 0


@dataclass(frozen=True)
class Worth:
    """The effective sample sizes of one column."""

    bulk: float
    tail: float
    distinct: float  # what is left once copies are discounted
    evident: float  # the least of those, or less if correlations at long lags show that it flatters


def worth_of(chains: Array) -> Worth:
    bulk, tail = mixing.bulk_size(chains), mixing.tail_size(chains)
    if mixing.on_a_grid(chains):
        # No number of draws reduces the grid's own error, which may be a whole point's mass.
        heaviest = np.unique(chains, return_counts=True)[1].max() / chains.size
        at_all_lags = mixing.size_at_all_lags(chains, bulk) if heaviest < 1 else 0
        return Worth(bulk, tail, np.inf, min(bulk, tail, at_all_lags, (GRID_ROOM / heaviest) ** 2))
    distinct = mixing.distinct_size(chains)
    if (copies := mixing.copies(chains)) > 2:
        distinct = min(distinct, bulk / copies)
    evident = min(bulk, tail, distinct, mixing.size_at_all_lags(chains, bulk))
    return Worth(bulk, tail, distinct, evident)


class Appraisal:
    """`columns` has the shape (columns, chains, draws). `ess` is what the statement asks for."""

    def __init__(self, columns: Array, target: Target, ess: float) -> None:
        self.columns, self.target, self.ess = columns, target, ess
        self.pooled = columns.reshape(len(columns), -1)
        self.constant: list[bool] = (np.ptp(self.pooled, axis=1) == 0).tolist()
        self.worths = [worth_of(chains) for chains in columns]
        self.shares = target.shares_of(self.pooled)
        # On this scale a share of n independent draws has a standard error of 1 / sqrt(n).
        self.departures = _angle(self.shares) - _angle(np.array(target.shares))

    @cached_property
    def sizes(self) -> list[float]:
        """What each column is worth. The tails' figure is too noisy to fail anyone by."""
        found = zip(self.constant, self.worths, strict=True)
        return [1 if constant else min(w.bulk, w.distinct) for constant, w in found]

    @property
    def mixes(self) -> bool:
        distinct = min(worth.distinct for worth in self.worths)
        return min(self.sizes) >= self.ess / DOUBT and distinct >= self.ess / DOUBT_OF_A_COUNT

    @cached_property
    def held_to(self) -> float:
        """The number of independent draws whose accuracy is required.

        It is never below what was asked for, so a sticky chain can't widen its tolerance. Draws
        that claim to be worth far more, as a shuffled chain does, are held to most of the claim.
        """
        claimed = min(worth.evident for worth in self.worths)
        return min(max(self.ess, CLAIM_HELD * claimed), MOST_TIGHTENING * self.ess)

    @cached_property
    def tolerance(self) -> float:
        return self._tolerance(self.target.size)

    def _tolerance(self, reference_size: float) -> float:
        deviate = -special.ndtri(FALSE_ALARM / 2 / self.departures.size)
        return float(deviate * np.sqrt(1 / self.held_to + 1 / reference_size))

    @property
    def used(self) -> float:
        """The largest departure, as a share of the tolerance."""
        return float(np.abs(self.departures).max() / self.tolerance)

    @property
    def passes(self) -> bool:
        return self.mixes and self.used <= 1

    def fails_clearly(self) -> bool:
        """Whether another run of the same sampler is all but sure to fail too."""
        excess = (self.used - 1) * self.tolerance * np.sqrt(min(self.sizes))
        return bool(excess > 4.5 or min(self.sizes) < self.ess / DOUBT / 3)

    def signature(self) -> Signature:
        departures, size = self.departures.round(4).tolist(), min(self.sizes)
        return Signature(departures, self.constant, self.mixes, size, self._negative.tolist())

    @cached_property
    def _negative(self) -> Array:
        return np.asarray((self.pooled < 0).mean(axis=1))

    def follows(self, known: Signature) -> bool:
        """Whether these draws would pass if a mistaken sampler's were the right ones."""
        gap = np.abs(self.departures - known.departures).max()
        return self.mixes and bool(gap <= self._tolerance(known.size))

    def distance(self, known: Signature) -> float | None:
        """How unlike a known mistake these draws are, or None if they are not that mistake."""
        if self.constant != known.constant or (known.mixes and not self.mixes):
            return None
        # Quantiles can't tell a scale that is too small from one that is negative.
        if np.abs(_angle(self._negative) - _angle(np.array(known.negative))).max() > SIGNS_ALIKE:
            return None
        size = max(np.linalg.norm(self.departures), np.linalg.norm(known.departures))
        gap = np.linalg.norm(self.departures - known.departures)
        return float(gap) if gap <= ALIKE * size else None


def _angle(shares: Array) -> Array:
    return np.asarray(2 * np.arcsin(np.sqrt(shares)))
