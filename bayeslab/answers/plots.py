"""Judging what a figure shows, however it was drawn."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from bayeslab.answers.values import Array, Mismatch, numeric

Point = tuple[float, float]
# A share of the curve's height: finer than a reader could see.
CURVE_TOLERANCE = 0.004

NO_SURFACE = "No contour, mesh or image shows the right heights at the right points."
PLACING_AN_IMAGE = (
    ' `imshow` places its cells by `extent`, with the first row on top unless origin="lower".'
)


class LabelFault(Mismatch):
    """Right data, wrongly presented. `in_full` may hold a case's values, so it is for examples."""

    def __init__(self, fault: str, slip: str | None = None, in_full: str = "") -> None:
        super().__init__(f"The data are right, but {fault}.", minor=True)
        self.slip, self.in_full = slip, f"The data are right, but {in_full or fault}."


class CutShort(Mismatch):
    """The curves are right as far as they go. `slip` holds nothing from the case."""

    def __init__(self, drawn: Array, wanted: Array) -> None:
        self.slip = "curve_stops_early" if drawn.max() < wanted.max() else "curve_starts_late"
        super().__init__(
            f"A curve runs from x = {drawn.min():.5g} to {drawn.max():.5g}, and should run from"
            f" {wanted.min():.5g} to {wanted.max():.5g}."
        )


class Series(Struct):
    points: list[Point]
    joined: bool = True
    marked: bool = False
    label: str = ""


class Surface(Struct):
    """Heights at scattered points; all three lists have one length."""

    x: list[float]
    y: list[float]
    z: list[float]


class Histogram(Struct):
    values: list[float]
    weights: list[float]  # empty if they are equal
    edges: list[float]

    def counts(self, edges: Any) -> Array:
        return np.histogram(self.values, edges, weights=self.weights or None)[0].astype(float)


class Drawing(Struct):
    """Everything on all the axes of all the figures that one call made."""

    series: list[Series] = []
    verticals: list[float] = []
    horizontals: list[float] = []
    notes: list[Point] = []
    surfaces: list[Surface] = []
    histograms: list[Histogram] = []
    labelled: str = ""  # which of the axes "x" and "y"
    in_per_cent: str = ""  # which of them say so
    legend_entries: int = 0
    images: int = 0
    has_data: bool = False  # of any kind, even one that is not read
    # `counts`, after each pair of axes was read.
    panel_ends: list[tuple[int, int, int, int]] = []

    @property
    def counts(self) -> tuple[int, int, int, int]:
        return len(self.series), len(self.verticals), len(self.horizontals), len(self.notes)

    def panels(self) -> Iterator["Drawing"]:
        """What is on each pair of axes."""
        # Forged ends must not have the same points compared over and over.
        ends = np.maximum.accumulate([(0, 0, 0, 0), *self.panel_ends, self.counts])
        for start, end in pairwise(ends.clip(max=self.counts).astype(int).tolist()):
            series, verticals, horizontals, notes = map(slice, start, end)
            panel = Drawing(
                self.series[series],
                self.verticals[verticals],
                self.horizontals[horizontals],
                self.notes[notes],
                histograms=self.histograms,
            )
            if any(panel.counts):
                yield panel

    @property
    def is_empty(self) -> bool:
        read = self.series or self.surfaces or self.verticals or self.horizontals
        return not (read or self.has_data)


def drawing_of(want: dict[str, Any]) -> Any:
    """A well-labelled figure that shows exactly `want`, as the sandbox would report it."""
    drawing = Drawing(
        series=[Series(list(zip(xs, ys, strict=True))) for xs, ys in want.get("curves", [])],
        verticals=want.get("marks", []),
        labelled="xy",
        legend_entries=99,
    )
    for values in want.get("histograms", []):
        counts, edges = np.histogram(values)
        drawing.histograms.append(Histogram(list(values), [], edges.tolist()))
        bars = np.column_stack([(edges[1:] + edges[:-1]) / 2, counts])
        drawing.series.append(Series(bars.tolist(), joined=False))
    if "surface" in want:
        xs, ys, z = want["surface"]
        x, y = np.meshgrid(xs, ys, indexing="ij")
        drawing.surfaces = [Surface(*(np.ravel(values).tolist() for values in (x, y, z)))]
    return msgspec.to_builtins(drawing)


