"""Surfaces, per cent and labels, judged on real figures."""

import matplotlib
import numpy as np
import pytest

from bayeslab import plot
from bayeslab.answers.plots import Drawing, LabelFault, Series, assert_drawn
from bayeslab.answers.values import Mismatch
from bayeslab.parts.cases import Case
from bayeslab.sandbox.figures import capturing
from bayeslab.sandbox.wire import Outcome

X, Y, Z = [0.1, 0.2, 0.3], [2, 4, 6, 8], np.arange(12.0).reshape(3, 4) ** 2
SURFACE = {"surface": [X, Y, Z.tolist()]}
CURVES = {"curves": [[X, [0.5, 0.7, 0.2]], [X, [0.1, 0.3, 0.9]]]}


@plot(dict)
def part(got, want):
    assert_drawn(got, want, axis_labels="", legend=False, names=["", "plug"])


def drawn(code):
    matplotlib.use("agg")
    with capturing("drawing") as capture:
        exec(code, {"plt": matplotlib.pyplot, "np": np, "x": X, "y": Y, "z": Z})
        return capture.finish()


@pytest.mark.parametrize(
    "code",
    [
        "plt.imshow(z.T, origin='lower', extent=[0.1, 0.3, 2, 8])",
        "plt.imshow(z.T[::-1], extent=[0.05, 0.35, 1, 9]); plt.colorbar()",
        "plt.imshow(z.T, extent=[0.1, 0.3, 8, 2])",
        "plt.pcolormesh([0.05, 0.15, 0.25, 0.35], [1, 3, 5, 7, 9], z.T)",
    ],
)
def test_a_heat_map_in_the_right_place_passes(code):
    part.test(drawn(code), SURFACE)


@pytest.mark.parametrize(
    ("code", "told", "called"),
    [
        ("plt.imshow(z.T, extent=[0.1, 0.3, 2, 8])", "origin", "an image"),
        ("plt.imshow(z.T, origin='lower')", "extent", "an image"),
        ("plt.contourf(z.T)", "No contour", "contours or a mesh"),
        ("plt.pie(x)", "No contour", "nothing that can be read"),
        ("plt.subplots()", "Nothing was drawn", "nothing on it"),
    ],
)
def test_a_wrong_figure_is_described_truly(code, told, called):
    got = drawn(code)
    with pytest.raises(Mismatch, match=told):
        part.test(got, SURFACE)
    assert part.got_text(got, None) == f"a figure with {called}"


@pytest.mark.parametrize(
    ("label", "says_so"),
    [
        ("share, %", True),
        (r"share $\%$", True),
        ("Percentage", True),
        ("0-100%", True),
        ("share", False),
        (r"90 % or $95\%$ level", False),
        ("percentile", False),
    ],
)
def test_per_cent_must_be_on_the_label(label, says_so):
    got = drawn(f"plt.plot(x, [[50, 10], [70, 30], [20, 90]]); plt.ylabel({label!r})")
    fault = part.mismatch(got, CURVES, None)
    assert fault is None if says_so else part.grade_of_minor(fault).mistake == "per_cent"


def test_a_students_label_is_quoted_only_in_an_example():
    got = drawn("plt.plot(x, [0.5, 0.7, 0.2], label='Plug-in, 731'); plt.plot(x, [0.1, 0.3, 0.9])")
    fault = part.mismatch(got, CURVES, None)
    assert isinstance(fault, LabelFault) and "731" not in str(fault)
    assert "'Plug-in, 731'" in part.problem(Case("", {}, 0, 0, CURVES), Outcome(got))


def test_separate_axes_cost_nothing_unless_the_same_are_asked_for():
    got = drawn("plt.plot(x, [0.5, 0.7, 0.2]); plt.figure(); plt.plot(x, [0.1, 0.3, 0.9])")
    part.test(got, CURVES)
    with pytest.raises(LabelFault, match="curves are in separate"):
        assert_drawn(got, CURVES, same_axes=True)


def test_marks_must_share_their_axes_only_where_there_are_no_curves():
    got = drawn("plt.plot(x, x); plt.axvline(5); plt.figure(); plt.axvline(7)")
    assert_drawn(got, {"curves": [[X, X]], "marks": [5, 7]}, "", False, same_axes=True)
    with pytest.raises(LabelFault, match="marks are in separate"):
        assert_drawn(got, {"marks": [5, 7]}, same_axes=True)


def test_a_curve_in_per_cent_that_lacks_its_first_point_starts_late():
    got = drawn("plt.plot([1, 2, 3], [10, 40, 90])")
    assert (
        part.mismatch(got, {"curves": [[range(4), [0, 0.1, 0.4, 0.9]]]}, None).slip
        == "curve_starts_late"
    )


def test_forged_panels_hold_each_series_once():
    ends = [(1, 0, 0, 0), (-5, 0, 0, 0), (2**64 - 1, 0, 0, 0), (0, 0, 0, 0)] * 9
    drawing = Drawing([Series([(0, 0)])] * 3, panel_ends=ends)
    assert [len(panel.series) for panel in drawing.panels()] == [1, 2]
