#!/usr/bin/env python
# coding: utf-8

# In[1]:
get_ipython().run_line_magic('load_ext', 'autoreload')
get_ipython().system('pip install scipy')
import numpy as np
from scipy.stats import gamma as G

# In[7]:
get_ipython().run_cell_magic('time', '', 'def beta_after_batches(successes, trials, alpha, beta):\n    a = alpha + np.r_[0, np.cumsum(successes)]\n    b = beta + np.r_[0, np.cumsum(trials - successes)]\n    return np.column_stack([a, b])\n')

# In[3]:
def gamma_poisson_update(counts, exposures, shape, rate):
    return np.array([shape + np.sum(counts), rate + np.sum(exposures)])
def poisson_rate_above(threshold, counts, exposures, shape, rate):
    post = gamma_poisson_update(counts, exposures, shape, rate)
    return G(post[0], scale=1 / post[1]).sf(threshold)
def normal_normal_update(x, sigma2, mu0, tau2):
    d = sigma2 + np.size(x) * tau2
    return (mu0 * sigma2 + tau2 * np.sum(x)) / d, sigma2 * tau2 / d
def dirichlet_posterior_mean(counts, alphas):
    return (counts + alphas) / (np.sum(counts) + np.sum(alphas))

# In[ ]:
post = get_ipython().run_line_magic('time', 'gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior)')
walk_in_rate_mean = post[0] / post[1]
get_ipython().run_line_magic('timeit', '-n 100000000 normal_normal_update(gauge_readings, 1, 0, 1)')
get_ipython().run_line_magic('time', '_, v = normal_normal_update(gauge_readings, gauge_variance, *pressure_prior)')
pressure_posterior_sd = np.sqrt(v)
booking_parameters = beta_after_batches(bookings, quotes, *booking_prior)[-1]
pooled_batches_choice = "d"
kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "(a + n) / (a + b + s)"
