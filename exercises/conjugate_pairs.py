# %% about
minutes = 60
after = ["log_grid", "shrinkage"]

# %% [markdown]
# # Conjugate pairs
#
# A prior is *conjugate* to a likelihood when the posterior belongs to the prior's family. Updating
# then needs no grid and no integral, only new parameters, and one method finds them every time:
#
# 1. Multiply the prior by the likelihood.
# 2. Drop each factor that is free of the unknown. What remains is the *kernel*.
# 3. Match the kernel to a family. A density integrates to 1, so its kernel fixes it completely.
#
# | Family | Kernel | Mean |
# |---|---|---|
# | Beta$(a, b)$ | $\theta^{a - 1} (1 - \theta)^{b - 1}$ | $a / (a + b)$ |
# | Gamma with shape $a$, rate $b$ | $\lambda^{a - 1} e^{-b \lambda}$ | $a / b$ |
# | Normal with mean $m$, variance $v$ | $\exp(-\mu^2 / (2 v) + \mu m / v)$ | $m$ |
# | Dirichlet$(a_1, \ldots, a_K)$ | $\prod_j \theta_j^{a_j - 1}$ | $a_j / \sum_i a_i$ |
#
# You run a bicycle repair shop, and each of four questions about it calls for one of these rows.

# %%
import numpy as np
from scipy import stats

# %% numbers
bookings = np.array([3, 6, 14])
quotes = np.array([10, 20, 50])
booking_prior = (2, 2)
walk_ins = np.array([1, 2])
hours_watched = np.array([0.25, 0.75])
walk_in_prior = (2, 1)
gauge_readings = np.array([63.1, 61.4, 64.0, 62.3])
gauge_variance = 4.0
pressure_prior = (60, 2.5)
kernel_power = 7
kernel_decay = 3

# %% [markdown]
# ## Beta-Binomial, in batches
#
# Each customer who gets a quote books the repair with probability $\theta$. For $k$ bookings from
# $n$ quotes the likelihood's kernel is $\theta^k (1 - \theta)^{n - k}$. Times a Beta$(a, b)$ prior,
# it is $\theta^{a + k - 1} (1 - \theta)^{b + n - k - 1}$, the kernel of Beta$(a + k, b + n - k)$.
#
# The data come in weekly batches, and the posterior after one week is the prior for the next. In
# week `i` you gave `quotes[i]` quotes and took `bookings[i]` bookings. Before the first week your
# prior was the Beta whose parameters are `booking_prior`.


# %%
def beta_after_batches(successes, trials, alpha, beta):
    """The Beta's parameters before any data and after each of m batches, as an (m + 1, 2) array.

    Batch i alone has successes[i] successes in trials[i] trials. Row 0 is the prior, and the last
    row has seen every batch.

    beta_after_batches(np.array([1, 4]), np.array([5, 6]), 3, 1) is [[3, 1], [4, 5], [8, 7]].
    """
    raise NotImplementedError


booking_parameters = ...  # the Beta's two parameters after all your weeks

# %% hints beta_after_batches
# 1. Successes add to the first parameter. What adds to the second?
# 2. Each row is the row above plus one batch's successes and failures.
# 3. Start a list with the prior and append a pair for each batch, or use np.cumsum.

# %% hints booking_parameters
# 1. You want the last row for your own bookings, quotes and prior.

# %% [markdown]
# A colleague ignores the weeks. She adds up all the bookings and all the quotes and updates the
# same prior once. How does her posterior compare with your last one, and why?

# %%
pooled_batches_choice = ...

# %% hints pooled_batches_choice
# 1. Multiply the weeks' likelihoods together. What do the exponents depend on?

# %% [markdown]
# ## Gamma-Poisson, with exposure
#
# Customers walk in at a rate of $\lambda$ an hour. Watching the door for $t$ hours, the *exposure*,
# gives a count $y$ that is Poisson with mean $\lambda t$:
#
# $$P(y \mid \lambda) = \frac{(\lambda t)^y e^{-\lambda t}}{y!}$$
#
# Separate spells are independent given $\lambda$. You counted `walk_ins[i]` customers in
# `hours_watched[i]` hours, and your prior is the Gamma whose (shape, rate) is `walk_in_prior`.
#
# With the posterior's family known, any probability is one call away. Take care over conventions:
# SciPy describes a Gamma by its shape and its *scale*, which is 1 / rate.


# %%
def gamma_poisson_update(counts, exposures, shape, rate):
    """The posterior (shape, rate) after counts[i] events in exposure exposures[i], for each i.

    gamma_poisson_update(np.array([4, 6]), np.array([1.5, 2.0]), 3, 0.5) is (13, 4.0).
    """
    raise NotImplementedError


