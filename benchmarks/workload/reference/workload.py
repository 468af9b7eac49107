"""The benchmark's answers, and one mistake for each."""

import numpy as np
from scipy import special, stats

from bayeslab import mistake


def bayes(prior, likelihood):
    joint = np.array(prior) * np.array(likelihood)
    return joint / joint.sum()


def grid(k, n, a, b):
    theta = np.linspace(0.01, 0.99, 50)
    logs = stats.binom.logpmf(k, n, theta) + stats.beta.logpdf(theta, a, b)
    return logs - special.logsumexp(logs)


def shrink(a, b, n):
    return (a + b) / (a + b + n)


def ridge(X, y, sigma, tau):
    X = np.array(X)
    return np.linalg.solve(X.T @ X + (sigma / tau) ** 2 * np.eye(3), X.T @ y)


def pvals(k, n, p):
    return stats.binom.sf(k - 1, n, p), stats.nbinom.sf(k - 1, n - k, 1 - p)


@mistake(bayes)
def joint_only(prior, likelihood):
    """The products are not normalized."""
    return np.array(prior) * np.array(likelihood)


@mistake(grid)
def peak_for_total(k, n, a, b):
    """The peak is taken for the total."""
    theta = np.linspace(0.01, 0.99, 50)
    logs = stats.binom.logpmf(k, n, theta) + stats.beta.logpdf(theta, a, b)
    return logs - logs.max()


@mistake(shrink)
def weight_of_data(a, b, n):
    """That is the data's weight."""
    return n / (a + b + n)


@mistake(ridge)
def ratio_not_squared(X, y, sigma, tau):
    """The penalty is a ratio of variances."""
    X = np.array(X)
    return np.linalg.solve(X.T @ X + sigma / tau * np.eye(3), X.T @ y)


@mistake(pvals)
def tail_without_k(k, n, p):
    """The tails leave out k itself."""
    return stats.binom.sf(k, n, p), stats.nbinom.sf(k - 1, n - k, 1 - p)
