import numpy as np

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


def numbers(rng):
    recipes = rng.integers(-4, 5, (8, 3)) / 2
    effects = rng.permutation([rng.uniform(1.2, 2.5), -rng.uniform(0.8, 1.8), 0])
    return {
        "recipes": recipes,
        "rises": (recipes @ effects + rng.normal(0, 1, 8)).round(1),
        "noise_variance": round(rng.uniform(1.2, 2.2), 2),
        "laplace_scale": round(rng.uniform(0.4, 0.8), 2),
    }


def shrinking(rng):
    t = round(rng.uniform(0.5, 3), 1)
    return {"z": round(t * rng.uniform(-3, 3), 2), "t": t}


def on_threshold(rng):
    t = shrinking(rng)["t"]
    return {"z": t * rng.choice([-1, 1]), "t": t}


def small(rng, sign):
    return {"z": sign * round(rng.uniform(0.4, 0.9), 2), "t": round(rng.uniform(0.1, 0.3), 2)}


@function(
    shrinking,
    count=16,
    edges={
        "z on the threshold": on_threshold,
        "t = 0": lambda rng: shrinking(rng) | {"t": 0.0},
        "z between 0 and 1": lambda rng: small(rng, 1),
        "z between -1 and 0": lambda rng: small(rng, -1),
    },
)
def test_soft_threshold(got, want):
    """The soft threshold"""
    assert_close(got, want, abs=1e-3)


def axis(rng):
    return {"zs": np.linspace(-5, 5, 21), "t": round(rng.uniform(1.2, 2.8), 1)}


@plot(axis, count=1, builds_on=["soft_threshold"])
def test_plot_threshold_rules(got, want):
    """Lasso against ridge"""
    assert_drawn(got, want, names=["lasso", "ridge"])


def sample(rng, centres=(1, 4)):
    centre = rng.choice([-1, 1, 1, 1]) * rng.uniform(*centres)
    noise = rng.normal(0, 1.5, rng.integers(4, 10))
    return {
        "x": (centre + noise - noise.mean()).round(1),
        "sigma2": round(rng.uniform(1.5, 4), 1),
        "b": round(rng.uniform(0.3, 0.8), 2),
    }


@function(
    sample,
    points=2,
    edges={"a sample mean near zero": lambda rng: sample(rng, centres=(0.05, 0.15))},
    builds_on=["soft_threshold"],
)
def test_laplace_map_mean(got, want):
    """The MAP of a mean under a Laplace prior"""
    assert_close(got, want, abs=1e-3)


test_laplace_dead_zone = ask(
    "Where the MAP of a mean is zero", Formula({"n": (2, 50), "sigma2": (0.5, 9), "b": (0.2, 4)})
)


def regression(rng):
    """Three correlated columns of unequal length, one of which has no effect."""
    n = rng.integers(6, 9)
    X = (rng.normal(size=(n, 3)) + 0.6 * rng.normal(size=(n, 1))) * rng.uniform(0.6, 1.6, 3)
    effects = rng.permutation([rng.uniform(1, 3), -rng.uniform(1, 3), 0])
    y = X @ effects + rng.normal(0, 0.7, n)
    return {"X": X.round(1), "y": y.round(1), "lam": round(rng.uniform(1.2, 3), 1)}


def candidate(rng):
    return regression(rng) | {"beta": rng.uniform(-2, 2, 3).round(1)}


@function(candidate, count=8)
def test_lasso_objective(got, want):
    """The lasso's objective"""
    assert_close(got, want)


test_bakery_penalty = ask("The bakery's penalty", Number(digits=3))


def update(rng):
    case = candidate(rng)
    # Mostly a positive effect, so that a threshold that fails on negatives still shows some work.
    strongest = np.argmax(case["X"].T @ case["y"])
    return case | {"j": strongest if rng.random() < 0.6 else rng.integers(3)}


@function(
    update,
    points=2,
    count=10,
    edges={"a very large penalty": lambda rng: update(rng) | {"lam": 500.0}},
    builds_on=["soft_threshold"],
)
def test_lasso_coordinate(got, want):
    """The best value of one coefficient"""
    assert_close(got, want, abs=1e-3)


def repeated_column(rng):
    case = regression(rng)
    case["X"][:, 2] = case["X"][:, 0]
    return case


@np.errstate(over="ignore", invalid="ignore")  # faulty sweeps can diverge
def objective(beta, case):
    residuals = np.array(case.y) - np.array(case.X) @ beta
    return residuals @ residuals / 2 + case.lam * np.abs(beta).sum()


@function(
    regression,
    points=3,
    count=5,
    edges={"two identical columns": repeated_column},
    builds_on=["soft_threshold", "lasso_coordinate"],
    seconds=5,
)
def test_lasso_fit(got, want, case):
    """Coordinate descent"""
    reached, least = objective(as_array(got, (3,)), case), objective(np.array(want), case)
    assert abs(reached - least) <= 1e-4 * least, (
        f"Your coefficients give L = {reached:.6g}, and the least possible is {least:.6g}."
    )


test_bakery_effects = ask(
    "The bakery's coefficients",
    Number(within=0.01, size=3),
    builds_on=["soft_threshold", "bakery_penalty", "lasso_coordinate", "lasso_fit"],
)
test_bakery_silencing_penalty = ask("The penalty that removes every coefficient", Number(digits=3))
test_lasso_zero_meaning = ask("What a MAP of exactly zero means", Choice())


def picture(figure, laplace_scale):
    """Your Laplace prior beside a Normal one with the same variance. Minus the log of a prior is
    a penalty, and only the Laplace's has a corner at zero."""
    density, penalty = figure.subplots(1, 2)
    beta = np.linspace(-4, 4, 401) * laplace_scale
    for name, cost in (
        ("Laplace", np.abs(beta) / laplace_scale),
        ("Normal", (beta / laplace_scale) ** 2 / 4),
    ):
        density.plot(beta, np.exp(-cost) / np.exp(-cost).sum(), label=name)
        penalty.plot(beta, cost)
    density.set(xlabel="coefficient β", ylabel="prior density", yticks=[])
    penalty.set(xlabel="coefficient β", ylabel="penalty", yticks=[])
    density.legend()
