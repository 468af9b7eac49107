"""Records what a call draws, on every figure, whether it is shown, returned, cleared or closed."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import msgspec
import numpy as np

from bayeslab.answers.plots import Drawing
from bayeslab.sandbox.artists import histogram_of, is_colour_bar, read_figure, surface_of
from bayeslab.sandbox.sketching import sketch_of
from bayeslab.sketches import join_sketches


class Capture:
    def __init__(self, wanted: str) -> None:
        self.drawing = Drawing()
        self.left_unsaved = False
        self.unread: dict[Any, None] = {}  # the figures that were drawn on, in order
        self._panels: list[Any] | None = [] if wanted == "sketch" else None

    def read(self, figure: Any) -> None:
        if figure in self.unread:
            read_figure(figure, self.drawing)
            if self._panels is not None:
                self._panels += sketch_of(figure)
            del self.unread[figure]

    def show(self) -> None:
        """Like a notebook's `plt.show()`: what follows goes on a new figure."""
        import matplotlib.pyplot as plt

        for figure in list(self.unread):
            self.read(figure)
            plt.close(figure)

    def finish(self) -> Any:
        """The drawing as plain data."""
        self.show()
        sketch = {} if self._panels is None else {"sketch": join_sketches(self._panels)}
        return msgspec.to_builtins(self.drawing) | sketch


def drawn_by(draw: Callable[[], object], wanted: str) -> Any:
    """Files are slow to draw and seldom read, so they are saved only if it fails without them."""
    with capturing(wanted) as capture:
        try:
            draw()
            return capture.finish()
        except Exception:
            if not capture.left_unsaved:
                raise
    with capturing(wanted, saves=True) as capture:
        draw()
        return capture.finish()


@contextmanager
def capturing(wanted: str, saves: bool = False) -> Iterator[Capture]:
    import matplotlib.pyplot as plt
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    capture = Capture(wanted)

    def drawing(original: Callable[..., Any], axes: Any, *args: Any, **options: Any) -> Any:
        capture.unread[axes.figure.figure] = None  # by way of any subfigure
        return original(axes, *args, **options)

    def surface(original: Callable[..., Any], axes: Any, *args: Any, **options: Any) -> Any:
        drawn = original(axes, *args, **options)
        if not is_colour_bar(axes):
            capture.drawing.surfaces += surface_of(args, options.get("extent"))
        return drawn

    def clearing(original: Callable[..., Any], owner: Any, *args: Any, **options: Any) -> Any:
        capture.read(owner if isinstance(owner, Figure) else owner.figure.figure)
        return original(owner, *args, **options)

    def counting(original: Callable[..., Any], a: Any, *args: Any, **options: Any) -> Any:
        heights, edges = original(a, *args, **options)
        capture.drawing.histograms += histogram_of(a, options.get("weights"), edges)
        return heights, edges

    def saving(original: Callable[..., Any], figure: Any, fname: Any, **options: Any) -> None:
        if saves or not isinstance(fname, str | os.PathLike):
            with suppress(OSError):  # its folder is on the student's own machine
                original(figure, fname, **options)
        else:
            capture.left_unsaved = True

    def showing(*_: Any, block: bool | None = None, **__: Any) -> None:
        if block is not False:  # or else the figure stays open, to be drawn on
            capture.show()

    def saving_current(_: Callable[..., Any], *args: Any, **options: Any) -> None:
        plt.gcf().savefig(*args, **options)

    with ExitStack() as stack:

        def wrap(owner: Any, names: str, wrapper: Callable[..., Any]) -> None:
            for name in names.split():
                original = getattr(owner, name)
                stack.callback(setattr, owner, name, original)
                setattr(owner, name, lambda *a, _wrapped=original, **o: wrapper(_wrapped, *a, **o))

        plt.close("all")
        stack.callback(plt.close, "all")
        wrap(plt, "show", showing)
        wrap(plt, "pause", lambda *_, **__: None)
        wrap(Figure, "waitforbuttonpress", lambda *_, **__: None)
        wrap(Axes, "add_line add_collection add_patch add_image", drawing)
        wrap(Axes, "contour contourf pcolormesh pcolor", surface)
        wrap(Axes, "cla", clearing)
        wrap(Figure, "clear", clearing)
        wrap(np, "histogram", counting)
        wrap(plt, "savefig", saving_current)
        wrap(Figure, "savefig", saving)
        wrap(Figure, "tight_layout", lambda *_, **__: None)  # slow, and moves no data
        yield capture
