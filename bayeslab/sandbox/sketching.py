"""Reads a Matplotlib figure into a sketch. Rendering it would take many times as long."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from bayeslab.sketches import HEIGHT, LONGEST_LABEL, MOST_PANELS, WIDTH, Panel, Stroke

MOST_POINTS = 320  # of one line
MOST_SHAPES = 200  # of one collection
CELLS = 30  # each way, of a mesh or an image
SHADES = 16
LONGEST_PANEL = 45_000  # characters of path data
FAR = 4000


def sketch_of(figure: Any) -> list[Panel]:
    """Never raises: a sketch is only an illustration, and must not cost a verdict."""
    panels = []
    for axes in [axes for axes in figure.axes if not hasattr(axes, "_colorbar")][:MOST_PANELS]:
        with suppress(Exception), np.errstate(all="ignore"):
            if axes.name == "rectilinear" and axes.has_data():
                panels.append(_PanelReader(axes).read())
    return panels


class _PanelReader:
    def __init__(self, axes: Any) -> None:
        self.axes = axes
        self.limits = axes.get_xlim(), axes.get_ylim()  # asking settles the automatic ones
        self.box = axes.bbox.bounds

    def read(self) -> Panel:
        axes, strokes, room = self.axes, [], LONGEST_PANEL
        artists = [*axes.images, *axes.collections, *axes.patches, *axes.lines]
        for artist in sorted(artists, key=lambda artist: artist.get_zorder()):
            with suppress(Exception):
                for stroke in self._strokes(artist) if artist.get_visible() and room > 0 else ():
                    room -= len(stroke.path) + 40
                    if stroke.path and room > 0:
                        strokes.append(stroke)
        cut = [(10, HEIGHT - 12, "Too much was drawn to show it all here.")] * (room <= 0)
        return Panel(
            strokes=strokes,
            x_ticks=self._ticks(axes.xaxis, 0),
            y_ticks=self._ticks(axes.yaxis, 1),
            notes=[*self._notes(), *cut],
            legend=list(_legend(axes.get_legend())),
            title=_label(axes.get_title()),
            x_label=_label(axes.get_xlabel()),
            y_label=_label(axes.get_ylabel()),
        )

    def _placed(self, points: Any, transform: Any) -> Any:
        """In the panel's units, with NaN where a line is broken."""
        left, bottom, wide, high = self.box
        pixels = transform.transform(np.ma.filled(np.ma.asarray(points, float), np.nan))
        placed = (pixels - [left, bottom + high]) * [WIDTH / wide, -HEIGHT / high]
        return np.clip(placed, -FAR, FAR).round()

    def _strokes(self, artist: Any) -> Iterator[Stroke]:
        from matplotlib.collections import Collection, PathCollection, QuadMesh
        from matplotlib.image import AxesImage
        from matplotlib.lines import Line2D

        if isinstance(artist, Line2D):
            yield from self._line(artist)
        elif isinstance(artist, AxesImage | QuadMesh):
            yield from self._cells(artist)
        elif isinstance(artist, PathCollection):
            artist.update_scalarmappable()
            colours = artist.get_facecolor() if len(artist.get_facecolor()) else ["black"]
            dots = self._placed(artist.get_offsets(), artist.get_offset_transform())
            yield Stroke(_dots(dots), _colour(colours[0]), width=12 if len(dots) < 100 else 6)
        elif isinstance(artist, Collection):
            artist.update_scalarmappable()
            edges, faces = artist.get_edgecolor(), artist.get_facecolor()
            for n, path in enumerate(artist.get_paths()[:MOST_SHAPES]):
                edge, face = (_colour(c[n % len(c)]) if len(c) else "none" for c in (edges, faces))
                yield Stroke(self._outline(path, artist.get_transform()), edge, face, 2)
        else:
            outline = self._outline(artist.get_path(), artist.get_transform())
            yield Stroke(outline, _colour(artist.get_edgecolor()), _colour(artist.get_facecolor()))

    def _line(self, line: Any) -> Iterator[Stroke]:
        colour, style = _colour(line.get_color(), line.get_alpha()), line.get_linestyle()
        if style != "None":
            width = int(min(max(2 * line.get_linewidth(), 1), 20))
            outline = self._outline(line.get_path(), line.get_transform())
            yield Stroke(outline, colour, width=width, dashed=style != "-")
        if str(line.get_marker()).strip().lower() not in ("", "none"):
            points, every = line.get_xydata(), line.get_markevery()
            chosen = points[every] if isinstance(every, list | np.ndarray) else points
            dots = self._placed(chosen, line.get_transform())
            yield Stroke(_dots(dots), colour, width=12 if len(dots) < 100 else 6)

    def _outline(self, path: Any, transform: Any) -> str:
        if not len(path.vertices):
            return ""
        points = self._placed(path.vertices, transform)
        codes = np.full(len(points), path.LINETO) if path.codes is None else path.codes
        drawn = np.isfinite(points).all(axis=1) & (codes != path.CLOSEPOLY)
        starts = (codes == path.MOVETO) | ~np.r_[False, drawn[:-1]]
        closes = np.r_[codes[1:] == path.CLOSEPOLY, False]
        points, starts, closes = points[drawn].astype(int), starts[drawn], closes[drawn]
        kept = _telling(points) | starts | np.r_[starts[1:], True]
        steps = zip(points[kept].tolist(), starts[kept], closes[kept], strict=True)
        return "".join(f"{'LM'[int(new)]}{x} {y}{'Z' * int(end)}" for (x, y), new, end in steps)

    def _cells(self, artist: Any) -> Iterator[Stroke]:
        values = artist.get_array()
        if hasattr(artist, "get_coordinates"):
            corners = np.asarray(artist.get_coordinates())
            values = values.reshape(corners.shape[0] - 1, corners.shape[1] - 1)
            xs, ys = corners[0, :, 0], corners[:, 0, 1]
            if np.ptp(xs) == 0:  # a grid that was made with indexing="ij"
                xs, ys, values = corners[:, 0, 0], corners[0, :, 1], values.T
        else:
            left, right, bottom, top = artist.get_extent()
            xs = np.linspace(left, right, values.shape[1] + 1)
            ys = np.linspace(bottom, top, len(values) + 1)[:: -1 if artist.origin == "upper" else 1]
        rows, columns = (np.unique(np.linspace(0, n, CELLS + 1).astype(int)) for n in values.shape)
        middles = np.ix_((rows[:-1] + rows[1:]) // 2, (columns[:-1] + columns[1:]) // 2)
        shades = (np.ma.filled(artist.norm(values[middles]), 0) * (SHADES - 1)).round().astype(int)
        across = self._along(xs[columns], 0).astype(int).tolist()
        down = self._along(ys[rows], 1).astype(int).tolist()
        cells: dict[int, str] = defaultdict(str)
        for row, y, next_y in zip(shades, down, down[1:], strict=False):
            runs = np.flatnonzero(np.r_[True, np.diff(row) != 0, True])
            for start, end in pairwise(runs):
                wide = across[end] - across[start]
                cells[row[start]] += f"M{across[start]} {y}h{wide}v{next_y - y}h{-wide}Z"
        for shade, path in cells.items():
            colour = _colour(artist.cmap(shade / (SHADES - 1)))
            yield Stroke(path, colour, colour, 2)

    def _along(self, values: Any, direction: int) -> Any:
        points = np.full((len(values), 2), self.limits[1 - direction][0], float)
        points[:, direction] = values
        return self._placed(points, self.axes.transData)[:, direction]

    def _ticks(self, axis: Any, direction: int) -> list[tuple[int, str]]:
        from matplotlib.ticker import ScalarFormatter

        values, formatter = np.asarray(axis.get_majorticklocs(), float), axis.get_major_formatter()
        if isinstance(formatter, ScalarFormatter) or axis.get_scale() != "linear":
            nought = 1e-9 * np.abs(values).max(initial=0) * (axis.get_scale() == "linear")
            labels = [f"{value:.6g}" if abs(value) > nought else "0" for value in values]
        else:
            labels = formatter.format_ticks(values)
        ticks = zip(self._along(values, direction), labels, strict=True)
        shown = [
            (int(at), _label(s)[:20]) for at, s in ticks if 0 <= at <= (WIDTH, HEIGHT)[direction]
        ]
        return shown[:: len(shown) // 12 + 1]

    def _notes(self) -> Iterator[tuple[int, int, str]]:
        for text in self.axes.texts[:20]:
            with suppress(Exception):
                anchored = hasattr(text, "xy") and text.xycoords == "data"
                point = text.xy if anchored else text.get_position()
                transform = self.axes.transData if anchored else text.get_transform()
                x, y = self._placed([point], transform)[0]
                yield int(x) + 8 * anchored, int(y) - 8 * anchored, _label(text.get_text())


def _telling(points: Any) -> Any:
    """Which points to keep: the highest and lowest of each stretch, so that no spike is lost."""
    if len(points) <= MOST_POINTS:
        return np.r_[True, np.diff(points, axis=0).any(axis=1)][: len(points)]
    stretch = -(-2 * len(points) // MOST_POINTS)
    heights = np.pad(points[:, 1], (0, -len(points) % stretch), "edge").reshape(-1, stretch)
    kept, firsts = np.zeros(heights.size, bool), np.arange(0, heights.size, stretch)
    kept[firsts + heights.argmin(axis=1)] = kept[firsts + heights.argmax(axis=1)] = True
    return kept[: len(points)]


def _dots(points: Any) -> str:
    points = points[np.isfinite(points).all(axis=1)][:: len(points) // MOST_POINTS + 1]
    return "".join(f"M{x} {y}h0" for x, y in points.astype(int).tolist())


def _colour(colour: Any, alpha: float | None = None) -> str:
    from matplotlib.colors import to_hex, to_rgba

    return to_hex(to_rgba(colour, alpha), keep_alpha=True)


def _legend(legend: Any) -> Iterator[tuple[str, bool, str]]:
    entries = zip(legend.legend_handles, legend.get_texts(), strict=False) if legend else ()
    for handle, text in list(entries)[:12]:
        colour, dashed = "#555555", False
        with suppress(Exception):
            if hasattr(handle, "get_xydata"):
                colour, dashed = _colour(handle.get_color()), handle.is_dashed()
            else:
                face = handle.get_facecolor()
                colour = _colour(np.reshape(face if len(face) else handle.get_edgecolor(), -1)[:4])
        yield colour, dashed, _label(text.get_text())


def _label(text: object) -> str:
    return str(text)[:LONGEST_LABEL].encode(errors="replace").decode()
