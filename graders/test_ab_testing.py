import numpy as np

from bayeslab import Choice, Number, ask, assert_close, assert_plausible, function, simulation


def numbers(rng):
    visitors_a, visitors_b = rng.integers(250, 480, 2)
    rate = rng.uniform(0.08, 0.2)
    return {
        "sales_a": round(rate * visitors_a),
        "visitors_a": visitors_a,
        "sales_b": round((rate + rng.uniform(0.012, 0.04)) * visitors_b),
        "visitors_b": visitors_b,
        "wanted_lift": rng.choice([0.015, 0.02, 0.025, 0.03]),
        "traffic_worth": 10_000 * rng.integers(15, 40),
        "switching_cost": 100 * rng.integers(20, 90),
    }


def posterior(rng, rate):
    strength = rng.integers(30, 160)
    alpha = max(3, round(rate * strength))
    return int(alpha), int(strength - alpha)


def pages(rng):
    rate = rng.uniform(0.12, 0.35)
    return {
        "post_a": posterior(rng, rate),
        "post_b": posterior(rng, rate + rng.uniform(-0.05, 0.1)),
    }


@function(pages, points=2, count=8, seconds=15)
def test_prob_b_beats_a(got, want):
    """The probability that B is better"""
    assert_close(got, want, abs=1e-4)


def lift(rng):
    return pages(rng) | {"margin": round(rng.uniform(0.01, 0.07), 3)}


@function(
    lift,
    points=2,
    count=6,
    edges={"a negative margin": lambda rng: pages(rng) | {"margin": -lift(rng)["margin"]}},
    seconds=15,
)
def test_prob_lift_exceeds(got, want):
    """The probability of a lift above a margin"""
    assert_close(got, want, abs=1e-4)


test_checkout_chance_better = ask(
    "The chance that your page B is better", Number(within=0.001), builds_on=["prob_b_beats_a"]
)
test_checkout_chance_lift = ask(
    "The chance that it is better by enough", Number(within=0.001), builds_on=["prob_lift_exceeds"]
)


@function(pages, points=2, count=6, seconds=15, returns=["keep", "switch"])
def test_ab_expected_losses(got, want):
    """The expected loss of each choice"""
    assert_close(got, want, abs=2e-5)


def stakes(rng):
    return pages(rng) | {"worth": 1000 * rng.integers(20, 90), "cost": 100 * rng.integers(3, 25)}


@function(stakes, count=8, builds_on=["ab_expected_losses"], seconds=15)
def test_switching_gain(got, want, case):
    """The expected gain from switching"""
    # The gain may be found as the difference of two losses, each with its allowed error.
    assert_close(got, want, abs=4e-5 * case.worth)


def rivals(rng, costs=(3, 60)):
    rate = rng.uniform(0.12, 0.3)
    lifts = [0, *rng.uniform(0, 0.1, 3)]
    return {
        "posteriors": [posterior(rng, rate + lift) for lift in lifts],
        "worth": 1000 * rng.integers(50, 90),
        "costs": [0, *(100 * rng.integers(*costs, 3)).tolist()],
    }


@function(
    rivals,
    edges={"no switch worth its cost": lambda rng: rivals(rng, costs=(130, 200))},
    builds_on=["switching_gain"],
    seconds=15,
)
def test_best_page(got, want):
    """The Bayes decision"""
    assert_close(got, want)


test_checkout_gain = ask(
    "Your shop's expected gain from switching",
    Number(within=5),
    builds_on=["switching_gain"],
)


def running_test(rng):
    baseline = round(rng.uniform(0.25, 0.4), 2)
    return {
        "true_rate": round(baseline + 0.01, 2),
        "baseline": baseline,
        "batch": rng.integers(20, 41),
        "looks": rng.integers(6, 9),
        "threshold": rng.choice([0.8, 0.85]),
        "reps": 1200,
    }


def short_test(rng):
    """So few visitors that the prior matters, and so does which look is the last."""
    baseline = round(rng.uniform(0.2, 0.6), 2)
    return {
        "true_rate": round(baseline + rng.uniform(0.05, 0.25), 2),
        "baseline": baseline,
        "batch": rng.integers(2, 6),
        "looks": 3,
        "threshold": rng.choice([0.7, 0.75, 0.8, 0.85, 0.9]),
        "reps": 3000,
    }


def any_test(rng):
    # Most short tests are drawn again, as not telling enough.
    return short_test(rng) if rng.random() < 0.9 else running_test(rng)


@simulation(
    any_test, points=3, count=2, estimates="reps", small=5, seconds=25, returns=["last", "any"]
)
def test_simulate_peeking(got, want):
    """One look against many"""
    assert_plausible(got, want)


test_peeking_effect = ask("What stopping at the first good look changes", Choice())


def picture(figure, sales_a, visitors_a, sales_b, visitors_b):
    """The posteriors of your two pages' conversion rates. They overlap, so either page may be the
    better one."""
    axes, share = figure.subplots(), (sales_a + sales_b) / (visitors_a + visitors_b)
    theta = np.linspace(0.3 * share, min(1.8 * share, 0.99), 300)
    for name, sales, visitors in (("A", sales_a, visitors_a), ("B", sales_b, visitors_b)):
        logs = sales * np.log(theta) + (visitors - sales) * np.log1p(-theta)
        density = np.exp(logs - logs.max())
        axes.fill_between(theta, density / density.sum(), alpha=0.5, label=f"page {name}")
    axes.set(xlabel="conversion rate", yticks=[], ylim=0)
    axes.legend()
