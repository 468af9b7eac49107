# %% about
minutes = 60
after = ["shrinkage", "posterior_predictive"]

# %% [markdown]
# # Choosing a prior, and checking it
#
# A seed bank wants to know the chance $\theta$ that a seed from an old batch still germinates.
# From similar batches, its botanist expects {{ expert_mean }}, with a standard deviation of
# {{ expert_sd }}. In a test tray, {{ sprouted }} of {{ sown }} seeds then sprout.
#
# A prior is part of the model, so it has to be built and tested like the rest. You will turn an
# opinion into a prior, meet a prior that is chosen by rule, ask what data a prior expects, and
# measure how far the conclusion depends on the choice.

# %%
import numpy as np
from scipy import optimize, special, stats

# %% numbers
expert_mean = 0.55
expert_sd = 0.12
sprouted = 8
sown = 10
viable_rate = 0.6

# %% [markdown]
# ## From an opinion to a Beta
#
# Write $s = a + b$ for the strength of a Beta$(a, b)$ prior. Its mean and variance are
#
# $$m = \frac{a}{s}, \qquad v = \frac{m (1 - m)}{s + 1}.$$
#
# Two equations fix two unknowns: a mean and a standard deviation pick out one Beta.


# %%
def beta_from_moments(mean, sd):
    """The pair (a, b) of the Beta with this mean and this standard deviation.

    Such a Beta always exists: sd**2 < mean * (1 - mean). Don't round a and b.
    beta_from_moments(0.2, 0.1) is (3.0, 12.0).
    """
    raise NotImplementedError


expert_prior = ...  # [a, b] for the botanist's mean and standard deviation

# %% hints beta_from_moments
# 1. The variance equation has only one unknown, the strength s.
# 2. Solve it for s, remembering that v is the square of sd. Then split s into a and b by the mean.

# %% hints expert_prior
# 1. The prior uses only what the botanist believed before the tray was sown.

# %% [markdown]
# Few people think in standard deviations. "I am 90% sure that it lies between 0.2 and 0.6" is
# easier to say, and we read it as leaving 5% in *each* tail. That also gives two equations, but
# they have no closed form, so solve them numerically. `stats.beta.cdf(x, a, b)` is the
# probability below `x`, and `optimize.root` or `optimize.least_squares` can do the search.
# A solver can give up quietly, so put its answer back into the CDF to check it.


# %%
def beta_from_quantiles(lower, upper, mass):
    """The pair (a, b) of the Beta that has `mass` between lower and upper, with equal tails.

    Any pair is right whose two tail probabilities are each within 0.001 of their target.
    In every case a and b lie between 1.5 and 60.
    beta_from_quantiles(0.2, 0.6, 0.9) is about (5.94, 9.22).
    """
    raise NotImplementedError


# %% hints beta_from_quantiles
# 1. What should the Beta's CDF be at lower, and what at upper?
# 2. Write a function of (a, b) that returns the two misses, and have a solver make both zero.
# 3. Search over log a and log b, so that both stay positive. A good start is the Beta whose mean
#    is the middle of the interval and whose standard deviation is a quarter of its width.

# %% [markdown]
# ## Is a flat prior neutral?
#
# The same seed can be described by its log-odds $\phi = \log(\theta / (1 - \theta))$, so that
# $\theta = 1 / (1 + e^{-\phi})$. A change of scale stretches some regions and squeezes others,
# and the density must make up for that to leave every probability as it was:
#
# $$p_\phi(\phi) = p_\theta(\theta) \left| \frac{d\theta}{d\phi} \right|.$$


# %%
def log_odds_density(phi, a, b):
    """The density of the log-odds at the number phi, when theta is Beta(a, b).

    Return the density itself, not its logarithm. log_odds_density(0.0, 2, 2) is 0.375.
    """
    raise NotImplementedError


# %% hints log_odds_density
# 1. First find the theta that belongs to phi, and the Beta density there.
# 2. Differentiate theta with respect to phi. The result is short when written in terms of theta.

