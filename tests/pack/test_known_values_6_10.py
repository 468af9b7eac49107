"""The references of exercises 6-10 against known figures and second methods."""

import runpy
from fractions import Fraction
from functools import cache
from math import comb, factorial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats

REFERENCES = Path(__file__).parents[2] / "reference"
TEN_READINGS = np.array(
    [
        *(5.609434159508862, 2.920031787519009, 6.5009023916129145, 6.881129432782428),
        *(1.0979296226923272, 2.395640986275364, 5.255680806334571, 4.367514815312836),
        *(4.966397684991422, 3.2939121448528397),
    ]
)


@cache
def reference(name):
    return SimpleNamespace(**runpy.run_path(str(REFERENCES / f"{name}.py")))


def formula_value(answer, **symbols):
    return eval(answer.value.replace("^", "**"), {"sqrt": np.sqrt}, symbols)


def area(function, low, high):
    return integrate.quad(function, low, high, epsabs=0)[0]


def mean_and_variance(kernel, low, high):
    total = area(kernel, low, high)
    mean = area(lambda t: t * kernel(t), low, high) / total
    return mean, area(lambda t: (t - mean) ** 2 * kernel(t), low, high) / total


def test_classic_batches():
    rows = reference("conjugate_pairs").beta_after_batches(
        np.array([3, 6, 14]), np.array([10, 20, 50]), 2, 2
    )
    assert rows.tolist() == [[2, 2], [5, 9], [11, 23], [25, 59]]


def test_classic_gamma_poisson():
    pairs = reference("conjugate_pairs")
    assert pairs.gamma_poisson_update([3], [1], 2, 1) == (5, 2)
    assert pairs.poisson_rate_above(5.1207943377, [3], [1], 2, 1) == approx(0.025)


def test_gamma_poisson_with_exposure_by_quadrature():
    counts, exposures = np.array([4, 0, 7]), np.array([1.5, 0.4, 2.2])

    def kernel(rate):
        prior = stats.gamma.pdf(rate, 2.5, scale=1 / 0.7)
        return prior * stats.poisson.pmf(counts, rate * exposures).prod()

    above = reference("conjugate_pairs").poisson_rate_above(3, counts, exposures, 2.5, 0.7)
    assert above == approx(area(kernel, 3, 20) / area(kernel, 0, 20))


def test_normal_normal_by_quadrature():
    x = np.array([3.1, 5.2, 4.4])

    def kernel(mu):
        return np.exp(-((mu - 1) ** 2) / (2 * 0.8) - ((x - mu) ** 2).sum() / (2 * 2.5))

    got = reference("conjugate_pairs").normal_normal_update(x, 2.5, 1, 0.8)
    assert got == approx(mean_and_variance(kernel, -10, 15))


def test_dirichlet_mean_agrees_with_scipy():
    got = reference("conjugate_pairs").dirichlet_posterior_mean(
        np.array([7, 0, 2]), np.array([0.5, 2, 3])
    )
    assert got == approx(stats.dirichlet.mean([7.5, 2, 5]))


def test_kernels_by_quadrature():
    pairs = reference("conjugate_pairs")
    rate_mean, _ = mean_and_variance(lambda t: t**7 * np.exp(-3 * t), 0, 40)
    assert pairs.kernel_rate_mean(7, 3).value == approx(rate_mean)

    def kernel(theta):
        return theta * (1 - theta) ** 2 * stats.geom.pmf([1, 4, 2], theta).prod()

    patch_mean, _ = mean_and_variance(kernel, 0, 1)
    assert formula_value(pairs.geometric_mean_formula, a=2, b=3, n=3, s=7) == approx(patch_mean)


def classic_grids(points):
    reach = 4 * TEN_READINGS.std() / np.sqrt(10)
    return TEN_READINGS.mean() + np.linspace(-reach, reach, points), np.linspace(0.5, 6, points)


