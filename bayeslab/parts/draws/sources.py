"""Makes a target from what an author gives: a log density, or a reference sampler."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bayeslab.answers.values import Array
from bayeslab.errors import PackError
from bayeslab.parts.draws import mixing
from bayeslab.parts.draws.quadrature import Density
from bayeslab.parts.draws.reader import UnreadableDraws, columns_in
from bayeslab.parts.draws.target import Target, target_of

# What a reference must be worth, and what is aimed for, in times the ESS that students need.
LEAST_WORTH, AMPLE_WORTH = 10, 50
MOST_RUNS = 32
MOST_R_HAT = 1.01


def target_from(
    reference: Callable[[np.random.Generator], Any],
    shapes: dict[str, list[int]],
    ess: float,
    rng: np.random.Generator,
) -> Target:
    """`reference(rng)` gives a Density, or draws. A sampler is run until it is worth enough."""
    result = reference(rng)
    if isinstance(result, Density):
        return _by_quadrature(result, list(shapes), ess, rng)
    try:
        runs = [columns_in(result, shapes)]
        while len(runs) < 2 or (_worth(runs) < AMPLE_WORTH * ess and len(runs) < MOST_RUNS):
            more = [columns_in(reference(rng), shapes) for _ in runs]
            if np.array_equal(more[0], runs[0]):  # stored draws, or a fixed seed
                break
            runs += more
    except UnreadableDraws as problem:
        raise PackError(f"The reference's draws can't be read. {problem}") from None
    columns = np.concatenate(runs, axis=1)
    if not np.isfinite(columns).all() or not np.ptp(columns, axis=(1, 2)).all():
        raise PackError("Each of the reference's quantities must vary, and be finite.")
    size, r_hat = _worth(runs), max(map(mixing.r_hat, columns))
    if size < LEAST_WORTH * ess or r_hat > MOST_R_HAT:
        raise PackError(
            f"The reference's draws have an effective size of {size:,.0f} and an R-hat of"
            f" {r_hat:.3f}. They need {LEAST_WORTH * ess:,.0f}, and at most {MOST_R_HAT}."
        )
    pooled = columns.reshape(len(columns), -1)
    return target_of(shapes, pooled, np.full(pooled.shape[1], 1 / pooled.shape[1]), size)


def _by_quadrature(
    density: Density, names: Sequence[str], ess: float, rng: np.random.Generator
) -> Target:
    if unknown := [name for name in names if name not in density.ranges]:
        raise PackError(f"The Density has no range for {unknown[0]}.")
    values, weights = density.points(rng, AMPLE_WORTH * ess)
    if (size := float(1 / (weights @ weights))) < LEAST_WORTH * ess:
        raise PackError(
            f"Quadrature is worth only {size:,.0f} draws of this density, and {LEAST_WORTH * ess:,}"
            " are needed. Check that it has a finite integral, or give a sampler in its place."
        )
    columns = np.array([values[name] for name in names])
    return target_of({name: [] for name in names}, columns, weights, size)


def _worth(runs: list[Array]) -> float:
    columns = np.concatenate(runs, axis=1)
    return min(min(mixing.bulk_size(chains), mixing.tail_size(chains)) for chains in columns)
