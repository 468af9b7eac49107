"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

wait_count = 100
mean_wait = 2.3
calls_prior_shape = 2
calls_prior_rate = 0.5
good_range = [0.1, 2.0]
cut_range = [0.1, 0.5]
wide_range = [0.001, 100.0]


waits_shape_formula = "shape + n"
waits_rate_formula = "rate + n * xbar"


def gamma_exponential_posterior(n, xbar, shape, rate):
    return shape + n, rate + n * xbar


post_shape, post_rate = gamma_exponential_posterior(
    wait_count, mean_wait, calls_prior_shape, calls_prior_rate
)
exact = stats.gamma(post_shape, scale=1 / post_rate)
peak = optimize.minimize_scalar(lambda t: -exact.logpdf(t), bounds=good_range).x
exact_rate_summary = [f"{v:.4g}" for v in (exact.mean(), peak, *exact.interval(0.95))]


def first_underflow(xbar, shape, rate, grid):
    prior = stats.gamma(shape, scale=1 / rate).pdf(grid)
    one_wait = stats.expon(scale=1 / grid).pdf(xbar)
    n = 1
    while np.any(prior * one_wait**n > 0):
        n += 1
    return n


waits_to_underflow = first_underflow(
    mean_wait, calls_prior_shape, calls_prior_rate, np.linspace(*good_range, 500)
)
why_naive_fails = "c"


def normalize_log_weights(log_weights):
    return np.exp(log_weights - special.logsumexp(log_weights))


def grid_posterior(log_prior, log_likelihood, grid):
    return special.softmax(log_prior(grid) + log_likelihood(grid))


def grid_summary(grid, weights, level):
    points = stats.rv_discrete(values=(np.arange(len(grid)), weights))
    lower, upper = points.interval(level)
    mode = pd.Series(weights, index=grid).idxmax()
    return np.average(grid, weights=weights), mode, grid[int(lower)], grid[int(upper)]


def summary_over(limits):
    grid = np.linspace(*limits, 500)
    prior = stats.gamma(calls_prior_shape, scale=1 / calls_prior_rate)
    weights = grid_posterior(
        prior.logpdf, lambda t: wait_count * stats.expon.logpdf(mean_wait, scale=1 / t), grid
    )
    return grid_summary(grid, weights, 0.95)


good_grid_centre = [f"{v:.4g}" for v in summary_over(good_range)[:2]]
good_grid_interval = summary_over(good_range)[2:]
cut_grid_centre = [f"{v:.4g}" for v in summary_over(cut_range)[:2]]
cut_grid_interval = [f"{v:.3f}" for v in summary_over(cut_range)[2:]]
cut_grid_effect = "c"
wide_grid_summary = [f"{v:.3g}" for v in summary_over(wide_range)]
wide_grid_effect = "d"


def diagnose_grid(grid, weights):
    if max(weights[0], weights[-1]) > 1e-6 * weights.max():
        return "too_narrow"
    if grid[1] - grid[0] > np.sqrt(np.cov(grid, aweights=weights, ddof=0)):
        return "too_coarse"
    return "ok"
