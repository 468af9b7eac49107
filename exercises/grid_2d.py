# %% about
minutes = 75
after = ["log_grid"]

# %% [markdown]
# # Two unknowns on a grid
#
# A lab measures the nitrate in one water sample several times. The results $y_1, \ldots, y_n$ are
# independent and Normal, and this time both the mean $\mu$ and the standard deviation $\sigma$ are
# unknown. The usual vague prior is flat in $\mu$ and flat in $\log \sigma$, which as a density in
# $(\mu, \sigma)$ is proportional to $1 / \sigma$. So the posterior is
#
# $$p(\mu, \sigma \mid y) \propto \frac{1}{\sigma} \prod_{i = 1}^n \frac{1}{\sigma}
# \exp\left(-\frac{(y_i - \mu)^2}{2 \sigma^2}\right).$$
#
# The grid method carries over: evaluate this at every pair of values, and scale the table to sum
# to 1. Throughout, **rows belong to $\mu$ and columns to $\sigma$**, grids are evenly spaced, and
# summaries are plain weighted sums over the grid points.
#
# Your results are in `nitrate`. *Your grid* is `np.linspace(*mu_limits, 61)` for $\mu$ and
# `np.linspace(*sigma_limits, 111)` for $\sigma$.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

# %% numbers
nitrate = np.array([5.61, 2.92, 6.5, 6.88, 1.1, 2.4, 5.26, 4.37, 4.97, 3.29])
mu_limits = (1.3, 7.3)
sigma_limits = (0.5, 6.0)
model_parameters = 10
axis_points = 20
evaluations_per_second = 1000000

# %% [markdown]
# ## The joint posterior
#
# Work with logs, as in one dimension: a product of many densities can underflow to 0.


# %%
def joint_grid_weights(y, mu_grid, sigma_grid):
    """Posterior weights that sum to 1, in an array of shape (len(mu_grid), len(sigma_grid)).

    Entry [i, j] belongs to mu_grid[i] and sigma_grid[j].

    With y = np.array([1, 3]), mu_grid = np.array([1, 2, 3]) and sigma_grid = np.array([1, 2]) the
    weights are about [[0.152, 0.085], [0.414, 0.110], [0.152, 0.085]].
    """
    raise NotImplementedError


# %% hints joint_grid_weights
# 1. For one pair, the log posterior is the sum of the n Normal log densities plus the log prior.
# 2. Fill the table with two loops, or broadcast mu_grid[:, None] against sigma_grid. By default
#    np.meshgrid puts its first argument along the columns; indexing="ij" changes that.
# 3. Subtract the largest entry of the whole table, exponentiate, and divide by the whole sum.

# %% [markdown]
# A contour plot shows what no single number does. Look at how the plausible range of $\mu$ changes
# as you move up to larger $\sigma$.


# %%
def plot_joint_posterior(y, mu_grid, sigma_grid):
    """Draw the weights (not their logs) with contour, contourf or pcolormesh.

    Put mu on the x axis and sigma on the y axis, and label both. For y = np.array([1, 2, 3]) on
    wide grids, the contours are rounded triangles, symmetric about mu = 2.
    """
    raise NotImplementedError


# %% hints plot_joint_posterior
# 1. plt.contour(xs, ys, z) takes the two grids and a table of heights.
# 2. Matplotlib wants a row of z for each y value. Your table has a row for each mu.

# %% [markdown]
# ## Marginals and the mode
#
# If you care only about $\mu$, then $\sigma$ is a *nuisance parameter*. A Bayesian does not fix it
# at an estimate, but allows for every value that it might have. The result is the *marginal*
# posterior, $p(\mu \mid y) = \int p(\mu, \sigma \mid y) \, d\sigma$, and on a grid the integral is
# a sum.
#
# The *joint mode* is the single most probable pair. It need not be the pair of marginal modes.


