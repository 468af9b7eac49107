"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import stats

claimed_rate = 0.5
lighter_successes = 3
lighter_trials = 12
capped_goal = 5
capped_limit = 30
capped_stop = 28


def binomial_p_value(k, n, theta0):
    return stats.binomtest(k, n, theta0, alternative="less").pvalue


def negative_binomial_p_value(k, n, theta0):
    return stats.nbinom(k, theta0, loc=k).sf(n - 1)


fixed_trials_p = f"{binomial_p_value(lighter_successes, lighter_trials, claimed_rate):.3g}"
fixed_successes_p = (
    f"{negative_binomial_p_value(lighter_successes, lighter_trials, claimed_rate):.2e}"
)


def beta_posterior(k, n, alpha, beta):
    return alpha + k, beta + n - k


lighter_interval = stats.beta(*beta_posterior(lighter_successes, lighter_trials, 1, 1)).interval(
    0.95
)
stopping_rule_effect = "c"


def capped_design_pmf(r, n_max, theta):
    n = np.arange(r, n_max + 1)
    length = stats.nbinom(r, theta, loc=r)
    pmf = pd.Series(length.pmf(n), index=n)
    pmf[n_max] += length.sf(n_max)
    return pmf


capped_posterior = beta_posterior(capped_goal, capped_stop, 1, 1)
capped_p = (
    f"{capped_design_pmf(capped_goal, capped_limit, claimed_rate).loc[capped_stop:].sum():.3g}"
)
why_capped_is_harder = "c"


def simulate_error_rates(r, n_max, theta0, level, reps, rng):
    by_p_value = by_posterior = 0
    for _ in range(reps):
        totals = stats.bernoulli.rvs(theta0, size=n_max, random_state=rng).cumsum()
        n = min(np.searchsorted(totals, r) + 1, n_max)
        k = totals[n - 1]
        by_p_value += binomial_p_value(k, n, theta0) <= level
        by_posterior += stats.beta(*beta_posterior(k, n, 1, 1)).cdf(theta0) > 1 - level
    return by_p_value / reps, by_posterior / reps


bayes_error_rate = "b"
