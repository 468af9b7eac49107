# %% about
minutes = 100
after = ["shrinkage", "metropolis", "diagnostics"]
seconds = 240

# %% [markdown]
# # Eight schools
#
# Eight schools each tried a coaching programme for a test. School $j$ estimated that it adds $y_j$
# points, with a known standard error $\sigma_j$. Your figures are in `school_y` and `school_sigma`.
# Is the best-looking school really that good? You could believe each estimate as it stands (*no
# pooling*), or suppose that all the schools share one effect (*complete pooling*). A *hierarchical*
# model lets the data choose a point in between:
#
# $$y_j \sim \text{Normal}(\theta_j, \sigma_j), \qquad \theta_j \sim \text{Normal}(\mu, \tau),$$
#
# $$\mu \sim \text{Normal}(0, 5), \qquad \tau \sim \text{HalfCauchy}(5).$$
#
# The second parameter of every Normal here is a **standard deviation**. The true effects
# $\theta_j$ scatter around $\mu$ by $\tau$. The half-Cauchy density is proportional to
# $1 / (1 + (\tau / 5)^2)$ for $\tau > 0$. That makes ten unknowns, which is too many for a grid.
#
# The study is from Rubin (1981), "Estimation in parallel randomized experiments".

# %%
import matplotlib.pyplot as plt
import numpy as np

# %% numbers
school_y = np.array([28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0])
school_sigma = np.array([15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0])

# %% [markdown]
# ## One school, given the rest
#
# If $\mu$ and $\tau$ were known, each $\theta_j$ would have a Normal prior and one Normal
# observation. Its posterior mean would be a weighted average of $y_j$ and $\mu$, as in `shrinkage`.

# %%
school_weight_formula = ...  # the weight on a school's own estimate, in sigma and tau


def theta_conditional(y, sigma, mu, tau):
    """(means, standard deviations) of the theta_j given mu and tau: two arrays like y.

    y and sigma have one entry for each school, however many there are. mu and tau are numbers.
    For y = [10], sigma = [4], mu = 0 and tau = 3, it is ([3.6], [2.4]).
    """
    raise NotImplementedError


def plot_pooling(y, sigma, mu, taus):
    """For each school, draw the mean of theta_j against each tau in the array taus.

    Label both axes. For y = [10], sigma = [4] and mu = 0, the line passes through (3, 3.6).
    """
    raise NotImplementedError


# %% hints school_weight_formula
# 1. Each source counts in proportion to its precision, which is 1 over its variance.

# %% hints theta_conditional
# 1. Precisions add: the data bring 1 / sigma^2, and the prior brings 1 / tau^2.
# 2. The mean weights y and mu by those precisions. The variance is 1 over their sum.

# %% hints plot_pooling
# 1. Call theta_conditional for each tau, and keep the means as the rows of an array.
# 2. plt.plot(taus, that array) draws a line for each column.

# %% [markdown]
# ## The other conditionals
#
# Given the $\theta_j$, the data say nothing more about $\mu$ and $\tau$. For $\mu$, the $\theta_j$
# are simply Normal observations with a known standard deviation.
#
# The conditional of $\tau$ is no standard distribution, but a Metropolis step needs only its log
# density. A walk on $u = \log \tau$ works much better than one on $\tau$, since it never leaves the
# allowed range and can explore values near 0. The density of $u$ is that of $\tau$ times the
# *Jacobian* $d\tau / du = \tau$.


# %%
def mu_conditional(theta, tau):
    """(mean, standard deviation) of mu, given the 1-D array theta and the number tau.

    mu_conditional(np.array([4, 8]), 5) is (4, about 2.887).
    """
    raise NotImplementedError


def log_tau_ratio(proposed, current, theta, mu):
    """The log of the ratio of the conditional densities of u = log(tau) at proposed and current.

    proposed and current are numbers, both values of u. Don't cap the result.
    log_tau_ratio(np.log(10), np.log(5), np.array([4, 8]), 6) is about -1.489.
    """
    raise NotImplementedError


# %% hints mu_conditional
# 1. The prior's precision is 1 / 25, and each theta_j adds 1 / tau^2.
# 2. The prior's mean is 0, so only the sum of theta appears in the numerator of the mean.

# %% hints log_tau_ratio
# 1. Write the log density of u as a helper, and subtract its values at the two points.
# 2. Its pieces are the half-Cauchy prior, a Normal density for each theta_j, and the Jacobian.
# 3. Each Normal density has a factor 1 / tau, which is not a constant here.

# %% [markdown]
# ## The whole sampler
#
# A *Gibbs sampler* updates each unknown in turn, from its conditional given the latest values of
# the others. One *sweep* draws all the $\theta_j$, then $\mu$, and then takes a Metropolis step in
# $\log \tau$, for which a step size of 0.6 suits. When $\tau$ is small the sweeps move slowly, so
# keep only every fourth one, after a warm-up of a few hundred. That makes many sweeps, so write
# your densities with NumPy: each call of `scipy.stats` takes longer than a whole sweep should.
#
# You may use any other method instead. For example, the $\theta_j$ can be integrated out, which
# leaves $y_j \sim \text{Normal}(\mu, \sqrt{\sigma_j^2 + \tau^2})$. A tuned random walk on $\mu$ and
# $\log \tau$ alone, which keeps every third step, is then good enough.


# %%
def sample_schools(y, sigma, draws, rng):
    """Draws from the posterior: a dict with `draws` values of "mu" and as many of "tau".

    Leave out the warm-up. Other names, such as "theta", are allowed and ignored. It is called with
    eight schools much like yours and draws = 20,000. On the published data, which are
    y = [28, 8, -3, 7, -1, 1, 18, 12] and sigma = [15, 10, 16, 11, 9, 11, 10, 18], the draws of mu
    average about 4.4 and those of tau about 3.6.
    """
    raise NotImplementedError


# %% hints sample_schools
# 1. Start anywhere sensible, such as mu = 0 and tau = 5. rng.normal(means, sds) draws every theta.
# 2. Propose log(tau) plus Normal noise, and accept if log(rng.random()) is below log_tau_ratio.
# 3. Record mu and tau every fourth sweep, whether or not the proposal was accepted.

# %% hints sample_schools jacobian_missing
# 1. Your walk is on log(tau). By what factor does the density of log(tau) differ from tau's?

# %% [markdown]
# Now sample the posterior of your own schools, until the Monte Carlo error of each answer is below
# 0.1. For a school's posterior mean, average its conditional mean over your draws.

# %%
coaching_mean = ...  # the posterior mean of mu
coaching_spread = ...  # the posterior mean of tau
best_school_effect = ...  # the posterior mean of theta for the school with the largest y
funnel_meaning = ...  # why does the Gibbs sampler move slowly when tau is small?

# %% hints coaching_mean
# 1. Call sample_schools with school_y, school_sigma and np.random.default_rng().

# %% hints coaching_spread
# 1. The posterior of tau is skewed, so its mean is well above its median.

# %% hints best_school_effect
# 1. np.argmax(school_y) is the school. Work out its conditional mean for every draw, and average.

# %% hints funnel_meaning
# 1. Put tau = 0.1 into theta_conditional and mu_conditional, and look at the standard deviations.