# %% [markdown]
# Jeffreys proposed a rule that gives the same beliefs on whichever scale it is applied: take
# $p(\theta) \propto \sqrt{I(\theta)}$, where the Fisher information is the expected curvature of
# the log-likelihood, averaged over the data $y$:
#
# $$I(\theta) = -E\left[ \frac{d^2}{d\theta^2} \log p(y \mid \theta) \right].$$
#
# For $n$ seeds, $I(\theta) = n / (\theta (1 - \theta))$, which makes Jeffreys' prior
# Beta(0.5, 0.5). Now apply the rule yourself. The number of weeds $y$ in a bed of area $t$ is
# Poisson with mean $r t$, so $p(y \mid r) = (r t)^y e^{-r t} / y!$.

# %%
jeffreys_poisson = ...  # the square root of I(r), in r and t, with no constant factor dropped

flat_prior_meaning = ...  # what does a flat prior on theta say about the log-odds?

# %% hints jeffreys_poisson
# 1. Take the log of the Poisson probability and differentiate it twice with respect to r.
# 2. The second derivative still holds y. Replace y by its expected value.

# %% hints flat_prior_meaning
# 1. A flat prior is Beta(1, 1). Try your log_odds_density on it at a few values of phi.

# %% [markdown]
# ## What data does the prior expect?
#
# The *prior predictive* distribution is that of the count $K$ before any data are seen: the
# binomial, averaged over the prior. For a Beta prior it is the Beta-Binomial,
#
# $$P(K = j) = \binom{n}{j} \frac{B(a + j, b + n - j)}{B(a, b)},$$
#
# where $B$ is the Beta function (`scipy.special.beta`), the constant in the Beta density
# $\theta^{a - 1} (1 - \theta)^{b - 1} / B(a, b)$. If the count that you then observe lies far out
# in a tail, the prior and the data are in conflict.


# %%
def prior_predictive_tail(k, n, a, b):
    """P(K >= k) for the count K in n trials, under a Beta(a, b) prior, to within 0.0001.

    Here 0 <= k <= n. Compute it; don't simulate. prior_predictive_tail(3, 4, 1, 1) is 0.4.
    """
    raise NotImplementedError


expert_surprise = ...  # the chance, under the botanist's prior, of at least as many sprouts as seen

# %% hints prior_predictive_tail
# 1. Add up the Beta-Binomial probabilities from k to n, with both ends included.
# 2. stats.betabinom has them. Mind that its sf(j) is P(K > j).

# %% hints expert_surprise
# 1. Use the botanist's (a, b) as they were before the test, with the tray's count and size.

# %% [markdown]
# Most priors have no such formula, but you can always simulate: draw a parameter from the prior,
# draw a data set given that parameter, and repeat *both* steps. Do so for a Normal prior on the
# log-odds. Afterwards, look at a histogram for the seemingly harmless `mu=0, sd=10`: would the
# botanist recognise those trays?


# %%
def simulate_prior_counts(n, mu, sd, size, rng):
    """An array of `size` independent prior predictive counts, each out of n trials.

    The log-odds of a success are Normal with mean mu and standard deviation sd.
    rng is a NumPy generator. simulate_prior_counts(10, 0.0, 1.0, 4, rng) might be [3, 7, 5, 8].
    """
    raise NotImplementedError


# %% hints simulate_prior_counts
# 1. Each count stands for another possible batch of seeds, with its own log-odds.
# 2. Draw `size` log-odds, turn each into a probability, and draw one binomial count for each.

# %% [markdown]
# ## Does the choice matter?
#
# The bank keeps a batch if $\theta$ is above {{ viable_rate }}. A *sensitivity analysis* answers
# that question under several defensible priors. If they agree, the data have settled it. If they
# don't, say so, or sow more seeds.


# %%
def prior_sensitivity(k, n, priors, threshold):
    """The posterior P(theta > threshold) after k successes in n trials, under each prior.

    priors is a list of (a, b) pairs. Return one probability for each, in the same order, to
    within 0.0001. prior_sensitivity(1, 1, [(1, 1), (1, 2)], 0.5) is [0.75, 0.5].
    """
    raise NotImplementedError


# The chance that your batch is worth keeping, under Beta(1, 1), Beta(0.5, 0.5) and Beta(10, 10).
viable_chances = ...

# %% hints prior_sensitivity
# 1. Update each prior separately: successes add to a, and failures to b.
# 2. You want the area to the right of the threshold under each posterior. See stats.beta.sf.

# %% hints viable_chances
# 1. One call of prior_sensitivity gives all three, with viable_rate as the threshold.