def assert_drawn(
    got: Any,
    want: dict[str, Any],
    axis_labels: str = "xy",
    legend: bool | int = True,
    mark_within: float | None = None,
    either_axis: bool = False,
    names: Sequence[str] = (),
    same_axes: bool = False,
) -> None:
    """Require the curves, marks and surface of `want`, then the layout, labels and legend."""
    try:
        drawing = msgspec.convert(got, Drawing)
    except msgspec.ValidationError:
        raise Mismatch("The figure could not be read.") from None
    if drawing.is_empty:
        raise Mismatch("Nothing was drawn.")
    mismatches = []
    for scaled in ("", "y", "x", "xy"):  # the axes that are taken to be in per cent
        shown = _in_per_cent(want, scaled)
        within = mark_within and mark_within * (100 if "x" in scaled else 1)
        try:
            axis = _require_data(drawing, shown, within, either_axis)
            break
        except Mismatch as mismatch:
            mismatches.append(mismatch)
    else:
        raise next((m for m in mismatches if isinstance(m, CutShort)), mismatches[0])

    if same_axes:
        _require_one_panel(drawing, shown, within, either_axis)
    for name in scaled:
        if name not in drawing.in_per_cent:
            fault = f"they are in per cent, and the label of the {name} axis doesn't say so"
            raise LabelFault(fault, "per_cent")
    if either_axis and axis == "y":
        axis_labels = axis_labels.translate(str.maketrans("xy", "yx"))
    for name in axis_labels:
        if name not in drawing.labelled:
            raise LabelFault(f"the {name} axis has no label")
    _require_legend(drawing, _curves(shown), legend, names)


def _in_per_cent(want: dict[str, Any], axes: str) -> dict[str, Any]:
    across, up = (100.0 if name in axes else 1.0 for name in "xy")
    shown: dict[str, Any] = {
        "curves": [
            (np.multiply(xs, across), np.multiply(ys, up)) for xs, ys in want.get("curves", [])
        ],
        "marks": [mark * across for mark in want.get("marks", [])],
        "histograms": [np.multiply(values, across) for values in want.get("histograms", [])],
    }
    if "surface" in want:
        xs, ys, z = want["surface"]
        shown["surface"] = np.multiply(xs, across), np.multiply(ys, up), z
    return shown


def _curves(want: dict[str, Any]) -> list[Array]:
    return [np.column_stack(curve) for curve in want["curves"]]


def _series(drawing: Drawing) -> list[tuple[Array, Series]]:
    return [(np.array(series.points).reshape(-1, 2), series) for series in drawing.series]


def _require_data(
    drawing: Drawing, want: dict[str, Any], mark_within: float | None, either_axis: bool
) -> str:
    """Gives the axis along which the marks are."""
    series, curves = _series(drawing), _curves(want)
    everything = np.concatenate([np.empty((0, 2)), *(points for points, _ in series)])
    histograms = [h for h in drawing.histograms if any(_are_bars(p, h) for p, _ in series)]
    for values in want["histograms"]:
        if not any(_counts_these(histogram, values) for histogram in histograms):
            raise Mismatch("No histogram shows the right values.")
    short = []
    for curve in curves:
        if any(_rebins_to(histogram, curve) for histogram in histograms):
            continue
        shown = _among(curve, everything, curve)
        if not shown.all() and not any(_draws(p, curve, s.joined) for p, s in series):
            stretch = max((_stretch(p, curve, s.joined) for p, s in series), key=len, default=[])
            if not len(stretch):
                x, y = curve[np.argmin(shown)]
                raise Mismatch(
                    f"A curve through ({x:.5g}, {y:.5g}) is missing, or strays elsewhere."
                )
            short.append(CutShort(np.array(stretch), curve[:, 0]))
    if short:
        raise short[0]
    if "surface" in want and not any(_shows(s, *want["surface"]) for s in drawing.surfaces):
        raise Mismatch(NO_SURFACE + PLACING_AN_IMAGE * bool(drawing.images))

    # Dots that merely make up a curve mark nothing.
    dots = [p for p, s in series if s.marked and not any(_among(c, p, c).all() for c in curves)]
    dotted = np.concatenate([np.array(drawing.notes).reshape(-1, 2), *dots])
    return _marked_axis(drawing, dotted, want["marks"], mark_within, either_axis)


