"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

crates_opened = 20
crates_damaged = 2
report_level = 0.95
true_damage_rate = 0.1


def equal_tailed_interval(k, n, alpha, beta, level):
    return np.array(stats.beta.interval(level, alpha + k, beta + n - k))


def highest_density_interval(k, n, alpha, beta, level):
    grid = (np.arange(10_000) + 0.5) / 10_000
    density = stats.beta.pdf(grid, alpha + k, beta + n - k)
    order = np.argsort(-density)
    count = np.searchsorted(density[order].cumsum() / density.sum(), level) + 1
    inside = grid[order[:count]]
    return inside.min(), inside.max()


def wald_interval(k, n, level):
    p = k / n
    return p + np.multiply.outer(
        [-1, 1], stats.norm.isf((1 - level) / 2) * np.sqrt(p * (1 - p) / n)
    )


def wilson_interval(k, n, level):
    z = stats.norm.isf((1 - level) / 2)
    return (k + z**2 / 2 + np.multiply.outer([-z, z], np.sqrt(k * (n - k) / n + z**2 / 4))) / (
        n + z**2
    )


def interval_coverages(n, theta, level):
    k = np.arange(n + 1)
    ends = np.stack(
        [
            equal_tailed_interval(k, n, 1, 1, level),
            wald_interval(k, n, level),
            wilson_interval(k, n, level),
        ]
    )
    t = np.asarray(theta)[..., None, None]
    return (((ends[:, 0] <= t) & (t <= ends[:, 1])) * stats.binom.pmf(k, n, t)).sum(axis=-1)


def plot_coverage(n, thetas, level):
    fig, ax = plt.subplots()
    ax.hlines(level, 0, 1, color="grey", ls="--")
    ax.step(
        thetas,
        interval_coverages(n, thetas, level)[:, ::-1],
        where="mid",
        label=["Wilson", "Wald", "credible"],
    )
    ax.set(xlabel=r"$\theta$", ylabel="coverage")
    ax.legend()
    return fig


damage_interval = equal_tailed_interval(crates_damaged, crates_opened, 1, 1, report_level)
damage_shortest_width = np.ptp(
    highest_density_interval(crates_damaged, crates_opened, 1, 1, report_level)
)
no_damage_upper_formula = "1 - exp(log(1 - level) / (1 + n))"
inspection_coverages = interval_coverages(crates_opened, true_damage_rate, report_level)
credible_meaning_choice = "d"
