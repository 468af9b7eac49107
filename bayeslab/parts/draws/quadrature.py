"""Turns an author's log density into weighted points that stand for the posterior."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayeslab.answers.values import Array

ROUND_POINTS = 2**13
FINAL_POINTS = (2**15, 2**16, 2**17, 2**19)
MOST_ROUNDS = 60
SETTLED_ROUNDS = 3
LEADERS = 200  # the points that a round follows, while too few of them share the weight


class Density:
    """A posterior given by its log density, up to a constant, and the range of each quantity.

    Density(lambda mu, tau: ..., mu=(-np.inf, np.inf), tau=(0, np.inf)). The function gets
    one-dimensional arrays of equal length, and gives a value for each position in them.
    """

    def __init__(self, log_density: Callable[..., Any], /, **ranges: tuple[float, float]) -> None:
        if not ranges or not all(low < high for low, high in ranges.values()):
            raise ValueError("Density needs a range (low, high) for each quantity, by name")
        self.log_density, self.ranges = log_density, ranges

    def points(self, rng: np.random.Generator, worth: float) -> tuple[dict[str, Array], Array]:
        """Each quantity's values at some points, and the points' weights, which sum to 1.

        This is quasi-Monte Carlo quadrature. The points have Cauchy tails, on a scale where no
        quantity has bounds, and each round moves, turns and stretches them to fit the mass.
        Then their number is raised until they are `worth` that many independent draws.
        """
        centre, axes = np.zeros(len(self.ranges)), 10 * np.eye(len(self.ranges))
        settled = 0
        for _ in range(MOST_ROUNDS):
            free, _, logs = self._weighed(centre, axes, ROUND_POINTS, rng)
            weights = _normalized(logs)
            if weights @ weights < 1 / LEADERS:
                settled += 1
            else:
                leading = np.isfinite(logs) & (logs >= np.sort(logs)[-LEADERS])
                weights = leading / leading.sum()
            centre, axes = _fitted(free, weights)
            if settled == SETTLED_ROUNDS:
                break
        for count in FINAL_POINTS:
            _, values, logs = self._weighed(centre, axes, count, rng)
            weights = _normalized(logs)
            if weights @ weights < 1 / worth:
                break
        return {name: axis[weights > 0] for name, axis in values.items()}, weights[weights > 0]

    def _weighed(
        self, centre: Array, axes: Array, count: int, rng: np.random.Generator
    ) -> tuple[Array, dict[str, Array], Array]:
        from scipy.stats import qmc

        standard = np.tan(np.pi * (qmc.Sobol(len(centre), seed=rng).random(count).T - 0.5))
        free = centre[:, None] + axes @ standard
        values, logs = {}, np.log1p(standard**2).sum(axis=0)
        with np.errstate(all="ignore"):
            for (name, bounds), axis in zip(self.ranges.items(), free, strict=True):
                values[name], log_slope = _within(axis, *bounds)
                logs += log_slope
            found = np.asarray(self.log_density(**values), dtype=float)
            if found.shape != logs.shape:
                raise ValueError("the log density must give one value for each point")
            usable = np.isfinite([found, *values.values()]).all(axis=0)
        if usable.sum() <= len(centre):
            raise ValueError("the log density is finite almost nowhere in the given ranges")
        return free, values, np.where(usable, logs + found, -np.inf)


def quantiles(values: Array, weights: Array, levels: Any) -> Array:
    order = np.argsort(values)
    places = np.searchsorted(weights[order].cumsum(), levels)
    return np.asarray(values[order[places.clip(max=values.size - 1)]])


def _normalized(logs: Array) -> Array:
    weights = np.exp(logs - logs.max())
    return np.asarray(weights / weights.sum())


def _within(free: Array, low: float, high: float) -> tuple[Array, Array]:
    """Values between the bounds, and the log of the map's slope."""
    if np.isinf(low) and np.isinf(high):
        return free, np.zeros_like(free)
    if np.isinf(low) or np.isinf(high):
        return (low + np.exp(free) if np.isinf(high) else high - np.exp(free)), free
    return low + (high - low) / (1 + np.exp(-free)), -free - 2 * np.logaddexp(0, -free)


def _fitted(free: Array, weights: Array) -> tuple[Array, Array]:
    """The mean and a root of the covariance, without the far points that would swamp both."""
    for axis in free:
        low, high = quantiles(axis, weights / weights.sum(), [0.01, 0.99])
        weights = weights * ((low <= axis) & (axis <= high))
    weights = weights / weights.sum()
    centre = free @ weights
    root = np.linalg.qr(((free - centre[:, None]) * np.sqrt(weights)).T, mode="r")
    return centre, np.transpose(root)
