"""Model-written from the statement alone, with vectorized NumPy."""

import numpy as np
from scipy import stats

claimed_rate = 0.5
lighter_successes = 3
lighter_trials = 12
capped_goal = 5
capped_limit = 30
capped_stop = 28


def binomial_p_value(k, n, theta0):
    return stats.binom.pmf(np.arange(k + 1), n, theta0).sum()


def negative_binomial_p_value(k, n, theta0):
    return binomial_p_value(k - 1, n - 1, theta0)


def beta_posterior(k, n, alpha, beta):
    return np.add([alpha, beta], [k, n - k])


def capped_design_pmf(r, n_max, theta):
    survival = stats.binom.cdf(r - 1, np.arange(r, n_max + 1) - 1, theta)
    return -np.diff(survival, append=0)


def simulate_error_rates(r, n_max, theta0, level, reps, rng):
    totals = (rng.random((reps, n_max)) < theta0).cumsum(axis=1)
    n = np.minimum((totals < r).sum(axis=1) + 1, n_max)
    k = np.minimum(totals[:, -1], r)
    rejects = [
        stats.binom.cdf(k, n, theta0) <= level,
        stats.beta.cdf(theta0, k + 1, n - k + 1) > 1 - level,
    ]
    return np.mean(rejects, axis=1)


fixed_trials_p = binomial_p_value(lighter_successes, lighter_trials, claimed_rate)
fixed_successes_p = negative_binomial_p_value(lighter_successes, lighter_trials, claimed_rate)
lighter_interval = stats.beta.ppf(
    [0.025, 0.975], *beta_posterior(lighter_successes, lighter_trials, 1, 1)
)
stopping_rule_effect = "c"
capped_posterior = beta_posterior(capped_goal, capped_stop, 1, 1)
capped_p = capped_design_pmf(capped_goal, capped_limit, claimed_rate)[
    capped_stop - capped_goal :
].sum()
why_capped_is_harder = "c"
bayes_error_rate = "b"
