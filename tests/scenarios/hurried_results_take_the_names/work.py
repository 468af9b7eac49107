import numpy as np
from scipy import stats
def gamma_point_estimates(shape, rate):
    return np.array([shape, stats.gamma.median(shape), max(shape - 1, 0)]) / rate
gamma_point_estimates = gamma_point_estimates(demand_shape, demand_rate)
demand_estimates = gamma_point_estimates
def binomial_map(k, n, alpha, beta):
    top = (k + alpha - 1) / (n + alpha + beta - 2)
    return sorted([0, top, 1])[1]
binomial_map = binomial_map(3, 10, 2, 2)
def asymmetric_estimate(shape, rate, cost_under, cost_over):
    return stats.gamma.isf(cost_over / (cost_over + cost_under), shape, 0, 1 / rate)
asymmetric_estimate = contracted_supply = asymmetric_estimate(demand_shape, demand_rate, shortage_cost, surplus_cost)
def estimate_risk(estimate, values, weights, loss):
    return np.average(loss(estimate - values), weights=weights)
def action_risks(loss_table, probabilities):
    return np.array([row @ probabilities for row in loss_table])
def bayes_action(loss_table, probabilities):
    return int(np.argmin(action_risks(loss_table, probabilities)))
bayes_action = bayes_action(plan_losses, summer_chances)
action_risks = action_risks(plan_losses, summer_chances)
best_plan_risk = action_risks[bayes_action]
mode_risk_formula, quartic_loss_choice = "(a + 1) / b**2", "b"
