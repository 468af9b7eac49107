import numpy as np


def map_normal(x, sigma2, tau2):
    n = len(x)
    xbar = np.mean(x)
    factor = n * tau2 / (n * tau2 + sigma2)
    return factor * xbar


def ridge_penalty(sigma2, tau2):
    return sigma2 / tau2


def ridge_map(X, y, sigma2, tau2):
    lam = ridge_penalty(sigma2, tau2)
    p = X.shape[1]
    A = X.T @ X + lam * np.eye(p)
    rhs = X.T @ y
    return np.linalg.solve(A, rhs)
