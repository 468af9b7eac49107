"""A histogram is judged on the data behind it."""

import matplotlib
import numpy as np
import pandas as pd
import pytest

from bayeslab.answers.plots import assert_drawn, drawing_of
from bayeslab.answers.values import Mismatch
from bayeslab.sandbox.figures import capturing

DATA = np.random.default_rng(0).normal(size=200).round(1)
COUNTS, EDGES = np.histogram(DATA, 10)
WANTS = [
    {"histograms": [DATA.tolist()]},
    {"curves": [[((EDGES[1:] + EDGES[:-1]) / 2).tolist(), COUNTS.tolist()]]},
]


def drawn(code):
    matplotlib.use("agg")
    with capturing("drawing") as capture:
        exec(code, {"plt": matplotlib.pyplot, "np": np, "pd": pd, "x": DATA})
        return capture.finish()


@pytest.mark.parametrize(
    "code",
    [
        "plt.hist(x, bins=37, density=True)",
        "plt.hist(sorted(x), bins=[-9, -1, 0, 0.5, 9], histtype='step', density=True)",
        "pd.Series(x).plot.hist(bins=5, rwidth=0.8)",
        "h, e = np.histogram(x, 7); plt.bar(e[:-1], h / 200, np.diff(e), align='edge')",
        "plt.stairs(*np.histogram(x, 'auto'))",
    ],
)
def test_any_bins_and_scale_pass(code):
    got = drawn(code)
    for want in WANTS:
        assert_drawn(got, want, axis_labels="", legend=False)
        assert_drawn(drawing_of(want), want)


@pytest.mark.parametrize(
    "code",
    [
        "plt.hist(x[20:])",
        "plt.hist(x + 1)",
        "plt.hist(x, cumulative=True)",
        "np.histogram(x); plt.plot(x)",
    ],
)
def test_other_data_fail(code):
    got = drawn(code)
    for want in WANTS:
        with pytest.raises(Mismatch):
            assert_drawn(got, want, axis_labels="", legend=False)
