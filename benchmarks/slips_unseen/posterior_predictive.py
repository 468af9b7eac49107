import numpy as np
from scipy import stats


def predictive_pmf(m, k, n, alpha, beta):
    a = alpha + k
    b = beta + n - k
    counts = np.arange(m + 1)
    return stats.betabinom.pmf(counts, m, a, b)


def plug_in_pmf(m, k, n, alpha, beta):
    theta = (alpha + k) / (alpha + beta + n)
    probs = [stats.binom.pmf(j, m, theta) for j in range(m + 1)]
    return np.array(probs)


def pmf_variance(pmf):
    counts = np.arange(len(pmf))
    mean = np.sum(counts * pmf)
    second = np.sum(counts**2 * pmf)
    return second - mean**2


def predictive_variances(m, k, n, alpha, beta):
    full = predictive_pmf(m, k, n, alpha, beta)
    plug = plug_in_pmf(m, k, n, alpha, beta)
    return pmf_variance(full), pmf_variance(plug)


def predictive_tails(observed, m, k, n, alpha, beta):
    pmf = predictive_pmf(m, k, n, alpha, beta)
    lower = np.sum(pmf[:observed + 1])
    upper = np.sum(pmf[observed:])
    return lower, upper
