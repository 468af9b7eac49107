import numpy as np
from scipy import special

from bayeslab import (
    Choice,
    Formula,
    Number,
    as_array,
    ask,
    assert_close,
    assert_drawn,
    function,
    plot,
)

INTERVALS = ["equal_tailed_interval", "wald_interval", "wilson_interval"]


def usual_level(rng):
    return float(rng.choice([0.8, 0.9, 0.95, 0.99]))


def numbers(rng):
    return {
        "crates_opened": rng.integers(10, 51),
        "crates_damaged": rng.integers(1, 5),
        "report_level": float(rng.choice([0.8, 0.85, 0.9, 0.95])),
        "true_damage_rate": round(rng.uniform(0.05, 0.25), 2),
    }


def counts(rng):
    n = rng.integers(6, 40)
    return {"k": rng.integers(1, n), "n": n, "level": usual_level(rng)}


def no_successes(rng):
    return counts(rng) | {"k": 0}


def no_failures(rng):
    case = counts(rng)
    return case | {"k": case["n"]}


def counts_and_prior(rng):
    alpha, beta = rng.integers(2, 10, size=2) / 2
    return counts(rng) | {"alpha": alpha, "beta": beta}


@function(
    counts_and_prior,
    edges={"no successes": lambda rng: counts_and_prior(rng) | {"k": 0}},
    returns=["lower", "upper"],
)
def test_equal_tailed_interval(got, want):
    """The equal-tailed credible interval"""
    assert_close(got, want, abs=5e-4)


def skewed(rng):
    """Lopsided either way, so that the shortest interval is clearly not the equal-tailed one."""
    n = rng.integers(6, 16)
    rare, weak, strong = rng.choice([1, 1, 2]), rng.choice([0.5, 1.0]), rng.integers(2, 7) / 2
    k, alpha, beta = (rare, weak, strong) if rng.random() < 0.5 else (n - rare, strong, weak)
    return {"k": k, "n": n, "alpha": alpha, "beta": beta, "level": usual_level(rng)}


def mode_at_zero(rng):
    return skewed(rng) | {"k": 0, "alpha": 1.0}


def mode_at_one(rng):
    case = skewed(rng)
    return case | {"k": case["n"], "beta": 1.0}


def mass_and_width(interval, case):
    ends = as_array(interval, (2,))
    below = special.betainc(case.alpha + case.k, case.beta + case.n - case.k, ends.clip(0, 1))
    return below[1] - below[0], ends[1] - ends[0]


@function(
    skewed,
    points=3,
    count=8,
    edges={"the mode at 0": mode_at_zero, "the mode at 1": mode_at_one},
    seconds=20,
    returns=["lower", "upper"],
)
def test_highest_density_interval(got, want, case):
    """The highest-density interval"""
    # The width is flat near its minimum, so good intervals can have quite different ends.
    mass, width = mass_and_width(got, case)
    wanted_mass, wanted_width = mass_and_width(want, case)
    assert width > 0, "The lower end should come first, and be below the upper end."
    noise = (
        " It is close. If you take it from random draws, that may be sampling noise: use a million."
    ) * bool(max(abs(mass - wanted_mass), abs(width - wanted_width)) < 0.02)
    assert abs(mass - wanted_mass) <= 0.003, f"The posterior's mass in it is not the level.{noise}"
    assert abs(width - wanted_width) <= 0.003, f"Its width is not the least possible.{noise}"


test_damage_interval = ask(
    "The inspector's equal-tailed interval",
    Number(places=3, size=2),
    builds_on=["equal_tailed_interval"],
)
test_damage_shortest_width = ask(
    "The width of her highest-density interval",
    Number(within=0.003),
    builds_on=["highest_density_interval"],
)
test_no_damage_upper_formula = ask(
    "The upper end when nothing is damaged", Formula({"n": (2, 30), "level": (0.5, 0.99)})
)


def assert_close_with_tabled_z(got, want):
    """Leaves room for a z from a table, such as 1.96."""
    assert_close(got, want, abs=2e-4)


def middling_counts(rng):
    n = rng.integers(24, 80)
    return counts(rng) | {"k": rng.integers(n // 3, 2 * n // 3), "n": n}


def one_success(rng):
    return counts(rng) | {"k": 1}


@function(
    middling_counts,
    edges={"no successes": no_successes, "an end below 0": one_success},
    returns=["lower", "upper"],
)
def test_wald_interval(got, want):
    """The Wald interval"""
    assert_close_with_tabled_z(got, want)


@function(
    counts,
    edges={"no successes": no_successes, "no failures": no_failures},
    returns=["lower", "upper"],
)
def test_wilson_interval(got, want):
    """The Wilson interval"""
    assert_close_with_tabled_z(got, want)


def design(rng):
    theta = round(rng.uniform(0.04, 0.96), 2)
    return {"n": rng.integers(5, 21), "theta": theta, "level": usual_level(rng)}


@function(
    design,
    points=2,
    count=10,
    builds_on=INTERVALS,
    seconds=5,
    returns=["credible", "Wald", "Wilson"],
)
def test_interval_coverages(got, want):
    """The exact coverage of three intervals"""
    assert_close(got, want)


def designs(rng):
    thetas = (rng.uniform(0.02, 0.08) + 0.13 * np.arange(8)).round(3)
    return {"n": rng.integers(6, 11), "thetas": thetas, "level": float(rng.choice([0.8, 0.9]))}


@plot(designs, builds_on=[*INTERVALS, "interval_coverages"], seconds=10)
def test_plot_coverage(got, want):
    """Draw coverage against the true rate"""
    assert_drawn(got, want, axis_labels="xy", legend=True, names=["credible", "Wald", "Wilson"])


test_inspection_coverages = ask(
    "The three coverages for the inspection",
    Number(places=3, size=3),
    builds_on=[*INTERVALS, "interval_coverages"],
)
test_credible_meaning_choice = ask("What a credible interval promises", Choice())


def picture(figure):
    """Two intervals that each hold 80% of one lopsided posterior. The first leaves equal areas
    outside. The second takes the highest part of the curve, and is shorter."""
    theta = np.linspace(0, 0.8, 800)
    density = theta * (1 - theta) ** 7
    below = density.cumsum() / density.sum()
    higher = np.array([density[density >= height].sum() for height in density]) / density.sum()
    inside = {"equal-tailed": abs(below - 0.5) < 0.4, "highest-density": higher < 0.8}
    for axes, title in zip(figure.subplots(1, 2), inside, strict=True):
        axes.plot(theta, density)
        axes.fill_between(theta, density, where=inside[title], alpha=0.4)
        axes.set(title=title, xlabel="θ", yticks=[], ylim=0)
