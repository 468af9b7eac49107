import numpy as np
from scipy.special import gammaincc
def update(prior, s, t): return prior[0] + s, prior[1] + t - s
def beta_after_batches(successes, trials, alpha, beta):
    out = [(alpha, beta)]
    for s, t in zip(successes, trials): out.append(update(out[-1], s, t))
    return np.array(out)
booking_parameters = beta_after_batches(bookings, quotes, *booking_prior)[-1]
pooled_batches_choice = "d"
kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "(a + n) / (a + b + s)"
def update(prior, counts, exposures): return prior[0] + np.sum(counts), prior[1] + np.sum(exposures)
def gamma_poisson_update(counts, exposures, shape, rate): return update((shape, rate), counts, exposures)
def poisson_rate_above(threshold, counts, exposures, shape, rate):
    a, b = update((shape, rate), counts, exposures)
    return gammaincc(a, threshold * b)
walk_in_rate_mean = np.divide(*update(walk_in_prior, walk_ins, hours_watched))
def update(prior, x, s2):
    p = 1 / prior[1] + x.size / s2
    return (prior[0] / prior[1] + x.sum() / s2) / p, 1 / p
def normal_normal_update(x, sigma2, mu0, tau2): return update((mu0, tau2), x, sigma2)
pressure_posterior_sd = update(pressure_prior, gauge_readings, gauge_variance)[1] ** 0.5
def update(counts, alphas): return counts + alphas
def dirichlet_posterior_mean(counts, alphas): return update(counts, alphas) / update(counts, alphas).sum()
