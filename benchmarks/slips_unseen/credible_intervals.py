import numpy as np
from scipy import stats


def equal_tailed_interval(k, n, alpha, beta, level):
    a = alpha + k
    b = beta + n - k
    tail = (1 - level) / 2
    lower = stats.beta.ppf(tail, a, b)
    upper = stats.beta.ppf(1 - tail, a, b)
    return lower, upper


def highest_density_interval(k, n, alpha, beta, level):
    post = stats.beta(alpha + k, beta + n - k)
    left = np.linspace(0, 1 - level, 1001)
    lows = post.ppf(left)
    highs = post.ppf(np.minimum(left + level, 1))
    best = np.argmin(highs - lows)
    return lows[best], highs[best]


def wald_interval(k, n, level):
    p = k / n
    z = stats.norm.ppf((1 + level) / 2)
    se = np.sqrt(p * (1 - p) / n)
    return p - z * se, p + z * se


def wilson_interval(k, n, level):
    p = k / n
    z = stats.norm.ppf((1 + level) / 2)
    denom = 1 + z**2 / n
    centre = (p + z**2 / (2 * n)) / denom
    half = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2)) / denom
    return centre - half, centre + half


def interval_coverages(n, theta, level):
    totals = [0.0, 0.0, 0.0]
    for k in range(n + 1):
        prob = stats.binom.pmf(k, n, theta)
        credible = equal_tailed_interval(k, n, 1, 1, level)
        intervals = [credible, wald_interval(k, n, level), wilson_interval(k, n, level)]
        for i, (lower, upper) in enumerate(intervals):
            if lower <= theta <= upper:
                totals[i] += prob
    return tuple(totals)
