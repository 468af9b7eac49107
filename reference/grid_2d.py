r"""
## joint_grid_weights
The likelihood brings $n$ factors of $1 / \sigma$ and the prior one more, so up to a constant

$$\log p(\mu, \sigma \mid y) = -(n + 1) \log \sigma - \frac{\sum_i (y_i - \mu)^2}{2 \sigma^2}$$

Subtracting the table's largest entry before exponentiating avoids underflow, and cancels in the
normalization.

## plot_joint_posterior
Matplotlib wants a row for each value on the y axis, so the table is transposed. At a fixed
$\sigma$, $\mu$ is Normal with standard deviation $\sigma / \sqrt{n}$, so the contours fan out as
$\sigma$ grows.

## grid_marginal
A marginal adds up over the other parameter. Rows belong to $\mu$, so its marginal is the sum along
each row, and that of $\sigma$ is the sum down each column.

## grid_joint_mode
Find the largest entry of the whole table, and turn its position into a row and a column. The peaks
of the two marginals can lie elsewhere.

## grid_moments
Each marginal is a distribution on its own grid. Its mean is a weighted sum, and its standard
deviation is the root of the weighted mean squared distance from that mean.

## nitrate_mu_sd
Take the standard deviation of the marginal of $\mu$ on your grid. Integrating over $\sigma$ mixes
narrow Normals with wide ones, and gives Student's $t$ with $n - 1$ degrees of freedom. It is wider
than the usual standard error, because it admits that $\sigma$ is uncertain.

## nitrate_mode_sigma
Take $\sigma$ at the largest entry of your table. The marginal of $\sigma$ peaks a little higher,
because a larger $\sigma$ leaves room for more values of $\mu$.

## mode_sigma_formula
With $S = \sum_i (y_i - \bar{y})^2$, the sum of squares about any $\mu$ is
$S + n (\bar{y} - \mu)^2$, so every $\sigma$ prefers $\mu = \bar{y}$. There the log posterior's
derivative in $\sigma$ is $-(n + 1) / \sigma + S / \sigma^3$, which is 0 at
$\sigma = \sqrt{S / (n + 1)}$.

## refinement_change
Work out the four moments twice between the same limits, the second time with twice the points on
each axis. Return the largest of the four absolute differences.

## refinement_choice
Both grids share their limits, so both lose the same tails. Their agreement shows that the step is
small enough, and nothing more. To test the limits, widen them.

## full_grid_days
$g$ points on each of $d$ axes make $g^d$ in all, and a day has 86,400 seconds. At a million points
a second, $20^{10}$ take 119 days. Larger models are sampled instead.
"""

import numpy as np

from bayeslab import Answer, expects, fair, mistake, route


def normal_log_likelihood(y, mu_grid, sigma_grid):
    squares = ((y - mu_grid[:, None]) ** 2).sum(axis=1)
    return -len(y) * np.log(sigma_grid) - squares[:, None] / (2 * sigma_grid**2)


def weights_from_logs(logs):
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def joint_grid_weights(y, mu_grid, sigma_grid):
    return weights_from_logs(normal_log_likelihood(y, mu_grid, sigma_grid) - np.log(sigma_grid))


@mistake(joint_grid_weights)
def prior_dropped(y, mu_grid, sigma_grid):
    """That is the likelihood alone. The prior brings one more factor of 1 / sigma."""
    return weights_from_logs(normal_log_likelihood(y, mu_grid, sigma_grid))


@mistake(joint_grid_weights)
def prior_for_variance(y, mu_grid, sigma_grid):
    """Your prior is 1 / sigma squared, which suits a grid of variances. This grid holds sigma."""
    return weights_from_logs(normal_log_likelihood(y, mu_grid, sigma_grid) - 2 * np.log(sigma_grid))


@mistake(joint_grid_weights)
def prior_not_logged(y, mu_grid, sigma_grid):
    """You add the prior's density to a log likelihood. Its log is what should be added."""
    return weights_from_logs(normal_log_likelihood(y, mu_grid, sigma_grid) + 1 / sigma_grid)


@mistake(joint_grid_weights)
def normal_factor_dropped(y, mu_grid, sigma_grid):
    """The 1 / sigma in front of each Normal density is no constant now that sigma is unknown."""
    logs = normal_log_likelihood(y, mu_grid, sigma_grid)
    return weights_from_logs(logs + (len(y) - 1) * np.log(sigma_grid))


