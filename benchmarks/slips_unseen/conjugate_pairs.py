import numpy as np
from scipy import stats


def beta_after_batches(successes, trials, alpha, beta):
    rows = [[alpha, beta]]
    for i in range(len(successes)):
        failures = trials[i] - successes[i]
        alpha = alpha + successes[i]
        beta = beta + failures
        rows.append([alpha, beta])
    return np.array(rows)


def gamma_poisson_update(counts, exposures, shape, rate):
    new_shape = shape + np.sum(counts)
    new_rate = rate + np.sum(exposures)
    return new_shape, new_rate


def poisson_rate_above(threshold, counts, exposures, shape, rate):
    a, b = gamma_poisson_update(counts, exposures, shape, rate)
    below = stats.gamma.cdf(threshold, a, scale=1 / b)
    return 1 - below


def normal_normal_update(x, sigma2, mu0, tau2):
    n = len(x)
    precision = 1 / tau2 + n / sigma2
    post_var = 1 / precision
    post_mean = post_var * (mu0 / tau2 + np.sum(x) / sigma2)
    return post_mean, post_var


def dirichlet_posterior_mean(counts, alphas):
    updated = alphas + counts
    total = updated.sum()
    return updated / total
