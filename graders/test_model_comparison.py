import numpy as np

from bayeslab import Choice, Formula, Number, ask, assert_close, function


def numbers(rng):
    difficulty = rng.uniform(1, 4.5, 6)
    return {
        "tree_log_lik": -(0.7 + rng.uniform(0, [0.9, 1.4, 3.5], (4, 3))).round(1),
        "curve_a": -difficulty.round(1),
        "curve_b": -(difficulty + rng.normal(rng.choice([-0.3, 0.3]), 0.3, 6)).round(1),
    }


def picture(figure):
    """Draws from the proposal, each drawn with an area in proportion to its weight. Where the
    target reaches beyond the proposal, a few draws must stand for all of it."""
    axes, x = figure.subplots(), np.linspace(-3.5, 5, 200)
    draws = np.random.default_rng(3).normal(size=40)
    axes.plot(x, np.exp(-(x**2) / 2), label="proposal")
    axes.plot(x, np.exp(-((x - 1.3) ** 2) / 2), label="target")
    axes.scatter(draws, np.full(40, -0.15), 14 * np.exp(1.3 * draws), color="C1", alpha=0.5)
    axes.set(xlabel=r"$\theta$", yticks=[], ylim=(-0.35, 1.05))
    axes.legend()


def two_densities(rng, level=0):
    size = rng.integers(4, 8)
    return {
        "log_target": -(level + rng.uniform(1, 5, size)).round(2),
        "log_proposal": -rng.uniform(1, 3, size).round(2),
    }


def an_impossible_draw(rng):
    case = two_densities(rng)
    case["log_target"][rng.integers(4)] = -np.inf
    return case


@function(
    two_densities,
    points=2,
    edges={
        "log densities below -800": lambda rng: two_densities(rng, rng.integers(850, 2000)),
        "a draw that the target rules out": an_impossible_draw,
    },
)
def test_importance_weights(got, want):
    """Importance weights"""
    assert_close(got, want)


def uneven_weights(rng):
    return {"weights": (0.1 + rng.exponential(2, rng.integers(4, 9))).round(1)}


@function(uneven_weights, edges={"a weight of 0": lambda rng: {"weights": rng.permutation(5) / 2}})
def test_importance_size(got, want):
    """The effective size of weighted draws"""
    assert_close(got, want)


test_heavy_draw_formula = ask(
    "The effective size with one heavy draw", Formula({"S": (5, 200), "w": (2, 60)})
)


def normal_draws(rng, outlier=0):
    draws, centre = rng.integers(2, 4), rng.uniform(5, 20)
    y = rng.normal(centre, 2, rng.integers(4, 6))
    y[0] += outlier
    return {
        "y": y.round(1),
        "mu": rng.normal(centre, 1, draws).round(1),
        "sigma": rng.uniform(1.4, 3, draws).round(1),
    }


@function(
    normal_draws,
    count=8,
    edges={"an observation 50 standard deviations out": lambda rng: normal_draws(rng, 160)},
)
def test_normal_log_lik(got, want):
    """Pointwise log likelihoods"""
    assert_close(got, want)


def table(rng, level=0):
    draws, observations = rng.integers(5, 8), rng.integers(2, 5)
    log_lik = -0.5 - rng.exponential(rng.uniform(0.4, 1.5, observations), (draws, observations))
    log_lik[:, 0] -= level
    return {"log_lik": log_lik.round(2)}


FAR_OUT = {"log likelihoods below -800": lambda rng: table(rng, rng.integers(850, 2000))}


@function(table, points=2, count=8, edges=FAR_OUT)
def test_pointwise_lppd(got, want):
    """The log pointwise predictive density"""
    assert_close(got, want)


@function(table, points=2, count=8, builds_on=["pointwise_lppd"], returns=["elpd", "penalty"])
def test_waic_estimate(got, want):
    """WAIC"""
    assert_close(got, want)


test_tree_waic = ask(
    "WAIC for your trees", Number(places=2), builds_on=["pointwise_lppd", "waic_estimate"]
)


@function(table, points=3, count=8, edges=FAR_OUT, builds_on=["importance_weights"])
def test_pointwise_loo(got, want):
    """Leave-one-out scores"""
    assert_close(got, want)


@function(table, count=8, builds_on=["importance_weights", "importance_size"])
def test_loo_sizes(got, want):
    """How far each score can be trusted"""
    assert_close(got, want)


test_tree_loo = ask("Leave-one-out for your trees", Number(places=2), builds_on=["pointwise_loo"])
test_small_loo_size_meaning = ask("What a tiny effective size means", Choice())


def two_models(rng):
    first = -rng.uniform(0.8, 5, rng.integers(5, 9))
    return {"first": first.round(2), "second": rng.normal(first - 0.2, 0.4).round(2)}


@function(two_models, points=2, returns=["difference", "standard error"])
def test_compare_scores(got, want):
    """A difference and its standard error"""
    assert_close(got, want, abs=1e-9)


test_curve_advantage = ask("Your two growth curves", Number(places=2), builds_on=["compare_scores"])
