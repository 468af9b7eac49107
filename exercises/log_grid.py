# %% about
minutes = 75
after = ["discrete_updating"]

# %% [markdown]
# # A posterior on a grid, in logs
#
# Calls reach a help desk at an unknown rate of $\lambda$ a minute. You time {{ wait_count }} waits
# between calls, and their mean is {{ mean_wait }} minutes. Given $\lambda$, the waits are
# independent and exponential, each with density $\lambda e^{-\lambda x}$.
#
# Your prior is a Gamma distribution with shape {{ calls_prior_shape }} and rate
# {{ calls_prior_rate }}. With shape $a$ and rate $b$, its density is
#
# $$p(\lambda) = \frac{b^a}{\Gamma(a)} \, \lambda^{a - 1} e^{-b \lambda}$$
#
# It has mean $a / b$ and, for $a \ge 1$, mode $(a - 1) / b$. SciPy wants a *scale* in place of the
# rate: `scipy.stats.gamma(a, scale=1 / b)`.
#
# This posterior can be found exactly, which most cannot. That makes it a good place to build a
# numerical method, because you can see when the method goes wrong.
#
# *In the textbook, this is Exercise 2 of Section 5.1, "Foundations of Bayesian Inference". To work
# with its numbers in your own study, fetch with `--classic`. Not all that it prints is right, and
# `check` tells you if you type one of its misprints. It also calls the range [0.1, 1] too narrow.
# That range holds the whole classic posterior, so the cut range here ends lower.*

# %%
import numpy as np

# %% numbers
wait_count = 100
mean_wait = 2.3
calls_prior_shape = 2
calls_prior_rate = 0.5
good_range = [0.1, 2.0]
cut_range = [0.1, 0.5]
wide_range = [0.001, 100.0]

# %% [markdown]
# ## The exact posterior
#
# Multiply the prior by the likelihood of `n` waits with mean `xbar`, and drop every factor that is
# free of $\lambda$. What is left has the form of another Gamma density. Read off its parameters.
# Type each formula as text, such as `"2 * n / xbar"`; `shape` and `rate` are the prior's.
#
# A 95% *equal-tailed interval* leaves 2.5% of the posterior below it and 2.5% above it.

# %%
waits_shape_formula = ...  # the posterior's shape

waits_rate_formula = ...  # the posterior's rate


def gamma_exponential_posterior(n, xbar, shape, rate):
    """The posterior's (shape, rate) after n waits with mean xbar, from a Gamma(shape, rate) prior.

    gamma_exponential_posterior(4, 2.5, 3, 1.5) is (7, 11.5).
    """
    raise NotImplementedError


exact_rate_summary = ...  # your exact posterior's [mean, mode, lower, upper], with a 95% interval

# %% hints waits_shape_formula
# 1. Collect the powers of λ. In a Gamma density, the power is one less than the shape.

# %% hints waits_rate_formula
# 1. Collect the exponentials. The likelihood's holds the sum of the waits: write that with xbar.

# %% hints gamma_exponential_posterior
# 1. The likelihood is a product of n densities. How many factors of λ does it bring?
# 2. Match prior times likelihood to λ^(A - 1) exp(-B λ), and return (A, B).

# %% hints exact_rate_summary
# 1. The interval's ends are quantiles, which scipy.stats.gamma.ppf gives. Pass scale by name.

# %% [markdown]
# ## Why logs?
#
# A *grid approximation* treats evenly spaced values of $\lambda$ as the only hypotheses, and
# applies Bayes' rule to them. The obvious way is to work out prior × likelihood at each point and
# divide by the sum. But a float can't hold a positive number below about $5 \times 10^{-324}$.
# Anything much smaller *underflows* to 0.0. Find out how much data it takes.
#
# Your own numbers include three ranges for the rate. A grid over one of them has 500 points, ends
# included, as in `np.linspace(*good_range, 500)`.


# %%
def first_underflow(xbar, shape, rate, grid):
    """The least n >= 1 at which prior × likelihood, without logs, is 0.0 at every grid point.

    The prior is the whole Gamma(shape, rate) density, with its constant. The likelihood is that of
    n waits with mean xbar. Use ordinary 64-bit floats. The answer is below 1000, and the cases are
    chosen so that the order in which you multiply doesn't change it.

    first_underflow(20.0, 2, 1.0, np.array([0.02, 0.05, 0.08])) is 186.
    """
    raise NotImplementedError


waits_to_underflow = ...  # that n for your mean wait and prior, on the grid over good_range

why_naive_fails = ...  # from that n on, the obvious way gives NaN for every weight. Why?

# %% hints first_underflow
# 1. The prior doesn't depend on n, so work it out once. Then try n = 1, 2, 3 and so on.
# 2. The tails reach zero long before the peak does. Stop only when no point is left above zero.

# %% hints waits_to_underflow
# 1. Keep your mean wait fixed, and let only the number of waits grow.

# %% hints why_naive_fails
# 1. Print the products and their sum for that n, before you divide.

# %% [markdown]
# ## The grid in logs
#
# Logs turn those products into sums of a comfortable size. The difficulty is in getting back, since
# $e^{-800}$ underflows and $e^{800}$ overflows. The way out is that weights matter only up to a
# common factor: adding one constant to all the log weights changes nothing once they are
# normalized. Choose a constant that makes the exponentials safe.


