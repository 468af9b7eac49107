import numpy as np
from scipy import optimize, stats


def beta_from_moments(mean, sd):
    variance = sd**2
    strength = mean * (1 - mean) / variance - 1
    a = mean * strength
    b = (1 - mean) * strength
    return a, b


def beta_from_quantiles(lower, upper, mass):
    tail = (1 - mass) / 2

    def misses(logs):
        a, b = np.exp(logs)
        return [stats.beta.cdf(lower, a, b) - tail, stats.beta.sf(upper, a, b) - tail]

    start = beta_from_moments((lower + upper) / 2, (upper - lower) / 4)
    result = optimize.least_squares(misses, np.log(start))
    a, b = np.exp(result.x)
    return a, b


def log_odds_density(phi, a, b):
    theta = 1 / (1 + np.exp(-phi))
    jacobian = theta * (1 - theta)
    return stats.beta.pdf(theta, a, b) * jacobian


def prior_predictive_tail(k, n, a, b):
    total = 0.0
    for j in range(k, n + 1):
        total += stats.betabinom.pmf(j, n, a, b)
    return total


def prior_sensitivity(k, n, priors, threshold):
    chances = []
    for a, b in priors:
        chance = stats.beta.sf(threshold, a + k, b + n - k)
        chances.append(chance)
    return chances