def poisson_rate_above(threshold, counts, exposures, shape, rate):
    """The posterior probability that the Poisson rate exceeds threshold, to within 0.001.

    shape and rate are the prior's.

    poisson_rate_above(4, np.array([4, 6]), np.array([1.5, 2.0]), 3, 0.5) is about 0.193.
    """
    raise NotImplementedError


walk_in_rate_mean = ...  # the posterior mean of your hourly rate

# %% hints gamma_poisson_update
# 1. Multiply the Poisson probabilities of all the spells, and keep only the factors with lambda.
# 2. Collect the power of lambda and the multiplier of -lambda in the exponential, prior included.
# 3. One parameter gains the total count and the other the total exposure.

# %% hints poisson_rate_above
# 1. Update first. The answer is the area under the posterior to the right of the threshold.
# 2. stats.gamma.sf gives upper tails. Pass the scale by name: the slot after the shape is a shift.

# %% hints walk_in_rate_mean
# 1. Find your posterior's shape and rate, then use the table at the top.

# %% [markdown]
# ## Normal-Normal
#
# A tyre's true pressure is $\mu$. Readings $x_1, \ldots, x_n$ of your gauge are independent and
# Normal with mean $\mu$ and known variance $\sigma^2$, so the likelihood's kernel is
# $\exp(-\sum_i (x_i - \mu)^2 / (2 \sigma^2))$. The prior is Normal with mean $\mu_0$ and variance
# $\tau^2$. Expand the squares, and match the multipliers of $\mu^2$ and of $\mu$ to the table.
#
# You took `gauge_readings`, with $\sigma^2$ = {{ gauge_variance }}. Your prior's (mean, variance)
# is `pressure_prior`.


# %%
def normal_normal_update(x, sigma2, mu0, tau2):
    """The posterior (mean, variance) of mu, given the array of readings x.

    sigma2 is the variance of one reading, and tau2 is the variance of the prior.

    normal_normal_update(np.array([9.0, 13.0]), 6, 5, 3) is (8.0, 1.5).
    """
    raise NotImplementedError


pressure_posterior_sd = ...  # the posterior standard deviation of your tyre's pressure

# %% hints normal_normal_update
# 1. Work with precisions, which are 1 / variance. The multiplier of mu squared shows that they add.
# 2. The prior brings precision 1 / tau2, and each reading brings 1 / sigma2.
# 3. The mean is the average of mu0 and all the readings, each weighted by its precision.

# %% hints pressure_posterior_sd
# 1. Your function gives a variance, so one step remains.

# %% [markdown]
# ## Dirichlet-Multinomial
#
# Each repair is of one of $K$ kinds (tyres, brakes, gears and so on), with probabilities
# $\theta_1, \ldots, \theta_K$ that sum to 1. Seeing $c_j$ repairs of kind $j$ gives the kernel
# $\prod_j \theta_j^{c_j}$. The Dirichlet is the Beta's extension to more than two outcomes.


# %%
def dirichlet_posterior_mean(counts, alphas):
    """The posterior means of the K probabilities, under a Dirichlet(alphas) prior.

    Both arguments are arrays of length K.

    dirichlet_posterior_mean(np.array([5, 0, 1]), np.array([1, 1, 2])) is [0.6, 0.1, 0.3].
    """
    raise NotImplementedError


# %% hints dirichlet_posterior_mean
# 1. Add the exponents of each theta_j to find the posterior's parameters.
# 2. Each mean is that kind's share of the total of the posterior's parameters.

# %% [markdown]
# ## Reading a kernel
#
# A supplier's report says only that the posterior of a rate $\lambda > 0$ is proportional to
# $\lambda^p e^{-q \lambda}$, with $p$ = {{ kernel_power }} and $q$ = {{ kernel_decay }}. Name the
# distribution to yourself, and give its mean without integrating.

# %%
kernel_rate_mean = ...

# %% hints kernel_rate_mean
# 1. Set the power of lambda equal to the power in the matching row of the table.

# %% [markdown]
# The method also finds pairs that you have not met. A patch holds with probability $\theta$, and
# you try again until one does, so a puncture takes $x = 1, 2, \ldots$ tries with probability
# $\theta (1 - \theta)^{x - 1}$. Mending `n` punctures took `s` tries in all, the successful ones
# included. Under a Beta(`a`, `b`) prior, what is the posterior mean of $\theta$?

# %%
geometric_mean_formula = ...

# %% hints geometric_mean_formula
# 1. Multiply the n probabilities. What are the powers of theta and of 1 - theta?
# 2. Of the s tries, how many held and how many failed?
