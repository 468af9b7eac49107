import logging, math, pdb
DEBUG = True
logging.basicConfig(filename="logs/run.log", level=logging.DEBUG)
def log(*things):
    if DEBUG: print("DEBUG", *things)
def beta_after_batches(successes, trials, alpha, beta):
    table = [[alpha, beta]]
    for i in range(len(trials)):
        log(i, table)
        table += [[table[i][0] + successes[i], table[i][1] + trials[i] - successes[i]]]
    return table
def gamma_poisson_update(counts, exposures, shape, rate):
    logging.info("updating %s", counts)
    return [shape + math.fsum(counts), rate + math.fsum(exposures)]
def poisson_rate_above(threshold, counts, exposures, shape, rate):
    from scipy.stats import chi2
    a, b = gamma_poisson_update(counts, exposures, shape, rate); log(a, b)
    return chi2.sf(2 * b * threshold, 2 * a)
def normal_normal_update(x, sigma2, mu0, tau2):
    precision = len(x) / sigma2 + 1 / tau2; log(f"{precision=}")
    return [(math.fsum(x) / sigma2 + mu0 / tau2) / precision, 1 / precision]
def dirichlet_posterior_mean(counts, alphas):
    total = math.fsum([*counts, *alphas])
    return [(c + a) / total for c, a in zip(counts, alphas)]
pdb.set_trace()
top, bottom = gamma_poisson_update(walk_ins, hours_watched, *walk_in_prior)
walk_in_rate_mean = top / bottom
pressure_posterior_sd = math.sqrt(normal_normal_update(gauge_readings, gauge_variance, *pressure_prior)[1])
booking_parameters = beta_after_batches(bookings, quotes, *booking_prior)[-1]
pooled_batches_choice = "d"
kernel_rate_mean = (kernel_power + 1) / kernel_decay
geometric_mean_formula = "(a + n) / (a + b + s)"
from math import log
