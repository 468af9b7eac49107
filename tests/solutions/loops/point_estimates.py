"""Model-written from the statement alone, with plain loops."""

import math

import numpy as np

demand_shape = 5
demand_rate = 2
shortage_cost = 4
surplus_cost = 1
summer_chances = np.array([0.5, 0.35, 0.15])
plan_losses = np.array([[0, 30, 200], [15, 20, 90], [60, 60, 65], [10, 55, 150]])


def gamma_cdf(x, shape, rate):
    z = rate * x
    term = math.exp(shape * math.log(z) - z - math.lgamma(shape + 1))
    total = 0
    for i in range(1, 1000):
        total += term
        term *= z / (shape + i)
    return total


def gamma_quantile(q, shape, rate):
    low = 0
    high = 1
    while gamma_cdf(high, shape, rate) < q:
        high *= 2
    while high - low > 1e-6:
        middle = (low + high) / 2
        if gamma_cdf(middle, shape, rate) < q:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def gamma_point_estimates(shape, rate):
    mode = 0
    if shape > 1:
        mode = (shape - 1) / rate
    return shape / rate, gamma_quantile(0.5, shape, rate), mode


def binomial_map(k, n, alpha, beta):
    a = alpha + k
    b = beta + n - k
    best = -math.inf
    for i in range(1, 5000):
        theta = i / 5000
        value = (a - 1) * math.log(theta) + (b - 1) * math.log(1 - theta)
        if value > best:
            best = value
            mode = theta
    return mode


demand_estimates = list(gamma_point_estimates(demand_shape, demand_rate))
mode_risk_formula = "a / b**2 + (a / b - (a - 1) / b)**2"


def asymmetric_estimate(shape, rate, cost_under, cost_over):
    return gamma_quantile(cost_under / (cost_under + cost_over), shape, rate)


contracted_supply = asymmetric_estimate(demand_shape, demand_rate, shortage_cost, surplus_cost)


def estimate_risk(estimate, values, weights, loss):
    risk = 0
    for i in range(len(values)):
        risk += weights[i] * loss(estimate - values[i])
    return risk


quartic_loss_choice = "b"


def action_risks(loss_table, probabilities):
    risks = []
    for row in loss_table:
        risk = 0
        for j in range(len(row)):
            risk += row[j] * probabilities[j]
        risks.append(risk)
    return risks


def bayes_action(loss_table, probabilities):
    risks = action_risks(loss_table, probabilities)
    return risks.index(min(risks))


best_plan_risk = min(action_risks(plan_losses, summer_chances))
