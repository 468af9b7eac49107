"""Model-written from the statement alone, with plain loops."""

import math

import matplotlib.pyplot as plt

spun_heads = 38
spins = 50
bias_shape = 2.0
prior_biased = 0.1


def log_beta(a, b):
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def log_evidence_binomial(k, n, a, b):
    return math.log(math.comb(n, k)) + log_beta(a + k, b + n - k) - log_beta(a, b)


spin_evidence = math.exp(log_evidence_binomial(spun_heads, spins, bias_shape, bias_shape))
poisson_evidence_formula = "b**a * gamma(a + y) / (gamma(a) * gamma(y + 1) * (b + 1)**(a + y))"


def log_evidence_grid(log_prior, log_likelihood, grid):
    logs = []
    for point in grid:
        logs.append(log_prior(point) + log_likelihood(point))
    biggest = max(logs)
    total = 0
    for value in logs:
        total += math.exp(value - biggest)
    return biggest + math.log(total * (grid[1] - grid[0]))


def bayes_factor_point(k, n, a, b, theta0):
    fixed = math.comb(n, k) * theta0**k * (1 - theta0) ** (n - k)
    return math.exp(log_evidence_binomial(k, n, a, b)) / fixed


def model_probabilities(log_evidences, prior_probabilities):
    biggest = max(log_evidences)
    weights = []
    for i in range(len(log_evidences)):
        weights.append(prior_probabilities[i] * math.exp(log_evidences[i] - biggest))
    return [w / sum(weights) for w in weights]


spin_bayes_factor = bayes_factor_point(spun_heads, spins, bias_shape, bias_shape, 0.5)
odds = spin_bayes_factor * prior_biased / (1 - prior_biased)
spin_chance_biased = odds / (1 + odds)


def plot_bayes_factors(k, n, theta0, strengths):
    factors = []
    for s in strengths:
        factors.append(bayes_factor_point(k, n, s * theta0, s * (1 - theta0), theta0))
    plt.plot(strengths, factors)
    plt.axhline(1, color="gray")
    plt.xscale("log")
    plt.xlabel("prior strength")
    plt.ylabel("Bayes factor")
    plt.show()


vague_prior_effect = "a"
