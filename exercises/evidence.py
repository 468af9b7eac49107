# %% about
minutes = 60
after = ["log_grid", "posterior_predictive"]

# %% [markdown]
# # Evidence and Bayes factors
#
# An old coin, spun on its edge {{ spins }} times, lands heads {{ spun_heads }} times. There are two
# accounts of its chance of heads, $\theta$:
#
# - $M_0$, the coin is fair: $\theta$ is exactly 0.5.
# - $M_1$, the coin is biased: $\theta$ has a Beta$(a, a)$ prior, with $a$ = {{ bias_shape }}.
#
# Before the spins, a collector gives $M_1$ a probability of {{ prior_biased }}.
#
# The denominator of Bayes' rule has so far only made the posterior sum to 1. It has a meaning of
# its own: the probability that the model gave to the data before seeing them,
#
# $$p(y \mid M) = \int p(y \mid \theta) \, p(\theta \mid M) \, d\theta.$$
#
# This is the *evidence*, or marginal likelihood. When models are compared, it plays the part that
# the likelihood plays for a parameter. Constants that used to cancel now matter, so keep them all.
# Every logarithm here is natural.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import special, stats

# %% numbers
spun_heads = 38
spins = 50
bias_shape = 2.0
prior_biased = 0.1

# %% [markdown]
# ## Exactly
#
# The data are the *count* of $k$ successes in $n$ trials, in any order, so the likelihood is
# $\binom{n}{k} \theta^k (1 - \theta)^{n - k}$. The Beta$(a, b)$ density is
# $\theta^{a - 1} (1 - \theta)^{b - 1} / B(a, b)$, where
#
# $$B(a, b) = \int_0^1 \theta^{a - 1} (1 - \theta)^{b - 1} \, d\theta.$$
#
# Multiply the two, and the integral that you need is one of the same kind. `special.betaln` gives
# $\log B$, and `special.gammaln(n + 1)` gives $\log n!$.


# %%
def log_evidence_binomial(k, n, a, b):
    """The log of the probability of k successes in n trials, under a Beta(a, b) prior.

    n may be in the thousands. log_evidence_binomial(1, 2, 2, 2) is log(0.4), about -0.9163.
    """
    raise NotImplementedError


spin_evidence = ...  # the probability of your count of heads under M1 (not its log)

# %% hints log_evidence_binomial
# 1. Take every factor without theta out of the integral. Which B(., .) is left inside?
# 2. There are three terms: the binomial coefficient, the posterior's B and the prior's B.
# 3. Work in logs from the start. For large n the coefficient overflows and B underflows.

# %% hints spin_evidence
# 1. Both of the prior's parameters are bias_shape. Undo the log at the end.

# %% [markdown]
# The same trick works for every conjugate pair. Let one count $y$ be Poisson, with probability
# $r^y e^{-r} / y!$, and let its rate $r$ have the Gamma prior with shape $a$ and rate $b$, whose
# density is $b^a r^{a - 1} e^{-b r} / \Gamma(a)$. Write $\Gamma(a)$ as `gamma(a)`, and $y!$ as
# `gamma(y + 1)`.

# %%
poisson_evidence_formula = ...  # the evidence p(y), not its log, in y, a and b

# %% hints poisson_evidence_formula
# 1. Collect the powers of r and the exponentials. They form the kernel of another Gamma.
# 2. A Gamma density integrates to 1, so its kernel integrates to one over its constant.

# %% [markdown]
# ## On a grid
#
# Without a conjugate prior, approximate the integral by an area: likelihood times prior density at
# each grid point, times the width of a cell, added up. The terms can be too small for a float, so
# stay on the log scale. `special.logsumexp` adds numbers that are given by their logs.


# %%
def log_evidence_grid(log_prior, log_likelihood, grid):
    """The log evidence, from an evenly spaced, increasing 1-D grid of parameter values.

    log_prior and log_likelihood are functions of a number or an array, with all their constants
    included. The grid is fine, and so wide that its ends carry no weight.
    With stats.norm.logpdf as both functions and np.linspace(-8, 8, 161), it is about -1.2655.
    """
    raise NotImplementedError


# %% hints log_evidence_grid
# 1. Add the two logs at each grid point. Don't normalise: the total is what you are after.
# 2. Take the log of the sum without leaving the log scale, then add the log of the grid's step.

# %% [markdown]
# ## Comparing models
#
# The *Bayes factor* $BF_{10} = p(y \mid M_1) / p(y \mid M_0)$ says how much better $M_1$ predicted
# the data. A model that fixes $\theta$ has nothing to integrate: its evidence is its likelihood.
#
# A Bayes factor is not a probability. For that, apply Bayes' rule to the models themselves:
# $P(M_i \mid y)$ is proportional to $P(M_i) \, p(y \mid M_i)$.


# %%
def bayes_factor_point(k, n, a, b, theta0):
    """The Bayes factor (not its log) for "theta is Beta(a, b)" over "theta is exactly theta0".

    The data are k successes in n trials. bayes_factor_point(1, 2, 2, 2, 0.5) is 0.8.
    """
    raise NotImplementedError


def model_probabilities(log_evidences, prior_probabilities):
    """The posterior probability of each of K models, from two arrays of shape (K,).

    The prior probabilities sum to 1. With evidences of 0.1 and 0.3 (passed as their logs) and prior
    probabilities [0.6, 0.4], the result is [1/3, 2/3].
    """
    raise NotImplementedError


spin_bayes_factor = ...  # the Bayes factor for your coin, biased over fair
spin_chance_biased = ...  # the collector's probability of M1 after the spins

# %% hints bayes_factor_point
# 1. The numerator is your evidence from above, and the denominator a binomial probability.
# 2. Both must be probabilities of the same event, so both need the binomial coefficient.

# %% hints model_probabilities
# 1. This is a discrete update, with models as the hypotheses and evidences as the likelihoods.
# 2. Add the log priors to the log evidences, and subtract the largest sum before exponentiating.

# %% hints spin_bayes_factor
# 1. The collector's probability for M1 plays no part in a Bayes factor.

# %% hints spin_chance_biased
# 1. Posterior odds are prior odds times the Bayes factor. Then turn the odds into a probability.

# %% [markdown]
# ## How much does the prior matter?
#
# With plenty of data, the posterior for $\theta$ hardly depends on the prior. Is that true of the
# Bayes factor too? Keep $M_1$ centred on $\theta_0$ and vary only its strength $s$, by giving it
# the prior Beta$(s \theta_0, s (1 - \theta_0))$. A large $s$ makes $M_1$ nearly the same as $M_0$,
# and a small $s$ spreads it towards 0 and 1. Try your coin, with `np.geomspace(0.01, 10000, 60)`.


# %%
def plot_bayes_factors(k, n, theta0, strengths):
    """Draw the Bayes factor for M1 over M0 against each s in the array strengths. Label both axes.

    Plot the values themselves, not their logs; plt.xscale("log") makes them easier to read.
    For k = 1, n = 2 and theta0 = 0.5, the curve passes through (4, 0.8).
    """
    raise NotImplementedError


# A Normal prior on an effect is made ever wider, with the data fixed. What happens to the Bayes
# factor for "some effect" over "no effect"?
vague_prior_effect = ...

# %% hints plot_bayes_factors
# 1. For each strength, work out the prior's a and b, and call bayes_factor_point.
# 2. Draw one curve with plt.plot, and finish with plt.xlabel and plt.ylabel.

# %% hints vague_prior_effect
# 1. The evidence averages the likelihood over the prior. Where does a wide prior put its weight?
