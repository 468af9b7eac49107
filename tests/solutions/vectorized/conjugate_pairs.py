"""Model-written from the statement alone, with vectorized NumPy."""

import numpy as np
from scipy import special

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
    return np.c_[np.r_[alpha, successes], np.r_[beta, trials - successes]].cumsum(axis=0)


def gamma_poisson_update(counts, exposures, shape, rate):
    return np.sum([counts, exposures], axis=1) + np.array([shape, rate])


def poisson_rate_above(threshold, counts, exposures, shape, rate):
    a, b = gamma_poisson_update(counts, exposures, shape, rate)
    return special.gammaincc(a, b * threshold)


def normal_normal_update(x, sigma2, mu0, tau2):
    precisions = 1 / np.r_[tau2, np.full(x.size, sigma2)]
    return np.array([precisions @ np.r_[mu0, x], 1]) / precisions.sum()


def dirichlet_posterior_mean(counts, alphas):
    return (counts + alphas) / np.linalg.norm(counts + alphas, 1)


booking_parameters = beta_after_batches(bookings, quotes, *booking_prior)[-1]
pooled_batches_choice = "d"
walk_in_rate_mean = np.divide(*gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior))
pressure_posterior_sd = np.sqrt(
    normal_normal_update(gauge_readings, gauge_variance, *pressure_prior)[1]
)
kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "1 / (1 + (b + s - n) / (a + n))"
