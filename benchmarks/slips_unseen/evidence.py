import numpy as np
from scipy import special, stats


def log_evidence_binomial(k, n, a, b):
    log_choose = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    log_post = special.betaln(a + k, b + n - k)
    log_prior = special.betaln(a, b)
    return log_choose + log_post - log_prior


def log_evidence_grid(log_prior, log_likelihood, grid):
    step = grid[1] - grid[0]
    log_terms = log_prior(grid) + log_likelihood(grid)
    log_total = special.logsumexp(log_terms)
    return log_total + np.log(step)


def bayes_factor_point(k, n, a, b, theta0):
    log_m1 = log_evidence_binomial(k, n, a, b)
    log_m0 = stats.binom.logpmf(k, n, theta0)
    return np.exp(log_m1 - log_m0)


def model_probabilities(log_evidences, prior_probabilities):
    log_joint = log_evidences + np.log(prior_probabilities)
    joint = np.exp(log_joint - np.max(log_joint))
    return joint / np.sum(joint)
