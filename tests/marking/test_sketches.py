import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

from bayeslab.sandbox.sketching import sketch_of
from bayeslab.sketches import HEIGHT, WIDTH, as_svg, checked, join_sketches

GRID = np.linspace(-2, 2, 60)
BUMP = np.exp(-np.add.outer(GRID**2, GRID**2))


def sketched(draw):
    figure = Figure()
    draw(figure.subplots())
    return sketch_of(figure)


def test_a_line_keeps_its_place_its_spike_and_its_labels():
    def draw(axes):
        heights = np.zeros(50_001)
        heights[12_500] = 1
        axes.plot(np.linspace(0, 1, 50_001), heights, label="<script>")
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=r"$\theta$")
        axes.legend()

    [panel] = sketched(draw)
    path = panel.strokes[0].path
    assert path.startswith(f"M0 {HEIGHT}") and f"L{WIDTH // 4} 0" in path and len(path) < 4000
    assert panel.x_ticks[-1] == (WIDTH, "1")
    texts = list(ElementTree.fromstring(as_svg(join_sketches([panel]))).itertext())
    assert {"θ", "<script>"} <= set(texts)


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes: axes.hist(GRID),
        lambda axes: (axes.scatter(1, 0), axes.set_yticks([])),
        lambda axes: axes.bar(["a", "b"], [1, 2]),
        lambda axes: axes.scatter(GRID, GRID, c=GRID),
        lambda axes: axes.fill_between(GRID, GRID**2),
        lambda axes: axes.contour(GRID, GRID, BUMP),
        lambda axes: axes.pcolormesh(GRID, GRID, BUMP),
        lambda axes: axes.imshow(BUMP),
        lambda axes: axes.loglog([1, np.nan, 10, 100], [1, 2, np.inf, 3], "o-"),
        lambda axes: axes.plot(np.random.default_rng(0).normal(size=(400, 40))),
    ],
)
def test_each_usual_kind_of_plot_is_drawn(draw):
    [panel] = sketched(draw)
    assert re.search(r"M-?\d+ -?\d+[Lh]", "".join(stroke.path for stroke in panel.strokes))
    assert checked(join_sketches([panel] * 9))


@pytest.mark.parametrize(
    "panel",
    [
        {"strokes": [['M0 0"/><script>', "none"]]},
        {"strokes": [["M0 0", "url(#a)"]]},
        {"x_ticks": [['"', "a"]]},
        {"title": "x" * 81},
    ],
)
def test_anything_but_a_sketch_is_dropped(panel):
    assert checked(json.dumps([panel])) is None and as_svg(json.dumps([panel])) == ""
