import numpy as np

from bayeslab import Choice, Formula, Number, ask, assert_close, assert_drawn, function, plot


def numbers(rng):
    nitrate = (rng.uniform(25, 45) + rng.uniform(1.2, 5) * rng.normal(size=10)).round(2)
    centre, spread = float(nitrate.mean()), float(nitrate.std())
    return {
        "nitrate": nitrate,
        "mu_limits": (round(centre - 1.7 * spread, 1), round(centre + 1.7 * spread, 1)),
        "sigma_limits": (round(0.3 * spread, 2), round(3.4 * spread, 1)),
        "model_parameters": rng.integers(9, 13),
        "axis_points": rng.integers(15, 41),
        "evaluations_per_second": rng.integers(1, 10) * 1_000_000,
    }


def even_grid(low, high, points):
    """Rounded for reading, yet evenly spaced."""
    return (round(low, 2) + round((high - low) / (points - 1), 2) * np.arange(points)).round(2)


def sample(rng):
    standard = rng.normal(size=rng.integers(4, 9))
    standard = (standard - standard.mean()) / standard.std()
    return (rng.uniform(-5, 20) + rng.uniform(1.5, 4) * standard).round(1)


def ranges_around(rng, y):
    """Off centre, so that the grid's mean of mu is not the sample mean."""
    mu_range = y.mean() + y.std() * np.array([-rng.uniform(0.6, 1), rng.uniform(1.1, 1.6)])
    sigma_range = y.std() * np.array([rng.uniform(0.4, 0.7), rng.uniform(2, 3)])
    return tuple(mu_range.round(1).tolist()), tuple(sigma_range.round(1).tolist())


def on_grids(rng, y, rows, columns):
    mu_range, sigma_range = ranges_around(rng, y)
    return {
        "y": y,
        "mu_grid": even_grid(*mu_range, rows),
        "sigma_grid": even_grid(*sigma_range, columns),
    }


def small_grid(rng):
    # Unequal sizes expose a mix-up of the axes.
    rows, columns = rng.choice([4, 5, 6, 7], size=2, replace=False)
    return on_grids(rng, sample(rng), rows, columns)


def underflowing(rng):
    return on_grids(rng, rng.normal(5e6, 1e6, size=65).round(-3), 4, 5)


@function(small_grid, points=3, edges={"a likelihood that underflows": underflowing}, seconds=5)
def test_joint_grid_weights(got, want):
    """The joint posterior on a grid"""
    assert_close(got, want)


@plot(
    lambda rng: on_grids(rng, sample(rng), 16, 20),
    builds_on=["joint_grid_weights"],
    seconds=10,
)
def test_plot_joint_posterior(got, want):
    """Draw the joint posterior"""
    assert_drawn(got, want, axis_labels="xy", legend=False)


def weight_table(rng):
    rows, columns = rng.choice([3, 4, 5], size=2, replace=False)
    shares = rng.dirichlet(np.full(rows * columns, 3))
    return rng.multinomial(1000, shares).reshape(rows, columns) / 1000


def table_and_parameter(rng):
    return {"weights": weight_table(rng), "parameter": str(rng.choice(["mu", "sigma"]))}


@function(table_and_parameter, count=16)
def test_grid_marginal(got, want):
    """A marginal posterior"""
    assert_close(got, want)


def table_and_grids(rng):
    weights = weight_table(rng)
    rows, columns = weights.shape
    return {
        "weights": weights,
        "mu_grid": even_grid(rng.uniform(-5, 5), rng.uniform(8, 15), rows),
        "sigma_grid": even_grid(rng.uniform(0.3, 1), rng.uniform(2, 6), columns),
    }


@function(table_and_grids, returns=["mu", "sigma"])
def test_grid_joint_mode(got, want):
    """The joint mode"""
    assert_close(got, want)


@function(
    small_grid,
    points=2,
    count=8,
    builds_on=["joint_grid_weights", "grid_marginal"],
    returns=["mean of mu", "sd of mu", "mean of sigma", "sd of sigma"],
)
def test_grid_moments(got, want):
    """Posterior means and standard deviations"""
    assert_close(got, want, abs=1e-9)


test_nitrate_mu_sd = ask(
    "Your posterior standard deviation of the mean",
    Number(digits=3),
    builds_on=["joint_grid_weights", "grid_marginal", "grid_moments"],
)
test_nitrate_mode_sigma = ask(
    "Your sigma at the joint mode",
    Number(digits=3),
    builds_on=["joint_grid_weights", "grid_joint_mode"],
)
test_mode_sigma_formula = ask("Sigma at the exact mode", Formula({"n": (2, 30), "ss": (1, 90)}))


def coarse_grid(rng):
    y = sample(rng)
    mu_range, sigma_range = ranges_around(rng, y)
    return {"y": y, "mu_range": mu_range, "sigma_range": sigma_range, "points": rng.integers(3, 6)}


@function(
    coarse_grid,
    count=8,
    builds_on=["joint_grid_weights", "grid_marginal", "grid_moments"],
    seconds=5,
)
def test_refinement_change(got, want):
    """Check a grid by refining it"""
    assert_close(got, want, abs=1e-9)


test_refinement_choice = ask("What refining shows", Choice())
test_full_grid_days = ask("The days that a full grid takes", Number(digits=3))


def picture(figure, nitrate, mu_limits, sigma_limits):
    """Each point of the grid on the left is one Normal curve on the right. The posterior favours
    the points whose curves make your measurements, the black ticks, most likely."""
    plane, line = figure.subplots(1, 2, width_ratios=[2, 3])
    mus, sigmas = np.linspace(*mu_limits, 11), np.linspace(*sigma_limits, 11)
    plane.plot(*np.meshgrid(mus, sigmas), ".", color="lightgrey")
    y = np.linspace(2 * mus[0] - mus[5], 2 * mus[-1] - mus[5], 300)
    for mu, sigma in ((mus[2], sigmas[1]), (mus[5], sigmas[3]), (mus[8], sigmas[8])):
        (curve,) = line.plot(y, np.exp(-(((y - mu) / sigma) ** 2) / 2) / sigma)
        plane.plot(mu, sigma, "o", color=curve.get_color())
    line.plot(nitrate, np.zeros(len(nitrate)), "|", color="black", markersize=14)
    plane.set(xlabel="μ", ylabel="σ")
    line.set(xlabel="nitrate", yticks=[])
