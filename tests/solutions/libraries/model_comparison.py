import numpy as np
import pandas as pd
from scipy import special, stats

tree_log_lik = np.array(
    [[-1.2, -0.9, -2.1], [-1.0, -1.4, -4.0], [-1.5, -1.1, -2.8], [-1.1, -1.8, -1.9]]
)
curve_a = np.array([-1.3, -2.9, -1.1, -4.2, -1.8, -2.2])
curve_b = np.array([-1.6, -3.0, -1.0, -5.1, -2.3, -2.4])


def importance_weights(log_target, log_proposal):
    return special.softmax(log_target - log_proposal)


def importance_size(weights):
    return (np.linalg.norm(weights, 1) / np.linalg.norm(weights)) ** 2


heavy_draw_formula = r"\frac{(w + S - 1)^2}{w^2 + S - 1}"


def normal_log_lik(y, mu, sigma):
    return stats.norm(mu[:, None], sigma[:, None]).logpdf(y)


def pointwise_lppd(log_lik):
    return special.logsumexp(log_lik, axis=0, b=1 / len(log_lik))


def waic_estimate(log_lik):
    penalty = pd.DataFrame(log_lik).var().sum()
    return pointwise_lppd(log_lik).sum() - penalty, penalty


tree_waic, _ = waic_estimate(tree_log_lik)


def pointwise_loo(log_lik):
    return special.logsumexp(special.log_softmax(-log_lik, axis=0) + log_lik, axis=0)


def loo_sizes(log_lik):
    return pd.DataFrame(special.softmax(-log_lik, axis=0)).apply(importance_size)


tree_loo = pointwise_loo(tree_log_lik).sum()
small_loo_size_meaning = "b"


def compare_scores(first, second):
    gaps = first - second
    return gaps.sum(), gaps.size * stats.sem(gaps)


curve_advantage = stats.ttest_rel(curve_a, curve_b).statistic
