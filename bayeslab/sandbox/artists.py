"""Reads a Matplotlib figure's lines, marks and labels into plain data."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from bayeslab.answers.plain import MAX_VALUES
from bayeslab.answers.plots import Drawing, Histogram, Series, Surface

MOST_OUTLINES = 100  # a 3-D surface is thousands of them
MOST_PIXELS = 20_000  # a larger image is a picture, and no table of heights
# The level in "95% interval" is no unit.
PER_CENT = re.compile(r"(?:(?<![\d\\ ])|(?<=100)) *\\?(?:%|per ?cent(?!ile)|pct)", re.IGNORECASE)


def is_colour_bar(axes: Any) -> bool:
    return hasattr(axes, "_colorbar")


def surface_of(args: tuple[Any, ...], extent: Any) -> list[Surface]:
    """From the arguments of `contour` and its like."""
    if len(args) < 3:
        rows, columns = np.shape(args[0])[:2]
        left, right, bottom, top = (0, columns - 1, 0, rows - 1) if extent is None else extent
        args = (np.linspace(left, right, columns), np.linspace(bottom, top, rows), args[0])
    x, y, z = (np.asarray(values, dtype=float) for values in args[:3])
    if x.ndim == 1:
        x, y = np.meshgrid(x, y)
    if x.shape == y.shape == tuple(size + 1 for size in z.shape):  # the corners of a mesh's cells
        x, y = ((corners[:-1, :-1] + corners[1:, 1:]) / 2 for corners in (x, y))
    return [Surface(*(values.ravel().tolist() for values in (x, y, z)))]


def histogram_of(values: Any, weights: Any, edges: Any) -> list[Histogram]:
    """From a call of `np.histogram`, on which Matplotlib, pandas and seaborn all rely."""
    with suppress(TypeError, ValueError):
        if np.size(values) <= MAX_VALUES:
            lists = (values, () if weights is None else weights, edges)
            return [Histogram(*(np.asarray(each, dtype=float).ravel().tolist() for each in lists))]
    return []


def read_figure(figure: Any, drawing: Drawing) -> None:
    labels = {"x": [figure.get_supxlabel()], "y": [figure.get_supylabel()]}
    for panel in _panels(figure):
        for axes in panel:
            _read_lines(axes, drawing)
            _read_shapes(axes, drawing)
            _read_images(axes, drawing)
        drawing.panel_ends.append(drawing.counts)
    for axes in figure.axes:
        if not is_colour_bar(axes):
            drawing.has_data |= axes.has_data()
            drawing.in_per_cent += "x" * _has_per_cent_ticks(axes.xaxis)
            drawing.in_per_cent += "y" * _has_per_cent_ticks(axes.yaxis)
            labels["x"].append(axes.get_xlabel())
            labels["y"].append(axes.get_ylabel())
    drawing.labelled += "".join(name for name, texts in labels.items() if "".join(texts).strip())
    drawing.in_per_cent += "".join(
        name for name in labels if any(map(PER_CENT.search, labels[name]))
    )
    legends = [*figure.legends, *(axes.get_legend() for axes in figure.axes)]
    legends += [art for axes in figure.axes for art in axes.artists if hasattr(art, "get_texts")]
    drawing.legend_entries += sum(len(legend.get_texts()) for legend in set(legends) if legend)


def _panels(figure: Any) -> list[list[Any]]:
    """Axes that lie on top of each other, as after `twinx`, look like one pair."""
    places: dict[tuple[Any, ...], list[Any]] = {}
    for axes in figure.axes:
        places.setdefault((axes.figure, *axes.get_position(original=True).bounds), []).append(axes)
    return list(places.values())


def _has_per_cent_ticks(axis: Any) -> bool:
    from matplotlib.ticker import PercentFormatter

    formatter = axis.get_major_formatter()
    return isinstance(formatter, PercentFormatter) and formatter.xmax == 100


def _read_images(axes: Any, drawing: Drawing) -> None:
    for image in axes.images:
        drawing.images += 1
        heights = image.get_array()
        if np.ndim(heights) != 2 or heights.size > MOST_PIXELS:
            continue
        left, right, bottom, top = image.get_extent()
        heights = heights[::-1] if image.origin == "upper" else heights
        rows, columns = heights.shape
        # An extent is given either as the grid's ends, or as half a cell beyond them.
        edges = np.linspace(left, right, columns + 1), np.linspace(bottom, top, rows + 1)
        drawing.surfaces += surface_of((heights,), (left, right, bottom, top))
        drawing.surfaces += surface_of((*edges, heights), None)


def _add(drawing: Drawing, points: Any, joined: bool, marked: bool, label: object = "") -> None:
    points = np.ma.filled(np.ma.asarray(points, dtype=float), np.nan).reshape(-1, 2)
    points = points[np.isfinite(points).all(axis=1)]
    if joined and len(points) == 2:
        (x, y), (other_x, other_y) = points.tolist()
        drawing.verticals += [x] * (x == other_x)
        drawing.horizontals += [y] * (y == other_y)
    if len(points):
        drawing.series.append(Series(points.tolist(), joined, marked, str(label)))


def _read_lines(axes: Any, drawing: Drawing) -> None:
    from matplotlib.collections import LineCollection, PathCollection, PolyCollection

    for line in axes.lines:
        if line.get_visible():
            points, every = line.get_xydata(), line.get_markevery()
            marked = str(line.get_marker()).strip().lower() not in ("", "none")
            chosen = marked and isinstance(every, list | np.ndarray)
            joined = line.get_linestyle() != "None"
            _add(drawing, points, joined, marked and not chosen, line.get_label())
            if chosen:
                _add(drawing, points[every], joined=False, marked=True)
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            _add(drawing, collection.get_offsets(), False, True, collection.get_label())
        elif isinstance(collection, PolyCollection):  # the outline of a filled band
            for path in collection.get_paths()[:MOST_OUTLINES]:
                _add(drawing, path.vertices, joined=False, marked=False)
        elif isinstance(collection, LineCollection):
            segments = [segment for segment in collection.get_segments() if len(segment)]
            for segment in segments:
                _add(drawing, segment, joined=True, marked=False)
            _add(drawing, [segment[-1] for segment in segments], joined=False, marked=False)


def _read_shapes(axes: Any, drawing: Drawing) -> None:
    from matplotlib.container import BarContainer
    from matplotlib.patches import Polygon, StepPatch

    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            tops = [(b.get_x() + b.get_width() / 2, b.get_y() + b.get_height()) for b in bars]
            _add(drawing, tops, joined=False, marked=True, label=bars.get_label())
    for patch in axes.patches:
        if isinstance(patch, Polygon | StepPatch):  # an outline of steps: take each tread's middle
            corners = np.asarray(patch.get_path().vertices)
            left, right = corners[:-1], corners[1:]
            treads = (left[:, 1] == right[:, 1]) & (left[:, 0] < right[:, 0])
            _add(drawing, (left + right)[treads] / 2, joined=False, marked=False)
    for text in axes.texts:
        x, y = getattr(text, "xy", text.get_position())
        with suppress(TypeError, ValueError):
            place = np.hstack([axes.convert_xunits(x), axes.convert_yunits(y)]).astype(float)
            drawing.notes.append((place[0].item(), place[1].item()))
