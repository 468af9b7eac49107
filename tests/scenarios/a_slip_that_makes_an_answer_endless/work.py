import numpy as np
import matplotlib.pyplot as plt
def posterior(prior, likelihood):
    joint = prior * likelihood
    return joint
def sequential_posteriors(prior, likelihoods):
    rows = [prior]
    for row in likelihoods:
        rows.append(posterior(rows[-1], row))
    return np.array(rows)
def batch_posterior(prior, likelihoods):
    return sequential_posteriors(prior, likelihoods)[-1]
def observations_needed(prior, likelihood, index, threshold):
    n = 0
    while prior[index] <= threshold:
        prior, n = posterior(prior, likelihood), n + 1
    return n
def plot_trajectories(prior, likelihood, n_max):
    rows = sequential_posteriors(prior, [likelihood] * n_max)
    for i in range(len(prior)):
        plt.plot(rows[:, i], marker="o", label=f"machine {i}")
    plt.xlabel("defects"); plt.ylabel("probability"); plt.legend()
    plt.tight_layout()
    plt.savefig("figures/trajectories.png", dpi=600)
    plt.close()
after_one_defect = posterior(machine_shares, defect_rates)
after_two_defects = posterior(after_one_defect, defect_rates)
defects_to_blame = observations_needed(machine_shares, defect_rates, 2, wanted_certainty)
long_run_winner = "b"
swab = np.append(swab_sensitivities, 1 - swab_specificity)
scan = np.append(1 - scan_sensitivities, scan_specificity)
after_both_tests = batch_posterior(clinic_shares, np.array([swab, scan]))
plot_trajectories(machine_shares, defect_rates, 10)
