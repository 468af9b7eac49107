"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np

machine_shares = np.array([0.6, 0.3, 0.1])
defect_rates = np.array([0.01, 0.05, 0.1])
wanted_certainty = 0.5
clinic_shares = np.array([0.5, 0.25, 0.25])
swab_sensitivities = np.array([0.8, 0.4])
swab_specificity = 0.9
scan_sensitivities = np.array([0.7, 0.4])
scan_specificity = 0.9


def posterior(prior, likelihood):
    return prior * likelihood / (prior @ likelihood)


def sequential_posteriors(prior, likelihoods):
    joint = np.cumprod(np.vstack([prior, likelihoods]), axis=0)
    return joint / joint.sum(axis=1, keepdims=True)


def batch_posterior(prior, likelihoods):
    with np.errstate(divide="ignore"):
        logs = np.log(prior) + np.log(likelihoods).sum(axis=0)
    return np.exp(logs - np.logaddexp.reduce(logs))


def repeated(prior, likelihood, n_max):
    joint = prior * likelihood ** np.arange(n_max + 1)[:, None]
    return joint / joint.sum(axis=1, keepdims=True)


def observations_needed(prior, likelihood, index, threshold):
    return np.argmax(repeated(prior, likelihood, 60)[:, index] > threshold)


def plot_trajectories(prior, likelihood, n_max):
    fig, ax = plt.subplots()
    lines = ax.plot(repeated(prior, likelihood, n_max), "o-")
    ax.legend(lines, [f"$H_{i + 1}$" for i in range(len(prior))])
    ax.set(xlabel="repeats", ylabel="probability", ylim=(0, 1))
    return fig


after_one_defect = posterior(machine_shares, defect_rates)
after_two_defects = posterior(machine_shares, defect_rates**2)
defects_to_blame = observations_needed(machine_shares, defect_rates, 2, wanted_certainty)
long_run_winner = "b"
after_both_tests = posterior(
    clinic_shares,
    np.r_[swab_sensitivities, 1 - swab_specificity]
    * np.r_[1 - scan_sensitivities, scan_specificity],
)
