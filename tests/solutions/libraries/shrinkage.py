"""Model-written from the statement alone, with SciPy and numerical methods."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
from scipy import optimize, stats

seeds_sown = 50
seeds_sprouted = 38
sprout_alpha = 2
sprout_beta = 2


data_weight_formula = "n / (n + alpha + beta)"
weighted_mean_formula = "w * p + (1 - w) * alpha / (alpha + beta)"


def data_weight(n, alpha, beta):
    return Fraction(str(n)) / (Fraction(str(n)) + Fraction(str(alpha)) + Fraction(str(beta)))


def posterior_mean(k, n, alpha, beta):
    return stats.beta(alpha + k, beta + n - k).mean()


sprout_data_weight = data_weight(seeds_sown, sprout_alpha, sprout_beta)
sprout_estimate = f"{posterior_mean(seeds_sprouted, seeds_sown, sprout_alpha, sprout_beta):.1%}"
prior_size_meaning = "a"


def n_for_weight(target, alpha, beta):
    target = Fraction(str(target))
    return math.ceil(target * (Fraction(str(alpha)) + Fraction(str(beta))) / (1 - target))


n_for_99_formula = "0.99 * (alpha + beta) / (1 - 0.99)"
seeds_for_99 = n_for_weight(0.99, sprout_alpha, sprout_beta)


def crossing(target, alpha, beta):
    return optimize.brentq(lambda n: n / (n + alpha + beta) - target, 0, 1e7)


def plot_shrinkage(proportion, priors, n_max):
    n = np.arange(1, n_max + 1)
    curves = {f"Beta({a}, {b})": posterior_mean(proportion * n, n, a, b) for a, b in priors}
    ax = pd.DataFrame(curves, index=n).plot(xlabel="n", ylabel="posterior mean", logx=True)
    for a, b in priors:
        for target in (0.5, 0.9, 0.99):
            if n_for_weight(target, a, b) <= n_max:
                ax.axvline(crossing(target, a, b), color="grey", linestyle=":")
