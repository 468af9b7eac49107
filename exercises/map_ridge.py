# %% about
minutes = 75
after = ["shrinkage"]

# %% [markdown]
# # MAP estimates and ridge regression
#
# A sensor has an unknown offset $\mu$. You take {{ reading_count }} readings of a blank sample, and
# their mean is {{ reading_mean }}. Given $\mu$, the readings are independent and Normal, with mean
# $\mu$ and known variance $\sigma^2$ = {{ reading_variance }}. Sensors are built to have no offset,
# so your prior for $\mu$ is Normal with mean 0 and variance $\tau^2$.
#
# The *maximum likelihood estimate* (MLE) of $\mu$ is the sample mean $\bar{x}$. The *maximum a
# posteriori* (MAP) estimate maximizes prior × likelihood instead. You will see that it is a
# penalized estimate that frequentists use too, and measure when it beats the MLE.
#
# Throughout, `sigma2` and `tau2` are **variances**. A Normal density with mean $m$ and variance $v$
# is proportional to
#
# $$\exp\left( -\frac{(x - m)^2}{2 v} \right)$$
#
# *In the textbook, this is Exercise 4 of Section 5.1, "Foundations of Bayesian Inference". To work
# with its numbers in your own study, fetch with `--classic`.*

# %%
import numpy as np

# %% numbers
reading_count = 20
reading_mean = 2.8
reading_variance = 1.0
offset_prior_variances = np.array([0.1, 0.5, 1.0, 5.0, 50.0])
true_offset = 3.0

# %% [markdown]
# ## The MAP of a mean
#
# Write down the log of prior × likelihood for `n` readings with mean `xbar`, and find the $\mu$ at
# which it peaks. Then see what becomes of it under a very tight prior and a very loose one. Type
# each formula as text, such as `"sigma2 / n"`, even if it is only a number.

# %%
normal_map_formula = ...  # the MAP of mu

tight_prior_limit = ...  # its limit as tau2 tends to 0

loose_prior_limit = ...  # its limit as tau2 tends to infinity


def map_normal(x, sigma2, tau2):
    """The MAP of mu from the readings x, a 1-D array, under a Normal(0, tau2) prior.

    An answer within 0.001 is right, so you may check your algebra with a numerical optimizer.

    map_normal(np.array([2.0, 3.0, 7.0]), 6.0, 3.0) is 2.4.
    """
    raise NotImplementedError


offset_maps = ...  # your five MAP estimates, one for each tau2 in offset_prior_variances

# %% hints normal_map_formula
# 1. The log posterior is a quadratic in μ. Set its derivative to zero, and write the sum of the
#    readings as n times xbar.

# %% hints tight_prior_limit
# 1. What does a prior with almost no variance say about μ?

# %% hints loose_prior_limit
# 1. What happens to the prior's term in the log posterior as tau2 grows?

# %% hints map_normal
# 1. The log posterior has one squared term for each reading, and one more for the prior.
# 2. The result is the sample mean times a factor between 0 and 1, which grows with len(x).

# %% hints map_normal variances_swapped
# 1. Try a huge tau2. A prior that says next to nothing should leave the sample mean alone.

# %% hints map_normal sample_size_dropped
# 1. Give your function the same readings a hundred times over. The estimate should move towards
#    their mean.

# %% hints offset_maps
# 1. Only the number of readings and their mean matter, so np.full can stand in for the data.

# %% [markdown]
# ## A prior is a penalty
#
# *Ridge regression* chooses the coefficients $\beta$ that minimize the residual sum of squares plus
# a penalty, with no intercept and no other factors:
#
# $$\sum_{i=1}^n \left( y_i - \sum_j X_{ij} \beta_j \right)^2 + \lambda \sum_j \beta_j^2$$
#
# Your sensor is the simplest case, in which the objective is
# $\sum_i (x_i - \mu)^2 + \lambda \mu^2$. Minimize that, and compare the result with the MAP. One
# choice of $\lambda$ makes them equal for all data.
#
# The same $\lambda$ works in regression, when each $y_i$ has independent Normal noise of variance
# $\sigma^2$ and each coefficient has an independent Normal prior with mean 0 and variance $\tau^2$.
# Setting the objective's gradient to zero gives a linear system, which `np.linalg.solve` solves.

# %%
ridge_minimizer_formula = ...  # the mu that minimizes the sensor's objective; write lam for lambda


