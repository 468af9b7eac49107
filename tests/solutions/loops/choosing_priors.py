"""Model-written from the statement alone, with plain loops."""

import math

from scipy import stats

expert_mean = 0.55
expert_sd = 0.12
sprouted = 8
sown = 10
viable_rate = 0.6


def beta_from_moments(mean, sd):
    strength = mean * (1 - mean) / sd**2 - 1
    return mean * strength, (1 - mean) * strength


expert_prior = list(beta_from_moments(expert_mean, expert_sd))


def b_for_lower_tail(a, lower, tail):
    low = 0.01
    high = 2000
    while high - low > 1e-4:
        middle = (low + high) / 2
        if stats.beta.cdf(lower, a, middle) < tail:
            low = middle
        else:
            high = middle
    return low


def beta_from_quantiles(lower, upper, mass):
    tail = (1 - mass) / 2
    low = 1
    high = 70
    while high - low > 1e-4:
        a = (low + high) / 2
        b = b_for_lower_tail(a, lower, tail)
        if 1 - stats.beta.cdf(upper, a, b) > tail:
            low = a
        else:
            high = a
    return a, b


def log_beta(a, b):
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def log_odds_density(phi, a, b):
    theta = 1 / (1 + math.exp(-phi))
    density = theta ** (a - 1) * (1 - theta) ** (b - 1) / math.exp(log_beta(a, b))
    return density * theta * (1 - theta)


jeffreys_poisson = "(t / r) ** 0.5"
flat_prior_meaning = "b"


def prior_predictive_tail(k, n, a, b):
    total = 0
    for j in range(k, n + 1):
        total += math.comb(n, j) * math.exp(log_beta(a + j, b + n - j) - log_beta(a, b))
    return total


expert_surprise = prior_predictive_tail(sprouted, sown, expert_prior[0], expert_prior[1])


def simulate_prior_counts(n, mu, sd, size, rng):
    counts = []
    while len(counts) < size:
        theta = 1 / (1 + math.exp(-rng.normal(mu, sd)))
        count = 0
        for _ in range(n):
            if rng.random() < theta:
                count += 1
        counts.append(count)
    return counts


def prior_sensitivity(k, n, priors, threshold):
    chances = []
    for a, b in priors:
        chances.append(1 - stats.beta.cdf(threshold, a + k, b + n - k))
    return chances


viable_chances = prior_sensitivity(sprouted, sown, [(1, 1), (0.5, 0.5), (10, 10)], viable_rate)
