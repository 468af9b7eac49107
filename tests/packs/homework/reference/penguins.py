"""Group by island."""

import pandas as pd
from scipy import stats
from units import GRAMS_PER_KILOGRAM

from bayeslab import assert_close, mistake, rubric

penguins = pd.read_csv("penguins.csv")


def summary(table):
    return (table.groupby("island").grams.agg(["mean", "max"])) / GRAMS_PER_KILOGRAM


@mistake(summary)
def grams_kept(table):
    """Those are grams."""
    return table.groupby("island").grams.agg(["mean", "max"])


def heavy_share(counts):
    return stats.beta(1 + counts["heavy"], 1 + counts["light"])


def centre(masses):
    return masses - masses.mean()


def biscoe_mass():
    return summary(penguins).loc["Biscoe", "mean"]


density = penguins.island.value_counts() / pd.read_csv("islands.csv", index_col="island").area
remark = "Dream, where the birds are closest together."


@rubric("remark")
def _remark():
    return [(1, "Gives a reason")]


def test_density_is_right(submission, reference):
    assert_close(submission.density, reference.density)
