"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import integrate, special, stats

spun_heads = 38
spins = 50
bias_shape = 2.0
prior_biased = 0.1


def log_evidence_binomial(k, n, a, b):
    return stats.betabinom(n, a, b).logpmf(k)


spin_evidence = f"{np.exp(log_evidence_binomial(spun_heads, spins, bias_shape, bias_shape)):.3g}"
poisson_evidence_formula = (
    "gamma(a + y) / (gamma(a) * gamma(y + 1)) * (b / (b + 1))**a * (b + 1)**(-y)"
)


def log_evidence_grid(log_prior, log_likelihood, grid):
    terms = log_prior(grid) + log_likelihood(grid)
    return terms.max() + np.log(integrate.simpson(np.exp(terms - terms.max()), x=grid))


def bayes_factor_point(k, n, a, b, theta0):
    evidence = integrate.quad(lambda t: stats.binom.pmf(k, n, t) * stats.beta.pdf(t, a, b), 0, 1)[0]
    return evidence / stats.binom.pmf(k, n, theta0)


def model_probabilities(log_evidences, prior_probabilities):
    return special.softmax(log_evidences + np.log(prior_probabilities))


factor = bayes_factor_point(spun_heads, spins, bias_shape, bias_shape, 0.5)
spin_bayes_factor = f"{factor:.3g}"
spin_chance_biased = f"{special.expit(special.logit(prior_biased) + np.log(factor)):.3f}"


def plot_bayes_factors(k, n, theta0, strengths):
    evidences = stats.betabinom.pmf(k, n, strengths * theta0, strengths * (1 - theta0))
    factors = pd.Series(evidences / stats.binom.pmf(k, n, theta0), index=strengths)
    factors.plot(loglog=True, xlabel="prior strength", ylabel="Bayes factor")


vague_prior_effect = "a"