# %%
def grid_marginal(weights, parameter):
    """The marginal weights of parameter, which is "mu" or "sigma", from a table that sums to 1.

    For weights = np.array([[0.1, 0.3, 0.0], [0.2, 0.15, 0.25]]), "mu" gives [0.4, 0.6] and "sigma"
    gives [0.3, 0.45, 0.25].
    """
    raise NotImplementedError


def grid_joint_mode(weights, mu_grid, sigma_grid):
    """The values (mu, sigma) at the largest weight. There are no ties.

    For the weights above, mu_grid = np.array([4, 5]) and sigma_grid = np.array([1, 2, 3]), the
    mode is (4, 2).
    """
    raise NotImplementedError


def grid_moments(y, mu_grid, sigma_grid):
    """The posterior (mean of mu, sd of mu, mean of sigma, sd of sigma) on the grid, from data y.

    For the example of joint_grid_weights they are about (2.0, 0.690, 1.281, 0.449).
    """
    raise NotImplementedError


nitrate_mu_sd = ...  # the posterior standard deviation of mu, on your grid
nitrate_mode_sigma = ...  # sigma at the joint mode, on your grid

# %% hints grid_marginal
# 1. The marginal weight of one value of mu is the total of all the cells that have that value.
# 2. The axis that you give to sum is the one that disappears.

# %% hints grid_joint_mode
# 1. Find the row and the column of the largest weight, and look each up in its own grid.
# 2. np.argmax counts through the flattened table. np.unravel_index turns that into (row, column).

# %% hints grid_moments
# 1. Get the joint weights and then each marginal. From there on it is a one-dimensional grid.
# 2. A mean is the sum of value times weight. A variance is the same sum for (value - mean) ** 2.

# %% hints nitrate_mu_sd
# 1. Build the two grids described at the top, and pick the right entry of grid_moments.

# %% hints nitrate_mode_sigma
# 1. Pass your joint weights to grid_joint_mode. The answer is one of the points of your sigma grid.

# %% [markdown]
# Calculus gives the mode of the joint density of $(\mu, \sigma)$ without a grid. Write its $\sigma$
# in terms of `n` and `ss`, the sum of squares $\sum_i (y_i - \bar{y})^2$. Your grid's answer should
# lie within a step of it.

# %%
mode_sigma_formula = ...

# %% hints mode_sigma_formula
# 1. Whatever sigma is, the best mu is the sample mean. Put that in and take logs.
# 2. Count the factors of 1 / sigma, the prior's included, then set the derivative to 0.

# %% [markdown]
# ## Is the grid good enough?
#
# Usually there is no exact answer to compare with. A common check is to *refine* the grid: keep
# its limits, double the number of points on each axis, and see how far the summaries move.


# %%
def refinement_change(y, mu_range, sigma_range, points):
    """The largest absolute change among the four grid_moments when the grid is refined.

    Each range is (lowest, highest), with both ends on the grid. The coarse grid has `points` values
    on each axis, and the fine grid has 2 * points.

    refinement_change(np.array([1, 2, 4]), (0, 5), (1, 4), 4) is about 0.1065.
    """
    raise NotImplementedError


# %% hints refinement_change
# 1. Call grid_moments twice, with grids from np.linspace.
# 2. Subtract one set of four from the other, and take absolute values before the maximum.

# %% [markdown]
# Suppose that refining a grid of 200 points an axis moves no summary by more than 0.0001, which is
# far less than you care about. What have you learned?

# %%
refinement_choice = ...

# %% hints refinement_choice
# 1. What do the coarse grid and the fine grid have in common? Could comparing them test that?

# %% [markdown]
# ## The cost of more unknowns
#
# A fuller model of the water has {{ model_parameters }} parameters. You give each an axis of
# {{ axis_points }} points, and your computer evaluates the posterior at
# {{ evaluations_per_second }} grid points a second. How many days does the whole grid take? The
# way this cost grows is called the *curse of dimensionality*.

# %%
full_grid_days = ...

# %% hints full_grid_days
# 1. How many points does the grid have with two axes? With three? A day has 86,400 seconds.
