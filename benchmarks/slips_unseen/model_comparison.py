import numpy as np
from scipy import special, stats


def importance_weights(log_target, log_proposal):
    log_ratio = log_target - log_proposal
    weights = np.exp(log_ratio - np.max(log_ratio))
    return weights / np.sum(weights)


def importance_size(weights):
    w = weights / np.sum(weights)
    return 1 / np.sum(w**2)


def normal_log_lik(y, mu, sigma):
    rows = []
    for s in range(len(mu)):
        rows.append(stats.norm.logpdf(y, mu[s], sigma[s]))
    return np.array(rows)


def pointwise_lppd(log_lik):
    S = log_lik.shape[0]
    log_sums = special.logsumexp(log_lik, axis=0)
    return log_sums - np.log(S)


def waic_estimate(log_lik):
    lppd = pointwise_lppd(log_lik)
    penalties = np.var(log_lik, axis=0, ddof=1)
    elpd = np.sum(lppd - penalties)
    return elpd, np.sum(penalties)


def pointwise_loo(log_lik):
    S = log_lik.shape[0]
    log_mean_inverse = special.logsumexp(-log_lik, axis=0) - np.log(S)
    return -log_mean_inverse


def loo_sizes(log_lik):
    S, n = log_lik.shape
    sizes = np.zeros(n)
    for i in range(n):
        weights = importance_weights(np.zeros(S), log_lik[:, i])
        sizes[i] = importance_size(weights)
    return sizes


def compare_scores(first, second):
    diffs = first - second
    n = len(diffs)
    se = np.sqrt(n) * np.std(diffs, ddof=1)
    return np.sum(diffs), se
