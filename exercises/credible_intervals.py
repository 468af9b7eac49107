# %% about
minutes = 75
after = ["conjugate_pairs", "likelihood_principle"]

# %% [markdown]
# # Credible intervals and coverage
#
# An inspector opens {{ crates_opened }} crates from a large shipment and finds damage in
# {{ crates_damaged }} of them. Her report must give an interval for the damage rate $\theta$ at the
# level {{ report_level }}. She uses the flat prior, Beta(1, 1). In general, $k$ successes in $n$
# trials turn a Beta$(\alpha, \beta)$ prior into Beta$(\alpha + k, \beta + n - k)$.
#
# You will build two Bayesian intervals and two frequentist ones, and then see how they fare over
# repeated samples. Every interval is a pair (lower, upper), every `level` is a fraction such as
# 0.9, and `alpha` and `beta` are the parameters of the **prior**.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize, stats

# %% numbers
crates_opened = 20
crates_damaged = 2
report_level = 0.95
true_damage_rate = 0.1

# %% [markdown]
# ## Two credible intervals
#
# A *credible interval* is any interval that holds the share `level` of the posterior's mass. There
# are many, and two are in common use.
#
# The *equal-tailed* interval leaves out as much mass below it as above it. The *highest-density*
# interval is the shortest of all. For a posterior with one peak, no point outside it has a higher
# density than a point inside. The two agree when that posterior is symmetric, and for a skewed one
# the highest-density interval sits nearer the peak.


# %%
def equal_tailed_interval(k, n, alpha, beta, level):
    """The equal-tailed credible interval after k successes in n trials, each end within 0.0005.

    equal_tailed_interval(1, 5, 1, 1, 0.8) is about (0.0926, 0.5103).
    """
    raise NotImplementedError


def highest_density_interval(k, n, alpha, beta, level):
    """The shortest interval that holds the share `level` of the posterior.

    The posterior has one mode, which may be 0 or 1. Its mass in your interval must be within 0.003
    of level, and your width within 0.003 of the least. An optimizer will do, as will a grid of
    10,000 points. Random draws are noisy: 10,000 of them are too few, and a million are enough.

    highest_density_interval(1, 5, 1, 1, 0.8) is about (0.051, 0.448).
    """
    raise NotImplementedError


damage_interval = ...  # the inspector's equal-tailed interval
damage_shortest_width = ...  # the width of her highest-density interval

# %% hints equal_tailed_interval
# 1. How much mass is left out in all, and so how much on each side?
# 2. stats.beta.ppf gives the point with a given mass below it. Use the posterior's parameters.

# %% hints highest_density_interval
# 1. Choose how much mass t to leave out on the left, from 0 to 1 - level. That fixes both ends.
# 2. The ends are the posterior's quantiles at t and t + level. Find the t of least width.
# 3. Try a fine array of values of t, 0 and 1 - level included, or use optimize.minimize_scalar
#    with bounds.

# %% hints damage_interval
# 1. A damaged crate counts as a success, and the flat prior has both parameters equal to 1.

# %% hints damage_shortest_width
# 1. Subtract the lower end from the upper. It should be less than the equal-tailed width.

# %% [markdown]
# Had none of `n` crates been damaged, the flat prior's posterior would be highest at 0, and the
# highest-density interval would run from 0 to some $u$. Write $u$ in terms of `n` and `level`.

# %%
no_damage_upper_formula = ...

# %% hints no_damage_upper_formula
# 1. The posterior density is proportional to (1 - theta) ** n. Integrate it from 0 to u.
# 2. Divide by the integral from 0 to 1, set the result equal to level, and solve for u.

# %% [markdown]
# ## Two confidence intervals
#
# Let $\hat{p} = k / n$, and let $z$ be the point such that a standard Normal lies between $-z$ and
# $z$ with probability `level`. The *Wald* interval of first courses is
#
# $$\hat{p} \pm z \sqrt{\hat{p} (1 - \hat{p}) / n}.$$
#
# It estimates the standard error from the data. The *Wilson* interval instead keeps each $\theta$
# that lies within $z$ of its *own* standard errors of $\hat{p}$, so its ends are the two roots of
#
# $$(\hat{p} - \theta)^2 = z^2 \, \theta (1 - \theta) / n.$$


# %%
def wald_interval(k, n, level):
    """The Wald interval. Don't clip it to [0, 1]: that it can stray outside is one of its faults.

    wald_interval(1, 5, 0.8) is about (-0.0293, 0.4293).
    """
    raise NotImplementedError


def wilson_interval(k, n, level):
    """The Wilson interval, with no continuity correction.

    wilson_interval(1, 5, 0.8) is about (0.0619, 0.4865).
    """
    raise NotImplementedError


# %% hints wald_interval
# 1. z depends on the level. Get it from stats.norm.ppf.
# 2. The Normal's mass below z is the level plus one of the two tails.

# %% hints wilson_interval
# 1. Expand both sides and collect the powers of theta. It is a quadratic equation.
# 2. With c = z ** 2 / n, the coefficients are 1 + c, -(2 p + c) and p ** 2.

# %% [markdown]
# ## Coverage
#
# Now fix the true $\theta$ and imagine repeating the study. The count $K$ is Binomial$(n, \theta)$,
# and each count leads to its own interval. A method's *coverage* at $\theta$ is the probability
# that the interval contains $\theta$. There are only $n + 1$ possible counts, so it can be found
# exactly, with no simulation.
#
# Suppose that the shipment's damage rate is really {{ true_damage_rate }}.


# %%
def interval_coverages(n, theta, level):
    """The exact coverage at theta of three intervals: (credible, Wald, Wilson).

    The credible interval is the equal-tailed one under a flat prior.

    interval_coverages(4, 0.1, 0.8) is about (0.656, 0.292, 0.948).
    """
    raise NotImplementedError


def plot_coverage(n, thetas, level):
    """Draw the three coverages against the array thetas, with labelled axes and a legend.

    You may add a horizontal line at level. plot_coverage(20, np.linspace(0.01, 0.99, 99), 0.9)
    shows three jagged curves, one of which plunges at both ends.
    """
    raise NotImplementedError


inspection_coverages = ...  # the three coverages for her number of crates, her level and that rate

# %% hints interval_coverages
# 1. Go through every count from 0 to n, and ask whether its interval contains theta.
# 2. The counts are not equally likely. Add up the Binomial probabilities of those that succeed.

# %% hints plot_coverage
# 1. Call interval_coverages for each theta, and stack the results in an array with three columns.
# 2. Plot each column against thetas with a label, then add the legend and the axis labels.

# %% hints inspection_coverages
# 1. Coverage is about all the samples that she might have drawn, so her own count plays no part.

# %% [markdown]
# Which claim does the mathematics guarantee for a 90% credible interval?

# %%
credible_meaning_choice = ...

# %% hints credible_meaning_choice
# 1. Which is held fixed in a posterior, the data or theta? Your plot also rules out one claim.
