import sys, unittest
import numpy as np
from scipy.special import gammaincinv
def gamma_point_estimates(shape, rate):
	return (shape / rate, gammaincinv(shape, .5) / rate, (shape > 1) * (shape - 1) / rate)
def binomial_map(k, n, alpha, beta):
	if k + alpha <= 1: return 0.
	if n - k + beta <= 1: return 1.
	return (k + alpha - 1) / (n + alpha + beta - 2)
def asymmetric_estimate(shape, rate, cost_under, cost_over):
	return gammaincinv(shape, cost_under / (cost_under + cost_over)) / rate
def estimate_risk(estimate, values, weights, loss):
	return np.inner(weights, loss(estimate - values))
def action_risks(loss_table, probabilities):
	return loss_table.dot(probabilities)
def bayes_action(loss_table, probabilities):
	risks = list(action_risks(loss_table, probabilities))
	return risks.index(min(risks))
class Tests(unittest.TestCase):
	def test_map(self): self.assertEqual(binomial_map(1, 2, 1, 1), 0.4)
if __name__ == "__main__":
	demand_estimates = gamma_point_estimates(demand_shape, demand_rate)
	unittest.main()
	mode_risk_formula = "(a+1) / b^2"
	contracted_supply = asymmetric_estimate(demand_shape, demand_rate, shortage_cost, surplus_cost)
	quartic_loss_choice = "(b)"
	best_plan_risk = min(action_risks(plan_losses, summer_chances))
	input("Press enter to close")
	sys.exit()
