"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import integrate, optimize, special, stats

expert_mean = 0.55
expert_sd = 0.12
sprouted = 8
sown = 10
viable_rate = 0.6


def beta_from_moments(mean, sd):
    strength = optimize.brentq(lambda s: stats.beta.std(mean * s, (1 - mean) * s) - sd, 1e-6, 1e6)
    return mean * strength, (1 - mean) * strength


expert_prior = [f"{v:.3g}" for v in beta_from_moments(expert_mean, expert_sd)]


def beta_from_quantiles(lower, upper, mass):
    targets = np.array([1 - mass, 1 + mass]) / 2

    def misses(pair):
        return stats.beta.cdf([lower, upper], *pair) - targets

    fit = optimize.least_squares(misses, [5, 5], bounds=(0.1, 200))
    assert np.abs(misses(fit.x)).max() < 0.001
    return fit.x


def log_odds_density(phi, a, b):
    return stats.beta(a, b).pdf(special.expit(phi)) * stats.logistic.pdf(phi)


jeffreys_poisson = "sqrt(t / r)"
flat_prior_meaning = "b"


def prior_predictive_tail(k, n, a, b):
    return integrate.quad(lambda t: stats.binom.sf(k - 1, n, t) * stats.beta.pdf(t, a, b), 0, 1)[0]


expert_surprise = (
    f"{prior_predictive_tail(sprouted, sown, *beta_from_moments(expert_mean, expert_sd)):.2f}"
)


def simulate_prior_counts(n, mu, sd, size, rng):
    theta = special.expit(stats.norm(mu, sd).rvs(size, random_state=rng))
    return pd.Series(stats.binom.rvs(n, theta, random_state=rng))


def prior_sensitivity(k, n, priors, threshold):
    return pd.Series([stats.beta(a + k, b + n - k).sf(threshold) for a, b in priors])


viable_chances = [
    f"{p:.1%}"
    for p in prior_sensitivity(sprouted, sown, [(1, 1), (0.5, 0.5), (10, 10)], viable_rate)
]
