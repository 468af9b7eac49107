"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np

seeds_sown = 50
seeds_sprouted = 38
sprout_alpha = 2
sprout_beta = 2

data_weight_formula = "1 / (1 + (alpha + beta) / n)"
weighted_mean_formula = "p + (w - 1) * (p - 1 / (1 + beta / alpha))"
n_for_99_formula = "(alpha + beta) / (1 / 0.99 - 1)"


def data_weight(n, alpha, beta):
    return 1 - (alpha + beta) / (n + alpha + beta)


def posterior_mean(k, n, alpha, beta):
    return np.average([k / n, alpha / (alpha + beta)], weights=[n, alpha + beta])


def n_for_weight(target, alpha, beta):
    return np.ceil((alpha + beta) * target / (1 - target)).astype(int)


def plot_shrinkage(proportion, priors, n_max):
    n = np.arange(1, n_max + 1)
    fig, ax = plt.subplots()
    for a, b in priors[::-1]:
        ax.plot(n, (a + proportion * n) / (a + b + n), label=f"Beta({a}, {b})")
    a, b = np.array(priors, dtype=float).T[:, :, None]
    marks = (a + b) * np.array([1, 9, 99])
    heights = (a + proportion * marks) / (a + b + marks)
    shown = marks <= n_max
    ax.scatter(marks[shown], heights[shown], color="k", zorder=3)
    for x, y in zip(marks[shown], heights[shown], strict=True):
        ax.annotate(f"n = {x:g}", (x, y))
    ax.axhline(proportion, ls=":", color="grey")
    ax.set(xlabel="n", ylabel="posterior mean", xscale="log")
    ax.legend()
    return fig


sprout_data_weight = data_weight(seeds_sown, sprout_alpha, sprout_beta)
sprout_estimate = posterior_mean(seeds_sprouted, seeds_sown, sprout_alpha, sprout_beta)
prior_size_meaning = "a"
seeds_for_99 = n_for_weight(0.99, sprout_alpha, sprout_beta)
