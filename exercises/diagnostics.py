# %% about
minutes = 75
after = ["metropolis"]

# %% [markdown]
# # Can this chain be trusted?
#
# A sampler returns numbers whether or not it has worked, and beyond two or three parameters there
# is no grid to check it against. What you can do is run several chains from different starts, and
# ask two questions. Do they agree? And how many independent draws are they worth?
#
# A colleague has run two chains for the half-life of a drug, in hours, and cut each into two halves
# of {{ half_length }} draws. The four halves have the means `half_means` and the variances
# `half_variances`. She then tunes the sampler and runs it again. The second run has a posterior
# standard deviation of {{ half_life_sd }} and an effective sample size of {{ half_life_ess }}.
#
# Throughout, `chains` is a 2-D array with one row for each chain and one column for each draw.

# %%
import matplotlib.pyplot as plt
import numpy as np

# %% numbers
half_means = np.array([6.1, 6.4, 7.3, 6.9])
half_variances = np.array([0.52, 0.61, 0.47, 0.58])
half_length = 50
half_life_sd = 0.8
half_life_ess = 250

# %% [markdown]
# ## Look first
#
# A *trace plot* shows each chain's draws in order. Healthy chains cross the same band again and
# again, so that you can't tell them apart.


# %%
def plot_traces(chains):
    """Draw one line for each chain: its draws against 0, 1, 2, ... Label both axes.

    For [[3, 5, 4], [6, 6, 2]], the first line passes through (0, 3), (1, 5) and (2, 4).
    """
    raise NotImplementedError


# %% hints plot_traces
# 1. plt.plot draws one line for each column of a 2-D array, and here the chains are the rows.
# 2. Loop over the rows, and finish with plt.xlabel and plt.ylabel.

# %% [markdown]
# ## Do the chains agree?
#
# Chains that all drift in the same way would agree with each other, so first cut each chain in two.
# From here on there are $m$ half-chains of $n$ draws each. Let $W$ be the average of their $m$
# variances, and $V$ the variance of their $m$ means. Both kinds of variance divide by one less than
# the number of values (`ddof=1`). Then
#
# $$\text{var}^+ = \frac{n - 1}{n} W + V \qquad \text{and} \qquad
# \hat R = \sqrt{\frac{\text{var}^+}{W}}.$$
#
# $W$ is the spread that one half-chain has seen, and $\text{var}^+$ the spread that they have seen
# together. Once the chains have mixed these are the same, and this *split R-hat* is close to 1.


# %%
def split_chains(chains):
    """An array with twice the rows, in any order: the first and the second half of each chain.

    If the length is odd, leave out the middle draw. For [[1, 2, 3, 4, 5]] it is [[1, 2], [4, 5]].
    """
    raise NotImplementedError


def split_r_hat(chains):
    """The split R-hat of whole chains, which it must first cut in two.

    split_r_hat(np.array([[1, 3, 2, 4], [5, 7, 6, 8]])) is about 1.826.
    """
    raise NotImplementedError


half_life_r_hat = ...  # the split R-hat of your colleague's first run

# %% hints split_chains
# 1. With half = n // 2, the slices [:half] and [-half:] work for odd and even lengths.
# 2. Slice the columns, and stack the two blocks with np.vstack.

# %% hints split_r_hat
# 1. A mean or a variance of each row takes axis=1.
# 2. n is the length of a half-chain. NumPy's var divides by n unless you pass ddof=1.

# %% hints half_life_r_hat
# 1. The halving is already done. W comes from half_variances, and V from half_means.

# %% [markdown]
# ## How many draws are they worth?
#
# Neighbouring draws resemble each other. The *autocovariance* of $x_1, \dots, x_n$ at lag $t$ is
#
# $$c_t = \frac{1}{n} \sum_{i = 1}^{n - t} (x_i - \bar x)(x_{i + t} - \bar x),$$
#
# where $\bar x$ is the mean of all $n$, and the divisor is $n$ at every lag. The *autocorrelation*
# $\rho_t$ is the same thing on a scale where $\rho_0 = 1$. The mean of $N$ correlated draws is as
# precise as that of $N / \tau$ independent ones, where the *autocorrelation time* is
# $\tau = 1 + 2 (\rho_1 + \rho_2 + \dots)$. This $N / \tau$ is the *effective sample size*, or ESS.

# %%
# The ESS of N draws whose autocorrelation at lag t is r^t, in N and r.
geometric_ess_formula = ...

# %% hints geometric_ess_formula
# 1. r + r^2 + r^3 + ... is a geometric series that starts at r, not at 1.

