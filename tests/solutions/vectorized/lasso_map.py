"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np

recipes = np.array(
    [
        [1.0, 0.5, -0.5],
        [-1.0, 0.0, 1.0],
        [0.5, -1.0, 1.5],
        [2.0, 1.0, 0.5],
        [-1.5, -1.0, -1.0],
        [0.0, 1.5, -1.5],
        [-0.5, 0.5, 1.0],
        [1.0, -0.5, -1.0],
    ]
)
rises = np.array([2.4, -3.1, -0.2, 3.3, -2.2, 1.9, -1.6, 2.7])
noise_variance = 1.5
laplace_scale = 0.6


def soft_threshold(z, t):
    return z - np.clip(z, -t, t)


def plot_threshold_rules(zs, t):
    fig, ax = plt.subplots()
    ax.axline((0, 0), slope=1, color="grey", ls=":")
    ax.axvspan(-t, t, alpha=0.1)
    ax.plot(zs, np.c_[zs / (1 + t), soft_threshold(zs, t)], label=["ridge", "lasso"])
    ax.set(xlabel="z", ylabel="estimate")
    ax.legend()
    return fig


def laplace_map_mean(x, sigma2, b):
    return soft_threshold(x.sum(), sigma2 / b) / x.size


def lasso_objective(X, y, beta, lam):
    return np.linalg.norm(y - X @ beta) ** 2 / 2 + lam * np.linalg.norm(beta, 1)


def lasso_coordinate(X, y, beta, j, lam):
    gram = X.T @ X
    return soft_threshold((X.T @ y - gram @ beta)[j] + gram[j, j] * beta[j], lam) / gram[j, j]


def lasso_fit(X, y, lam):
    beta = np.zeros(X.shape[1])
    for _ in range(100):
        before = beta.copy()
        for j in range(beta.size):
            beta[j] = lasso_coordinate(X, y, beta, j, lam)
        if np.abs(beta - before).max() < 1e-6:
            break
    return beta


laplace_dead_zone = "(n * b / sigma2)**-1"
bakery_penalty = noise_variance / laplace_scale
bakery_effects = lasso_fit(recipes, rises, bakery_penalty)
bakery_silencing_penalty = np.linalg.norm(rises @ recipes, np.inf)
lasso_zero_meaning = "c"
