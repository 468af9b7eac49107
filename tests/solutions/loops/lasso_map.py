"""Model-written from the statement alone, with plain loops."""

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
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0


def plot_threshold_rules(zs, t):
    lasso = []
    ridge = []
    for z in zs:
        lasso.append(soft_threshold(z, t))
        ridge.append(z / (1 + t))
    plt.plot(zs, lasso, label="lasso")
    plt.plot(zs, ridge, label="ridge")
    plt.axvline(t, color="gray", linestyle=":")
    plt.axvline(-t, color="gray", linestyle=":")
    plt.xlabel("z")
    plt.ylabel("estimate")
    plt.legend()
    plt.show()


def laplace_map_mean(x, sigma2, b):
    return soft_threshold(sum(x) / len(x), sigma2 / (len(x) * b))


laplace_dead_zone = "sigma2 / (n * b)"


def lasso_objective(X, y, beta, lam):
    total = 0
    for i in range(len(y)):
        fitted = 0
        for j in range(len(beta)):
            fitted += X[i][j] * beta[j]
        total += (y[i] - fitted) ** 2 / 2
    for value in beta:
        total += lam * abs(value)
    return total


bakery_penalty = noise_variance / laplace_scale


def lasso_coordinate(X, y, beta, j, lam):
    top = 0
    bottom = 0
    for i in range(len(y)):
        r = y[i]
        for k in range(len(beta)):
            if k != j:
                r -= X[i][k] * beta[k]
        top += X[i][j] * r
        bottom += X[i][j] ** 2
    return soft_threshold(top / bottom, lam / bottom)


def lasso_fit(X, y, lam):
    beta = [0] * len(X[0])
    moved = True
    while moved:
        moved = False
        for j in range(len(beta)):
            new = lasso_coordinate(X, y, beta, j, lam)
            if abs(new - beta[j]) > 1e-6:
                moved = True
            beta[j] = new
    return beta


bakery_effects = lasso_fit(recipes, rises, bakery_penalty)

too_small = 0
enough = 1000
while enough - too_small > 1e-6:
    middle = (too_small + enough) / 2
    if lasso_fit(recipes, rises, middle) == [0, 0, 0]:
        enough = middle
    else:
        too_small = middle
bakery_silencing_penalty = enough
lasso_zero_meaning = "c"
