import math

import matplotlib.pyplot as plt
import numpy as np

half_means = np.array([6.1, 6.4, 7.3, 6.9])
half_variances = np.array([0.52, 0.61, 0.47, 0.58])
half_length = 50
half_life_sd = 0.8
half_life_ess = 250


def average(values):
    return sum(values) / len(values)


def variance(values):
    centre = average(values)
    return sum((v - centre) ** 2 for v in values) / (len(values) - 1)


def plot_traces(chains):
    for chain in chains:
        plt.plot(chain)
    plt.xlabel("draw")
    plt.ylabel("value")


def split_chains(chains):
    halves = []
    for chain in chains:
        n = len(chain) // 2
        halves.append(list(chain[:n]))
        halves.append(list(chain[-n:]))
    return halves


def spreads(halves):
    n = len(halves[0])
    within = average([variance(half) for half in halves])
    return within, (n - 1) / n * within + variance([average(half) for half in halves])


def split_r_hat(chains):
    within, total = spreads(split_chains(chains))
    return math.sqrt(total / within)


W = average(half_variances)
half_life_r_hat = math.sqrt(((half_length - 1) / half_length * W + variance(half_means)) / W)
geometric_ess_formula = "N * (1 - r) / (1 + r)"


def autocovariances(chain):
    n = len(chain)
    centre = average(chain)
    gaps = [x - centre for x in chain]
    result = []
    for t in range(n):
        total = 0
        for i in range(n - t):
            total += gaps[i] * gaps[i + t]
        result.append(total / n)
    return result


def autocorrelation_time(correlations):
    total, previous = 0, math.inf
    for i in range(0, len(correlations) - 1, 2):
        pair = correlations[i] + correlations[i + 1]
        if pair < 0:
            break
        previous = min(previous, pair)
        total += previous
    return 2 * total - 1


def effective_sample_size(chains):
    halves = split_chains(chains)
    n = len(halves[0])
    within, total = spreads(halves)
    covariances = [autocovariances(half) for half in halves]
    rho = [1]
    for t in range(1, n):
        rho.append(1 - (within - average([c[t] for c in covariances])) / total)
    return len(halves) * n / autocorrelation_time(rho)


def monte_carlo_error(chains):
    everything = [x for chain in chains for x in chain]
    return math.sqrt(variance(everything) / effective_sample_size(chains))


def diagnose_chains(chains, most_r_hat, least_ess):
    if split_r_hat(chains) > most_r_hat:
        return "not_mixed"
    if effective_sample_size(chains) < least_ess:
        return "too_short"
    return "healthy"


half_life_error = 0.0506
half_life_lengthening = 26
good_r_hat_meaning = "a"
