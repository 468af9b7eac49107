import arviz as az
import numpy as np
import pandas as pd
from scipy import signal

half_means = np.array([6.1, 6.4, 7.3, 6.9])
half_variances = np.array([0.52, 0.61, 0.47, 0.58])
half_length = 50
half_life_sd = 0.8
half_life_ess = 250


def plot_traces(chains):
    return pd.DataFrame(chains).T.plot(xlabel="Draw", ylabel="Value")


def split_chains(chains):
    n = chains.shape[1] // 2
    return np.vstack([chains[:, :n], chains[:, -n:]])


def split_r_hat(chains):
    return az.rhat(split_chains(chains), method="identity")


half_life_r_hat = np.sqrt(1 - 1 / half_length + pd.Series(half_means).var() / half_variances.mean())
geometric_ess_formula = r"\frac{N}{1 + \frac{2r}{1 - r}}"


def autocovariances(chain):
    centred = chain - np.mean(chain)
    return np.correlate(centred, centred, "full")[len(chain) - 1 :] / len(chain)


def autocorrelation_time(correlations):
    pairs = pd.Series(signal.convolve(correlations, [1, 1], "valid")[::2]).cummin()
    return 2 * pairs.clip(lower=0).sum() - 1


def effective_sample_size(chains):
    return az.ess(chains, method="mean")


def monte_carlo_error(chains):
    return az.mcse(chains)


def diagnose_chains(chains, most_r_hat, least_ess):
    if split_r_hat(chains) > most_r_hat:
        return "not_mixed"
    return "too_short" if effective_sample_size(chains) < least_ess else "healthy"


half_life_error = half_life_sd / np.sqrt(half_life_ess)
half_life_lengthening = (half_life_error / 0.01) ** 2
good_r_hat_meaning = "(a)"
