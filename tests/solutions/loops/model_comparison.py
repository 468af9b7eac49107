import math
import statistics

import numpy as np

tree_log_lik = np.array(
    [[-1.2, -0.9, -2.1], [-1.0, -1.4, -4.0], [-1.5, -1.1, -2.8], [-1.1, -1.8, -1.9]]
)
curve_a = np.array([-1.3, -2.9, -1.1, -4.2, -1.8, -2.2])
curve_b = np.array([-1.6, -3.0, -1.0, -5.1, -2.3, -2.4])


def importance_weights(log_target, log_proposal):
    logs = [log_target[s] - log_proposal[s] for s in range(len(log_target))]
    top = max(logs)
    weights = [math.exp(value - top) for value in logs]
    total = sum(weights)
    return [weight / total for weight in weights]


def importance_size(weights):
    return sum(weights) ** 2 / sum(weight**2 for weight in weights)


heavy_draw_formula = "(S - 1 + w)^2 / (S - 1 + w^2)"


def normal_log_lik(y, mu, sigma):
    rows = []
    for s in range(len(mu)):
        constant = math.log(sigma[s] * math.sqrt(2 * math.pi))
        rows.append([-0.5 * ((value - mu[s]) / sigma[s]) ** 2 - constant for value in y])
    return rows


def columns(log_lik):
    return [[float(row[i]) for row in log_lik] for i in range(len(log_lik[0]))]


def log_mean(logs):
    top = max(logs)
    return top + math.log(sum(math.exp(value - top) for value in logs) / len(logs))


def pointwise_lppd(log_lik):
    return [log_mean(column) for column in columns(log_lik)]


def waic_estimate(log_lik):
    penalty = 0
    for column in columns(log_lik):
        penalty += statistics.variance(column)
    return sum(pointwise_lppd(log_lik)) - penalty, penalty


tree_waic = round(waic_estimate(tree_log_lik)[0], 2)


def pointwise_loo(log_lik):
    return [-log_mean([-value for value in column]) for column in columns(log_lik)]


def loo_sizes(log_lik):
    sizes = []
    for column in columns(log_lik):
        sizes.append(importance_size(importance_weights([0] * len(column), column)))
    return sizes


tree_loo = round(sum(pointwise_loo(tree_log_lik)), 2)
small_loo_size_meaning = "b"


def compare_scores(first, second):
    gaps = [float(first[i] - second[i]) for i in range(len(first))]
    return sum(gaps), math.sqrt(len(gaps)) * statistics.stdev(gaps)


gap, error = compare_scores(curve_a, curve_b)
curve_advantage = round(gap / error, 2)
