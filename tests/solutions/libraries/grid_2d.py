"""Model-written from the statement alone, with SciPy and numerical methods."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import special, stats

nitrate = np.array([5.61, 2.92, 6.5, 6.88, 1.1, 2.4, 5.26, 4.37, 4.97, 3.29])
mu_limits = (1.3, 7.3)
sigma_limits = (0.5, 6.0)
model_parameters = 10
axis_points = 20
evaluations_per_second = 1000000


def joint_grid_weights(y, mu_grid, sigma_grid):
    mu, sigma = np.meshgrid(mu_grid, sigma_grid, indexing="ij")
    log_likelihood = stats.norm(mu[..., None], sigma[..., None]).logpdf(y).sum(axis=-1)
    return special.softmax(log_likelihood - np.log(sigma))


def plot_joint_posterior(y, mu_grid, sigma_grid):
    table = pd.DataFrame(joint_grid_weights(y, mu_grid, sigma_grid), mu_grid, sigma_grid)
    plt.contourf(table.index, table.columns, table.T, levels=20)
    plt.colorbar()
    plt.xlabel("mu")
    plt.ylabel("sigma")


def grid_marginal(weights, parameter):
    mu, sigma = stats.contingency.margins(weights)
    return pd.Series((mu if parameter == "mu" else sigma).ravel())


def grid_joint_mode(weights, mu_grid, sigma_grid):
    return pd.DataFrame(weights, mu_grid, sigma_grid).stack().idxmax()


def grid_moments(y, mu_grid, sigma_grid):
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    mu = stats.rv_discrete(values=(mu_grid, grid_marginal(weights, "mu")))
    sigma = stats.rv_discrete(values=(sigma_grid, grid_marginal(weights, "sigma")))
    return mu.mean(), mu.std(), sigma.mean(), sigma.std()


grids = np.linspace(*mu_limits, 61), np.linspace(*sigma_limits, 111)
nitrate_mu_sd = f"{grid_moments(nitrate, *grids)[1]:.3g}"
nitrate_mode_sigma = f"{grid_joint_mode(joint_grid_weights(nitrate, *grids), *grids)[1]:.3g}"
mode_sigma_formula = "np.sqrt(ss / (n + 1))"


def refinement_change(y, mu_range, sigma_range, points):
    coarse, fine = (
        pd.Series(grid_moments(y, np.linspace(*mu_range, m), np.linspace(*sigma_range, m)))
        for m in (points, 2 * points)
    )
    return (fine - coarse).abs().max()


refinement_choice = "c"
full_grid_days = Fraction(axis_points**model_parameters, evaluations_per_second * 86400)
