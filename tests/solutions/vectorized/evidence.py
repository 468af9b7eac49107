"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import special, stats

spun_heads = 38
spins = 50
bias_shape = 2.0
prior_biased = 0.1


def log_evidence_binomial(k, n, a, b):
    return (
        special.betaln(a + k, b + n - k)
        - special.betaln(a, b)
        - special.betaln(k + 1, n - k + 1)
        - np.log1p(n)
    )


def log_evidence_grid(log_prior, log_likelihood, grid):
    return np.logaddexp.reduce(log_prior(grid) + log_likelihood(grid) + np.log(np.gradient(grid)))


def bayes_factor_point(k, n, a, b, theta0):
    return np.exp(stats.beta.logpdf(theta0, a, b) - stats.beta.logpdf(theta0, a + k, b + n - k))


def model_probabilities(log_evidences, prior_probabilities):
    return special.softmax(log_evidences + np.log(prior_probabilities))


def plot_bayes_factors(k, n, theta0, strengths):
    factors = bayes_factor_point(k, n, *np.outer([theta0, 1 - theta0], strengths), theta0)
    fig, ax = plt.subplots()
    ax.axhline(1, color="grey")
    ax.scatter(strengths, factors)
    ax.annotate("peak", (strengths[factors.argmax()], factors.max()))
    ax.set(xlabel="prior strength", ylabel="Bayes factor", xscale="log", yscale="log")
    return fig


spin_evidence = np.exp(log_evidence_binomial(spun_heads, spins, bias_shape, bias_shape))
poisson_evidence_formula = (
    "gamma(a + y) / gamma(a) / gamma(y + 1) * (1 + 1 / b)**(-a) * (1 + b)**(-y)"
)
spin_bayes_factor = bayes_factor_point(spun_heads, spins, bias_shape, bias_shape, 0.5)
spin_chance_biased = special.expit(special.logit(prior_biased) + np.log(spin_bayes_factor))
vague_prior_effect = "a"
