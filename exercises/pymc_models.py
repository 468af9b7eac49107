# %% about
minutes = 75
after = ["hierarchical", "diagnostics"]
requires = ["pymc"]
seconds = 120

# %% [markdown]
# # Models in PyMC
#
# A *probabilistic programming* library lets you write down the model and leaves the sampler to the
# computer. In PyMC, each line inside `with pm.Model()` is one "is distributed as". This model has
# an unknown rate, and three counts that have been observed:
#
# ```python
# with pm.Model() as model:
#     rate = pm.Gamma("rate", alpha=2, beta=1)
#     pm.Poisson("counts", mu=rate, observed=[3, 1, 4])
# ```
#
# A variable's first argument is its name in the results. `shape=8` makes a vector of eight, and
# `pm.Deterministic("name", expression)` names a quantity that is computed from others. Give a
# Normal's standard deviation as `sigma=`. Its argument `tau=` is a precision, whatever your own
# variables are called.

# %%
import numpy as np
import pymc as pm

# %% numbers
trial_dose = -0.2
safe_dose = -0.25

# %% [markdown]
# ## The eight schools again
#
# As in `hierarchical`, with a standard deviation as the second parameter of each Normal:
#
# $$y_j \sim \text{Normal}(\theta_j, \sigma_j), \qquad \theta_j \sim \text{Normal}(\mu, \tau),$$
#
# $$\mu \sim \text{Normal}(0, 5), \qquad \tau \sim \text{HalfCauchy}(5).$$
#
# Written just so, the model is called *centred*, and PyMC's sampler warns of *divergences*: steps
# that go astray in the narrow region where $\tau$ is small. The *non-centred* form gives each
# school a standard Normal $z_j$, and computes $\theta_j$ from it. It has the same posterior, and is
# much easier to sample. Either form earns the points, but try both.

# %%
non_centred_formula = ...  # theta for one school, in mu, tau and its standard Normal z


def schools_model(y, sigma):
    """A pm.Model in which "mu", "tau" and the vector "theta" are named. Don't sample it here.

    y and sigma are arrays with an entry for each of the eight schools. With the published data of
    `hierarchical`, the posterior means of mu and tau are about 4.4 and 3.6.
    """
    raise NotImplementedError


divergence_meaning = ...  # a run reports 150 divergences, all at small tau: what should you do?

# %% hints non_centred_formula
# 1. Stretch z until it has theta's standard deviation, and then shift it to theta's mean.

# %% hints schools_model
# 1. Define the variables from the top down: mu and tau, then theta, then the data.
# 2. theta needs shape=len(y), and the last line needs observed=y.
# 3. Return the model from your `with pm.Model() as model:`.

# %% hints divergence_meaning
# 1. If the sampler fails just where tau is small, which values are missing from its draws?

# %% [markdown]
# ## A logistic regression
#
# In a test of a compound's toxicity, four groups of five animals were each given a different dose.
# The data below are from Racine, Grieve, Flühler and Smith (1986), "Bayesian methods in practice".
# Each dose is the log of a concentration. At the dose $x$, each animal dies with the probability
#
# $$p = \frac{1}{1 + e^{-(\alpha + \beta x)}},$$
#
# independently of the others. The priors are $\alpha \sim \text{Normal}(0, 2.5)$ and
# $\beta \sim \text{Normal}(0, 10)$, again with standard deviations.

# %%
assay_doses = np.array([-0.86, -0.30, -0.05, 0.73])
assay_animals = np.array([5, 5, 5, 5])
assay_deaths = np.array([0, 1, 3, 5])


def assay_model(doses, animals, deaths):
    """A pm.Model in which "alpha" and "beta" are named. Don't sample it here.

    The three arrays have an entry for each group, however many there are. With the data above, the
    posterior of beta lies almost wholly above 0.
    """
    raise NotImplementedError


# %% hints assay_model
# 1. The number of deaths in a group is Binomial, with that group's animals as its n.
# 2. pm.math.invlogit turns alpha + beta * doses into probabilities. Or pass it as logit_p=.

# %% [markdown]
# ## Sample it
#
# Inside `with assay_model(assay_doses, assay_animals, assay_deaths):`, call `pm.sample()` once. Its
# defaults are enough. Then look at `pm.stats.summary(assay_trace)`: every `r_hat` should be 1.01 or
# less, and `ess_bulk` and `ess_tail` above 400.
#
# `assay_trace.posterior["alpha"].values` is an array with a row for each chain. As always, work out
# a quantity of interest in every draw, and summarize it afterwards.

# %%
assay_trace = ...  # what pm.sample returns

assay_slope = ...  # the posterior mean of beta
trial_risk = ...  # the posterior mean of the chance of death at trial_dose
safe_dose_doubt = ...  # the posterior probability that this chance is above 0.2 at safe_dose

# %% hints assay_trace
# 1. Write `assay_trace = pm.sample()` inside the `with` block, outside any function.

# %% hints assay_slope
# 1. It is in the summary's column "mean".

# %% hints trial_risk
# 1. Work out p at trial_dose for every draw of alpha and beta, and average those.

# %% hints safe_dose_doubt
# 1. Work out p at safe_dose for every draw. In what share of the draws is it above 0.2?
