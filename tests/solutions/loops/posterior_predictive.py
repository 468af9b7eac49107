"""Model-written from the statement alone, with plain loops."""

import math

import matplotlib.pyplot as plt

seeds_sown = 50
seeds_sprouted = 38
sprouting_prior = (2, 2)
tray_size = 10
tray_sprouted = 4


def log_beta(a, b):
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def predictive_pmf(m, k, n, alpha, beta):
    a = alpha + k
    b = beta + n - k
    chances = []
    for j in range(m + 1):
        chances.append(math.comb(m, j) * math.exp(log_beta(a + j, b + m - j) - log_beta(a, b)))
    return chances


def plug_in_pmf(m, k, n, alpha, beta):
    p = (alpha + k) / (alpha + beta + n)
    chances = []
    for j in range(m + 1):
        chances.append(math.comb(m, j) * p**j * (1 - p) ** (m - j))
    return chances


def plot_predictive(m, k, n, alpha, beta):
    left = [j - 0.2 for j in range(m + 1)]
    right = [j + 0.2 for j in range(m + 1)]
    plt.bar(left, predictive_pmf(m, k, n, alpha, beta), width=0.4, label="predictive")
    plt.bar(right, plug_in_pmf(m, k, n, alpha, beta), width=0.4, label="plug-in")
    plt.xlabel("successes")
    plt.ylabel("probability")
    plt.legend()
    plt.show()


my_alpha, my_beta = sprouting_prior
full_tray_chance = predictive_pmf(tray_size, seeds_sprouted, seeds_sown, my_alpha, my_beta)[-1]


def variance_of(pmf):
    mean = 0
    square = 0
    for j in range(len(pmf)):
        mean += j * pmf[j]
        square += j * j * pmf[j]
    return square - mean**2


def predictive_variances(m, k, n, alpha, beta):
    full = variance_of(predictive_pmf(m, k, n, alpha, beta))
    plug_in = variance_of(plug_in_pmf(m, k, n, alpha, beta))
    return full, plug_in


tray_variances = predictive_variances(tray_size, seeds_sprouted, seeds_sown, my_alpha, my_beta)
variance_ratio_formula = "(a + b + m) / (a + b + 1)"


def simulate_predictive(m, k, n, alpha, beta, size, rng):
    counts = []
    for _ in range(size):
        theta = rng.beta(alpha + k, beta + n - k)
        count = 0
        for _ in range(m):
            if rng.random() < theta:
                count += 1
        counts.append(count)
    return counts


def predictive_tails(observed, m, k, n, alpha, beta):
    pmf = predictive_pmf(m, k, n, alpha, beta)
    return sum(pmf[: observed + 1]), sum(pmf[observed:])


tray_lower_tail = predictive_tails(
    tray_sprouted, tray_size, seeds_sprouted, seeds_sown, my_alpha, my_beta
)[0]
predictive_check_choice = "a"
