import numpy as np

from bayeslab import (
    Choice,
    Formula,
    Number,
    ask,
    assert_close,
    assert_drawn,
    assert_plausible,
    function,
    plot,
    simulation,
)


def numbers(rng):
    sown, tray = rng.integers(25, 70), rng.integers(8, 17)
    share = rng.uniform(0.68, 0.88)
    return {
        "seeds_sown": sown,
        "seeds_sprouted": round(share * sown),
        "sprouting_prior": (int(rng.integers(2, 5)), int(rng.integers(2, 5))),
        "tray_size": tray,
        "tray_sprouted": round((share - rng.uniform(0.25, 0.4)) * tray),
    }


def trials(rng):
    n = rng.integers(6, 30)
    alpha, beta = rng.integers(2, 12, size=2) / 2
    return {"m": rng.integers(3, 13), "k": rng.integers(1, n), "n": n, "alpha": alpha, "beta": beta}


def one_new_trial(rng):
    return trials(rng) | {"m": 1}


def long_record(rng):
    return trials(rng) | {"k": rng.integers(60, 240), "n": rng.integers(300, 400)}


def assert_close_to_integral(got, want):
    """Leaves room for integrating over theta numerically."""
    assert_close(got, want, rel=1e-4, abs=1e-5)


@function(
    trials,
    points=2,
    edges={"one new trial": one_new_trial, "hundreds of past trials": long_record},
    seconds=10,
)
def test_predictive_pmf(got, want):
    """The posterior predictive probabilities"""
    assert_close_to_integral(got, want)


@function(trials)
def test_plug_in_pmf(got, want):
    """The plug-in probabilities"""
    assert_close(got, want)


def visibly_different(rng):
    n = rng.integers(6, 12)
    return trials(rng) | {"m": rng.integers(12, 20), "k": rng.integers(1, n), "n": n}


@plot(visibly_different, builds_on=["predictive_pmf", "plug_in_pmf"], seconds=10)
def test_plot_predictive(got, want):
    """Draw the predictive beside the plug-in"""
    assert_drawn(got, want, axis_labels="xy", legend=True, names=["", "plug"], same_axes=True)


test_full_tray_chance = ask(
    "The chance that your whole tray sprouts", Number(digits=3), builds_on=["predictive_pmf"]
)


@function(
    trials,
    builds_on=["predictive_pmf", "plug_in_pmf"],
    seconds=10,
    returns=["predictive", "plug-in"],
)
def test_predictive_variances(got, want):
    """The variances of the two predictions"""
    assert_close(got, want, rel=1e-3)


test_tray_variances = ask(
    "The two variances for your tray",
    Number(digits=3, size=2),
    builds_on=["predictive_pmf", "plug_in_pmf", "predictive_variances"],
)
test_variance_ratio_formula = ask(
    "The ratio of the variances", Formula({"m": (2, 30), "a": (1, 20), "b": (1, 20)})
)


def little_data(rng):
    """A wide posterior, far from its prior, puts every shortcut far from the predictive."""
    n = rng.integers(5, 9)
    return {
        "m": rng.integers(25, 41),
        "k": n - rng.integers(1, 3),
        "n": n,
        "alpha": rng.integers(1, 3),
        "beta": rng.integers(4, 7),
        "size": rng.integers(20, 26) * 100,
    }


@simulation(little_data, points=2, draws="size")
def test_simulate_predictive(got, want):
    """Simulate the posterior predictive"""
    assert_plausible(got, want)


def new_count(rng):
    case = trials(rng)
    return {"observed": rng.integers(1, case["m"])} | case


def all_succeed(rng):
    case = trials(rng)
    return {"observed": case["m"]} | case


@function(
    new_count,
    points=2,
    edges={
        "no new successes": lambda rng: new_count(rng) | {"observed": 0},
        "no new failures": all_succeed,
    },
    builds_on=["predictive_pmf"],
    seconds=10,
    returns=["lower", "upper"],
)
def test_predictive_tails(got, want):
    """The two tails of a predictive check"""
    assert_close_to_integral(got, want)


test_tray_lower_tail = ask(
    "The lower tail for your tray",
    Number(digits=3),
    builds_on=["predictive_pmf", "predictive_tails"],
)
test_predictive_check_choice = ask("What a small tail means", Choice())


def picture(figure, seeds_sown, seeds_sprouted, tray_size):
    """Your tray under three values of θ that your seeds leave plausible. The posterior predictive
    averages such Binomials over every θ."""
    from math import comb

    axes, counts = figure.subplots(), np.arange(tray_size + 1)
    ways, share = np.array([comb(tray_size, j) for j in counts]), seeds_sprouted / seeds_sown
    reach = 1.5 * np.sqrt(share * (1 - share) / seeds_sown)
    for shift in (-1, 0, 1):
        theta = min(share + shift * reach, 0.99)
        chances = ways * theta**counts * (1 - theta) ** (tray_size - counts)
        axes.bar(counts + shift / 4, chances, 0.25, label=f"θ = {theta:.2f}")
    axes.set(xlabel="seeds that sprout in the tray", ylabel="probability")
    axes.locator_params("x", integer=True)
    axes.legend()
