"""Model-written from the statement alone, with vectorized NumPy."""

import matplotlib.pyplot as plt
import numpy as np

nitrate = np.array([5.61, 2.92, 6.5, 6.88, 1.1, 2.4, 5.26, 4.37, 4.97, 3.29])
mu_limits = (1.3, 7.3)
sigma_limits = (0.5, 6.0)
model_parameters = 10
axis_points = 20
evaluations_per_second = 1000000


def joint_grid_weights(y, mu_grid, sigma_grid):
    squares = np.square(np.subtract.outer(mu_grid, y)).sum(axis=1)
    logs = -0.5 * np.outer(squares, 1 / sigma_grid**2) - (y.size + 1) * np.log(sigma_grid)
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def plot_joint_posterior(y, mu_grid, sigma_grid):
    mu, sigma = np.meshgrid(mu_grid, sigma_grid, indexing="ij")
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    fig, ax = plt.subplots()
    fig.colorbar(ax.pcolormesh(mu, sigma, weights, shading="auto"), ax=ax)
    ax.contour(mu, sigma, weights, colors="w")
    ax.scatter(*grid_joint_mode(weights, mu_grid, sigma_grid), color="r")
    ax.set(xlabel=r"$\mu$", ylabel=r"$\sigma$")
    return fig


def grid_marginal(weights, parameter):
    return np.einsum({"mu": "ij->i", "sigma": "ij->j"}[parameter], weights)


def grid_joint_mode(weights, mu_grid, sigma_grid):
    i, j = np.unravel_index(weights.argmax(), weights.shape)
    return mu_grid[i], sigma_grid[j]


def grid_moments(y, mu_grid, sigma_grid):
    weights = joint_grid_weights(y, mu_grid, sigma_grid).ravel()
    points = np.reshape(np.meshgrid(mu_grid, sigma_grid, indexing="ij"), (2, -1))
    means = points @ weights
    return np.c_[means, np.sqrt((points - means[:, None]) ** 2 @ weights)].ravel()


def refinement_change(y, mu_range, sigma_range, points):
    coarse, fine = (
        grid_moments(y, np.linspace(*mu_range, p), np.linspace(*sigma_range, p))
        for p in (points, 2 * points)
    )
    return np.linalg.norm(fine - coarse, np.inf)


axes = np.linspace(*mu_limits, 61), np.linspace(*sigma_limits, 111)
nitrate_mu_sd = grid_moments(nitrate, *axes)[1]
nitrate_mode_sigma = grid_joint_mode(joint_grid_weights(nitrate, *axes), *axes)[1]
mode_sigma_formula = "exp((log(ss) - log(1 + n)) / 2)"
refinement_choice = "c"
full_grid_days = (
    np.exp(model_parameters * np.log(axis_points) - np.log(evaluations_per_second)) / 86400
)
