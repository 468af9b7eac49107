import numpy as np
from scipy import stats


def joint_grid_weights(y, mu_grid, sigma_grid):
    log_post = np.zeros((len(mu_grid), len(sigma_grid)))
    for i, mu in enumerate(mu_grid):
        squares = np.sum((y - mu) ** 2)
        log_lik = -len(y) * np.log(sigma_grid) - squares / (2 * sigma_grid**2)
        log_post[i] = log_lik - np.log(sigma_grid)
    weights = np.exp(log_post - log_post.max())
    return weights / weights.sum()


def grid_marginal(weights, parameter):
    if parameter == "mu":
        return weights.sum(axis=1)
    return weights.sum(axis=0)


def grid_joint_mode(weights, mu_grid, sigma_grid):
    flat = np.argmax(weights)
    i, j = np.unravel_index(flat, weights.shape)
    return mu_grid[i], sigma_grid[j]


def mean_and_sd(values, probs):
    mean = np.sum(values * probs)
    variance = np.sum(probs * (values - mean) ** 2)
    return mean, np.sqrt(variance)


def grid_moments(y, mu_grid, sigma_grid):
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    mu_mean, mu_sd = mean_and_sd(mu_grid, grid_marginal(weights, "mu"))
    sigma_mean, sigma_sd = mean_and_sd(sigma_grid, grid_marginal(weights, "sigma"))
    return mu_mean, mu_sd, sigma_mean, sigma_sd


def refinement_change(y, mu_range, sigma_range, points):
    coarse = grid_moments(y, np.linspace(*mu_range, points), np.linspace(*sigma_range, points))
    fine_mu = np.linspace(mu_range[0], mu_range[1], 2 * points)
    fine_sigma = np.linspace(sigma_range[0], sigma_range[1], 2 * points)
    fine = grid_moments(y, fine_mu, fine_sigma)
    changes = np.array(fine) - np.array(coarse)
    return np.max(np.abs(changes))
