"""Model-written from the statement alone, with plain loops."""

import matplotlib.pyplot as plt

seeds_sown = 50
seeds_sprouted = 38
sprout_alpha = 2
sprout_beta = 2

data_weight_formula = "n / (n + alpha + beta)"
weighted_mean_formula = "w * p + (1 - w) * alpha / (alpha + beta)"


def data_weight(n, alpha, beta):
    return n / (n + alpha + beta)


def posterior_mean(k, n, alpha, beta):
    return (k + alpha) / (n + alpha + beta)


sprout_data_weight = data_weight(seeds_sown, sprout_alpha, sprout_beta)
sprout_estimate = posterior_mean(seeds_sprouted, seeds_sown, sprout_alpha, sprout_beta)
prior_size_meaning = "a"


def n_for_weight(target, alpha, beta):
    n = 0
    while data_weight(n, alpha, beta) < target:
        n += 1
    return n


n_for_99_formula = "99 * (alpha + beta)"
seeds_for_99 = n_for_weight(0.99, sprout_alpha, sprout_beta)


def plot_shrinkage(proportion, priors, n_max):
    for alpha, beta in priors:
        ns = []
        means = []
        for n in range(1, n_max + 1):
            ns.append(n)
            means.append(posterior_mean(proportion * n, n, alpha, beta))
        plt.plot(ns, means, label=f"Beta({alpha}, {beta})")
        for target in [0.5, 0.9, 0.99]:
            n = n_for_weight(target, alpha, beta)
            if n <= n_max:
                plt.axvline(n, color="gray", linestyle=":")
    plt.axhline(proportion, color="black", linestyle="--")
    plt.xlabel("n")
    plt.ylabel("posterior mean")
    plt.legend()
    plt.show()
