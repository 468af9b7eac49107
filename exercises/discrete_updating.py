# %% about
minutes = 45
after = []

# %% [markdown]
# # Bayes' rule over a few hypotheses
#
# Three machines make the same part. A crate turns up with no label: all of its parts came from one
# machine, and you would like to know which. You test parts from it, and one after another they
# prove defective.
#
# Each machine is a *hypothesis* $H_i$. Its share of the factory's crates is its *prior*
# probability. The chance that it would produce what you saw, $D$, is its *likelihood*. Bayes' rule
# joins them into the *posterior* probability:
#
# $$P(H_i \mid D) = \frac{P(H_i) \, P(D \mid H_i)}{\sum_j P(H_j) \, P(D \mid H_j)}$$
#
# Priors sum to 1, and so do posteriors. Likelihoods need not, because each is a probability of the
# same data under a different hypothesis.
#
# The cell below holds your own numbers: the machines first, then a clinic that you will meet at the
# end. Your functions must work for any number K of hypotheses. Their array arguments are NumPy
# arrays of floats, which they should leave unchanged.
#
# *In the textbook, this is Exercise 1 of Section 5.1, "Foundations of Bayesian Inference". To work
# with its numbers in your own study, fetch with `--classic`. Not all that it prints is right, and
# `check` tells you if you type one of its misprints.*

# %%
import numpy as np

# %% numbers
machine_shares = np.array([0.6, 0.3, 0.1])
defect_rates = np.array([0.01, 0.05, 0.1])
wanted_certainty = 0.5
clinic_shares = np.array([0.5, 0.25, 0.25])
swab_sensitivities = np.array([0.8, 0.4])
swab_specificity = 0.9
scan_sensitivities = np.array([0.7, 0.4])
scan_specificity = 0.9

# %% [markdown]
# ## One observation
#
# Write Bayes' rule once, as a function. Then use it on your factory, where `machine_shares` holds
# the prior and `defect_rates` each machine's chance of making a defective part.


# %%
def posterior(prior, likelihood):
    """The K posterior probabilities after one observation.

    prior and likelihood both have shape (K,). Either may hold zeros, but at least one hypothesis
    has both above zero.

    posterior(np.array([0.2, 0.8]), np.array([0.6, 0.1])) is [0.6, 0.4].
    """
    raise NotImplementedError


after_one_defect = ...  # the three machines' probabilities once the first part proves defective

# %% hints posterior
# 1. The numerator of Bayes' rule is one number for each hypothesis. Work out all K of them first.
# 2. The denominator is the same for every hypothesis. How is it related to the numerators?

# %% hints posterior divided_by_likelihood_sum
# 1. Add up what you return. The denominator has to be the total of the very numbers that it
#    divides.

# %% hints posterior prior_ignored
# 1. Try the prior [1, 0]. No observation should change it: does yours?

# %% hints posterior not_normalized
# 1. Add up what you return. Which one number would you divide by to make that total 1?

# %% hints after_one_defect
# 1. The observation is "this part is defective". How likely is that under each machine?

# %% [markdown]
# ## Several observations
#
# Given the machine, parts are defective independently of each other. So there are two ways to use
# m observations. You can take them *in turn*, with each posterior serving as the next prior. Or you
# can take them *all at once*, as one observation whose likelihood is the chance of the whole
# sequence. Write both, and see whether they end in the same place.


# %%
def sequential_posteriors(prior, likelihoods):
    """The probabilities before any data and after each observation: shape (m + 1, K).

    likelihoods has shape (m, K), with 1 <= m <= 30: a row for each observation and a column for
    each hypothesis. Row 0 of the result is the prior, and row t has used the first t observations.

    sequential_posteriors(np.array([0.2, 0.8]), np.array([[0.6, 0.1], [0.2, 0.9]]))
    is [[0.2, 0.8], [0.6, 0.4], [0.25, 0.75]].
    """
    raise NotImplementedError


def batch_posterior(prior, likelihoods):
    """The K probabilities after all the rows of likelihoods, shape (m, K), in a single update.

    batch_posterior(np.array([0.2, 0.8]), np.array([[0.6, 0.1], [0.2, 0.9]])) is [0.25, 0.75].
    """
    raise NotImplementedError