@pytest.mark.parametrize(
    ("points", "mu_sd", "sigma_mean"),
    [(200, 0.647683108751, 2.03594663481), (500, 0.647417979147, 2.03585890741)],
)
def test_classic_grid_moments(points, mu_sd, sigma_mean):
    moments = reference("grid_2d").grid_moments(TEN_READINGS, *classic_grids(points))
    assert moments[:3] == approx((4.32885738319, mu_sd, sigma_mean))


def test_wide_grid_reaches_the_exact_moments():
    grids = np.linspace(-10, 19, 500), np.linspace(0.3, 25, 600)
    _, mu_sd, sigma_mean, sigma_sd = reference("grid_2d").grid_moments(TEN_READINGS, *grids)
    exact = 0.669443518808, 2.04293693896, 4.48154624874
    assert (mu_sd, sigma_mean, sigma_sd**2 + sigma_mean**2) == approx(exact, rel=1e-5)


def test_classic_joint_and_marginal_modes():
    grid = reference("grid_2d")
    mu_grid, sigma_grid = classic_grids(500)
    weights = grid.joint_grid_weights(TEN_READINGS, mu_grid, sigma_grid)
    _, sigma = grid.grid_joint_mode(weights, mu_grid, sigma_grid)
    assert sigma == approx(1.69038076152)
    exact = formula_value(grid.mode_sigma_formula, n=10, ss=10 * TEN_READINGS.var())
    assert exact == approx(sigma, abs=0.006)
    marginal_mode = sigma_grid[grid.grid_marginal(weights, "sigma").argmax()]
    assert marginal_mode == approx(1.77118106757, abs=0.006)


def test_refinement_is_blind_to_truncation():
    grid = reference("grid_2d")
    assert grid.refinement_change(TEN_READINGS, (4, 5), (0.5, 6), 4) > 0.05
    assert grid.refinement_change(TEN_READINGS, (4, 5), (0.5, 6), 200) < 0.001
    assert grid.moments_with(TEN_READINGS, (4, 5), (0.5, 6), 400, 400)[1] < 0.669 / 2


def test_classic_grid_cost():
    assert reference("grid_2d").full_grid_days(10, 20, 10**6).value == approx(118.5185185)


def test_classic_point_estimates():
    assert reference("point_estimates").gamma_point_estimates(5, 2) == approx(
        (2.5, 2.3354544414, 2)
    )
    assert reference("point_estimates").gamma_point_estimates(0.5, 2)[2] == 0


@pytest.mark.parametrize(
    ("model", "mode"),
    [
        ((38, 50, 2, 2), 0.75),
        ((23, 80, 2, 2), 0.292682926829),
        ((0, 5, 0.5, 0.5), 0),
        ((5, 5, 0.5, 0.5), 1),
    ],
)
def test_binomial_map(model, mode):
    assert reference("point_estimates").binomial_map(*model) == approx(mode)


@pytest.mark.parametrize(
    ("loss", "best"),
    [(np.square, 2.5), (np.abs, 2.3354544414), (lambda error: error**4, 2.82424298551)],
)
def test_each_loss_has_its_estimate(loss, best):
    assert least_risk_estimate(loss) == approx(best, abs=1e-3)


def gamma_risk(estimate, loss):
    values = np.linspace(0, 25, 50_001)
    weights = values**4 * np.exp(-2 * values)
    risk = reference("point_estimates").estimate_risk
    return risk(estimate, values, weights / weights.sum(), loss)


def least_risk_estimate(loss):
    return optimize.minimize_scalar(gamma_risk, bounds=(0, 10), args=(loss,)).x


def test_asymmetric_estimate_minimizes_the_risk():
    searched = least_risk_estimate(lambda error: np.maximum(-4 * error, error))
    assert reference("point_estimates").asymmetric_estimate(5, 2, 4, 1) == approx(searched, 1e-3)


def test_risk_of_the_mode():
    formula = reference("point_estimates").mode_risk_formula
    assert formula_value(formula, a=5, b=2) == approx(gamma_risk(2, np.square))