def ridge_penalty(sigma2, tau2):
    """The lambda for which the ridge objective above has the MAP as its minimizer.

    ridge_penalty(6.0, 3.0) is 2.
    """
    raise NotImplementedError


def ridge_map(X, y, sigma2, tau2):
    """The MAP coefficients, shape (p,), for X of shape (n, p) and y of shape (n,).

    Use X and y as they are: don't centre or scale them, or add an intercept. The columns may be
    correlated, and p may exceed n. Coefficients within 0.005 are right.

    ridge_map(np.array([[1.0, 0.0], [1.0, 1.0]]), np.array([4.0, 7.0]), 6.0, 3.0)
    is [26/11, 17/11].
    """
    raise NotImplementedError


# %% hints ridge_minimizer_formula
# 1. Differentiate with respect to μ. The sum contributes n terms, and the penalty one.

# %% hints ridge_penalty
# 1. Minus the log posterior has a sum of squares and a penalty, each with a constant in front.
# 2. Scaling an objective doesn't move its minimum. Scale it so that the sum of squares stands bare.

# %% hints ridge_penalty penalty_for_log_likelihood
# 1. Multiply your whole objective by the constant that leaves the sum of squares bare. What happens
#    to the penalty?

# %% hints ridge_map
# 1. Set the gradient of the ridge objective to zero. That gives p linear equations.
# 2. They are the normal equations of least squares, except that λ joins each coefficient's own
#    term. np.eye and np.linalg.solve will help.

# %% hints ridge_map penalty_on_every_entry
# 1. Adding a number to a matrix adds it everywhere. np.eye gives a matrix with only a diagonal.

# %% [markdown]
# ## Is shrinking worth it?
#
# Fix the true $\mu$, and imagine taking the $n$ readings again and again. An estimator's *mean
# squared error* (MSE) is the average of $(\hat{\mu} - \mu)^2$ over those repeats. It equals the
# estimator's variance plus the square of its bias.
#
# Estimate it by simulation first. Then work it out exactly for your sensor, supposing that the true
# offset is {{ true_offset }}. You will need the fact that $\bar{x}$ has mean $\mu$ and variance
# $\sigma^2 / n$.


# %%
def simulate_mse(mu, sigma2, tau2, n, reps, rng):
    """(MSE of the MLE, MSE of the MAP), estimated from reps simulated data sets.

    Each data set is n readings with the same true mean mu and variance sigma2. rng is a NumPy
    Generator. Use your formula for the MAP, as an optimizer is slow when called thousands of times.

    simulate_mse(4.0, 6.0, 3.0, 3, 100_000, np.random.default_rng()) is close to (2.0, 3.28).
    """
    raise NotImplementedError


offset_map_mses = ...  # the MAP's five exact MSEs, one for each tau2 in offset_prior_variances

bias_variance_trade = ...  # when the true mu is not 0, how does the MAP compare with the MLE?

# %% hints simulate_mse
# 1. For each data set, draw n readings and record both estimates' squared distances from mu.
# 2. rng.normal takes a standard deviation, not a variance.
# 3. With size=(reps, n), each row is a data set and mean(axis=1) gives every MLE at once.

# %% hints simulate_mse variance_as_sd
# 1. Read what the second argument of rng.normal means, and compare that with what sigma2 is.

# %% hints offset_map_mses
# 1. The MAP is a constant times the sample mean. What does that do to its mean and its variance?

# %% hints bias_variance_trade
# 1. Compare your five MSEs with the MLE's. Look closely at the loosest priors.

# %% [markdown]
# ## The estimates side by side
#
# Draw one data set's estimates on a number line, and watch them move as the prior tightens.

# %%
import matplotlib.pyplot as plt


def plot_estimates(x, sigma2, tau2_values, true_mu):
    """Mark the MLE, the MAP for each tau2 in tau2_values, and true_mu on one number line.

    Use a marker or a vertical line for each, placed along the x axis; heights don't matter. Label
    the x axis, and add a legend with at least three entries: the MLE, the MAPs and the truth.

    plot_estimates(np.array([2.0, 3.0, 7.0]), 6.0, np.array([0.5, 3.0]), 3.5) marks 4, 0.8, 2.4
    and 3.5.
    """
    raise NotImplementedError


# %% hints plot_estimates
# 1. plt.scatter(value, 0, label=...) puts a marker on the line, and plt.axvline a vertical line.
# 2. Call map_normal for each tau2, and finish with plt.xlabel and plt.legend.
