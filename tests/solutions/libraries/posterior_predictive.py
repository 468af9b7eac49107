"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import integrate, stats

seeds_sown = 50
seeds_sprouted = 38
sprouting_prior = (2, 2)
tray_size = 10
tray_sprouted = 4


def predictive_pmf(m, k, n, alpha, beta):
    posterior = stats.beta(alpha + k, beta + n - k)

    def integrand(theta, j):
        return stats.binom.pmf(j, m, theta) * posterior.pdf(theta)

    return pd.Series([integrate.quad(integrand, 0, 1, args=(j,))[0] for j in range(m + 1)])


def plug_in_pmf(m, k, n, alpha, beta):
    return stats.binom(m, stats.beta.mean(alpha + k, beta + n - k)).pmf(np.arange(m + 1))


def plot_predictive(m, k, n, alpha, beta):
    table = pd.DataFrame(
        {
            "predictive": predictive_pmf(m, k, n, alpha, beta),
            "plug-in": plug_in_pmf(m, k, n, alpha, beta),
        }
    )
    table.plot.bar(xlabel="successes", ylabel="probability")


tray = (tray_size, seeds_sprouted, seeds_sown, *sprouting_prior)
full_tray_chance = f"{predictive_pmf(*tray).iloc[-1]:.3g}"


def predictive_variances(m, k, n, alpha, beta):
    a, b = alpha + k, beta + n - k
    return stats.betabinom.stats(m, a, b, moments="v"), stats.binom.var(m, a / (a + b))


tray_variances = [f"{v:.3g}" for v in predictive_variances(*tray)]
variance_ratio_formula = "(a + b + m) / (a + b + 1)"


def simulate_predictive(m, k, n, alpha, beta, size, rng):
    theta = stats.beta(alpha + k, beta + n - k).rvs(size, random_state=rng)
    return stats.binom(m, theta).rvs(random_state=rng)


def predictive_tails(observed, m, k, n, alpha, beta):
    predictive = stats.betabinom(m, alpha + k, beta + n - k)
    return predictive.cdf(observed), predictive.sf(observed - 1)


tray_lower_tail = f"{100 * predictive_tails(tray_sprouted, *tray)[0]:.3g}%"
predictive_check_choice = "a"
