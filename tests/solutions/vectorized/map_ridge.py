"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np

reading_count = 20
reading_mean = 2.8
reading_variance = 1.0
offset_prior_variances = np.array([0.1, 0.5, 1.0, 5.0, 50.0])
true_offset = 3.0

normal_map_formula = "xbar * (1 - sigma2 / (sigma2 + n * tau2))"
tight_prior_limit = "0 * xbar"
loose_prior_limit = "xbar"
ridge_minimizer_formula = "xbar / (1 + lam / n)"


def map_normal(x, sigma2, tau2):
    return x.sum(axis=-1) / (x.shape[-1] + sigma2 / tau2)


def ridge_penalty(sigma2, tau2):
    return sigma2 / tau2


def ridge_map(X, y, sigma2, tau2):
    return X.T @ np.linalg.solve(X @ X.T + sigma2 / tau2 * np.eye(len(y)), y)


def simulate_mse(mu, sigma2, tau2, n, reps, rng):
    x = mu + np.sqrt(sigma2) * rng.standard_normal((reps, n))
    return np.square(np.stack([x.mean(axis=1), map_normal(x, sigma2, tau2)]) - mu).mean(axis=1)


def plot_estimates(x, sigma2, tau2_values, true_mu):
    maps = map_normal(x, sigma2, tau2_values)
    fig, ax = plt.subplots(figsize=(8, 2))
    ax.axhline(0, color="grey", lw=0.5)
    ax.vlines(true_mu, -1, 1, color="k", label="truth")
    ax.scatter(maps, np.zeros_like(maps), c=np.log(tau2_values), label="MAPs")
    ax.scatter(x.mean(), 0, marker="x", label="MLE")
    for estimate, tau2 in zip(maps, tau2_values, strict=True):
        ax.annotate(f"{tau2:g}", (estimate, 0), (estimate, 0.5), arrowprops={"arrowstyle": "->"})
    ax.set(xlabel=r"$\mu$", yticks=[])
    fig.legend()
    return fig


shrink = 1 / (1 + reading_variance / (reading_count * offset_prior_variances))
offset_maps = shrink * reading_mean
offset_map_mses = shrink**2 * reading_variance / reading_count + ((shrink - 1) * true_offset) ** 2
bias_variance_trade = "b"
