import numpy as np
from scipy import special

from bayeslab import (
    Choice,
    Formula,
    Number,
    as_array,
    ask,
    assert_close,
    assert_plausible,
    function,
    simulation,
)


def numbers(rng):
    sown = rng.integers(10, 31)
    share = rng.uniform(0.62, 0.85)
    return {
        "expert_mean": round(share - rng.uniform(0.1, 0.25), 2),
        "expert_sd": round(rng.uniform(0.07, 0.15), 3),
        "sprouted": round(share * sown),
        "sown": sown,
        "viable_rate": round(share - rng.uniform(0.03, 0.15), 2),
    }


def moments(rng):
    return {"mean": round(rng.uniform(0.15, 0.85), 2), "sd": round(rng.uniform(0.04, 0.16), 3)}


def u_shaped_moments(rng):
    return {"mean": round(rng.uniform(0.35, 0.65), 2), "sd": round(rng.uniform(0.33, 0.4), 2)}


@function(moments, points=2, edges={"a and b below 1": u_shaped_moments}, returns=["a", "b"])
def test_beta_from_moments(got, want):
    """A Beta from a mean and a standard deviation"""
    assert_close(got, want, rel=1e-3)


test_expert_prior = ask(
    "The botanist's prior", Number(digits=3, size=2), builds_on=["beta_from_moments"]
)


def interval(rng):
    lower = rng.uniform(0.08, 0.5)
    return {
        "lower": round(lower, 2),
        "upper": round(lower + rng.uniform(0.25, 0.42), 2),
        "mass": rng.choice([0.8, 0.9, 0.95]),
    }


def high_interval(rng):
    return {"lower": rng.integers(68, 75) / 100, "upper": rng.integers(94, 97) / 100, "mass": 0.9}


def low_interval(rng):
    """A solver that starts from a guess such as (2, 2) steps to a negative parameter here."""
    return {"lower": rng.integers(15, 26) / 1000, "upper": rng.integers(14, 25) / 100, "mass": 0.9}


@function(
    interval,
    points=2,
    count=6,
    edges={"an interval near 1": high_interval, "an interval near 0": low_interval},
    seconds=10,
    returns=["a", "b"],
)
def test_beta_from_quantiles(got, want, case):
    """A Beta from an interval"""
    a, b = as_array(got, (2,))
    assert min(a, b) > 0, "Both parameters of a Beta must be positive."
    ends = [case.lower, case.upper]
    misses = special.betainc(a, b, ends) - special.betainc(*want, ends)
    assert np.all(np.abs(misses) <= 1e-3), "A tail of your Beta is off by more than 0.001."


def log_odds(rng):
    a, b = rng.uniform(0.5, 6, 2).round(1)
    return {"phi": round(rng.uniform(-3, 3), 2), "a": a, "b": b}


@function(log_odds)
def test_log_odds_density(got, want):
    """The same prior on the log-odds scale"""
    assert_close(got, want, rel=1e-3)


test_jeffreys_poisson = ask(
    "Jeffreys' prior for a Poisson rate", Formula({"r": (0.2, 9), "t": (0.5, 12)})
)
test_flat_prior_meaning = ask("What a flat prior on theta says about the log-odds", Choice())


def count(rng):
    n = rng.integers(6, 30)
    a, b = rng.uniform(2, 9, 2).round(1)
    k = np.clip(round(n * (a / (a + b) + rng.uniform(-0.15, 0.3))), 1, n - 1)
    return {"k": k, "n": n, "a": a, "b": b}


def full_count(rng):
    n = rng.integers(3, 7)
    return count(rng) | {"k": n, "n": n}


@function(
    count,
    points=2,
    edges={
        "k = 0": lambda rng: count(rng) | {"k": 0},
        "k = n": full_count,
        "a flat prior": lambda rng: count(rng) | {"a": 1.0, "b": 1.0},
    },
    seconds=5,
)
def test_prior_predictive_tail(got, want):
    """A prior predictive check"""
    assert_close(got, want, abs=1e-4)


test_expert_surprise = ask(
    "How surprising your tray is to the botanist",
    Number(within=0.005),
    builds_on=["beta_from_moments", "expert_prior", "prior_predictive_tail"],
)


def normal_prior(rng):
    return {
        "n": rng.integers(12, 30),
        "mu": round(rng.choice([-1, 1]) * rng.uniform(0.6, 1.2), 1),
        "sd": round(rng.uniform(2.6, 3.4), 1),
        "size": 6000,
    }


@simulation(normal_prior, points=2, count=2, draws="size", seconds=20)
def test_simulate_prior_counts(got, want):
    """Simulate from the prior predictive"""
    assert_plausible(got, want)


def rival_priors(rng):
    n = rng.integers(8, 30)
    k = rng.integers(2, n - 1)
    priors = [
        tuple(pair) for pair in rng.uniform(0.5, 9, (rng.integers(3, 5), 2)).round(1).tolist()
    ]
    threshold = round(0.3 + 0.4 * k / n + rng.uniform(-0.1, 0.1), 2)
    return {"k": k, "n": n, "priors": priors, "threshold": threshold}


@function(rival_priors, points=2, seconds=5)
def test_prior_sensitivity(got, want):
    """One question under several priors"""
    assert_close(got, want, abs=1e-4)


test_viable_chances = ask(
    "Your batch under three priors",
    Number(within=0.001, size=3),
    builds_on=["prior_sensitivity"],
)


def picture(figure, sprouted, sown):
    """Three priors, and the likelihood of your test tray, each scaled to the same area. With so
    few seeds, the choice of prior can still matter."""
    axes, theta = figure.subplots(), np.linspace(0.01, 0.99, 300)
    likelihood = theta**sprouted * (1 - theta) ** (sown - sprouted)
    axes.fill_between(theta, likelihood / likelihood.mean(), color="lightgrey", label="likelihood")
    for a in (1, 0.5, 10):
        density = (theta * (1 - theta)) ** (a - 1)
        axes.plot(theta, density / density.mean(), label=f"Beta({a}, {a})")
    axes.set(xlabel="chance of germinating θ", yticks=[], ylim=0)
    axes.legend(loc=(0.07, 0.55))
