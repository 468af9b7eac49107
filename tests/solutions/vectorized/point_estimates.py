"""Model-written from the statement alone, with vectorized NumPy."""

import numpy as np
from scipy import special

demand_shape = 5
demand_rate = 2
shortage_cost = 4
surplus_cost = 1
summer_chances = np.array([0.5, 0.35, 0.15])
plan_losses = np.array([[0, 30, 200], [15, 20, 90], [60, 60, 65], [10, 55, 150]])


def gamma_point_estimates(shape, rate):
    return np.array([shape, special.gammaincinv(shape, 0.5), np.maximum(shape - 1, 0)]) / rate


def binomial_map(k, n, alpha, beta):
    return np.clip((k + alpha - 1) / (n + alpha + beta - 2), 0, 1)


def asymmetric_estimate(shape, rate, cost_under, cost_over):
    return special.gammainccinv(shape, cost_over / (cost_under + cost_over)) / rate


def estimate_risk(estimate, values, weights, loss):
    return weights @ loss(estimate - values)


def action_risks(loss_table, probabilities):
    return np.einsum("as,s->a", loss_table, probabilities)


def bayes_action(loss_table, probabilities):
    return action_risks(loss_table, probabilities).argmin()


demand_estimates = gamma_point_estimates(demand_shape, demand_rate)
mode_risk_formula = "a * b**-2 + (a / b - (a - 1) / b)**2"
contracted_supply = asymmetric_estimate(demand_shape, demand_rate, shortage_cost, surplus_cost)
quartic_loss_choice = "b"
best_plan_risk = action_risks(plan_losses, summer_chances).min()
