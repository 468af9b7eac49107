import numpy as np
from scipy.stats import beta, gamma
def beta_after_batches(successes, trials, alpha, beta):
    rows = [(alpha, beta)]
    for s, t in zip(successes, trials):
        for i in range(t):
            if i < s: alpha += 1
            else: beta += 1
        rows.append((alpha, beta))
    return rows
def gamma_poisson_update(counts, exposures, shape, rate):
    return shape + sum(counts), rate + sum(exposures)
def poisson_rate_above(threshold, counts, exposures, shape, rate):
    a, b = gamma_poisson_update(counts, exposures, shape, rate)
    return gamma.sf(threshold, a, scale=1/b)
def normal_normal_update(x, sigma2, mu0, tau2):
    v = 1/(1/tau2 + len(x)/sigma2)
    return v*(mu0/tau2 + sum(x)/sigma2), v
def dirichlet_posterior_mean(counts, alphas):
    post = counts + alphas
    return [beta.mean(p, sum(post) - p) for p in post]
alpha, beta = booking_prior
a, b = gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior)
walk_in_rate_mean = a/b
pressure_posterior_sd = normal_normal_update(gauge_readings, gauge_variance, *pressure_prior)[1]**.5
booking_parameters = beta_after_batches(bookings, quotes, *booking_prior)[-1]
pooled_batches_choice = "d"
kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "(a + n) / (a + b + s)"
len = 4
sum = 252.8
print(sum/len)
