"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import optimize, stats

crates_opened = 20
crates_damaged = 2
report_level = 0.95
true_damage_rate = 0.1


def equal_tailed_interval(k, n, alpha, beta, level):
    return stats.beta(alpha + k, beta + n - k).interval(level)


def highest_density_interval(k, n, alpha, beta, level):
    posterior = stats.beta(alpha + k, beta + n - k)
    below = optimize.minimize_scalar(
        lambda p: posterior.ppf(p + level) - posterior.ppf(p), bounds=(0, 1 - level)
    ).x
    return posterior.ppf([below, below + level])


inspection = (crates_damaged, crates_opened, 1, 1, report_level)
damage_interval = [f"{v:.3f}" for v in equal_tailed_interval(*inspection)]
damage_shortest_width = np.diff(highest_density_interval(*inspection))
no_damage_upper_formula = "1 - (1 - level) ** (1 / (n + 1))"


def wald_interval(k, n, level):
    p = k / n
    return p + np.array(stats.norm.interval(level)) * np.sqrt(p * (1 - p) / n)


def wilson_interval(k, n, level):
    return stats.binomtest(k, n).proportion_ci(level, method="wilson")


def interval_coverages(n, theta, level):
    coverages = pd.Series(0.0, index=["credible", "Wald", "Wilson"])
    for k in range(n + 1):
        intervals = [
            equal_tailed_interval(k, n, 1, 1, level),
            wald_interval(k, n, level),
            wilson_interval(k, n, level),
        ]
        coverages += stats.binom.pmf(k, n, theta) * np.array(
            [low <= theta <= high for low, high in intervals]
        )
    return coverages


def plot_coverage(n, thetas, level):
    table = pd.DataFrame([interval_coverages(n, t, level) for t in thetas], index=thetas)
    ax = table.plot(xlabel="true rate", ylabel="coverage")
    ax.axhline(level, color="grey")


inspection_coverages = interval_coverages(crates_opened, true_damage_rate, report_level).round(3)
credible_meaning_choice = "d"
