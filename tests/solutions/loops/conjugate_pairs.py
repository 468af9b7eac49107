"""Model-written from the statement alone, with plain loops."""

import math

import numpy as np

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
    rows = [[alpha, beta]]
    for i in range(len(successes)):
        alpha += successes[i]
        beta += trials[i] - successes[i]
        rows.append([alpha, beta])
    return rows


booking_parameters = beta_after_batches(bookings, quotes, booking_prior[0], booking_prior[1])[-1]
pooled_batches_choice = "d"


def gamma_poisson_update(counts, exposures, shape, rate):
    for i in range(len(counts)):
        shape += counts[i]
        rate += exposures[i]
    return shape, rate


def poisson_rate_above(threshold, counts, exposures, shape, rate):
    a, b = gamma_poisson_update(counts, exposures, shape, rate)
    step = threshold / 5000
    below = 0
    for i in range(5000):
        x = (i + 0.5) * step
        below += math.exp(a * math.log(b) - math.lgamma(a) + (a - 1) * math.log(x) - b * x) * step
    return 1 - below


door_shape, door_rate = gamma_poisson_update(
    walk_ins, hours_watched, walk_in_prior[0], walk_in_prior[1]
)
walk_in_rate_mean = door_shape / door_rate


def normal_normal_update(x, sigma2, mu0, tau2):
    mean = mu0
    variance = tau2
    for reading in x:
        new_variance = 1 / (1 / variance + 1 / sigma2)
        mean = new_variance * (mean / variance + reading / sigma2)
        variance = new_variance
    return mean, variance


pressure_posterior_sd = math.sqrt(
    normal_normal_update(gauge_readings, gauge_variance, pressure_prior[0], pressure_prior[1])[1]
)


def dirichlet_posterior_mean(counts, alphas):
    total = sum(counts) + sum(alphas)
    means = []
    for j in range(len(counts)):
        means.append((counts[j] + alphas[j]) / total)
    return means


kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "(a + n) / (a + b + s)"
