"""Model-written from the statement alone, with vectorized NumPy."""

import numpy as np
from scipy import stats

wait_count = 100
mean_wait = 2.3
calls_prior_shape = 2
calls_prior_rate = 0.5
good_range = [0.1, 2.0]
cut_range = [0.1, 0.5]
wide_range = [0.001, 100.0]

waits_shape_formula = "n + shape"
waits_rate_formula = "n * (xbar + rate / n)"


def gamma_exponential_posterior(n, xbar, shape, rate):
    return np.array([shape, rate]) + n * np.array([1, xbar])


def first_underflow(xbar, shape, rate, grid):
    n = np.arange(1, 1000)[:, None]
    products = stats.gamma.pdf(grid, shape, scale=1 / rate) * (grid * np.exp(-grid * xbar)) ** n
    return 1 + np.argmax(~products.any(axis=1))


def normalize_log_weights(log_weights):
    return np.exp(log_weights - np.logaddexp.reduce(log_weights))


def grid_posterior(log_prior, log_likelihood, grid):
    return normalize_log_weights(log_prior(grid) + log_likelihood(grid))


def grid_summary(grid, weights, level):
    ends = np.searchsorted(weights.cumsum(), 0.5 + np.array([-0.5, 0.5]) * level)
    return np.r_[grid @ weights, grid[weights.argmax()], grid[ends]]


def diagnose_grid(grid, weights):
    if (weights[[0, -1]] > 1e-6 * weights.max()).any():
        return "too_narrow"
    sd = np.sqrt(np.cov(grid, aweights=weights, ddof=0))
    return np.where(np.diff(grid).mean() > sd, "too_coarse", "ok").item()


def summarize(limits):
    grid = np.linspace(*limits, 500)
    weights = grid_posterior(
        stats.gamma(calls_prior_shape, scale=1 / calls_prior_rate).logpdf,
        lambda t: wait_count * (np.log(t) - t * mean_wait),
        grid,
    )
    return grid_summary(grid, weights, 0.95)


a, b = gamma_exponential_posterior(wait_count, mean_wait, calls_prior_shape, calls_prior_rate)
exact_rate_summary = np.r_[a, a - 1, stats.gamma.ppf([0.025, 0.975], a)] / b
waits_to_underflow = first_underflow(
    mean_wait, calls_prior_shape, calls_prior_rate, np.linspace(*good_range, 500)
)
why_naive_fails = "c"
good_grid_centre, good_grid_interval = summarize(good_range).reshape(2, 2)
cut_grid_centre, cut_grid_interval = summarize(cut_range).reshape(2, 2)
cut_grid_effect = "c"
wide_grid_summary = summarize(wide_range)
wide_grid_effect = "d"
