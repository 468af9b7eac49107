"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import integrate, optimize, stats

demand_shape = 5
demand_rate = 2
shortage_cost = 4
surplus_cost = 1
summer_chances = np.array([0.5, 0.35, 0.15])
plan_losses = np.array([[0, 30, 200], [15, 20, 90], [60, 60, 65], [10, 55, 150]])


def gamma_point_estimates(shape, rate):
    posterior = stats.gamma(shape, scale=1 / rate)
    mode = optimize.minimize_scalar(lambda t: -posterior.logpdf(t), bounds=(0, posterior.mean())).x
    return posterior.mean(), posterior.median(), mode


def binomial_map(k, n, alpha, beta):
    posterior = stats.beta(alpha + k, beta + n - k)
    return optimize.minimize_scalar(lambda t: -posterior.logpdf(t), bounds=(0, 1)).x


demand_estimates = [f"{v:.3g}" for v in gamma_point_estimates(demand_shape, demand_rate)]
mode_risk_formula = "a / b**2 + 1 / b**2"


def asymmetric_estimate(shape, rate, cost_under, cost_over):
    posterior = stats.gamma(shape, scale=1 / rate)

    def risk(d):
        under = integrate.quad(lambda t: (t - d) * posterior.pdf(t), d, np.inf)[0]
        over = integrate.quad(lambda t: (d - t) * posterior.pdf(t), 0, d)[0]
        return cost_under * under + cost_over * over

    return optimize.minimize_scalar(risk, bounds=posterior.interval(0.9999)).x


contracted_supply = (
    f"{asymmetric_estimate(demand_shape, demand_rate, shortage_cost, surplus_cost):.3g}"
)


def estimate_risk(estimate, values, weights, loss):
    return np.average(loss(estimate - values), weights=weights)


quartic_loss_choice = "b"


def action_risks(loss_table, probabilities):
    return pd.DataFrame(loss_table).dot(probabilities)


def bayes_action(loss_table, probabilities):
    return action_risks(loss_table, probabilities).idxmin()


best_plan_risk = f"{action_risks(plan_losses, summer_chances).min():.3g}"
