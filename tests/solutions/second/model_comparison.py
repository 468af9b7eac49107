"""Model-written, by other methods than the reference's."""

import math
import statistics

import numpy as np

tree_log_lik = np.array(
    [[-1.2, -0.9, -2.1], [-1.0, -1.4, -4.0], [-1.5, -1.1, -2.8], [-1.1, -1.8, -1.9]]
)
curve_a = np.array([-1.3, -2.9, -1.1, -4.2, -1.8, -2.2])
curve_b = np.array([-1.6, -3.0, -1.0, -5.1, -2.3, -2.4])


def importance_weights(log_target, log_proposal):
    logs = log_target - log_proposal
    return np.exp(logs - np.logaddexp.reduce(logs))


def importance_size(weights):
    return 1 / sum((w / sum(weights)) ** 2 for w in weights)


heavy_draw_formula = "1 / ((w / (w + S - 1))**2 + (S - 1) / (w + S - 1)**2)"


def normal_log_lik(y, mu, sigma):
    return [
        [-0.5 * math.log(2 * math.pi * s * s) - (x - m) ** 2 / (2 * s * s) for x in y]
        for m, s in zip(mu, sigma, strict=True)
    ]


def pointwise_lppd(log_lik):
    return [max(c) + math.log(np.mean(np.exp(c - max(c)))) for c in log_lik.T]


def waic_estimate(log_lik):
    penalty = sum(statistics.variance(column) for column in log_lik.T)
    return [sum(pointwise_lppd(log_lik)) - penalty, penalty]


tree_waic = waic_estimate(tree_log_lik)[0]


def pointwise_loo(log_lik):
    scores = []
    for column in log_lik.T:
        weights = importance_weights(-column, np.zeros(len(column)))
        scores.append(max(column) + math.log(weights @ np.exp(column - max(column))))
    return scores


def loo_sizes(log_lik):
    return [importance_size(np.exp(min(column) - column)) for column in log_lik.T]


tree_loo = sum(pointwise_loo(tree_log_lik))
small_loo_size_meaning = "b"


def compare_scores(first, second):
    d = [a - b for a, b in zip(first, second, strict=True)]
    return sum(d), math.sqrt(len(d) * statistics.variance(d))


lead, error = compare_scores(curve_a, curve_b)
curve_advantage = lead / error