# %%
def normalize_log_weights(log_weights):
    """Weights that sum to 1 and are proportional to exp(log_weights), a 1-D array.

    Entries may be huge, of either sign. An entry of -inf has weight 0; at least one is finite.

    normalize_log_weights(np.array([-1000.0, -1000.0 + np.log(3), -np.inf])) is [0.25, 0.75, 0].
    """
    raise NotImplementedError


def grid_posterior(log_prior, log_likelihood, grid):
    """The posterior probability of each point of an evenly spaced grid: weights that sum to 1.

    log_prior and log_likelihood are functions of the parameter. Each takes a number or an array,
    and may leave out a constant. log_likelihood covers all the data. The prior need not be a Gamma.

    grid_posterior(lambda t: -np.log(t), lambda t: 2 * np.log(t), np.array([1.0, 2.0, 3.0]))
    is [1/6, 2/6, 3/6].
    """
    raise NotImplementedError


def grid_summary(grid, weights, level):
    """(mean, mode, lower, upper) of the distribution that puts weights[i] on grid[i].

    The grid rises in even steps and the weights sum to 1. The mode is the grid point of greatest
    weight. The interval is equal-tailed and holds the share `level` of the weight: each end is the
    first grid point at which the cumulative weight reaches that end's quantile. Another rule, such
    as interpolation, is accepted if its ends are within 1.5 grid steps of those.

    grid_summary(np.array([10.0, 20, 30, 40, 50]), np.array([0.05, 0.4, 0.3, 0.2, 0.05]), 0.8)
    is (28, 20, 20, 40).
    """
    raise NotImplementedError


good_grid_centre = ...  # [mean, mode] of your posterior on the grid over good_range

good_grid_interval = ...  # its 95% interval, [lower, upper]; compare all four with the exact ones

# %% hints normalize_log_weights
# 1. It does no harm if a negligible weight underflows. Which weight must survive?
# 2. Shift the logs so that the largest is 0. Only then leave the log scale, and rescale.

# %% hints normalize_log_weights shifted_by_smallest
# 1. Try [-2000.0, 0.0], and print the entries after your shift. None should be above 0.

# %% hints normalize_log_weights not_shifted
# 1. Try np.exp(-1000.0). What could you add to every entry so that at least one exponential is 1?

# %% hints grid_posterior
# 1. What does prior times likelihood become on the log scale?
# 2. Evaluate both functions on the grid, and stay in logs until normalize_log_weights takes over.

# %% hints grid_posterior leaves_logs_too_soon
# 1. You have already written a function that leaves the log scale safely. Hand it the logs.

# %% hints grid_summary
# 1. The mean is a weighted sum. np.argmax gives the position of the mode, not the mode itself.
# 2. An interval at level 0.8 leaves 0.1 in each tail, so its ends are the 0.1 and 0.9 quantiles.
# 3. np.cumsum gives the cumulative weights, and np.searchsorted finds where they reach a value.

# %% hints grid_summary index_for_mode
# 1. np.argmax tells you where in the array the peak is. Look that place up in the grid.

# %% hints grid_summary tails_not_halved
# 1. At level 0.8, add up the weight between your two ends. How much is left out on each side?

# %% hints good_grid_centre
# 1. Take logs on paper, of the Gamma density and of the likelihood, and pass them as functions.

# %% hints good_grid_interval
# 1. Use the same weights as for the mean and mode, with level 0.95.

# %% [markdown]
# ## When the grid is wrong
#
# The weights sum to 1 on any grid, so a bad grid raises no error. Repeat your summary with 500
# points over `cut_range` and then over `wide_range`, and compare each with the exact values. Then
# write a check that would warn you when there are no exact values to compare with.

# %%
cut_grid_centre = ...  # [mean, mode] on the grid over cut_range

cut_grid_interval = ...  # its 95% interval, [lower, upper]

cut_grid_effect = ...  # what has cut_range done to the summaries?

# For the interval's ends here, take the first grid point at which the cumulative weight reaches
# the quantile. Don't interpolate.
wide_grid_summary = ...  # [mean, mode, lower, upper] on the grid over wide_range, at level 0.95

wide_grid_effect = ...  # what has wide_range done to the summaries?


def diagnose_grid(grid, weights):
    """One of "too_narrow", "too_coarse" and "ok", for an even grid whose weights sum to 1.

    It is "too_narrow" if the weight at either end exceeds 1e-6 times the largest weight. If not,
    it is "too_coarse" if the grid's step exceeds the standard deviation of the distribution that
    puts weights[i] on grid[i]. Otherwise it is "ok".

    diagnose_grid(np.array([1.0, 2, 3, 4, 5]), np.array([0, 0.1, 0.8, 0.1, 0])) is "too_coarse":
    the ends are empty, but the step is 1 and the standard deviation is 0.447.
    """
    raise NotImplementedError


# %% hints cut_grid_centre
# 1. Build a new grid and new weights. Don't slice the old ones.

# %% hints cut_grid_interval
# 1. The quantiles are those of the new weights, which sum to 1 over cut_range alone.

# %% hints cut_grid_effect
# 1. Plot the weights. Which part of the posterior is missing, and which summaries depend on it?

# %% hints wide_grid_summary
# 1. Don't be alarmed if some of the four numbers are equal.

# %% hints wide_grid_effect
# 1. Count the grid points whose weight is above 0.001.

# %% hints diagnose_grid
# 1. Test the ends first: both of them, each against the largest weight.
# 2. The variance is the weighted mean of squared distances from the weighted mean. np.std knows
#    nothing of the weights.

# %% hints diagnose_grid variance_for_sd
# 1. If the grid is in metres, what unit has the number that you compare its step with?
