"""Model-written from the statement alone, with plain loops."""

import math

claimed_rate = 0.5
lighter_successes = 3
lighter_trials = 12
capped_goal = 5
capped_limit = 30
capped_stop = 28


def binomial_p_value(k, n, theta0):
    total = 0
    for j in range(k + 1):
        total += math.comb(n, j) * theta0**j * (1 - theta0) ** (n - j)
    return total


def negative_binomial_p_value(k, n, theta0):
    total = 0
    for m in range(k, n):
        total += math.comb(m - 1, k - 1) * theta0**k * (1 - theta0) ** (m - k)
    return 1 - total


fixed_trials_p = binomial_p_value(lighter_successes, lighter_trials, claimed_rate)
fixed_successes_p = negative_binomial_p_value(lighter_successes, lighter_trials, claimed_rate)


def beta_posterior(k, n, alpha, beta):
    return alpha + k, beta + n - k


def beta_cdf(x, a, b):
    return 1 - binomial_p_value(a - 1, a + b - 1, x)


def beta_quantile(q, a, b):
    low = 0
    high = 1
    while high - low > 1e-9:
        middle = (low + high) / 2
        if beta_cdf(middle, a, b) < q:
            low = middle
        else:
            high = middle
    return low


asha_a, asha_b = beta_posterior(lighter_successes, lighter_trials, 1, 1)
lighter_interval = [beta_quantile(0.025, asha_a, asha_b), beta_quantile(0.975, asha_a, asha_b)]
stopping_rule_effect = "c"


def capped_design_pmf(r, n_max, theta):
    chances = []
    for n in range(r, n_max):
        chances.append(math.comb(n - 1, r - 1) * theta**r * (1 - theta) ** (n - r))
    chances.append(1 - sum(chances))
    return chances


capped_posterior = list(beta_posterior(capped_goal, capped_stop, 1, 1))
cara_pmf = capped_design_pmf(capped_goal, capped_limit, claimed_rate)
capped_p = sum(cara_pmf[capped_stop - capped_goal :])
why_capped_is_harder = "c"


def simulate_error_rates(r, n_max, theta0, level, reps, rng):
    p_rejections = 0
    bayes_rejections = 0
    for _ in range(reps):
        k = 0
        n = 0
        while k < r and n < n_max:
            n += 1
            if rng.random() < theta0:
                k += 1
        if binomial_p_value(k, n, theta0) <= level:
            p_rejections += 1
        a, b = beta_posterior(k, n, 1, 1)
        if beta_cdf(theta0, a, b) > 1 - level:
            bayes_rejections += 1
    return p_rejections / reps, bayes_rejections / reps


bayes_error_rate = "b"
