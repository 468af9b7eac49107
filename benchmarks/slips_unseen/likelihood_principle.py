import math

import numpy as np
from scipy import stats


def binomial_p_value(k, n, theta0):
    total = 0.0
    for j in range(k + 1):
        ways = math.comb(n, j)
        total += ways * theta0**j * (1 - theta0) ** (n - j)
    return total


def negative_binomial_p_value(k, n, theta0):
    failures = n - k
    return stats.nbinom.sf(failures - 1, k, theta0)


def beta_posterior(k, n, alpha, beta):
    new_alpha = alpha + k
    new_beta = beta + n - k
    return new_alpha, new_beta


def capped_design_pmf(r, n_max, theta):
    probs = []
    for n in range(r, n_max):
        ways = math.comb(n - 1, r - 1)
        probs.append(ways * theta**r * (1 - theta) ** (n - r))
    probs.append(1 - sum(probs))
    return np.array(probs)