# %% [markdown]
# Estimates of $\rho_t$ at long lags are mostly noise, so the sum has to stop somewhere. Geyer's
# rule adds them in pairs, $P_0 = \rho_0 + \rho_1$, $P_1 = \rho_2 + \rho_3$ and so on, because the
# true pairs are positive and decreasing:
#
# 1. Keep the pairs that come before the first negative one, or all of them if none is negative.
# 2. Going from left to right, lower any pair that exceeds the one before it to that one's value.
# 3. Then $\tau = 2 (P_0 + P_1 + \dots) - 1$.
#
# For several chains, split them as before, and let $\bar c_t$ be the average of the half-chains'
# autocovariances. Take $\rho_0 = 1$, and $\rho_t = 1 - (W - \bar c_t) / \text{var}^+$ for
# $t = 1, \dots, n - 1$. Chains that disagree then keep $\rho_t$ high, and are worth little. $N$ is
# $m n$, all the draws of the half-chains.


# %%
def autocovariances(chain):
    """The n autocovariances of a 1-D chain of n draws, at lags 0 to n - 1.

    autocovariances(np.array([1, 2, 3, 6])) is [3.5, 0.5, -0.75, -1.5].
    """
    raise NotImplementedError


def autocorrelation_time(correlations):
    """Tau by Geyer's rule, from a 1-D array that starts with rho_0 = 1.

    Ignore a last entry that has no partner. [1, 0.5, 0.1, 0.1, 0.2, 0.1, 0, -0.1, 0.3, 0.2] has
    the pairs 1.5, 0.2, 0.3, -0.1 and 0.5. They become 1.5, 0.2 and 0.2, so the result is 2.8.
    """
    raise NotImplementedError


def effective_sample_size(chains):
    """The ESS of whole chains, all together, to within 3%.

    effective_sample_size(np.array([[1, 3, 2, 4], [5, 7, 6, 8]])) is about 3.56.
    """
    raise NotImplementedError


# %% hints autocovariances
# 1. Subtract the mean once. At lag t, multiply the first n - t values by the last n - t.
# 2. Take care at lag 0, since x[:-0] is empty. x[:n - t] is safe.

# %% hints autocorrelation_time
# 1. Loop over the pairs, and break at the first negative one.
# 2. Remember the last pair as you lowered it, and add the smaller of that and the new one.

# %% hints effective_sample_size
# 1. W and var+ are those of split_r_hat. Average autocovariances over the half-chains.
# 2. The formula doesn't give exactly 1 at lag 0, so set that entry yourself.
# 3. Divide the number of all the draws, not one chain's, by autocorrelation_time.

# %% [markdown]
# ## How many digits can you report?
#
# The *Monte Carlo standard error* of a posterior mean says how far it might move if you ran the
# sampler again. It is the standard deviation of all the draws, over the square root of their ESS.
#
# If you have ArviZ, check your work against `az.rhat(chains, method="split")`,
# `az.ess(chains, method="mean")` and `az.mcse(chains)`. The last two stop the sum a little
# differently, so on long chains expect a small difference. By default ArviZ first replaces the
# draws by Normal scores of their ranks, which makes the same ideas work for heavy tails.


# %%
def monte_carlo_error(chains):
    """The Monte Carlo standard error of the mean of all the draws, to within 2%.

    monte_carlo_error(np.array([[1, 3, 2, 4], [5, 7, 6, 8]])) is about 1.30.
    """
    raise NotImplementedError


def diagnose_chains(chains, most_r_hat, least_ess):
    """One of three words for the chains.

    "not_mixed" if their split R-hat is above most_r_hat. Otherwise "too_short" if their ESS is
    below least_ess. Otherwise "healthy". The usual limits are 1.01 and 400.
    diagnose_chains(np.array([[1, 3, 2, 4], [5, 7, 6, 8]]), 1.01, 400) is "not_mixed".
    """
    raise NotImplementedError


half_life_error = ...  # the Monte Carlo standard error of the mean in her second run
half_life_lengthening = ...  # how many times as long must that run be, for an error of 0.01?
good_r_hat_meaning = ...  # four chains have an R-hat of 1.00: what follows?

# %% hints monte_carlo_error
# 1. It is the usual standard error of a mean, with the ESS in the place of the number of draws.

# %% hints diagnose_chains
# 1. The order matters: running unmixed chains for longer may never cure them.

# %% hints half_life_error
# 1. You need only half_life_sd and half_life_ess.

# %% hints half_life_lengthening
# 1. The ESS grows in proportion to the length, and the error falls with its square root.

# %% hints good_r_hat_meaning
# 1. Suppose that the posterior has two distant peaks, and all four chains start on the same one.
