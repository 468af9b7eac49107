import numpy as np
from scipy import stats


def gamma_exponential_posterior(n, xbar, shape, rate):
    total_wait = n * xbar
    return shape + n, rate + total_wait


def first_underflow(xbar, shape, rate, grid):
    prior = stats.gamma.pdf(grid, shape, scale=1 / rate)
    for n in range(1, 1001):
        likelihood = grid**n * np.exp(-grid * n * xbar)
        if np.all(prior * likelihood == 0):
            return n


def normalize_log_weights(log_weights):
    shifted = log_weights - np.max(log_weights)
    weights = np.exp(shifted)
    return weights / np.sum(weights)


def grid_posterior(log_prior, log_likelihood, grid):
    log_post = log_prior(grid) + log_likelihood(grid)
    return normalize_log_weights(log_post)


def grid_summary(grid, weights, level):
    mean = np.sum(grid * weights)
    mode = grid[np.argmax(weights)]
    cdf = np.cumsum(weights)
    tail = (1 - level) / 2
    lower = grid[np.searchsorted(cdf, tail)]
    upper = grid[np.searchsorted(cdf, 1 - tail)]
    return mean, mode, lower, upper


def diagnose_grid(grid, weights):
    limit = 1e-6 * weights.max()
    if weights[0] > limit or weights[-1] > limit:
        return "too_narrow"
    mean = np.sum(grid * weights)
    sd = np.sqrt(np.sum(weights * (grid - mean) ** 2))
    step = grid[1] - grid[0]
    if step > sd:
        return "too_coarse"
    return "ok"
