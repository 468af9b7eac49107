"""Model-written, by other methods than the reference's."""

import statistics

import matplotlib.pyplot as plt
import numpy as np
from scipy import signal

half_means = np.array([6.1, 6.4, 7.3, 6.9])
half_variances = np.array([0.52, 0.61, 0.47, 0.58])
half_length = 50
half_life_sd = 0.8
half_life_ess = 250


def plot_traces(chains):
    _, axes = plt.subplots()
    for number, chain in enumerate(chains):
        axes.plot(range(len(chain)), chain, label=f"chain {number}")
    axes.set(xlabel="iteration", ylabel="draw")


def split_chains(chains):
    halves = []
    for chain in chains:
        halves += [list(chain[: len(chain) // 2]), list(chain[(len(chain) + 1) // 2 :])]
    return halves


def variances(means, spreads, n):
    within = statistics.mean(spreads)
    return within, within * (n - 1) / n + statistics.variance(means)


def variances_of(halves):
    means, spreads = map(statistics.mean, halves), map(statistics.variance, halves)
    return variances(list(means), list(spreads), len(halves[0]))


def split_r_hat(chains):
    within, total = variances_of(split_chains(chains))
    return (total / within) ** 0.5


w, var_plus = variances(half_means, half_variances, half_length)
half_life_r_hat = (var_plus / w) ** 0.5
geometric_ess_formula = "N / (1 + 2 * r / (1 - r))"


def autocovariances(chain):
    x = np.array(chain) - np.mean(chain)
    return signal.correlate(x, x, method="fft")[len(x) - 1 :] / len(x)


def autocorrelation_time(correlations):
    pairs = []
    for t in range(1, len(correlations), 2):
        if correlations[t - 1] + correlations[t] < 0:
            break
        pairs.append(min([correlations[t - 1] + correlations[t], *pairs]))
    return 2 * sum(pairs) - 1


def effective_sample_size(chains):
    halves = split_chains(chains)
    within, total = variances_of(halves)
    average = sum(map(autocovariances, halves)) / len(halves)
    rho = [1] + [1 - (within - c) / total for c in average[1:]]
    return np.size(halves) / autocorrelation_time(rho)


def monte_carlo_error(chains):
    return np.sqrt(np.var(chains) / effective_sample_size(chains))


def diagnose_chains(chains, most_r_hat, least_ess):
    if split_r_hat(chains) <= most_r_hat:
        return "healthy" if effective_sample_size(chains) >= least_ess else "too_short"
    return "not_mixed"


half_life_error = half_life_sd / half_life_ess**0.5
half_life_lengthening = (half_life_sd / 0.01) ** 2 / half_life_ess
good_r_hat_meaning = "a"
