"""Model-written from the statement alone, with SciPy and numerical methods."""

import numpy as np
import pandas as pd
from scipy import linalg, optimize, stats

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
    return optimize.minimize_scalar(lambda u: (z - u) ** 2 / 2 + t * abs(u)).x


def plot_threshold_rules(zs, t):
    rules = pd.DataFrame({"lasso": [soft_threshold(z, t) for z in zs], "ridge": zs / (1 + t)}, zs)
    rules.plot(xlabel="z", ylabel="estimate")


def laplace_map_mean(x, sigma2, b):
    def cost(mu):
        return -stats.norm.logpdf(x, mu, sigma2**0.5).sum() - stats.laplace.logpdf(mu, scale=b)

    return optimize.minimize_scalar(cost).x


laplace_dead_zone = "sigma2 / (n * b)"


def lasso_objective(X, y, beta, lam):
    return linalg.norm(y - X @ beta) ** 2 / 2 + lam * linalg.norm(beta, 1)


bakery_penalty = f"{noise_variance / laplace_scale:.3g}"


def lasso_coordinate(X, y, beta, j, lam):
    column = X[:, j]
    residual = y - np.delete(X, j, axis=1) @ np.delete(beta, j)
    return soft_threshold(column @ residual / (column @ column), lam / (column @ column))


def lasso_fit(X, y, lam):
    beta = np.zeros(X.shape[1])
    for _ in range(100):
        before = beta.copy()
        for j in range(len(beta)):
            beta[j] = lasso_coordinate(X, y, beta, j, lam)
        if np.abs(beta - before).max() < 1e-6:
            break
    return pd.Series(beta)


bakery_effects = [f"{v:.2f}" for v in lasso_fit(recipes, rises, noise_variance / laplace_scale)]
bakery_silencing_penalty = f"{linalg.norm(recipes.T @ rises, np.inf):.3g}"
lasso_zero_meaning = "c"
