# %% about
minutes = 70
after = ["evidence", "metropolis"]

# %% [markdown]
# # Which model predicts best?
#
# A model fits the data that it has seen better than it will fit new data, and a flexible model
# flatters itself most. A fair test leaves out one observation, fits the rest, and scores the
# prediction for the one left out. That would take a new run of the sampler for each observation.
# *Importance sampling* gets the same scores from a single run.
#
# A forester has fitted the heights of three trees. `tree_log_lik` holds the log likelihood of each
# tree (a column) under each of four posterior draws (a row): few enough to check by hand. In a
# larger survey she has scored two growth curves on the same six plots, and `curve_a` and `curve_b`
# hold their leave-one-out scores. Every logarithm here is natural.

# %%
import numpy as np
from scipy import special, stats

# %% numbers
tree_log_lik = np.array(
    [[-1.2, -0.9, -2.1], [-1.0, -1.4, -4.0], [-1.5, -1.1, -2.8], [-1.1, -1.8, -1.9]]
)
curve_a = np.array([-1.3, -2.9, -1.1, -4.2, -1.8, -2.2])
curve_b = np.array([-1.6, -3.0, -1.0, -5.1, -2.3, -2.4])

# %% [markdown]
# ## Importance sampling
#
# You have draws $\theta_1, \dots, \theta_S$ from a *proposal* $q$, and want averages under a
# *target* $p$. Give each draw a weight in proportion to $p(\theta_s) / q(\theta_s)$, which makes up
# for how often $q$ visits it. Scaling the weights to sum to 1 cancels both densities' constants.
#
# If a few draws take most of the weight, the others hardly count. With weights $w_s$ that sum to 1,
# the *effective size* of the sample is $1 / \sum_s w_s^2$.


# %%
def importance_weights(log_target, log_proposal):
    """S weights that sum to 1, from two arrays of S log densities, each up to a constant.

    log_target may hold -inf. With the logs of [0.2, 0.6] and of [0.4, 0.3], it is [0.2, 0.8].
    """
    raise NotImplementedError


def importance_size(weights):
    """The effective size of a 1-D array of weights, which need not sum to 1.

    importance_size(np.array([1, 1, 2])) is 8/3.
    """
    raise NotImplementedError


# One of S draws has w times the weight of each of the others. The effective size, in S and w.
heavy_draw_formula = ...

# %% hints importance_weights
# 1. The log of a ratio is a difference. The target goes on top.
# 2. Subtract the largest log ratio before you exponentiate, as in log_grid.

# %% hints importance_size
# 1. Scale the weights to sum to 1 first. Equal weights should give their number.

# %% hints heavy_draw_formula
# 1. Before scaling, there is one weight w and there are S - 1 weights of 1.
# 2. For unscaled weights, the size is the square of their sum over the sum of their squares.

# %% [markdown]
# ## Scoring the fit
#
# Everything below starts from `log_lik`, an array of shape $(S, n)$. Its entry $[s, i]$ is
# $\log p(y_i \mid \theta_s)$, for posterior draw $s$ and observation $i$. The posterior predictive
# density of $y_i$ is the average of its *likelihoods* over the draws, and the log of that is
#
# $$\text{lppd}_i = \log \left( \frac{1}{S} \sum_s p(y_i \mid \theta_s) \right).$$
#
# This is too kind, because $y_i$ helped to make the posterior. WAIC charges each observation a
# penalty $p_i$, the variance of its *log* likelihoods over the draws, with the divisor $S - 1$.
# The estimate of the *expected log predictive density* is then
# $\text{elpd} = \sum_i (\text{lppd}_i - p_i)$. Higher is better. The sum of the penalties is called
# the effective number of parameters.


# %%
def normal_log_lik(y, mu, sigma):
    """The (S, n) array log_lik for n observations y, each Normal with an unknown mean and sd.

    mu and sigma hold S draws of the mean and of the standard deviation. Keep every constant.
    For y = [0, 2], mu = [0] and sigma = [2], it is about [[-1.612, -2.112]].
    """
    raise NotImplementedError


