"""Model-written from the statement alone, with SciPy and numerical methods."""

from fractions import Fraction

import numpy as np
import pandas as pd
from scipy import special

machine_shares = np.array([0.6, 0.3, 0.1])
defect_rates = np.array([0.01, 0.05, 0.1])
wanted_certainty = 0.5
clinic_shares = np.array([0.5, 0.25, 0.25])
swab_sensitivities = np.array([0.8, 0.4])
swab_specificity = 0.9
scan_sensitivities = np.array([0.7, 0.4])
scan_specificity = 0.9


def posterior(prior, likelihood):
    joint = pd.Series(prior) * pd.Series(likelihood)
    return joint / joint.sum()


after_one_defect = [f"{p:.3g}" for p in posterior(machine_shares, defect_rates)]


def sequential_posteriors(prior, likelihoods):
    rows = [pd.Series(prior)]
    for row in likelihoods:
        rows.append(posterior(rows[-1], row))
    return pd.DataFrame(rows)


def batch_posterior(prior, likelihoods):
    return special.softmax(np.log(prior) + np.log(likelihoods).sum(axis=0))


after_two_defects = pd.Series(batch_posterior(machine_shares, np.array([defect_rates] * 2)))


def observations_needed(prior, likelihood, index, threshold):
    weights = [Fraction(str(p)) for p in prior]
    factors = [Fraction(str(p)) for p in likelihood]
    n = 0
    while weights[index] / sum(weights) <= Fraction(str(threshold)):
        weights = [w * f for w, f in zip(weights, factors, strict=True)]
        n += 1
    return n


defects_to_blame = observations_needed(machine_shares, defect_rates, 2, wanted_certainty)


def plot_trajectories(prior, likelihood, n_max):
    table = sequential_posteriors(prior, np.tile(likelihood, (n_max, 1)))
    table.plot(xlabel="repeats", ylabel="probability", marker="o")


long_run_winner = "b"
swab_positive = np.append(swab_sensitivities, 1 - swab_specificity)
scan_negative = np.append(1 - scan_sensitivities, scan_specificity)
after_both_tests = posterior(clinic_shares, swab_positive * scan_negative).set_axis(
    ["severe", "mild", "none"]
)