@mistake(joint_grid_weights)
def table_transposed(y, mu_grid, sigma_grid):
    """Your table has a row for each sigma, as np.meshgrid makes by default. Rows belong to mu."""
    return joint_grid_weights(y, mu_grid, sigma_grid).T


@mistake(joint_grid_weights)
def divided_by_peak(y, mu_grid, sigma_grid):
    """Your largest weight is 1. It is the total of the weights that should be 1."""
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    return weights / weights.max()


def plot_joint_posterior(y, mu_grid, sigma_grid):
    import matplotlib.pyplot as plt

    _, axes = plt.subplots()
    axes.contour(mu_grid, sigma_grid, joint_grid_weights(y, mu_grid, sigma_grid).T)
    axes.set(xlabel="mean, mu", ylabel="standard deviation, sigma")


@expects(plot_joint_posterior)
def _joint_surface(y, mu_grid, sigma_grid):
    return {"surface": (mu_grid, sigma_grid, joint_grid_weights(y, mu_grid, sigma_grid))}


@mistake(plot_joint_posterior)
def plot_axes_swapped(y, mu_grid, sigma_grid):
    """You have sigma along the x axis. Transpose the table rather than swapping the grids."""
    return {"surface": (sigma_grid, mu_grid, joint_grid_weights(y, mu_grid, sigma_grid).T)}


@mistake(plot_joint_posterior)
def logs_drawn(y, mu_grid, sigma_grid):
    """Those are the logs of the weights, whose contours crowd into the tails."""
    return {"surface": (mu_grid, sigma_grid, np.log(joint_grid_weights(y, mu_grid, sigma_grid)))}


def grid_marginal(weights, parameter):
    return weights.sum(axis=1 if parameter == "mu" else 0)


@mistake(grid_marginal)
def wrong_axis(weights, parameter):
    """That is the other parameter's marginal. Sum over the parameter that you want to be rid of."""
    return grid_marginal(weights.T, parameter)


@mistake(grid_marginal)
def slice_for_marginal(weights, parameter):
    """A slice through the mode treats the other parameter as known. Allow for all its values."""
    row, column = np.unravel_index(weights.argmax(), weights.shape)
    section = weights[:, column] if parameter == "mu" else weights[row]
    return section / section.sum()


@mistake(grid_marginal)
def averaged_not_summed(weights, parameter):
    """Probabilities of separate cells add. Averaging them leaves a total below 1."""
    return weights.mean(axis=1 if parameter == "mu" else 0)


def grid_joint_mode(weights, mu_grid, sigma_grid):
    row, column = np.unravel_index(weights.argmax(), weights.shape)
    return mu_grid[row], sigma_grid[column]


@fair(grid_joint_mode)
def _one_peak(weights, mu_grid, sigma_grid):
    tables = weights.ravel(), weights.sum(axis=0), weights.sum(axis=1)
    return all(np.sum(table > table.max() - 1e-9) == 1 for table in tables)


@mistake(grid_joint_mode)
def indexes_for_values(weights, mu_grid, sigma_grid):
    """Those are the mode's row and column. Look them up in the grids."""
    return np.unravel_index(weights.argmax(), weights.shape)


@mistake(grid_joint_mode)
def marginal_modes(weights, mu_grid, sigma_grid):
    """The heaviest row and the heaviest column need not cross at the heaviest cell."""
    return mu_grid[weights.sum(axis=1).argmax()], sigma_grid[weights.sum(axis=0).argmax()]


def mean_and_sd(grid, weights):
    mean = grid @ weights
    return mean, np.sqrt((grid - mean) ** 2 @ weights)


def grid_moments(y, mu_grid, sigma_grid):
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    return (
        *mean_and_sd(mu_grid, grid_marginal(weights, "mu")),
        *mean_and_sd(sigma_grid, grid_marginal(weights, "sigma")),
    )


@route(grid_moments)
def _variances_from_second_moments(y, mu_grid, sigma_grid):
    weights = joint_grid_weights(y, mu_grid, sigma_grid)
    moments = []
    for grid, parameter in (mu_grid, "mu"), (sigma_grid, "sigma"):
        marginal = grid_marginal(weights, parameter)
        mean = grid @ marginal
        moments += [mean, np.sqrt(grid**2 @ marginal - mean**2)]
    return moments


@mistake(grid_moments)
def variances_for_sds(y, mu_grid, sigma_grid):
    """Your second and fourth numbers are variances, and standard deviations are asked for."""
    return np.power(grid_moments(y, mu_grid, sigma_grid), [1, 2, 1, 2])


