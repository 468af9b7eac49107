"""Model-written from the statement alone, with plain loops."""

import math

import matplotlib.pyplot as plt
import numpy as np

nitrate = np.array([5.61, 2.92, 6.5, 6.88, 1.1, 2.4, 5.26, 4.37, 4.97, 3.29])
mu_limits = (1.3, 7.3)
sigma_limits = (0.5, 6.0)
model_parameters = 10
axis_points = 20
evaluations_per_second = 1000000


def make_grid(ends, points):
    return [ends[0] + (ends[1] - ends[0]) * i / (points - 1) for i in range(points)]


def joint_grid_weights(y, mu_grid, sigma_grid):
    logs = []
    for mu in mu_grid:
        row = []
        for sigma in sigma_grid:
            value = -math.log(sigma)
            for result in y:
                value += -math.log(sigma) - (result - mu) ** 2 / (2 * sigma**2)
            row.append(value)
        logs.append(row)
    biggest = max(max(row) for row in logs)
    table = [[math.exp(value - biggest) for value in row] for row in logs]
    total = sum(sum(row) for row in table)
    return [[value / total for value in row] for row in table]


def plot_joint_posterior(y, mu_grid, sigma_grid):
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    flipped = []
    for j in range(len(sigma_grid)):
        flipped.append([row[j] for row in weights])
    plt.contourf(mu_grid, sigma_grid, flipped)
    plt.colorbar()
    plt.xlabel("mu")
    plt.ylabel("sigma")
    plt.show()


def grid_marginal(weights, parameter):
    if parameter == "mu":
        return [sum(row) for row in weights]
    totals = [0] * len(weights[0])
    for row in weights:
        for j in range(len(row)):
            totals[j] += row[j]
    return totals


def grid_joint_mode(weights, mu_grid, sigma_grid):
    best = -1
    for i in range(len(mu_grid)):
        for j in range(len(sigma_grid)):
            if weights[i][j] > best:
                best = weights[i][j]
                mode = (mu_grid[i], sigma_grid[j])
    return mode


def mean_and_sd(grid, weights):
    mean = 0
    for i in range(len(grid)):
        mean += grid[i] * weights[i]
    variance = 0
    for i in range(len(grid)):
        variance += (grid[i] - mean) ** 2 * weights[i]
    return mean, math.sqrt(variance)


def grid_moments(y, mu_grid, sigma_grid):
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    mu_mean, mu_sd = mean_and_sd(mu_grid, grid_marginal(weights, "mu"))
    sigma_mean, sigma_sd = mean_and_sd(sigma_grid, grid_marginal(weights, "sigma"))
    return mu_mean, mu_sd, sigma_mean, sigma_sd


mus = make_grid(mu_limits, 61)
sigmas = make_grid(sigma_limits, 111)
nitrate_mu_sd = grid_moments(nitrate, mus, sigmas)[1]
nitrate_mode_sigma = grid_joint_mode(joint_grid_weights(nitrate, mus, sigmas), mus, sigmas)[1]
mode_sigma_formula = "math.sqrt(ss / (n + 1))"


def refinement_change(y, mu_range, sigma_range, points):
    coarse = grid_moments(y, make_grid(mu_range, points), make_grid(sigma_range, points))
    fine = grid_moments(y, make_grid(mu_range, 2 * points), make_grid(sigma_range, 2 * points))
    return max(abs(coarse[i] - fine[i]) for i in range(4))


refinement_choice = "c"
full_grid_days = axis_points**model_parameters / evaluations_per_second / 60 / 60 / 24