after_two_defects = ...  # the three machines' probabilities once the first two parts are defective

# %% hints sequential_posteriors
# 1. Keep a list of rows. What is in it before any observation arrives?
# 2. For each row of likelihoods, update the latest row of your list, not the original prior.

# %% hints sequential_posteriors every_row_final
# 1. Look for *= or /= on the array that you append. They change it in every row that holds it.

# %% hints sequential_posteriors prior_row_missing
# 1. Count your rows. What should your list hold before the loop begins?

# %% hints sequential_posteriors restarts_from_prior
# 1. Inside your loop, look at what you pass as the prior. Does that variable ever change?

# %% hints batch_posterior
# 1. How do you get the probability that several independent things all happen?
# 2. Reduce the (m, K) table to K numbers, one for each column, and use the prior just once.

# %% hints batch_posterior wrong_axis
# 1. Print the shape of your product. It should be (K,): the axis that you name is the one that
#    goes.

# %% hints after_two_defects
# 1. This is a table of likelihoods with two equal rows.

# %% [markdown]
# ## How much evidence is enough?
#
# Suppose that the same observation keeps coming. Count how many it takes to make one hypothesis
# convincing, and draw how all the probabilities move. In your factory, you will blame the third
# machine once its probability is strictly above {{ wanted_certainty }}.


# %%
def observations_needed(prior, likelihood, index, threshold):
    """The least n >= 0 for which n repeats put hypothesis `index` strictly above `threshold`.

    likelihood, shape (K,), belongs to one observation, and index counts from 0. Such an n always
    exists and is at most 60. It doesn't matter if the probability falls again later.

    observations_needed(np.array([0.2, 0.8]), np.array([0.6, 0.1]), 0, 0.95) is 3: the probability
    goes 0.2, 0.6, 0.9, 0.98.
    """
    raise NotImplementedError


defects_to_blame = ...  # how many defective parts in a row you need to blame the third machine

# %% hints observations_needed
# 1. Update again and again, counting as you go, until the probability is high enough.
# 2. Test before the first update too: the prior alone may be enough.
# 3. A probability equal to the threshold is not above it, so carry on in that case.

# %% hints observations_needed one_too_many
# 1. Print your counter beside each probability. The prior should stand beside 0.

# %% hints observations_needed prior_never_tested
# 1. Try a prior that is already above the threshold. How many times does your loop run?

# %% hints defects_to_blame
# 1. Python counts from 0, so the third machine has index 2.

# %%
import matplotlib.pyplot as plt


def plot_trajectories(prior, likelihood, n_max):
    """Draw each hypothesis's probability against the number of repeats n = 0, 1, ..., n_max.

    Draw one line for each hypothesis on the same axes, with n on the x axis. Label both axes, and
    add a legend with an entry for each line.

    plot_trajectories(np.array([0.2, 0.8]), np.array([0.6, 0.1]), 2) draws one line through
    (0, 0.2), (1, 0.6), (2, 0.9) and another through (0, 0.8), (1, 0.4), (2, 0.1).
    """
    raise NotImplementedError


long_run_winner = ...  # if the parts go on being defective without end, what happens?

# %% hints plot_trajectories
# 1. First build a table with a row for each n, starting at 0, and a column for each hypothesis.
# 2. Call plt.plot(ns, column, label=...) for each column, then plt.xlabel, plt.ylabel, plt.legend.

# %% hints long_run_winner
# 1. Plot your factory up to n = 30. Then try again with a very different prior.

# %% [markdown]
# ## Two tests that disagree
#
# Each patient at a clinic has exactly one of three conditions: a severe infection, a mild
# infection, or none. `clinic_shares` holds their prior probabilities, in that order.
#
# A test's *sensitivity* is its chance of being positive when the patient is infected. You have two
# for each test: for the severe infection, then for the mild one. Its *specificity* is its chance of
# being negative when there is no infection.
#
# One patient's **swab is positive**, and then their **scan is negative**. Given the condition, the
# two results are independent.

# %%
after_both_tests = ...  # this patient's probabilities of [severe, mild, none]

# %% hints after_both_tests
# 1. Write a row of three likelihoods for each test: the chance of the result that was seen.
# 2. Some of the figures that you were given are the chance of the opposite result.
