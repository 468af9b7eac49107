"""Model-written from the statement alone, with plain loops."""

import math

import matplotlib.pyplot as plt
import numpy as np

reading_count = 20
reading_mean = 2.8
reading_variance = 1.0
offset_prior_variances = np.array([0.1, 0.5, 1.0, 5.0, 50.0])
true_offset = 3.0

normal_map_formula = "n * xbar * tau2 / (n * tau2 + sigma2)"
tight_prior_limit = "0"
loose_prior_limit = "xbar"


def map_normal(x, sigma2, tau2):
    return sum(x) / (len(x) + sigma2 / tau2)


offset_maps = []
for variance in offset_prior_variances:
    offset_maps.append(map_normal([reading_mean] * reading_count, reading_variance, variance))

ridge_minimizer_formula = "n * xbar / (n + lam)"


def ridge_penalty(sigma2, tau2):
    return sigma2 / tau2


def ridge_map(X, y, sigma2, tau2):
    n = len(X)
    p = len(X[0])
    rows = []
    for j in range(p):
        row = []
        for k in range(p):
            row.append(sum(X[i][j] * X[i][k] for i in range(n)))
        row[j] += ridge_penalty(sigma2, tau2)
        row.append(sum(X[i][j] * y[i] for i in range(n)))
        rows.append(row)
    for j in range(p):
        for k in range(p):
            if k != j:
                factor = rows[k][j] / rows[j][j]
                for c in range(p + 1):
                    rows[k][c] -= factor * rows[j][c]
    return [rows[j][p] / rows[j][j] for j in range(p)]


def simulate_mse(mu, sigma2, tau2, n, reps, rng):
    mle_total = 0
    map_total = 0
    for _ in range(reps):
        x = []
        for _ in range(n):
            x.append(rng.normal(mu, math.sqrt(sigma2)))
        mle_total += (sum(x) / n - mu) ** 2
        map_total += (map_normal(x, sigma2, tau2) - mu) ** 2
    return mle_total / reps, map_total / reps


offset_map_mses = []
for variance in offset_prior_variances:
    w = reading_count / (reading_count + reading_variance / variance)
    offset_map_mses.append(w**2 * reading_variance / reading_count + ((1 - w) * true_offset) ** 2)

bias_variance_trade = "b"


def plot_estimates(x, sigma2, tau2_values, true_mu):
    plt.figure(figsize=(8, 2))
    plt.axvline(sum(x) / len(x), color="red", label="MLE")
    for tau2 in tau2_values:
        plt.axvline(map_normal(x, sigma2, tau2), color="blue", label=f"MAP, tau2 = {tau2}")
    plt.axvline(true_mu, color="black", linestyle="--", label="truth")
    plt.xlabel("mu")
    plt.legend()
    plt.show()