def _require_one_panel(
    drawing: Drawing, want: dict[str, Any], mark_within: float | None, either_axis: bool
) -> None:
    """Of the curves, or of the marks where they are all that is asked for."""
    kind = next((kind for kind in ("curves", "histograms", "marks") if want[kind]), None)
    if not kind:
        return
    together = {"curves": [], "histograms": [], "marks": [], kind: want[kind]}
    for panel in drawing.panels():
        with suppress(Mismatch):
            _require_data(panel, together, mark_within, either_axis)
            return
    raise LabelFault(
        f"the {kind} are in separate figures or subplots, and belong on the same axes",
        "separate_axes",
    )


def _require_legend(
    drawing: Drawing, curves: list[Array], legend: bool | int, names: Sequence[str]
) -> None:
    needed = max(len(curves), 1) if legend is True else int(legend)
    if drawing.legend_entries < needed:
        raise LabelFault("the legend is missing or incomplete")
    # Students word their legends freely, so only a name on the wrong curve is a fault.
    for name, curve in zip(names, curves, strict=False):
        named = [(p, s.label) for p, s in _series(drawing) if name.lower() in s.label.lower()]
        if not name or any(_draws(points, curve) for points, _ in named):
            continue
        for points, label in named:
            if any(_draws(points, other) for other in curves if other is not curve):
                raise LabelFault(
                    f"the label with {name!r} in it is on the wrong curve",
                    in_full=f"your label {label!r} is on the wrong curve",
                )


def _are_bars(points: Array, histogram: Histogram) -> bool:
    """Whether the points are the histogram's bars, as counts, shares or densities."""
    edges = np.array(histogram.edges)
    if len(histogram.weights) not in (0, len(histogram.values)) or len(edges) < 2:
        return False
    if len(points) != len(edges) - 1 or not (np.diff(edges) > 0).all():
        return False
    counts, (x, y) = histogram.counts(edges), points.T
    slack = np.diff(edges) / 2 + 1e-9
    placed = ((edges[:-1] - slack <= x) & (x <= edges[1:] + slack)).all()
    return bool(placed) and any(_proportional(y, h) for h in (counts, counts / np.diff(edges)))


def _proportional(heights: Array, others: Array) -> bool:
    scales = heights.sum(), others.sum()
    return min(scales) > 0 and np.allclose(heights / scales[0], others / scales[1], atol=1e-9)


def _counts_these(histogram: Histogram, values: list[float]) -> bool:
    if len(histogram.values) != len(values) or len(set(histogram.weights)) > 1:
        return False
    return np.allclose(np.sort(histogram.values), np.sort(values), rtol=1e-6, atol=1e-12)


def _rebins_to(histogram: Histogram, curve: Array) -> bool:
    """Whether the curve is the tops of bars that count the same data in other bins."""
    x, heights = curve.T
    if len(x) < 2 or x[1] <= x[0] or not np.allclose(np.diff(x), x[1] - x[0]):
        return False
    edges = np.append(x, 2 * x[-1] - x[-2]) - (x[1] - x[0]) / 2
    # The edges are worked out anew, so a value that lies on one may count on either side.
    hair = 1e-9 * (x[1] - x[0])
    edges[[0, -1]] += [-2 * hair, 2 * hair]
    least, most = (histogram.counts(edges + shift).cumsum() for shift in (-hair, hair))
    if min(heights.sum(), most[-1]) <= 0:
        return False
    wanted, slack = heights.cumsum() * most[-1] / heights.sum(), 1e-6 * most[-1]
    return bool(((least - slack <= wanted) & (wanted <= most + slack)).all())


def _draws(points: Array, curve: Array, joined: bool = True) -> bool:
    if len(points) == len(curve) and (curve[:, 0] == curve[:, 0].round()).all():
        # Bars or stems that stand side by side still belong to their count.
        dodge = points[:, 0].min() - curve[:, 0].min()
        points = points - [dodge, 0] if abs(dodge) <= 0.5 + 1e-9 else points
    return bool(_among(curve, points, curve).all()) or (joined and _traces(points, curve))


