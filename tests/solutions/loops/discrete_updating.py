"""Model-written from the statement alone, with plain loops."""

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
    total = 0
    for i in range(len(prior)):
        total += prior[i] * likelihood[i]
    result = []
    for i in range(len(prior)):
        result.append(prior[i] * likelihood[i] / total)
    return result


after_one_defect = posterior(machine_shares, defect_rates)


def sequential_posteriors(prior, likelihoods):
    rows = [list(prior)]
    for row in likelihoods:
        rows.append(posterior(rows[-1], row))
    return rows


def batch_posterior(prior, likelihoods):
    combined = [1.0] * len(prior)
    for row in likelihoods:
        for i in range(len(prior)):
            combined[i] *= row[i]
    return posterior(prior, combined)


after_two_defects = posterior(after_one_defect, defect_rates)


def observations_needed(prior, likelihood, index, threshold):
    n = 0
    current = prior
    while current[index] <= threshold:
        current = posterior(current, likelihood)
        n += 1
    return n


defects_to_blame = observations_needed(machine_shares, defect_rates, 2, wanted_certainty)


def plot_trajectories(prior, likelihood, n_max):
    rows = sequential_posteriors(prior, [likelihood] * n_max)
    for i in range(len(prior)):
        plt.plot(range(n_max + 1), [row[i] for row in rows], "o-", label="H" + str(i + 1))
    plt.xlabel("repeats")
    plt.ylabel("probability")
    plt.legend()
    plt.show()


long_run_winner = "b"

swab_positive = [swab_sensitivities[0], swab_sensitivities[1], 1 - swab_specificity]
scan_negative = [1 - scan_sensitivities[0], 1 - scan_sensitivities[1], scan_specificity]
after_both_tests = posterior(posterior(clinic_shares, swab_positive), scan_negative)