@mistake(grid_moments)
def means_first(y, mu_grid, sigma_grid):
    """The numbers are right but out of order. Give both of mu's, and then both of sigma's."""
    return np.take(grid_moments(y, mu_grid, sigma_grid), [0, 2, 1, 3])


@mistake(grid_moments)
def weights_unused(y, mu_grid, sigma_grid):
    """Those describe the grids themselves. Each point should count by its posterior weight."""
    return mu_grid.mean(), mu_grid.std(), sigma_grid.mean(), sigma_grid.std()


def own_grids(mu_limits, sigma_limits):
    return np.linspace(*mu_limits, 61), np.linspace(*sigma_limits, 111)


def nitrate_mu_sd(nitrate, mu_limits, sigma_limits):
    sd = grid_moments(nitrate, *own_grids(mu_limits, sigma_limits))[1]
    return Answer(
        sd,
        variance_for_sd=(sd**2, "That is the variance."),
        standard_error=(
            nitrate.std(ddof=1) / np.sqrt(len(nitrate)),
            "That is the usual standard error, which treats sigma as known.",
        ),
    )


def nitrate_mode_sigma(nitrate, mu_limits, sigma_limits):
    mu_grid, sigma_grid = own_grids(mu_limits, sigma_limits)
    weights = joint_grid_weights(nitrate, mu_grid, sigma_grid)
    return Answer(
        grid_joint_mode(weights, mu_grid, sigma_grid)[1],
        marginal_mode=(
            sigma_grid[weights.sum(axis=0).argmax()],
            "That is the peak of sigma's marginal, or of the likelihood, but not of the joint.",
        ),
    )


mode_sigma_formula = Answer(
    "sqrt(ss / (n + 1))",
    prior_dropped=("sqrt(ss / n)", "That maximizes the likelihood, without the prior's 1 / sigma."),
    sample_sd=("sqrt(ss / (n - 1))", "That is the sample standard deviation, which is no mode."),
    prior_for_variance=("sqrt(ss / (n + 2))", "The prior is 1 / sigma, not 1 / sigma squared."),
    variance_for_sd=("ss / (n + 1)", "That is the square of sigma."),
)


def moments_with(y, mu_range, sigma_range, rows, columns):
    mu_grid, sigma_grid = np.linspace(*mu_range, rows), np.linspace(*sigma_range, columns)
    return np.array(grid_moments(y, mu_grid, sigma_grid))


def refinement_change(y, mu_range, sigma_range, points):
    coarse = moments_with(y, mu_range, sigma_range, points, points)
    fine = moments_with(y, mu_range, sigma_range, 2 * points, 2 * points)
    return np.abs(fine - coarse).max()


def _changes(y, mu_range, sigma_range, points, rows, columns):
    coarse = moments_with(y, mu_range, sigma_range, points, points)
    return moments_with(y, mu_range, sigma_range, rows, columns) - coarse


@mistake(refinement_change)
def signs_kept(y, mu_range, sigma_range, points):
    """A summary that falls has moved as surely as one that rises. Compare sizes of changes."""
    return _changes(y, mu_range, sigma_range, points, 2 * points, 2 * points).max()


@mistake(refinement_change)
def one_axis_refined(y, mu_range, sigma_range, points):
    """Only your mu axis is refined, so a coarse sigma axis would go unnoticed."""
    return np.abs(_changes(y, mu_range, sigma_range, points, 2 * points, points)).max()


refinement_choice = Answer(
    "The step is small enough, but the limits may still cut off mass.",
    limits_also_checked=(
        "The step is small enough, and the limits hold nearly all the mass.",
        "Both grids have the same limits, so they lose the same tails and can agree all the same.",
    ),
    step_and_limits_confused=(
        "The limits are wide enough, but the step may still be too large.",
        "Refining changes the step and keeps the limits, so the step is what it tests.",
    ),
    model_checked=(
        "The Normal model fits the data, whatever the grid's limits are.",
        "Both grids compute the same model. Their agreement says nothing of whether it is true.",
    ),
)


def full_grid_days(model_parameters, axis_points, evaluations_per_second):
    seconds = float(axis_points) ** model_parameters / evaluations_per_second
    per_day = 86_400 * evaluations_per_second
    return Answer(
        seconds / 86_400,
        seconds_for_days=(seconds, "That is the time in seconds."),
        axes_added=(
            axis_points * model_parameters / per_day,
            "The grid holds every combination of values, so each new axis multiplies its size.",
        ),
        power_swapped=(
            float(model_parameters) ** axis_points / per_day,
            "The base and the exponent are swapped. Check with two axes of 100 points.",
        ),
    )
