import numpy as np
from scipy import stats


def gamma_point_estimates(shape, rate):
    mean = shape / rate
    median = stats.gamma.ppf(0.5, shape, scale=1 / rate)
    mode = max((shape - 1) / rate, 0)
    return mean, median, mode


def binomial_map(k, n, alpha, beta):
    a = alpha + k
    b = beta + n - k
    if a <= 1:
        return 0.0
    if b <= 1:
        return 1.0
    return (a - 1) / (a + b - 2)


def asymmetric_estimate(shape, rate, cost_under, cost_over):
    q = cost_under / (cost_under + cost_over)
    dist = stats.gamma(shape, scale=1 / rate)
    return dist.ppf(q)


def estimate_risk(estimate, values, weights, loss):
    errors = estimate - values
    losses = loss(errors)
    return np.sum(weights * losses)


def action_risks(loss_table, probabilities):
    weighted = loss_table * probabilities
    return weighted.sum(axis=1)


def bayes_action(loss_table, probabilities):
    risks = action_risks(loss_table, probabilities)
    best = np.argmin(risks)
    return int(best)
