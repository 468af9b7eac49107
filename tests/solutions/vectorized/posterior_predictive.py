"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

seeds_sown = 50
seeds_sprouted = 38
sprouting_prior = (2, 2)
tray_size = 10
tray_sprouted = 4


def predictive_pmf(m, k, n, alpha, beta):
    j = np.arange(m)
    ratios = (m - j) / (j + 1) * (alpha + k + j) / (beta + n - k + m - j - 1)
    logs = np.r_[0, np.log(ratios).cumsum()]
    return np.exp(logs - np.logaddexp.reduce(logs))


def plug_in_pmf(m, k, n, alpha, beta):
    return stats.binom.pmf(np.arange(m + 1), m, (alpha + k) / (alpha + beta + n))


def plot_predictive(m, k, n, alpha, beta):
    j = np.arange(m + 1)
    fig, ax = plt.subplots()
    ax.bar(j - 0.2, plug_in_pmf(m, k, n, alpha, beta), 0.4, label="plug-in")
    ax.bar(j + 0.2, predictive_pmf(m, k, n, alpha, beta), 0.4, label="predictive")
    ax.set(xlabel="successes", ylabel="probability", xticks=j)
    ax.legend()
    return fig


def predictive_variances(m, k, n, alpha, beta):
    pmfs = np.stack([predictive_pmf(m, k, n, alpha, beta), plug_in_pmf(m, k, n, alpha, beta)])
    j = np.arange(m + 1)
    return pmfs @ j**2 - (pmfs @ j) ** 2


def simulate_predictive(m, k, n, alpha, beta, size, rng):
    return (rng.random((size, m)) < rng.beta(alpha + k, beta + n - k, (size, 1))).sum(axis=1)


def predictive_tails(observed, m, k, n, alpha, beta):
    pmf = predictive_pmf(m, k, n, alpha, beta)
    return pmf.cumsum()[observed], pmf[::-1].cumsum()[m - observed]


tray = (tray_size, seeds_sprouted, seeds_sown, *sprouting_prior)
full_tray_chance = predictive_pmf(*tray)[-1]
tray_variances = predictive_variances(*tray)
variance_ratio_formula = "1 + (m - 1) / (1 + b + a)"
tray_lower_tail = predictive_tails(tray_sprouted, *tray)[0]
predictive_check_choice = "a"