def pointwise_lppd(log_lik):
    """The n values lppd_i. With the logs of [[0.1, 0.5], [0.3, 0.5]], the logs of [0.2, 0.5]."""
    raise NotImplementedError


def waic_estimate(log_lik):
    """(elpd, the sum of the penalties). For [[-1, -2], [-3, -2]] it is about (-5.566, 2)."""
    raise NotImplementedError


tree_waic = ...  # WAIC's elpd for the three trees

# %% hints normal_log_lik
# 1. mu[:, None] is a column, and combines with the row y into an (S, n) array.
# 2. stats.norm.logpdf takes the value, the mean and the standard deviation.

# %% hints pointwise_lppd
# 1. Average the likelihoods, not their logs, and do it down each column.
# 2. special.logsumexp adds on the log scale. Dividing by S is subtracting log S.

# %% hints waic_estimate
# 1. Each observation has its own variance, over the draws: axis=0 and ddof=1.
# 2. Some books multiply the result by -2. Don't.

# %% hints tree_waic
# 1. It is the first of the two numbers that waic_estimate gives for tree_log_lik.

# %% [markdown]
# ## Leaving one out
#
# The posterior without $y_i$ is the full posterior divided by $p(y_i \mid \theta)$, up to a
# constant. So take the full posterior as the proposal and the one without $y_i$ as the target, and
# work out the weights. The weighted average of $p(y_i \mid \theta_s)$ then estimates the predictive
# density of $y_i$ from the other observations, and its log is the *leave-one-out score* of $y_i$.
#
# Use the weights as they are. Libraries such as ArviZ smooth the largest ones first, so their
# scores differ a little.


# %%
def pointwise_loo(log_lik):
    """The n leave-one-out scores.

    With the logs of [[0.1, 0.5], [0.3, 0.5]], it is the logs of [0.15, 0.5].
    """
    raise NotImplementedError


def loo_sizes(log_lik):
    """For each of the n observations, the effective size of the weights that leave it out.

    With the logs of [[0.1, 0.5], [0.3, 0.5]], it is [1.6, 2].
    """
    raise NotImplementedError


tree_loo = ...  # the sum of the three trees' leave-one-out scores
small_loo_size_meaning = ...  # one observation's effective size is 6 of 4,000 draws: what follows?

# %% hints pointwise_loo
# 1. Target over proposal is 1 / p(y_i | theta_s), so the log weights are minus a column of log_lik.
# 2. Each weight times its likelihood is the same for every draw. What is left is a harmonic mean.
# 3. The score is minus the log of the average of exp(-log_lik), down each column.

# %% hints loo_sizes
# 1. For each column, get the weights from importance_weights and pass them to importance_size.

# %% hints tree_loo
# 1. Add up pointwise_loo(tree_log_lik). It should be lower than the sum of the lppd.

# %% hints small_loo_size_meaning
# 1. The weights are uneven when the proposal and the target are far apart. What are those here?

# %% [markdown]
# ## Is the difference real?
#
# Two models are compared by the difference of their total scores. Another sample of observations
# would give another difference. Both models find the same observations hard, so work with the $n$
# differences $d_i$, observation by observation. The standard error of their *sum* is $\sqrt{n}$
# times their standard deviation, with the divisor $n - 1$.


# %%
def compare_scores(first, second):
    """(the first model's total minus the second's, its standard error), from n scores of each.

    compare_scores(np.array([-1, -2, -3]), np.array([-2, -2, -5])) is (3, about 1.732).
    """
    raise NotImplementedError


curve_advantage = ...  # how many standard errors curve A is ahead of curve B (negative if behind)

# %% hints compare_scores
# 1. Subtract first, and only then take the sum and the standard deviation.

# %% hints curve_advantage
# 1. Divide the first number that compare_scores gives by the second.
