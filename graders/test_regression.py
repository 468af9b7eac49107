import numpy as np
import pandas as pd

from bayeslab import Number, Written, ask, assert_close, assert_drawn, function, plot

SOILS = ["plain", "compost", "manure"]
COEFFICIENTS = ["intercept", "light", "compost", "manure"]


def numbers(rng):
    return {
        "growth_sd": rng.integers(7, 12) / 2,
        "coefficient_sd": 5.0 * rng.integers(3, 6),
        "planned_light": rng.integers(32, 41) / 2,
    }


def greenhouse(rng, count, lost, noise=4, soils=SOILS):
    soil = rng.permutation(np.resize(soils, count))
    light = rng.integers(12, 31, count) / 2
    gain = (soil != "plain") * rng.uniform(4, 8) + (soil == "compost") * rng.uniform(-2, 2)
    growth = rng.normal(rng.uniform(22, 32) + rng.uniform(0.8, 2) * (light - 10) + gain, noise)
    growth[rng.choice(count, lost, replace=False)] = np.nan
    return pd.DataFrame({"soil": soil, "light": light, "growth": growth.round(1)})


def own_files(rng, growth_sd):
    trays = greenhouse(rng, rng.integers(36, 52), rng.integers(2, 6), growth_sd)
    return {"greenhouse.csv": trays}


def picture(figure):
    """What the model says, on made-up data: the soils share one slope, and differ in height."""
    axes, rng, ends = figure.subplots(), np.random.default_rng(2), np.array([6, 15])
    for soil, height in zip(SOILS, (24, 34, 30), strict=True):
        light = rng.uniform(*ends, 12)
        axes.scatter(light, rng.normal(height + 1.3 * (light - 10), 2), 12, label=soil)
        axes.plot(ends, height + 1.3 * (ends - 10))
    axes.set(xlabel="light (hours)", ylabel="growth (mm)")
    axes.legend()


def with_notes(rng):
    trays = greenhouse(rng, 6, 1)
    return {"trays": trays.assign(pests=rng.permutation([np.nan, np.nan, np.nan, 1, 2, 4]))}


@function(
    lambda rng: {"trays": greenhouse(rng, rng.integers(6, 9), 1)},
    points=2,
    count=6,
    edges={
        "no tray of compost": lambda rng: {"trays": greenhouse(rng, 5, 1, soils=SOILS[::2])},
        "blanks in another column": with_notes,
    },
    returns=["X", "y"],
)
def test_greenhouse_design(got, want):
    """The design matrix"""
    assert_close(got, want)


test_usable_trays = ask("Your usable trays", Number(whole=True))


def small_regression(rng, rows=(5, 9), columns=(2, 4)):
    n, k = rng.integers(*rows), rng.integers(*columns)
    design = np.column_stack([np.ones(n), rng.normal(1, 2, (n, k - 1)).round(1)])
    return {
        "X": design,
        "y": rng.normal(design @ rng.normal(0, 3, k), 2).round(1),
        "sigma": round(rng.uniform(1.5, 3), 1),
        "prior_sd": round(rng.uniform(3.5, 6), 1),
    }


@function(
    small_regression,
    points=3,
    count=8,
    edges={"more columns than rows": lambda rng: small_regression(rng, (2, 4), (4, 5))},
    returns=["mean", "covariance"],
)
def test_linear_posterior(got, want):
    """The posterior of a linear model"""
    assert_close(got, want, abs=1e-9)


test_light_effect = ask(
    "The effect of an hour of light",
    Number(digits=3, size=2),
    builds_on=["greenhouse_design", "linear_posterior"],
)


def some_draws(rng):
    count = rng.integers(9, 14)
    values = rng.normal([25, 1.5, 2, 1], [1, 0.2, 2, 2], (count, 4))
    values[:, 2:] += rng.normal(0, 2, (count, 1))
    # Compost ends in 5 and manure in 2, so that no contrast is exactly 0.
    draws = pd.DataFrame((values.round(1) + np.array([0, 0, 0.05, 0.02])).round(2))
    draws.columns = COEFFICIENTS
    return {"draws": draws[rng.permutation(COEFFICIENTS)], "level": rng.choice([0.5, 0.8, 0.9])}


@function(some_draws, points=3, count=6)
def test_contrast_table(got, want):
    """A table of contrasts"""
    assert_close(got, want, abs=1e-9)


test_compost_beats_manure = ask(
    "Compost against manure",
    Number(within=0.01),
    builds_on=["greenhouse_design", "linear_posterior"],
)


def a_fit(rng):
    root = np.diag(rng.uniform([1.5, 0.4, 1, 1], [2.5, 0.7, 2, 2]))
    root[1, 0] = rng.uniform(0.3, 0.5)
    return {
        "mean": rng.normal([25, 1.5, 6, 5], [3, 0.3, 1, 1]).round(1),
        "covariance": (root @ root.T).round(2),
        "sigma": round(rng.uniform(2, 3.5), 1),
        "lights": np.linspace(4, 18, 8),
    }


@plot(a_fit, points=2, count=1)
def test_plot_growth_prediction(got, want):
    """The growth of a new tray"""
    assert_drawn(got, want, legend=False)


test_new_tray_sd = ask(
    "A new tray of your own", Number(digits=3), builds_on=["greenhouse_design", "linear_posterior"]
)
test_soil_advice = ask("Your advice to the gardener", Written(), points=4)
