# %% about
minutes = 60
after = ["conjugate_pairs"]

# %% [markdown]
# # Point estimates and losses
#
# A posterior is a whole distribution, but often you must give one number or take one action. Which
# is best depends on what errors cost. A *loss function* states that cost, the *risk* of a choice is
# its loss averaged over the posterior, and the *Bayes* choice is the one of least risk.
#
# You manage the water supply of a town. Your posterior for next summer's daily demand $\theta$, in
# megalitres, is Gamma with shape {{ demand_shape }} and rate {{ demand_rate }}.
#
# The first three functions, here and in the next section, must be right to within 0.002. A formula,
# `scipy.stats`, an optimizer or a fine grid will all do.

# %%
import numpy as np
from scipy import stats

# %% numbers
demand_shape = 5
demand_rate = 2
shortage_cost = 4
surplus_cost = 1
summer_chances = np.array([0.5, 0.35, 0.15])
plan_losses = np.array([[0, 30, 200], [15, 20, 90], [60, 60, 65], [10, 55, 150]])

# %% [markdown]
# ## Mean, median and mode
#
# Each of the three familiar summaries is the Bayes estimate $d$ for some loss.
#
# | Loss | Best estimate |
# |---|---|
# | squared, $(d - \theta)^2$ | the mean |
# | absolute, the distance from $d$ to $\theta$ | the median, with half of the mass on each side |
# | 1 unless $d$ is within a hair of $\theta$ | the mode, or MAP, where the density is highest |
#
# They coincide for a symmetric posterior with one peak, and part company for a skewed one. The
# Gamma density is proportional to $\theta^{a - 1} e^{-b \theta}$ for shape $a$ and rate $b$, with
# mean $a / b$ and variance $a / b^2$.
#
# Setting a derivative to zero finds a peak only if there is one inside the range. A density that
# only falls, or only rises, has its mode at the end of the range, even if it is infinite there.


# %%
def gamma_point_estimates(shape, rate):
    """The (mean, median, mode) of a Gamma distribution, for any positive shape and rate.

    gamma_point_estimates(3, 4) is about (0.75, 0.669, 0.5).
    """
    raise NotImplementedError


def binomial_map(k, n, alpha, beta):
    """The posterior mode of a proportion after k successes in n trials, from Beta(alpha, beta).

    alpha and beta are positive and may be below 1. There are at least 2 trials, so the posterior
    has just one mode, which may be 0 or 1.

    binomial_map(2, 6, 2, 4) is 0.3.
    """
    raise NotImplementedError


demand_estimates = ...  # the mean, median and mode of your demand, in that order

# %% hints gamma_point_estimates
# 1. The median has no closed form: ask stats.gamma, whose scale is 1 / rate.
# 2. For the mode, differentiate the log density. What if the root that you find is negative?

# %% hints binomial_map
# 1. Find the posterior Beta(A, B), then maximize (A - 1) log(theta) + (B - 1) log(1 - theta).
# 2. With A at most 1 the density only falls, and with B at most 1 it only rises.

# %% hints demand_estimates
# 1. Use your own shape and rate. With a long right tail, which of the three should be largest?

# %% [markdown]
# What does it cost to use the wrong summary? For a Gamma posterior with shape `a` > 1 and rate `b`,
# write the risk under *squared* loss of reporting the *mode*.

# %%
mode_risk_formula = ...

# %% hints mode_risk_formula
# 1. Write d - theta as (d - mean) + (mean - theta), square it, and average over the posterior.
# 2. The cross term averages to 0, which leaves a variance and a squared distance from the mean.

# %% [markdown]
# ## When one error costs more
#
# You must contract for a supply $d$. Each unit by which $d$ falls short of $\theta$ costs $c_u$,
# and each unit by which it is over costs $c_o$:
#
# $$L(d, \theta) = c_u \max(\theta - d, 0) + c_o \max(d - \theta, 0).$$
#
# Think of raising $d$ by a small step. If $\theta$ is above $d$ you save $c_u$ times the step, and
# otherwise you lose $c_o$ times the step. At the best $d$ the expected saving and the expected loss
# balance. For your town, $c_u$ = {{ shortage_cost }} and $c_o$ = {{ surplus_cost }}.


# %%
def asymmetric_estimate(shape, rate, cost_under, cost_over):
    """The estimate of least risk under this loss, for a Gamma(shape, rate) posterior.

    cost_under is the cost for each unit by which the estimate is too low.

    asymmetric_estimate(3, 4, 9, 1) is about 1.331.
    """
    raise NotImplementedError


contracted_supply = ...  # the best d for your town

# %% hints asymmetric_estimate
# 1. Let F be the posterior probability that theta is below d, and write the balance in terms of F.
# 2. Solve cost_under * (1 - F) = cost_over * F. Equal costs should give you the median.
# 3. stats.gamma.ppf turns a probability F into the d that has that much mass below it.

# %% hints contracted_supply
# 1. A shortage means that d was too low. Should your answer lie above the median or below it?

# %% [markdown]
# ## Any loss at all
#
# With the posterior on a grid, the risk of any estimate under any loss is a weighted sum,
# $\sum_i w_i L(d, \theta_i)$. Here the loss is a function of the *error*, $d - \theta$.


# %%
def estimate_risk(estimate, values, weights, loss):
    """The risk of one estimate, when theta is values[i] with probability weights[i].

    loss takes the error, estimate - theta, as a number or an array.

    estimate_risk(2, np.array([1, 2, 5]), np.array([0.5, 0.3, 0.2]), abs) is 1.1.
    """
    raise NotImplementedError


# %% hints estimate_risk
# 1. Find the loss that you would suffer at each possible theta, and only then average.
# 2. The weights already sum to 1. Mind the sign of the error, since the loss may be lopsided.

# %% [markdown]
# The loss $(d - \theta)^4$ is symmetric, like squared and absolute loss. For your Gamma posterior,
# where is the estimate of least risk under it? Reason it out, or search with `estimate_risk`.

# %%
quartic_loss_choice = ...

# %% hints quartic_loss_choice
# 1. A fourth power cares most about the largest errors. On which side of a Gamma do they lie?

# %% [markdown]
# ## Choosing an action
#
# The same rule picks from a list of actions. A *loss table* has a row for each action and a column
# for each state of the world. Your four plans are the rows of `plan_losses`. Its columns are a wet,
# a dry and a drought summer, whose posterior probabilities are `summer_chances`.


# %%
def action_risks(loss_table, probabilities):
    """The risk of each action, from an (actions, states) table and the states' probabilities.

    For loss_table = np.array([[0, 10], [3, 3], [8, 0]]) and probabilities = np.array([0.6, 0.4]),
    the risks are [4.0, 3.0, 4.8].
    """
    raise NotImplementedError


def bayes_action(loss_table, probabilities):
    """The row number, counting from 0, of the Bayes action. There are no ties.

    For the table and the probabilities above it is 1.
    """
    raise NotImplementedError


best_plan_risk = ...  # the risk of the Bayes action among your plans

# %% hints action_risks
# 1. Take one action. Which losses might it bring, and how probable is each?
# 2. Multiply each row by the probabilities and sum along it. That is a matrix times a vector.

# %% hints bayes_action
# 1. Compare the actions by their risks, not by what happens in any one state.
# 2. np.argmin gives the position of the smallest entry.

# %% hints best_plan_risk
# 1. Work out the risks of all four plans. Give the best one's risk, not its row number.
