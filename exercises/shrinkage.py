# %% about
minutes = 45
after = ["discrete_updating"]

# %% [markdown]
# # Shrinkage: how much does the prior count?
#
# You sow {{ seeds_sown }} seeds from a new supplier, and {{ seeds_sprouted }} of them sprout. Each
# sprouts independently with an unknown probability $\theta$. From other suppliers you have the
# prior Beta({{ sprout_alpha }}, {{ sprout_beta }}).
#
# A Beta$(\alpha, \beta)$ density is proportional to $\theta^{\alpha - 1} (1 - \theta)^{\beta - 1}$,
# and its mean is $\alpha / (\alpha + \beta)$. The likelihood of $k$ successes in $n$ trials is
# proportional to $\theta^k (1 - \theta)^{n - k}$. Multiply them, and the posterior is
# Beta$(\alpha + k, \beta + n - k)$.
#
# The maximum likelihood estimate is the observed proportion $p = k / n$. The posterior mean is
# pulled, or *shrunk*, away from it by the prior. Here you find out by exactly how much, and how
# fast the pull fades as data come in.
#
# *In the textbook, this is Exercise 3 of Section 5.1, "Foundations of Bayesian Inference". To work
# with its numbers in your own study, fetch with `--classic`.*

# %%
import numpy as np

# %% numbers
seeds_sown = 50
seeds_sprouted = 38
sprout_alpha = 2
sprout_beta = 2

# %% [markdown]
# ## A weighted average
#
# Write down the posterior mean. Rearrange it into a weighted average of two things: $p$, and a
# number that depends on the prior alone. The two weights sum to 1, and neither depends on $k$. Call
# the weight on $p$ the *data weight*, $w$.
#
# Type each formula as text, such as `"alpha / (2 * n)"`. The parameters $\alpha$ and $\beta$ are
# always positive, and need not be whole numbers.

# %%
data_weight_formula = ...  # w

weighted_mean_formula = ...  # the posterior mean as that weighted average, using w and p


def data_weight(n, alpha, beta):
    """The weight w on k / n in the posterior mean, after n >= 0 trials.

    data_weight(12, 1, 7) is 0.6.
    """
    raise NotImplementedError


def posterior_mean(k, n, alpha, beta):
    """The posterior mean of theta after k successes in n >= 1 trials.

    posterior_mean(9, 12, 1, 7) is 0.5.
    """
    raise NotImplementedError


sprout_data_weight = ...  # w for your seeds

sprout_estimate = ...  # the posterior mean for your seeds

prior_size_meaning = ...  # alpha + beta is the prior's "effective sample size". In what sense?

# %% hints data_weight_formula
# 1. Replace k with n times p in the posterior mean, and see what multiplies p.

# %% hints weighted_mean_formula
# 1. Split off the term in p. What must multiply 1 - w to give the rest? Try n = 0.

# %% hints data_weight
# 1. The mean of the posterior is a fraction with two terms on top. Split it into two fractions.
# 2. Multiply and divide the fraction that holds k by n, so that k / n appears.

# %% hints data_weight weight_on_prior
# 1. Try n = 0, and then a huge n. How much should the data count in each case?

# %% hints posterior_mean
# 1. The posterior is a Beta distribution too, so the rule for a Beta's mean applies to it.
# 2. Or use data_weight and your weighted average. The two ways must agree.

# %% hints posterior_mean weights_swapped
# 1. Try a million trials. Your result should then be very close to k / n.

# %% hints posterior_mean mode_for_mean
# 1. With no successes under Beta(1, 1), yours gives 0. Can an average over (0, 1) be 0?

# %% hints sprout_data_weight
# 1. Here n is the number of seeds sown, whether they sprouted or not.

# %% hints sprout_estimate
# 1. Your answer should lie between the prior mean and the proportion that sprouted.

# %% hints prior_size_meaning
# 1. Work out w when n equals alpha + beta, and again when it is ten times as large.

# %% [markdown]
# ## When do the data take over?
#
# The data weight grows with $n$. Turn the question round: how many trials does a given weight need?


# %%
def n_for_weight(target, alpha, beta):
    """The least whole number n whose data weight is at least target, for 0 < target < 1.

    n_for_weight(0.7, 1, 7) is 19: the weight is 0.692 at n = 18 and 0.704 at n = 19.
    """
    raise NotImplementedError


n_for_99_formula = ...  # the n at which w is exactly 0.99; treat n as a real number, don't round

seeds_for_99 = ...  # under your prior, the fewest seeds in all that give a weight of at least 0.99

# %% hints n_for_weight
# 1. Either count upwards until the weight is enough, or solve the inequality for n.
# 2. If you solve it, think which way to round. A weight equal to the target is enough.

# %% hints n_for_weight strictly_above
# 1. Try the target 0.5 under Beta(1, 7), and work out the weight at one less than your n.

# %% hints n_for_weight rounded_down
# 1. Put your n back into data_weight. Is the result at least the target?

# %% hints n_for_99_formula
# 1. Set your formula for w equal to 99/100, and collect the terms in n on one side.

# %% hints seeds_for_99
# 1. Count from no seeds at all, not from those that you have already sown.

# %% [markdown]
# ## Priors of different strengths
#
# Hold the observed proportion fixed and let the sample grow. Once your plot works, try it with the
# proportion 0.76 and the priors (1, 1), (10, 10) and (50, 50), up to $n = 500$.

# %%
import matplotlib.pyplot as plt


def plot_shrinkage(proportion, priors, n_max):
    """Draw the posterior mean against n = 1, 2, ..., n_max for each (alpha, beta) in priors.

    At each n take k = proportion * n, without rounding it. Draw all the curves on the same axes,
    label both axes, and give each curve a legend entry. For each prior, put a marker or a vertical
    line at the n where its data weight reaches 0.5, 0.9 and 0.99, leaving out any beyond n_max.

    plot_shrinkage(0.75, [(1, 7)], 100) draws one curve, which passes through (12, 0.5), with marks
    at n = 8 and n = 72.
    """
    raise NotImplementedError


# %% hints plot_shrinkage
# 1. Loop over the priors. For each, work out the mean at every n and call plt.plot with a label.
# 2. In the same loop, n_for_weight gives the three places to mark. plt.axvline draws a line at one.
