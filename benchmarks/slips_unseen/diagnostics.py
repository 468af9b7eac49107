import numpy as np


def split_chains(chains):
    half = chains.shape[1] // 2
    first = chains[:, :half]
    second = chains[:, -half:]
    return np.vstack([first, second])


def within_and_total(halves):
    n = halves.shape[1]
    W = np.mean(np.var(halves, axis=1, ddof=1))
    V = np.var(np.mean(halves, axis=1), ddof=1)
    return W, (n - 1) / n * W + V


def split_r_hat(chains):
    halves = split_chains(chains)
    W, var_plus = within_and_total(halves)
    return np.sqrt(var_plus / W)


def autocovariances(chain):
    n = len(chain)
    centred = chain - np.mean(chain)
    result = np.zeros(n)
    for t in range(n):
        result[t] = np.dot(centred[:n - t], centred[t:]) / n
    return result


def autocorrelation_time(correlations):
    total = 0.0
    previous = np.inf
    for i in range(0, len(correlations) - 1, 2):
        pair = correlations[i] + correlations[i + 1]
        if pair < 0:
            break
        previous = min(pair, previous)
        total += previous
    return 2 * total - 1


def effective_sample_size(chains):
    halves = split_chains(chains)
    W, var_plus = within_and_total(halves)
    mean_cov = np.mean([autocovariances(h) for h in halves], axis=0)
    rho = 1 - (W - mean_cov) / var_plus
    rho[0] = 1
    return halves.size / autocorrelation_time(rho)


def monte_carlo_error(chains):
    sd = np.std(chains, ddof=1)
    ess = effective_sample_size(chains)
    return sd / np.sqrt(ess)


def diagnose_chains(chains, most_r_hat, least_ess):
    if split_r_hat(chains) > most_r_hat:
        return "not_mixed"
    if effective_sample_size(chains) < least_ess:
        return "too_short"
    return "healthy"