def test_bayes_action_can_be_best_in_no_state():
    estimates = reference("point_estimates")
    decision = np.array([[0, 10], [3, 3], [8, 0]]), np.array([0.6, 0.4])
    assert estimates.action_risks(*decision) == approx([4, 3, 4.8])
    assert estimates.bayes_action(*decision) == 1


def test_predictive_by_exact_fractions():
    def beta_function(a, b):
        return Fraction(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))

    exact = [comb(10, j) * beta_function(40 + j, 24 - j) / beta_function(40, 14) for j in range(11)]
    predictive = reference("posterior_predictive")
    assert predictive.predictive_pmf(10, 38, 50, 2, 2) == approx([float(p) for p in exact])
    tails = float(sum(exact[:5])), float(sum(exact[4:]))
    assert predictive.predictive_tails(4, 10, 38, 50, 2, 2) == approx(tails)


@pytest.mark.parametrize(
    ("model", "variances"),
    [
        ((10, 38, 50, 2, 2), (2.23469260506, 1.92043895748)),
        ((1, 38, 50, 2, 2), (0.192043895748, 0.192043895748)),
        ((10, 5, 10, 2, 38), (1.41647058824, 1.204)),
    ],
)
def test_predictive_variances(model, variances):
    predictive = reference("posterior_predictive")
    assert predictive.predictive_variances(*model) == approx(variances)
    m, k, n, alpha, beta = model
    ratio = formula_value(predictive.variance_ratio_formula, m=m, a=alpha + k, b=beta + n - k)
    assert ratio == approx(variances[0] / variances[1])


def test_simulated_predictive_has_the_classic_moments():
    simulate = reference("posterior_predictive").simulate_predictive
    draws = simulate(10, 38, 50, 2, 2, 200_000, np.random.default_rng(0))
    assert (draws.mean(), draws.var()) == approx((7.40740740741, 2.23469260506), abs=0.05)


def test_classic_equal_tailed_interval():
    got = reference("credible_intervals").equal_tailed_interval(3, 12, 1, 1, 0.95)
    assert got == approx((0.0909203945721, 0.538131539234))


@pytest.mark.parametrize(
    ("model", "ends"),
    [
        ((38, 50, 2, 2), (0.623727324301, 0.85277355928)),
        ((3, 12, 1, 1), (0.0744808882208, 0.513820682254)),
        ((8, 10, 0.5, 0.5), (0.538101591974, 0.976534494966)),
    ],
)
def test_highest_density_interval(model, ends):
    got = reference("credible_intervals").highest_density_interval(*model, 0.95)
    assert got == approx(ends, abs=1e-4)


def test_highest_density_interval_at_a_boundary():
    intervals = reference("credible_intervals")
    upper = formula_value(intervals.no_damage_upper_formula, n=12, level=0.9)
    assert stats.beta.cdf(upper, 1, 13) == approx(0.9)
    assert intervals.highest_density_interval(0, 12, 1, 1, 0.9) == approx((0, upper), abs=1e-4)


def test_confidence_intervals():
    intervals = reference("credible_intervals")
    assert intervals.wald_interval(3, 12, 0.95) == approx((0.00500450193249, 0.494995498068))
    assert intervals.wilson_interval(3, 12, 0.95) == approx((0.0889416683941, 0.532305334934))
    assert intervals.wilson_interval(38, 50, 0.95) == approx((0.625873162421, 0.85702608603))


@pytest.mark.parametrize(
    ("n", "theta", "credible", "wald"),
    [(20, 0.1, 0.956825504716, 0.876037256), (50, 0.76, 0.933615402897, 0.918600166106)],
)
def test_classic_coverages(n, theta, credible, wald):
    k = np.arange(n + 1)
    score_test_accepts = (k - n * theta) ** 2 <= stats.chi2.ppf(0.95, 1) * n * theta * (1 - theta)
    wilson = stats.binom.pmf(k, n, theta) @ score_test_accepts
    got = reference("credible_intervals").interval_coverages(n, theta, 0.95)
    assert got == approx((credible, wald, wilson))
