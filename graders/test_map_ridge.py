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
    count, variance = rng.integers(10, 31), rng.integers(15, 41) / 10
    offset = rng.integers(18, 45) / 10
    return {
        "reading_count": count,
        "reading_mean": round(offset + rng.uniform(-1.5, 1.5) * (variance / count) ** 0.5, 2),
        "reading_variance": variance,
        "offset_prior_variances": np.array([0.1, 0.5, 1.0, 5.0, 50.0]),
        "true_offset": offset,
    }


SAMPLE = {"n": (1, 40), "xbar": (-5.0, 5.0)}
MODEL = SAMPLE | {"sigma2": (0.2, 9.0)}

test_normal_map_formula = ask("Derive the MAP", Formula(MODEL | {"tau2": (0.2, 9.0)}))
test_tight_prior_limit = ask("The MAP under a very tight prior", Formula(MODEL), points=0.5)
test_loose_prior_limit = ask("The MAP under a very loose prior", Formula(MODEL), points=0.5)


def variances(rng):
    return {"sigma2": rng.integers(15, 90) / 10, "tau2": rng.integers(3, 40) / 10}


def readings(rng, size=None):
    centre = rng.choice([-1, 1]) * rng.uniform(3, 9)
    return {"x": np.round(rng.normal(centre, 1.5, size or rng.integers(3, 9)), 1)} | variances(rng)


@function(readings, points=2, edges={"a single reading": lambda rng: readings(rng, 1)})
def test_map_normal(got, want):
    """The MAP of a Normal mean"""
    assert_close(got, want, abs=1e-3)


test_offset_maps = ask(
    "Your five MAP estimates", Number(digits=3, size=5), builds_on=["map_normal"]
)
test_ridge_minimizer_formula = ask(
    "Derive the ridge minimizer", Formula(SAMPLE | {"lam": (0.1, 20.0)})
)


@function(variances)
def test_ridge_penalty(got, want):
    """The penalty that matches a prior"""
    assert_close(got, want)


def regression(rng, rows, columns):
    """Correlated columns of unequal scale."""
    shared = rng.normal(0.5, 1, (rows, 1))
    X = (shared + 0.7 * rng.normal(size=(rows, columns))) * rng.permutation(
        np.geomspace(0.7, 2.5, columns)
    )
    y = X @ rng.uniform(-4, 4, columns) + rng.normal(size=rows)
    return {"X": np.round(X, 1), "y": np.round(y, 1)} | variances(rng)


@function(
    lambda rng: regression(rng, rng.integers(4, 8), rng.integers(2, 4)),
    points=2,
    count=8,
    edges={
        "more columns than rows": lambda rng: regression(rng, 3, 4),
        "a single column": lambda rng: regression(rng, 4, 1),
    },
    builds_on=["ridge_penalty"],
)
def test_ridge_map(got, want):
    """Ridge regression as a MAP estimate"""
    assert_close(got, want, abs=5e-3)


def repeats(rng):
    return {
        "mu": rng.choice([-1, 1]) * rng.integers(70, 110) / 10,
        "sigma2": rng.integers(14, 25),
        "tau2": rng.integers(20, 40) / 10,
        "n": rng.integers(3, 6),
        "reps": 1500,
    }


@simulation(
    repeats,
    points=3,
    count=2,
    estimates="reps",
    small=5,
    builds_on=["map_normal"],
    returns=["MLE", "MAP"],
)
def test_simulate_mse(got, want):
    """Simulate both estimators' errors"""
    assert_plausible(got, want)


test_offset_map_mses = ask(
    "The MAP's exact errors", Number(digits=4, size=5), points=2, builds_on=["map_normal"]
)
test_bias_variance_trade = ask("Bias against variance", Choice())


def number_line(rng):
    true_mu = rng.integers(30, 60) / 10
    return {
        "x": np.round(rng.normal(true_mu + 1, 1.5, rng.integers(4, 7)), 1),
        "sigma2": rng.integers(25, 50) / 10,
        "tau2_values": rng.integers([1, 5, 15], [4, 10, 30]) / 10,
        "true_mu": true_mu,
    }


@plot(number_line, points=2, builds_on=["map_normal"])
def test_plot_estimates(got, want):
    """Plot the estimates on a number line"""
    assert_drawn(
        got, want, axis_labels="x", legend=3, mark_within=0.01, either_axis=True, same_axes=True
    )


def picture(figure, reading_count, reading_mean, reading_variance, offset_prior_variances):
    """The likelihood of your readings, and three of your priors, each scaled to the same height.
    The tighter a prior is, the harder it pulls the estimate from the likelihood's peak to 0."""
    axes = figure.subplots()
    mu = np.linspace(-1.5, 1.5, 500) * abs(reading_mean)
    likelihood = np.exp(-reading_count * (mu - reading_mean) ** 2 / (2 * reading_variance))
    axes.fill_between(mu, likelihood, color="grey", alpha=0.5, label="likelihood")
    for tau2 in offset_prior_variances[::2]:
        axes.plot(mu, np.exp(-(mu**2) / (2 * tau2)), label=f"prior, τ² = {tau2:g}")
    axes.set(yticks=[], xlabel="offset μ")
    axes.legend(loc="center left")
