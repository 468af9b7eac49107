import numpy as np

from bayeslab import Choice, Formula, Number, ask, assert_close, function


def numbers(rng):
    quotes = rng.integers(10, 60, size=3)
    hours = rng.integers(3, 15, size=3) / 4
    pressure = int(rng.integers(45, 90))
    return {
        "bookings": 1 + rng.binomial(quotes - 2, rng.uniform(0.15, 0.45)),
        "quotes": quotes,
        "booking_prior": (int(rng.integers(2, 5)), int(rng.integers(5, 9))),
        "walk_ins": 1 + rng.poisson(hours * rng.uniform(1.5, 7)),
        "hours_watched": hours,
        "walk_in_prior": (int(rng.integers(3, 9)), int(rng.integers(2, 4))),
        "gauge_readings": rng.normal(pressure + 2, 2, size=rng.integers(3, 7)).round(1),
        "gauge_variance": round(rng.uniform(2, 9), 1),
        "pressure_prior": (pressure, round(rng.uniform(1.5, 8), 1)),
        "kernel_power": rng.integers(4, 30),
        "kernel_decay": round(rng.uniform(1.5, 9), 1),
    }


def batches(rng, count=None):
    trials = rng.integers(4, 40, size=count or rng.integers(2, 6))
    return {
        "successes": rng.integers(1, trials),
        "trials": trials,
        "alpha": rng.integers(1, 16) / 2,
        "beta": rng.integers(1, 16) / 2,
    }


def batches_without_success(rng):
    case = batches(rng)
    return case | {"successes": 0 * case["trials"]}


@function(
    batches,
    points=2,
    edges={"one batch": lambda rng: batches(rng, 1), "no successes": batches_without_success},
)
def test_beta_after_batches(got, want):
    """Update a Beta prior batch by batch"""
    assert_close(got, want)


test_booking_parameters = ask(
    "Your posterior for the booking rate",
    Number(whole=True, size=2),
    builds_on=["beta_after_batches"],
)
test_pooled_batches_choice = ask("Batches or all at once", Choice())


def spells(rng):
    exposures = rng.uniform(0.3, 3, size=rng.integers(2, 6)).round(1)
    return {
        "counts": 1 + rng.poisson(exposures * rng.uniform(0.5, 3)),
        "exposures": exposures,
        "shape": round(rng.uniform(1.2, 6), 1),
        "rate": round(rng.uniform(0.2, 3), 1),
    }


def empty_spells(rng):
    case = spells(rng)
    return case | {"counts": 0 * case["counts"]}


@function(spells, points=2, edges={"no events": empty_spells}, returns=["shape", "rate"])
def test_gamma_poisson_update(got, want):
    """Update a Gamma prior with counts and exposures"""
    assert_close(got, want)


def spells_and_threshold(rng):
    case = spells(rng)
    observed_rate = case["counts"].sum() / case["exposures"].sum()
    return {"threshold": round(observed_rate * rng.uniform(0.7, 1.3), 2)} | case


@function(spells_and_threshold, builds_on=["gamma_poisson_update"])
def test_poisson_rate_above(got, want):
    """The probability that the rate exceeds a threshold"""
    assert_close(got, want, abs=1e-3)


test_walk_in_rate_mean = ask(
    "Your posterior mean of the hourly rate", Number(digits=3), builds_on=["gamma_poisson_update"]
)


def readings(rng, count=None):
    mu0 = round(rng.uniform(-10, 20), 1)
    return {
        "x": rng.normal(mu0 + rng.uniform(-6, 6), 2, size=count or rng.integers(2, 9)).round(1),
        "sigma2": round(rng.uniform(1.5, 9), 1),
        "mu0": mu0,
        "tau2": round(rng.uniform(0.2, 6), 1),
    }


@function(
    readings,
    points=2,
    edges={"one reading": lambda rng: readings(rng, 1)},
    returns=["mean", "variance"],
)
def test_normal_normal_update(got, want):
    """Update a Normal prior on a mean"""
    assert_close(got, want, abs=1e-9)


test_pressure_posterior_sd = ask(
    "Your posterior standard deviation of the pressure",
    Number(digits=3),
    builds_on=["normal_normal_update"],
)


def categories(rng):
    kinds = rng.integers(3, 7)
    return {"counts": rng.integers(1, 25, size=kinds), "alphas": rng.integers(1, 12, kinds) / 2}


def unseen_category(rng):
    case = categories(rng)
    case["counts"][rng.integers(3)] = 0
    return case


@function(categories, edges={"a kind that was never seen": unseen_category})
def test_dirichlet_posterior_mean(got, want):
    """The posterior mean under a Dirichlet prior"""
    assert_close(got, want)


test_kernel_rate_mean = ask("The mean, read from a kernel", Number(digits=3))
test_geometric_mean_formula = ask(
    "The posterior mean for repeated tries",
    Formula({"a": (1, 9), "b": (1, 9), "n": (2, 10), "s": (11, 40)}),
)


def picture(figure, booking_prior, bookings, quotes):
    """Your prior for the booking rate, times the likelihood of your first week, gives a curve of
    the same family as the prior. Each is scaled to the same height."""
    theta, (a, b) = np.linspace(0.002, 0.998, 300), booking_prior
    prior = theta ** (a - 1) * (1 - theta) ** (b - 1)
    likelihood = theta ** bookings[0] * (1 - theta) ** (quotes[0] - bookings[0])
    curves = {"prior": prior, "× likelihood": likelihood, "∝ posterior": prior * likelihood}
    for index, (axes, title) in enumerate(zip(figure.subplots(1, 3), curves, strict=True)):
        axes.fill_between(theta, curves[title], color=f"C{index}", alpha=0.6)
        axes.set(title=title, xlabel="θ", yticks=[], ylim=0)
