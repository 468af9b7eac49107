from dataclasses import dataclass
import numpy as np
import scipy
@dataclass
class Demand:
    shape: float
    rate: float
    def quantile(self, q): return scipy.stats.gamma.ppf(q, self.shape) / self.rate
    @property
    def summary(self): return self.shape / self.rate, self.quantile(0.5), max(self.shape - 1, 0) / self.rate
class Decisions:
    @staticmethod
    def risks(loss_table, probabilities): return np.matmul(loss_table, probabilities)
    @classmethod
    def best(cls, loss_table, probabilities): return cls.risks(loss_table, probabilities).argmin()
action_risks, bayes_action = Decisions.risks, Decisions.best
def gamma_point_estimates(shape, rate): return Demand(shape, rate).summary
def asymmetric_estimate(shape, rate, cost_under, cost_over):
    return Demand(shape, rate).quantile(cost_under / (cost_under + cost_over))
def binomial_map(k, n, alpha, beta): return float(np.clip((k + alpha - 1) / (n + alpha + beta - 2), 0, 1))
def estimate_risk(estimate, values, weights, loss): return (loss(estimate - values) * weights).sum()
d = Demand(1, 1)
d.shape, d.rate = demand_shape, demand_rate
demand_estimates = d.summary
contracted_supply = d.quantile(shortage_cost / (shortage_cost + surplus_cost))
answers = {}
answers["formula"] = "(1+a)/(b*b)"
answers.update(choice="b")
mode_risk_formula, quartic_loss_choice = answers.values()
best_plan_risk = action_risks(plan_losses, summer_chances).min()
