"""Model-written from the statement alone, with vectorized NumPy."""

import numpy as np
from scipy import optimize, special, stats

expert_mean = 0.55
expert_sd = 0.12
sprouted = 8
sown = 10
viable_rate = 0.6


def beta_from_moments(mean, sd):
    return np.array([mean, 1 - mean]) * (mean * (1 - mean) / sd**2 - 1)


def beta_from_quantiles(lower, upper, mass):
    tails = 0.5 + np.array([-0.5, 0.5]) * mass
    guess = beta_from_moments((lower + upper) / 2, (upper - lower) / np.ptp(special.ndtri(tails)))
    fit = optimize.least_squares(
        lambda logs: stats.beta.ppf(tails, *np.exp(logs)) - [lower, upper],
        np.log(np.clip(guess, 1.5, 60)),
    )
    return np.exp(fit.x)


def log_odds_density(phi, a, b):
    return np.exp(a * phi - (a + b) * np.logaddexp(0, phi) - special.betaln(a, b))


def prior_predictive_tail(k, n, a, b):
    j = np.arange(k, n + 1)
    return np.exp(
        special.betaln(a + j, b + n - j) - special.betaln(a, b) - special.betaln(j + 1, n - j + 1)
    ).sum() / (n + 1)


def simulate_prior_counts(n, mu, sd, size, rng):
    return (rng.logistic(size=(size, n)) < rng.normal(mu, sd, (size, 1))).sum(axis=1)


def prior_sensitivity(k, n, priors, threshold):
    a, b = (np.array(priors) + np.array([k, n - k])).T
    return special.betainc(b, a, 1 - threshold)


expert_prior = beta_from_moments(expert_mean, expert_sd)
jeffreys_poisson = "t * (r * t)**(-1/2)"
flat_prior_meaning = "b"
expert_surprise = prior_predictive_tail(sprouted, sown, *expert_prior)
viable_chances = prior_sensitivity(sprouted, sown, [(1, 1), (0.5, 0.5), (10, 10)], viable_rate)
