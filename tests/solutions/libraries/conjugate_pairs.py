"""Model-written from the statement alone, with SciPy and numerical methods."""

from fractions import Fraction

import numpy as np
import pandas as pd
from scipy import integrate, stats

bookings = np.array([3, 6, 14])
quotes = np.array([10, 20, 50])
booking_prior = (2, 2)
walk_ins = np.array([1, 2])
hours_watched = np.array([0.25, 0.75])
walk_in_prior = (2, 1)
gauge_readings = np.array([63.1, 61.4, 64.0, 62.3])
gauge_variance = 4.0
pressure_prior = (60, 2.5)
kernel_power = 7
kernel_decay = 3


def beta_after_batches(successes, trials, alpha, beta):
    steps = pd.DataFrame({"alpha": [alpha, *successes], "beta": [beta, *(trials - successes)]})
    return steps.cumsum()


booking_parameters = beta_after_batches(bookings, quotes, *booking_prior).iloc[-1]
pooled_batches_choice = "d"


def gamma_poisson_update(counts, exposures, shape, rate):
    return pd.Series({"shape": shape + counts.sum(), "rate": rate + exposures.sum()})


def poisson_rate_above(threshold, counts, exposures, shape, rate):
    a, b = gamma_poisson_update(counts, exposures, shape, rate)
    return 1 - integrate.quad(stats.gamma(a, scale=1 / b).pdf, 0, threshold)[0]


walk_in_shape, walk_in_rate = gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior)
walk_in_rate_mean = f"{stats.gamma.mean(walk_in_shape, scale=1 / walk_in_rate):.3g}"


def normal_normal_update(x, sigma2, mu0, tau2):
    scales = np.sqrt(np.append(np.full(len(x), sigma2), tau2))
    design = (1 / scales)[:, None]
    mean, _, _, singular = np.linalg.lstsq(design, np.append(x, mu0) / scales)
    return mean[0], singular[0] ** -2


pressure_posterior_sd = (
    f"{normal_normal_update(gauge_readings, gauge_variance, *pressure_prior)[1] ** 0.5:.3g}"
)


def dirichlet_posterior_mean(counts, alphas):
    return stats.dirichlet(counts + alphas).mean()


kernel_rate_mean = Fraction(kernel_power + 1) / Fraction(kernel_decay)
geometric_mean_formula = "(a + n) / (a + b + s)"
