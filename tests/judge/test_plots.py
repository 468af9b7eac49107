"""A plot is judged on what it shows, however it was drawn."""

import pytest

from bayeslab.sketches import as_svg
from support_judge import part_of

START = """
import numpy as np, matplotlib.pyplot as plt
from matplotlib.figure import Figure
_, made_earlier = plt.subplots()
def dress(ax):
    ax.set_xlabel("n"); ax.set_ylabel("p"); ax.legend()
def plot_trajectories(prior, likelihood, n_max):
    n = np.arange(n_max + 1)
    joint = prior * likelihood ** n[:, None]
    curves = (joint / joint.sum(axis=1, keepdims=True)).T
"""
LINES = "for c in curves: plt.plot(n, c, label='h')\n"
PER_CENT = "for c in curves: plt.plot(n, 100 * c, label='h')\ndress(plt.gca())\n"


def drawn(body):
    return START + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.fixture
def plotted(grade):
    return lambda body: part_of(grade(drawn(body), "discrete_updating"), "plot_trajectories")


@pytest.mark.parametrize(
    "body",
    [
        LINES + "dress(plt.gca())",
        PER_CENT + "plt.ylabel('p (%)')",
        LINES + "dress(plt.gca()); plt.tight_layout(); plt.show()",
        LINES + "dress(plt.gca()); plt.savefig('mine.png', dpi=20); plt.close()",
        LINES + "dress(plt.gca()); plt.show(); plt.clf(); plt.plot([1, 2]); plt.show()",
        LINES + "dress(plt.gca()); plt.yscale('log'); plt.axhline(0.5)",
        "for c in curves[::-1]: plt.scatter(n[::-1], c[::-1], label='h')\ndress(plt.gca())",
        LINES + "dress(plt.gca()); plt.text(1, np.ones(1), 'a'); plt.clf()",
        LINES + "dress(plt.gca()); plt.cla()",
        "for c in curves: made_earlier.plot(n, c, label='h')\ndress(made_earlier); plt.show()",
        "for i, c in enumerate(curves): plt.bar(n + i / 10, c, 0.1, label='h')\ndress(plt.gca())",
        "for c in curves: plt.vlines(n - 0.1, 0, c, label='h')\ndress(plt.gca())",
        "for c in curves: plt.stairs(c, np.r_[n, n_max + 1] - 0.5, label='h')\ndress(plt.gca())",
        "for c in curves: plt.step(n, c, label='h')\ndress(plt.gca())",
        "plt.plot(curves.T); dress(plt.gca()); plt.legend(list('abcdefgh'))",
        "fig = Figure(); ax = fig.subplots()\n"
        "for c in curves: ax.plot(n, c, 'o-', label='h')\ndress(ax); return fig",
        "fig, axes = plt.subplots(2)\n"
        "for c in curves: axes[1].plot(n, c, label='h')\n"
        "fig.supxlabel('n'); fig.supylabel('p'); fig.legend()",
        "plt.figure(); plt.subplots()\n" + LINES + "dress(plt.gca()); plt.subplots()",
        "for c in curves: plt.plot(n, c); plt.show()\n" + LINES + "dress(plt.gca())",
        "for c in curves: plt.twinx().plot(n, c, label='h'); dress(plt.gca())",
    ],
)
def test_any_way_of_drawing_the_right_thing_passes(plotted, body):
    assert plotted(body).status == "passed"


@pytest.mark.parametrize(
    ("body", "credit", "words"),
    [
        (LINES + "plt.xlabel('n'); plt.legend()", 0.5, "y axis has no label"),
        (LINES + "plt.xlabel('n'); plt.ylabel('p')", 0.5, "legend is missing"),
        (PER_CENT + "plt.ylabel('p at 95%')", 0.5, "in per cent"),
        (
            "for c in curves: plt.plot(n, c, label='h'); dress(plt.gca()); plt.show()",
            0.5,
            "same axes",
        ),
        ("for c in curves: plt.figure(); plt.plot(n, c)\ndress(plt.gca())", 0.5, "same axes"),
        ("for c, ax in zip(curves, plt.subplots(9)[1]): ax.plot(n, c)", 0.5, "same axes"),
        ("pass", 0, "Nothing was drawn"),
        ("for c in curves: plt.plot(c, n, label='h')\ndress(plt.gca())", 0, "curve through"),
        ("for c in curves: plt.plot(n[:-1], c[1:])", 0, "curve through"),
        ("for c in curves: plt.plot(n + 1, c, label='h')\ndress(plt.gca())", 0, "curve through"),
        ("for c in curves[1:]: plt.plot(n, c, label='h')\ndress(plt.gca())", 0, "curve through"),
        ("plt.scatter(*np.meshgrid(n, np.linspace(0, 1, 900)))\ndress(plt.gca())", 0, "curve"),
    ],
)
def test_what_is_missing_is_named(plotted, body, credit, words):
    part = plotted(body)
    assert part.points == credit * part.max_points
    assert words in part.example.problem


def test_a_curve_that_stops_early_is_told_so_with_no_number_from_the_case(plotted):
    part = plotted("for c in curves: plt.plot(n[:-2], c[:-2], label='h')\ndress(plt.gca())")
    assert (part.points, part.mistake) == (0, "curve_stops_early")
    assert not any(character.isdigit() for character in part.message)
    assert "should run from 0 to" in part.example.problem


def test_a_forged_drawing_cannot_put_numbers_in_the_feedback(plotted):
    forge = "import sys; sys._getframe(2).f_locals['capture'].drawing.legend_entries = -987654"
    part = plotted(LINES + "plt.xlabel('n'); plt.ylabel('p')\n" + forge)
    assert "legend" in part.message
    assert not any(character.isdigit() for character in part.message)


def test_the_students_own_figure_is_kept_with_the_result(plotted):
    assert "<svg" in as_svg(plotted(LINES + "plt.show()").sketch, "a plot")
