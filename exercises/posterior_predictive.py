# %% about
minutes = 70
after = ["conjugate_pairs"]

# %% [markdown]
# # Predicting new data
#
# You sowed {{ seeds_sown }} seeds from one sack, and {{ seeds_sprouted }} sprouted. Each seed
# sprouts independently with the same unknown probability $\theta$, and your prior was the Beta
# whose parameters are `sprouting_prior`. Next you will sow a tray of {{ tray_size }}. How many of
# those will come up?
#
# Two things are uncertain: what $\theta$ is, and how the seeds fall out given $\theta$. The
# *posterior predictive* distribution allows for both, by averaging the Binomial over the posterior.
# After $k$ successes in $n$ trials, a Beta$(\alpha, \beta)$ prior has become Beta$(a, b)$ with
# $a = \alpha + k$ and $b = \beta + n - k$. The number $J$ of successes in $m$ new trials then has
#
# $$P(J = j) = \int_0^1 \binom{m}{j} \theta^j (1 - \theta)^{m - j}
# \frac{\theta^{a - 1} (1 - \theta)^{b - 1}}{B(a, b)} \, d\theta,$$
#
# where $B(a, b) = \int_0^1 \theta^{a - 1} (1 - \theta)^{b - 1} \, d\theta$ is the Beta function.
# This is the *Beta-Binomial* distribution. In every function below, `alpha` and `beta` are the
# parameters of the **prior**.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import special, stats

# %% numbers
seeds_sown = 50
seeds_sprouted = 38
sprouting_prior = (2, 2)
tray_size = 10
tray_sprouted = 4

# %% [markdown]
# ## The predictive and its shortcut
#
# The tempting shortcut is to *plug in* an estimate: act as if $\theta$ were exactly its posterior
# mean, and predict with a Binomial. Compute both, and see what the shortcut loses.


# %%
def predictive_pmf(m, k, n, alpha, beta):
    """The m + 1 posterior predictive probabilities of 0, 1, ..., m successes in m new trials.

    predictive_pmf(2, 2, 3, 1, 1) is [0.2, 0.4, 0.4].
    """
    raise NotImplementedError


def plug_in_pmf(m, k, n, alpha, beta):
    """The same m + 1 probabilities if theta were known to equal its posterior mean.

    plug_in_pmf(2, 2, 3, 1, 1) is [0.16, 0.48, 0.36].
    """
    raise NotImplementedError


def plot_predictive(m, k, n, alpha, beta):
    """Draw both sets of probabilities on one pair of labelled axes, with a legend.

    Put each probability at its count 0, 1, ..., m, using markers, lines or bars.

    plot_predictive(2, 2, 3, 1, 1) shows the two examples above at x = 0, 1 and 2.
    """
    raise NotImplementedError


full_tray_chance = ...  # the posterior predictive probability that your whole tray sprouts

# %% hints predictive_pmf
# 1. Gather the powers of theta and of 1 - theta. The integral is then another Beta function.
# 2. Each probability is a binomial coefficient times a ratio of two Beta functions.
# 3. Gamma functions overflow for large counts. Subtract values of special.betaln and exponentiate,
#    or use stats.betabinom with the posterior's parameters.

# %% hints plug_in_pmf
# 1. First find one number, the mean of the posterior Beta.
# 2. Then evaluate the Binomial pmf for m trials at every count from 0 to m, both included.

# %% hints plot_predictive
# 1. The x values are np.arange(m + 1), and your two functions give the heights.
# 2. Give each series a label, then call plt.legend, plt.xlabel and plt.ylabel.

# %% hints full_tray_chance
# 1. It is one entry of your predictive pmf. Keep the seeds already sown apart from the new ones.

# %% [markdown]
# ## How much do they differ?
#
# The law of total variance splits the predictive's variance into its two sources:
#
# $$\mathrm{Var}(J) = E[\mathrm{Var}(J \mid \theta)] + \mathrm{Var}(E[J \mid \theta]).$$
#
# You can work from that, or find each variance directly from its pmf.


# %%
def predictive_variances(m, k, n, alpha, beta):
    """The variance of the new count: (under the posterior predictive, under the plug-in).

    predictive_variances(2, 2, 3, 1, 1) is (0.56, 0.48).
    """
    raise NotImplementedError


tray_variances = ...  # those two variances for your tray

# %% hints predictive_variances
# 1. A pmf gives weights for the counts 0, 1, ..., m. Find the weighted mean first.
# 2. The variance is the weighted sum of squared distances from that mean.

# %% hints tray_variances
# 1. Here m is the size of your tray, and k and n describe the seeds that you have already sown.

# %% [markdown]
# Write the predictive's variance divided by the plug-in's, in terms of `m` and the **posterior's**
# parameters `a` and `b`. Beta$(a, b)$ has mean $p = a / (a + b)$ and variance
# $p (1 - p) / (a + b + 1)$.

# %%
variance_ratio_formula = ...

# %% hints variance_ratio_formula
# 1. Given theta, the count has mean m theta and variance m theta (1 - theta).
# 2. The average of theta (1 - theta) is p (1 - p) less the variance of theta. In the ratio,
#    p (1 - p) cancels.

# %% [markdown]
# ## Predicting by simulation
#
# Few models have a predictive in closed form, but any can be simulated by following its story:
# draw the unknown from the posterior, then draw data given that value. Each simulated tray stands
# for one way that the world might be.


# %%
def simulate_predictive(m, k, n, alpha, beta, size, rng):
    """An array of `size` independent posterior predictive draws of the count in m new trials.

    rng is a NumPy generator. simulate_predictive(2, 2, 3, 1, 1, 5, rng) might be [2, 0, 1, 2, 1].
    """
    raise NotImplementedError


# %% hints simulate_predictive
# 1. There are two stages, a Beta draw and then a Binomial draw.
# 2. Every count needs a theta of its own, which all its m trials share.
# 3. rng.binomial accepts an array of probabilities, and returns a count for each.

# %% [markdown]
# ## Checking the model
#
# A prediction can be tested. Once the new count is known, ask how probable the model had made a
# count at least that low, and one at least that high. Both tails include the count itself.
#
# Of your tray, {{ tray_sprouted }} came up.


# %%
def predictive_tails(observed, m, k, n, alpha, beta):
    """(P(J <= observed), P(J >= observed)) under the posterior predictive for m new trials.

    The new count is being tested, so it is no part of the posterior.

    predictive_tails(1, 2, 2, 3, 1, 1) is (0.6, 0.8).
    """
    raise NotImplementedError


tray_lower_tail = ...  # the predictive probability of a tray as poor as yours, or poorer

# %% hints predictive_tails
# 1. Each tail is the sum of a slice of the predictive pmf.
# 2. A slice stops before its end, and SciPy's sf(j) is P(J > j). Your two tails should add up to
#    1 plus the probability of the observed count.

# %% hints tray_lower_tail
# 1. A poor tray has a low count, and your own count is included.

# %% [markdown]
# A neighbour uses the same model for her own sack, and her new tray has a lower tail of 0.001. What
# may she conclude?

# %%
predictive_check_choice = ...

# %% hints predictive_check_choice
# 1. What was assumed in computing that probability, and what is it the probability of?
