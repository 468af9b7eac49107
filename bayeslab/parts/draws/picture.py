"""A sketch of a sampler's draws over the posterior that they should follow."""

from typing import Any

import numpy as np
from scipy import special

from bayeslab.answers.values import Array
from bayeslab.parts.draws.appraisal import Appraisal
from bayeslab.parts.draws.target import SCORES
from bayeslab.sketches import HEIGHT, WIDTH, Panel, Stroke, join_sketches

YOURS, RIGHT = "#1f77b4", "#d95f02"
CHAIN_COLOURS = (YOURS, "#2ca02c", "#9467bd", "#8c564b")
BARS = 40
TRACE_POINTS = 400
DOTS = 600
NINETY_PER_CENT = 2.146  # the radius that holds this much of a standard Normal in the plane


def picture_of(appraisal: Appraisal, columns: list[int]) -> str:
    """Each column's histogram, and then its trace, or how two of them go together."""
    panels = [_histogram(appraisal, column) for column in columns]
    if len(columns) == 2:
        panels.append(_scatter(appraisal, *columns))
    return join_sketches([*panels, _trace(appraisal, columns[0])])


class _Scale:
    def __init__(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        self.x, self.y = x, y

    def path(self, xs: Any, ys: Any, dots: bool = False) -> str:
        across = np.interp(xs, self.x, (0, WIDTH)).round().astype(int)
        down = np.interp(ys, self.y, (HEIGHT, 0)).round().astype(int)
        points = [f"{x} {y}" for x, y in zip(across, down, strict=True)]
        return "".join(f"M{point}h0" for point in points) if dots else "M" + "L".join(points)

    def x_ticks(self) -> list[tuple[int, str]]:
        return _ticks(*self.x, (0, WIDTH))

    def y_ticks(self) -> list[tuple[int, str]]:
        return _ticks(*self.y, (HEIGHT, 0))


def _ticks(low: float, high: float, ends: tuple[int, int]) -> list[tuple[int, str]]:
    steps = 10 ** np.floor(np.log10((high - low) / 6)) * np.array([1, 2, 5, 10])
    step = steps[(high - low) / steps <= 6][0]
    values = step * np.arange(np.ceil(low / step), high / step) + 0.0
    return [(round(np.interp(value, (low, high), ends)), f"{value:.6g}") for value in values]


def _span(values: Array, knots: list[float]) -> tuple[float, float]:
    """Most of the posterior and of the draws, unless the draws have run far away."""
    low, high = knots[1], knots[-3]
    reach = (high - low) or 1
    found = np.quantile(values, [0.01, 0.98]).clip(low - 3 * reach, high + 3 * reach)
    return min(low, found[0]) - reach / 20, max(high, found[1]) + reach / 20


def _histogram(appraisal: Appraisal, column: int) -> Panel:
    values, knots = appraisal.pooled[column], appraisal.target.knots[column]
    low, high = _span(values, knots)
    edges = np.linspace(low, high, BARS + 1)
    found = np.histogram(values, edges)[0] / values.size
    right = np.diff(special.ndtr(np.interp(edges, knots, SCORES)))
    scale = _Scale((low, high), (0, 1.3 * min(max(found.max(), right.max()), 3 * right.max())))
    bars = scale.path(edges.repeat(2), [0, *found.repeat(2), 0]) + "Z"
    return Panel(
        [
            Stroke(bars, YOURS, f"{YOURS}60", 2),
            Stroke(scale.path((edges[:-1] + edges[1:]) / 2, right), RIGHT, width=5),
        ],
        scale.x_ticks(),
        legend=[(YOURS, False, "your draws"), (RIGHT, False, "posterior")],
        x_label=appraisal.target.labels[column][:40],
        y_label="density",
    )


def _trace(appraisal: Appraisal, column: int) -> Panel:
    chains, (low, *_, high) = appraisal.columns[column], appraisal.target.cuts[column]
    length = chains.shape[1]
    scale = _Scale((0, length), _span(chains, appraisal.target.knots[column]))
    shown = np.arange(0, length, -(-length // TRACE_POINTS))
    lines = [
        Stroke(scale.path(shown, chain[shown]), colour, width=2)
        for chain, colour in zip(chains, CHAIN_COLOURS, strict=False)
    ]
    band = [Stroke(scale.path([0, length], [y, y]), RIGHT, dashed=True) for y in (low, high)]
    return Panel(
        lines + band,
        scale.x_ticks(),
        scale.y_ticks(),
        title="Dashes: the middle 90% of the posterior",
        x_label="draw",
        y_label=appraisal.target.labels[column][:40],
    )


def _scatter(appraisal: Appraisal, first: int, second: int) -> Panel:
    target, every = appraisal.target, -(-appraisal.pooled.shape[1] // DOTS)
    scores = target.scores(appraisal.pooled[:, ::every])
    scale, turn = _Scale((-3, 3), (-3, 3)), np.linspace(0, 2 * np.pi, 60)
    lag = np.arccos(np.clip(target.correlations[first][second], -1, 1))
    ellipse = scale.path(NINETY_PER_CENT * np.cos(turn), NINETY_PER_CENT * np.cos(turn + lag))
    return Panel(
        [
            Stroke(scale.path(scores[first], scores[second], dots=True), f"{YOURS}90", width=7),
            Stroke(ellipse, RIGHT, width=5),
        ],
        scale.x_ticks(),
        scale.y_ticks(),
        title="About 90% belong inside the ellipse",
        x_label=f"{target.labels[first][:40]}, as a Normal score",
        y_label=f"{target.labels[second][:40]}, as a Normal score",
    )
