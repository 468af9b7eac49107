def gamma_point_estimates(shape, rate):
    d = st.gamma(shape, scale=1/rate)
    return d.mean(), d.median(), max(0, (shape-1)/rate)
def binomial_map(k, n, alpha, beta):
    return min(1, max(0, (k+alpha-1)/(n+alpha+beta-2)))
def asymmetric_estimate(shape, rate, cost_under, cost_over):
    return st.gamma.ppf(cost_under/(cost_under+cost_over), shape)/rate
def estimate_risk(estimate, values, weights, loss):
    return np.sum(weights*loss(estimate-values))
def action_risks(loss_table, probabilities): return loss_table@probabilities
def bayes_action(loss_table, probabilities): return np.argmin(loss_table@probabilities)
import numpy as np, scipy.stats as st
demand_estimates = gamma_point_estimates(demand_shape, demand_rate)
mode_risk_formula = "(a+1)/b^2"
contracted_supply = asymmetric_estimate(demand_shape, demand_rate, shortage_cost, surplus_cost)
quartic_loss_choice = "b"
min = action_risks(plan_losses, summer_chances).min()
max = action_risks(plan_losses, summer_chances).max()
best_plan_risk = min
