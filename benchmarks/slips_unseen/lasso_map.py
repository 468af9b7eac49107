import numpy as np


def soft_threshold(z, t):
    if z > t:
        return z - t
    elif z < -t:
        return z + t
    return 0.0


def laplace_map_mean(x, sigma2, b):
    n = len(x)
    t = sigma2 / (n * b)
    return soft_threshold(np.mean(x), t)


def lasso_objective(X, y, beta, lam):
    residuals = y - X @ beta
    fit = 0.5 * np.sum(residuals**2)
    penalty = lam * np.sum(np.abs(beta))
    return fit + penalty


def lasso_coordinate(X, y, beta, j, lam):
    column = X[:, j]
    r = y - X @ beta + column * beta[j]
    length = column @ column
    return soft_threshold(column @ r / length, lam / length)


def lasso_fit(X, y, lam):
    p = X.shape[1]
    beta = np.zeros(p)
    for sweep in range(200):
        for j in range(p):
            beta[j] = lasso_coordinate(X, y, beta, j, lam)
    return beta
