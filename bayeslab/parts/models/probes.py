"""Chooses the points at which models are compared, from the reference model."""

from typing import Any

import numpy as np
from msgspec import Struct

from bayeslab.parts.models.density import NamedDensity, interpreted, terms_of, upstream

SCATTERED = 8  # points at which every quantity differs
SINGLE_CHANGES = 2  # further points for each quantity, at which it alone differs from the first
SWEEPS_BETWEEN = 4
WARM_UP_SWEEPS = 16
STRETCH = 2.5

Point = dict[str, Any]


class Probes(Struct):
    points: list[Point]
    changed: list[str]  # the one quantity in which each point differs from the first, or ""
    terms: list[list[float] | None]  # log prior and log likelihoods; None where it is impossible
    parents: dict[str, list[str]]  # the named quantities that each one's prior depends on
    families: dict[str, str]
    observed: list[str]


def probes_of(model: Any, names: list[str], rng: np.random.Generator) -> Probes:
    with interpreted():
        points = _scattered(NamedDensity(model, names, solve_all=True), rng)
    first, changed = points[0], [""] * len(points)
    for name in names:
        others = [point[name] for point in points[1 : SINGLE_CHANGES + 1]]
        points += [first | {name: value} for value in others]
        changed += [name] * len(others)
    inside = len(points)
    for name in names:  # values that a scale or a probability can't have
        size = np.abs(first[name])
        points += [first | {name: value.tolist()} for value in (-size, size + 1)]
        changed += [name] * 2
    found = terms_of(model, points)
    terms = [term if possible(term) else None for term in found["terms"]]
    if None in terms[:SCATTERED]:
        raise ValueError(f"the reference model's density can't be worked out from {names}")
    kept = [index for index, term in enumerate(terms) if index < inside or term is None]
    parents = {
        name: [
            other for other in names if other != name and model[other] in upstream([model[name]])
        ]
        for name in names
    }
    return Probes(
        [points[index] for index in kept],
        [changed[index] for index in kept],
        [terms[index] for index in kept],
        parents,
        found["families"],
        found["observed"],
    )


def possible(terms: list[float] | None) -> bool:
    return terms is not None and bool(np.isfinite(terms).all())


def _scattered(density: NamedDensity, rng: np.random.Generator) -> list[Point]:
    """Points in and around the posterior, where right models lose nothing to rounding.

    They come from a rough walk whose steps keep adapting, which need not be a valid sampler.
    """
    here, steps, visited = density.start, np.ones(density.start.size), []
    height = sum(density.terms([], here))
    for _ in range(WARM_UP_SWEEPS + SCATTERED * SWEEPS_BETWEEN):
        for axis, unit in enumerate(np.eye(here.size)):
            there = here + unit * steps[axis] * rng.normal()
            found = sum(density.terms([], there))
            moves = found > height - rng.exponential()
            here, height = (there, found) if moves else (here, height)
            steps[axis] *= 2 if moves else 0.6
        visited.append(here)
    kept = np.array(visited[WARM_UP_SWEEPS::SWEEPS_BETWEEN])
    # A walk can linger in the neck of a funnel, so each point also gets a push of its own.
    wider = kept.mean(axis=0) + STRETCH * kept.std(axis=0) * rng.uniform(-1, 1, kept.shape)
    for index in range(1, SCATTERED, 2):
        if possible(density.terms([], wider[index])):
            kept[index] = wider[index]
    return [
        {name: v.tolist() for name, v in zip(density.names, density.derived_at([], x), strict=True)}
        for x in kept
    ]
