import functools, time
import numpy as np
from scipy import integrate, stats
calls = {}
def timed(f):
    @functools.wraps(f)
    def wrapper(*args, **kwargs):
        start = time.perf_counter()
        result = f(*args, **kwargs)
        calls.setdefault(f.__name__, []).append(time.perf_counter() - start)
        return result
    return wrapper
@functools.lru_cache(None)
def tail(a, b, t): return stats.gamma.sf(t * b, a)
@timed
def beta_after_batches(successes, trials, alpha, beta):
    return np.array([np.cumsum([alpha, *successes]), np.cumsum([beta, *(trials - successes)])]).T
@timed
def gamma_poisson_update(counts, exposures, shape, rate): return sum(counts, shape), sum(exposures, rate)
@timed
def poisson_rate_above(threshold, counts, exposures, shape, rate):
    return tail(*gamma_poisson_update(counts, exposures, shape, rate), threshold)
def normal_normal_update(x, sigma2, mu0, tau2):
    weights = [1 / tau2] + [1 / sigma2] * len(x)
    return np.average([mu0, *x], weights=weights), 1 / sum(weights)
normal_normal_update = timed(normal_normal_update)
def dirichlet_posterior_mean(counts, alphas): return (counts + alphas) / sum(counts + alphas)
u, v = gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior)
walk_in_rate_mean = integrate.quad(lambda t: tail(u, v, t), 0, np.inf)[0]
pressure_posterior_sd = pow(normal_normal_update(gauge_readings, gauge_variance, *pressure_prior)[1], 0.5)
booking_parameters = beta_after_batches(bookings, quotes, *booking_prior)[-1]
pooled_batches_choice = "d"
kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "(a + n) / (a + b + s)"
time = sum(map(sum, calls.values()))
print(time)
