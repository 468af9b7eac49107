# %% about
minutes = 90
after = ["map_ridge", "posterior_predictive"]

# %% [markdown]
# # Regression on a real table
#
# A gardener grew trays of seedlings in three soils, under different hours of daily light. Your own
# results are in the file `greenhouse.csv`, with one row for each tray. Its column `soil` is
# "plain", "compost" or "manure", `light` is in hours, and `growth` is in millimetres. A few trays
# were knocked over, and their growth is blank. The data are simulated. The model is
#
# $$\text{growth} \sim \text{Normal}\big(\beta_0 + \beta_1 (\text{light} - 10)
# + \beta_2 \, \text{compost} + \beta_3 \, \text{manure}, \; \sigma\big),$$
#
# where compost and manure are 1 for a tray of that soil and 0 otherwise. So $\beta_0$ is the mean
# growth in plain soil under 10 hours of light. The standard deviation $\sigma$ is known to be
# {{ growth_sd }}. The four coefficients have independent Normal priors, each with mean 0 and
# standard deviation {{ coefficient_sd }}.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

# %% numbers
growth_sd = 4.0
coefficient_sd = 20.0
planned_light = 14.0

# %% [markdown]
# ## From a table to a matrix
#
# Read the file with `pd.read_csv("greenhouse.csv")`, and look at it. In matrix form the model is
# $y \sim \text{Normal}(X \beta, \sigma)$, where the *design matrix* $X$ has a row for each tray and
# a column for each coefficient.


# %%
def greenhouse_design(trays):
    """(X, y) for the rows of the DataFrame trays that have a growth, in their order.

    trays has the columns soil, light and growth, and may have others. X has four columns: ones,
    light - 10, compost and manure. A tray of manure with 12 hours gives the row [1, 2, 0, 1].
    """
    raise NotImplementedError


usable_trays = ...  # how many of your trays have a growth

# %% hints greenhouse_design
# 1. trays.dropna(subset=["growth"]) keeps the rows that you need. A blank elsewhere doesn't matter.
# 2. trays["soil"] == "compost" is a column of True and False, which count as 1 and 0.
# 3. np.column_stack puts columns side by side.

# %% hints usable_trays
# 1. It is the number of rows of X.

# %% [markdown]
# ## The exact posterior
#
# With Normal priors and a known $\sigma$, the log posterior is a quadratic in $\beta$:
#
# $$-\frac{\lVert y - X \beta \rVert^2}{2 \sigma^2} - \frac{\lVert \beta \rVert^2}{2 s^2},$$
#
# where $s$ is the priors' standard deviation. So the posterior is a multivariate Normal. One with
# the mean $m$ and the covariance $C$ has the log density
# $-\beta^T C^{-1} \beta / 2 + \beta^T C^{-1} m$ plus a constant. Match the two.


# %%
def linear_posterior(X, y, sigma, prior_sd):
    """(mean, covariance) of the coefficients, with shapes (k,) and (k, k), for X of shape (n, k).

    sigma and prior_sd are standard deviations. For X = [[1], [1]], y = [3, 6], sigma = 2 and
    prior_sd = 2, it is ([3], [[4/3]]).
    """
    raise NotImplementedError


light_effect = ...  # [posterior mean, posterior sd] of beta_1, for your trays

# %% hints linear_posterior
# 1. The terms with two betas give the inverse of C: X'X / sigma^2, plus 1 / s^2 on the diagonal.
# 2. The terms with one beta give the inverse of C times m. Solve for m.

# %% hints light_effect
# 1. The variances are on the diagonal of the covariance matrix. Light is at index 1.

# %% [markdown]
# ## A table of contrasts
#
# A *contrast* is a difference between two conditions. Its posterior needs no new mathematics: work
# out the difference in every draw, and summarize the results. Plain soil is the baseline, so its
# own coefficient is 0. For draws of your own, use
# `np.random.default_rng().multivariate_normal(mean, covariance, size)`.


# %%
def contrast_table(draws, level):
    """A DataFrame that summarizes three contrasts, from a DataFrame with one row for each draw.

    draws has the columns intercept, light, compost and manure, in any order. The result has the
    rows "compost - plain", "manure - plain" and "compost - manure", and these columns:
    "mean"; "lower" and "upper", the ends of the equal-tailed interval of that level, as
    np.quantile gives them; and "positive", the share of draws in which the contrast is above 0.
    If compost is [1, 2, 6], manure is [2, 1, 3] and level is 0.5, the last row is 1, 0, 2, 2/3.
    """
    raise NotImplementedError


compost_beats_manure = ...  # the posterior probability of that, for your trays

# %% hints contrast_table
# 1. First make a DataFrame with one column for each contrast, and one row for each draw.
# 2. Its methods mean and quantile give one value for each contrast, already labelled.
# 3. A level of 0.9 leaves 0.05 in each tail.

# %% hints compost_beats_manure
# 1. Put 100,000 draws into a DataFrame, and read the answer from your table.

# %% [markdown]
# ## Predicting a new tray
#
# A new tray of plain soil has the row $x = (1, \text{light} - 10, 0, 0)$. Its expected growth
# $x^T \beta$ has the posterior mean $x^T m$ and the variance $x^T C x$. Its actual growth has the
# tray's own noise as well.


# %%
def plot_growth_prediction(mean, covariance, sigma, lights):
    """Against the array lights, draw three lines for the growth of a new tray of plain soil.

    They are its predictive mean, and that mean plus and minus two predictive standard deviations.
    Label both axes. With mean [20, 1, 0, 0], covariance 9 * np.eye(4) and sigma 4, at 10 hours
    they are at 20, 30 and 10.
    """
    raise NotImplementedError


new_tray_sd = ...  # the predictive sd of a new tray of plain soil under planned_light hours

# In three or four sentences, advise the gardener, who knows no statistics, on which soil to use.
# Give figures from your table, and say what they leave uncertain.
soil_advice = ...

# %% hints plot_growth_prediction
# 1. For each light, build the row x. Its variance is x @ covariance @ x, plus that of the noise.
# 2. Add the variances first, and then take the square root.

# %% hints new_tray_sd
# 1. It must be a little larger than growth_sd.

# %% hints soil_advice
# 1. There are two questions: is either soil better than plain, and is one better than the other?
# 2. Give an effect in millimetres with its interval, and a probability in plain words.
