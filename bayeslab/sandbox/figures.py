"""Records what a call draws, on every figure, whether it is shown, returned or closed."""

import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import msgspec
import numpy as np

from bayeslab.answers.plots import Drawing, Series, Surface

MOST_PICTURES = 4


class Capture:
    def __init__(self, picture: bool) -> None:
        self.drawing = Drawing()
        self.unread: list[Any] = []
        self._pictures: list[Any] | None = [] if picture else None

    def read_figures(self) -> None:
        """Like a notebook's `plt.show()`: what follows goes on a new figure."""
        import matplotlib.pyplot as plt

        for figure in self.unread:
            _read_figure(figure, self.drawing)
            if self._pictures is not None and figure.axes and len(self._pictures) < MOST_PICTURES:
                self._pictures.append(_rendered(figure))
            plt.close(figure)
        self.unread.clear()

    def finish(self, returned: Any) -> Any:
        """The drawing as plain data, or the figures as one PNG."""
        figure = getattr(returned, "figure", None)
        if hasattr(figure, "savefig") and not hasattr(figure, "bayeslab_seen"):
            self.unread.append(figure)  # made before the call, and drawn on during it
        self.read_figures()
        if self._pictures is None:
            return msgspec.to_builtins(self.drawing)
        return _stacked(self._pictures) if self._pictures else None


@contextmanager
def capturing(picture: bool) -> Iterator[Capture]:
    import matplotlib.pyplot as plt
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    capture = Capture(picture)

    def new_figure(original: Callable[..., Any], figure: Any, *args: Any, **options: Any) -> None:
        original(figure, *args, **options)
        figure.bayeslab_seen = True
        capture.unread.append(figure)

    def surface(original: Callable[..., Any], axes: Any, *args: Any, **options: Any) -> Any:
        drawn = original(axes, *args, **options)
        capture.drawing.surfaces += _surface_of(args)
        return drawn

    with ExitStack() as stack:

        def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
            original = getattr(owner, name)
            stack.callback(setattr, owner, name, original)
            setattr(owner, name, lambda *args, **options: wrapper(original, *args, **options))

        plt.close("all")
        stack.callback(plt.close, "all")
        wrap(Figure, "__init__", new_figure)
        wrap(plt, "show", lambda *_, **__: capture.read_figures())
        for name in ("contour", "contourf", "pcolormesh", "pcolor"):
            wrap(Axes, name, surface)
        if not picture:
            wrap(Figure, "tight_layout", lambda *_, **__: None)  # slow, and moves no data
        yield capture


def _surface_of(args: tuple[Any, ...]) -> list[Surface]:
    if len(args) < 3:
        return []
    x, y, z = (np.asarray(values, dtype=float) for values in args[:3])
    if x.ndim == 1:
        x, y = np.meshgrid(x, y)
    return [Surface(*(values.ravel().tolist() for values in (x, y, z)))]


def _read_figure(figure: Any, drawing: Drawing) -> None:
    labels = {"x": [figure.get_supxlabel()], "y": [figure.get_supylabel()]}
    for axes in figure.axes:
        _read_axes(axes, drawing)
        if not hasattr(axes, "_colorbar"):
            labels["x"].append(axes.get_xlabel())
            labels["y"].append(axes.get_ylabel())
    drawing.labelled += "".join(name for name, texts in labels.items() if "".join(texts).strip())
    legends = [*figure.legends, *(axes.get_legend() for axes in figure.axes)]
    legends += [art for axes in figure.axes for art in axes.artists if hasattr(art, "get_texts")]
    drawing.legend_entries += sum(len(legend.get_texts()) for legend in set(legends) if legend)


def _read_axes(axes: Any, drawing: Drawing) -> None:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.patches import Rectangle

    def add(points: Any, joined: bool, marked: bool, label: object = "") -> None:
        points = np.ma.filled(np.ma.asarray(points, dtype=float), np.nan).reshape(-1, 2)
        points = points[np.isfinite(points).all(axis=1)]
        if joined and len(points) == 2:
            (x, y), (other_x, other_y) = points.tolist()
            drawing.verticals += [x] * (x == other_x)
            drawing.horizontals += [y] * (y == other_y)
        if len(points):
            drawing.series.append(Series(points.tolist(), joined, marked, str(label)))

    for line in axes.lines:
        if line.get_visible():
            points, every = line.get_xydata(), line.get_markevery()
            marked = str(line.get_marker()).strip().lower() not in ("", "none")
            chosen = marked and isinstance(every, list | np.ndarray)
            add(points, line.get_linestyle() != "None", marked and not chosen, line.get_label())
            if chosen:
                add(points[every], joined=False, marked=True)
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            add(collection.get_offsets(), joined=False, marked=True, label=collection.get_label())
        elif isinstance(collection, LineCollection):
            for segment in collection.get_segments():
                add(segment, joined=True, marked=False)
    bars = [patch for patch in axes.patches if isinstance(patch, Rectangle)]
    tops = [(b.get_x() + b.get_width() / 2, b.get_y() + b.get_height()) for b in bars]
    add(tops, joined=False, marked=True)
    # Bars that stand side by side belong to the count between them.
    add([(round(x), y) for x, y in tops if x != round(x)], joined=False, marked=False)
    for text in axes.texts:
        x, y = getattr(text, "xy", text.get_position())
        drawing.notes.append((float(axes.convert_xunits(x)), float(axes.convert_yunits(y))))


def _rendered(figure: Any) -> Any:
    from PIL import Image

    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=min(90, 900 / max(figure.get_size_inches())))
    return Image.open(buffer)


def _stacked(images: list[Any]) -> bytes:
    from PIL import Image

    size = max(image.width for image in images), sum(image.height for image in images)
    sheet, top = Image.new("RGB", size, "white"), 0
    for image in images:
        sheet.paste(image, (0, top))
        top += image.height
    buffer = io.BytesIO()
    sheet.save(buffer, format="png")
    return buffer.getvalue()
