import numpy as np

from bayeslab import (
    Choice,
    Formula,
    Number,
    ask,
    assert_close,
    assert_drawn,
    chain,
    function,
    plot,
)


def schools(rng, centre, scatter):
    """Eight estimates that lie `scatter` standard errors from `centre`, on average."""
    sigma, noise = rng.integers(9, 18, 8).astype(float), rng.normal(size=8)
    return (centre + scatter * sigma * (noise - noise.mean()) / noise.std()).round(), sigma


def numbers(rng):
    y, sigma = schools(rng, rng.uniform(4, 17), rng.uniform(0.7, 1.6))
    return {"school_y": y, "school_sigma": sigma}


def picture(figure, school_y, school_sigma):
    """Your eight estimates, each with one standard error on either side."""
    axes = figure.subplots()
    axes.errorbar(list("ABCDEFGH"), school_y, school_sigma, fmt="o", capsize=3)
    axes.axhline(0, color="grey", linewidth=0.7)
    axes.set(xlabel="school", ylabel="points gained")


test_school_weight_formula = ask(
    "The weight on a school's own estimate", Formula({"sigma": (2, 20), "tau": (0.5, 15)})
)


def groups(rng):
    count = rng.integers(3, 7)
    return {
        "y": rng.normal(8, 10, count).round(1),
        "sigma": rng.uniform(4, 15, count).round(1),
        "mu": round(rng.uniform(2, 9), 1),
    }


@function(
    lambda rng: groups(rng) | {"tau": round(rng.uniform(2, 12), 1)},
    points=2,
    returns=["means", "sds"],
)
def test_theta_conditional(got, want):
    """Each school, given mu and tau"""
    assert_close(got, want)


@plot(
    lambda rng: groups(rng) | {"taus": np.linspace(1, 25, 13)},
    count=1,
    builds_on=["theta_conditional"],
)
def test_plot_pooling(got, want):
    """From complete pooling to none"""
    assert_drawn(got, want, legend=False)


def effects(rng):
    return {"theta": rng.normal(7, 4, rng.integers(3, 9)).round(1)}


@function(
    lambda rng: effects(rng) | {"tau": round(rng.uniform(2, 9), 1)},
    points=2,
    returns=["mean", "sd"],
)
def test_mu_conditional(got, want):
    """The common mean, given the effects"""
    assert_close(got, want)


def move(rng):
    current = round(rng.uniform(0.8, 2.2), 2)
    proposed = round(current + rng.choice([-1, 1]) * rng.uniform(0.2, 0.8), 2)
    return effects(rng) | {"proposed": proposed, "current": current, "mu": rng.integers(8, 20) / 2}


@function(move, points=2)
def test_log_tau_ratio(got, want):
    """A Metropolis ratio for log tau"""
    assert_close(got, want, abs=1e-9)


def study(rng):
    y, sigma = schools(rng, rng.uniform(11, 14), rng.uniform(0.8, 1))
    return {"y": y, "sigma": sigma, "draws": 20_000}


test_sample_schools = chain(
    "The whole sampler",
    ["mu", "tau"],
    study,
    ess=400,
    points=5,
    seconds=120,
    builds_on=["theta_conditional", "mu_conditional", "log_tau_ratio"],
)

test_coaching_mean = ask("The average effect of coaching", Number(within=0.5))
test_coaching_spread = ask("How much the schools differ", Number(within=0.5))
test_best_school_effect = ask("The best-looking school", Number(within=0.5))
test_funnel_meaning = ask("Why small values of tau slow the sampler", Choice())