def _stretch(points: Array, curve: Array, joined: bool) -> list[float]:
    """The x of the curve's points that a series spans, if it is right there and lacks an end."""
    slack = 1e-6 * np.ptp(curve[:, 0])
    left, right = points[:, 0].min(initial=np.inf), points[:, 0].max(initial=-np.inf)
    part = curve[(left - slack <= curve[:, 0]) & (curve[:, 0] <= right + slack)]
    # A few points, or a level stretch, may fit by chance.
    if not 3 <= len(part) < len(curve) or np.ptp(part[:, 1]) <= 4 * _height_tolerance(curve):
        return []
    is_right = _among(part, points, curve).all() or (joined and _traces(points, part))
    return list(part[:, 0]) if is_right else []


def _height_tolerance(curve: Array) -> float:
    return float(CURVE_TOLERANCE * np.ptp(curve[:, 1]) + 1e-6 * np.abs(curve[:, 1]).max() + 1e-12)


def _among(wanted: Array, drawn: Array, curve: Array) -> Any:
    """Which wanted points are among the drawn ones."""
    drawn = drawn[np.argsort(drawn[:, 0])]
    across = 1e-6 * (np.ptp(curve[:, 0]) or 1.0)
    first = np.searchsorted(drawn[:, 0], wanted[:, 0] - across)
    last = np.searchsorted(drawn[:, 0], wanted[:, 0] + across, side="right")
    found = np.zeros(len(wanted), dtype=bool)
    tolerance = _height_tolerance(curve)
    # More points than this at one x is a blanket, not a plot.
    for offset in range(min(int((last - first).max(initial=0)), 40)):
        at = np.minimum(first + offset, len(drawn) - 1)
        found |= (first + offset < last) & (np.abs(drawn[at, 1] - wanted[:, 1]) <= tolerance)
    return found


def _traces(line: Array, curve: Array) -> bool:
    """Whether a line on a grid of its own passes through the curve."""
    line = line[np.argsort(line[:, 0])]
    slack = 1e-6 * np.ptp(curve[:, 0])
    if len(line) < 2 or line[0, 0] > curve[:, 0].min() + slack:
        return False
    if line[-1, 0] < curve[:, 0].max() - slack:
        return False
    heights = np.interp(curve[:, 0], line[:, 0], line[:, 1])
    return bool((np.abs(heights - curve[:, 1]) <= _height_tolerance(curve)).all())


def _marked_axis(
    drawing: Drawing, dotted: Array, marks: list[float], within: float | None, either_axis: bool
) -> str:
    if not marks:
        return "x"
    wanted = np.array(marks)
    tolerance = within if within is not None else 1e-3 * (np.ptp(wanted) or abs(marks[0]) or 1)
    axes = [("x", drawing.verticals, dotted[:, 0]), ("y", drawing.horizontals, dotted[:, 1])]
    missing = []
    for name, lines, dots in axes[: 1 + either_axis]:
        # Marking everything marks nothing.
        pools = [p for p in (np.unique(lines), np.unique(dots)) if p.size <= 4 * len(marks) + 8]
        places = np.concatenate([[np.inf], *pools])
        absent = wanted[np.abs(wanted[:, None] - places).min(axis=1) > tolerance * (1 + 1e-9)]
        if not absent.size:
            return name
        missing.append(absent)
    raise Mismatch(f"No marker, line or note stands out at {min(missing, key=len)[0]:.5g}.")


def _shows(surface: Surface, xs: list[float], ys: list[float], z: list[list[float]]) -> bool:
    points, heights = numeric([surface.x, surface.y, surface.z]), np.array(z)
    if points is None or points.shape != (3, heights.size):
        return False
    x, y = np.meshgrid(xs, ys, indexing="ij")
    wanted = np.array([x.ravel(), y.ravel(), heights.ravel()])
    wanted, points = (p[:, np.lexsort(p[1::-1].round(9))] for p in (wanted, points))
    with np.errstate(all="ignore"):
        for scaled in (wanted, points):
            scaled[2] /= np.abs(scaled[2]).max()
        return bool(np.allclose(points, wanted, rtol=1e-6, atol=[[1e-9], [1e-9], [1e-3]]))
