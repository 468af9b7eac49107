# %% about
minutes = 70
after = ["point_estimates", "likelihood_principle"]

# %% [markdown]
# # An A/B test, from posterior to decision
#
# A shop tries a new checkout page. With the current page A, {{ sales_a }} of {{ visitors_a }}
# visitors buy something. With the new page B, {{ sales_b }} of {{ visitors_b }} do. Give each
# conversion rate, $\theta_A$ and $\theta_B$, its own flat Beta(1, 1) prior, so that the two
# posteriors are independent Betas.
#
# "Is B better?", "Is it better by enough?" and "Should we switch?" are three questions, and they
# can have different answers.
#
# Below, `post_a` and `post_b` are *posteriors*, each a pair `(alpha, beta)` of whole numbers from
# 3 to 500. The data and the prior are already in them.

# %%
import numpy as np
from scipy import integrate, special, stats

# %% numbers
sales_a = 39
visitors_a = 398
sales_b = 47
visitors_b = 398
wanted_lift = 0.03
traffic_worth = 200000
switching_cost = 2500

# %% [markdown]
# ## Is B better?
#
# If you knew that $\theta_B = t$, the chance that A lies below it would be A's CDF, $F_A(t)$.
# You don't, so average over B's posterior density $f_B$:
#
# $$P(\theta_B > \theta_A) = \int_0^1 f_B(t) F_A(t) \, dt.$$
#
# Use `integrate.quad`, or a sum over a few thousand values of $t$. Random draws make a good check,
# but are too noisy for the accuracy that the next three functions need.


# %%
def prob_b_beats_a(post_a, post_b):
    """P(theta_B > theta_A), to within 0.0001.

    prob_b_beats_a((3, 4), (4, 3)) is about 0.7165.
    """
    raise NotImplementedError


def prob_lift_exceeds(post_a, post_b, margin):
    """P(theta_B - theta_A > margin), to within 0.0001.

    The margin is a difference of rates (0.02 is two percentage points), and may be zero or
    negative. prob_lift_exceeds((3, 4), (4, 3), 0.1) is about 0.5746.
    """
    raise NotImplementedError


checkout_chance_better = ...  # the probability that your page B converts better than A
checkout_chance_lift = ...  # the probability that it is better by more than wanted_lift

# %% hints prob_b_beats_a
# 1. stats.beta.pdf(t, *post_b) and stats.beta.cdf(t, *post_a) are the two factors.
# 2. integrate.quad returns the integral and its error. On a grid, multiply the sum by the step.

# %% hints prob_lift_exceeds
# 1. If theta_B is t, below which value must theta_A lie?
# 2. Only the argument of A's CDF changes. stats.beta.cdf copes with values outside 0 to 1.

# %% hints checkout_chance_better
# 1. Form each posterior first: sales add to the prior's alpha, and the other visitors to its beta.

# %% hints checkout_chance_lift
# 1. Use the same two posteriors, with wanted_lift as the margin.

# %% [markdown]
# ## How much could a wrong choice cost?
#
# A probability doesn't say whether being wrong would be trivial or ruinous. If you keep A, you
# lose $\max(\theta_B - \theta_A, 0)$ in conversion rate: the gap if B is better, and nothing if it
# isn't. The *expected loss* averages that over the whole posterior. The gap is the length of the
# stretch of values $t$ with $\theta_A < t < \theta_B$, so one integral is again enough:
#
# $$E[\max(\theta_B - \theta_A, 0)] = \int_0^1 P(\theta_A < t) \, P(\theta_B > t) \, dt.$$
#
# The loss from switching to B is the same with the roles exchanged.


# %%
def ab_expected_losses(post_a, post_b):
    """The pair (expected loss of keeping A, expected loss of switching to B), to within 0.00002.

    ab_expected_losses((3, 4), (4, 3)) is about (0.18798, 0.04512).
    """
    raise NotImplementedError


# %% hints ab_expected_losses
# 1. The integrand is one page's CDF times one minus the other's. No density appears in it.
# 2. As a check, the first loss minus the second is B's posterior mean minus A's.

# %% [markdown]
# ## Should we switch?
#
# If every future visitor bought something, the shop would earn {{ traffic_worth }} euros. That is
# the traffic's *worth*: a page with rate $\theta$ earns $\theta$ times as much. Switching costs
# {{ switching_cost }} euros, once, and keeping A is free. The Bayes decision takes the action with
# the highest expected profit, and Beta$(\alpha, \beta)$ has mean $\alpha / (\alpha + \beta)$.


# %%
def switching_gain(post_a, post_b, worth, cost):
    """The expected profit of switching to B, after its cost, minus that of keeping A.

    It is negative if the shop should keep A. switching_gain((10, 90), (15, 85), 1000, 20) is 30.0.
    """
    raise NotImplementedError


def best_page(posteriors, worth, costs):
    """The index of the page with the highest expected profit after its cost. There are no ties.

    posteriors is a list of (alpha, beta) pairs, and costs a list of the same length. Page 0 is
    the current one, so costs[0] is 0.
    best_page([(10, 90), (15, 85), (20, 80)], 1000, [0, 20, 90]) is 1.
    """
    raise NotImplementedError


checkout_gain = ...  # your shop's expected gain from switching, negative if it should keep A

# %% hints switching_gain
# 1. Profit is linear in the rates, so its expectation needs only their posterior means.
# 2. Switching gains when B is better and loses when it is worse. The cost is paid either way.

# %% hints best_page
# 1. Compare each page with page 0 by switching_gain. What is the gain of page 0 itself?
# 2. np.argmax gives the index of the largest gain.

# %% hints checkout_gain
# 1. Use the two posteriors, not the observed shares, with traffic_worth and switching_cost.

# %% [markdown]
# ## Peeking
#
# It is tempting to look at a running test every day, and to declare a winner as soon as the
# numbers look good. To see what that does, suppose that A's rate is known from long experience to
# be `baseline`, and only B is tested, with a flat prior. Visitors arrive in batches. A *look*
# after a batch uses all the visitors so far, and *declares B better* if the posterior
# $P(\theta_B > \text{baseline})$ is above `threshold`.
#
# When your function works, set `true_rate` equal to `baseline`, so that every declaration is a
# false alarm, and compare 1, 10 and 100 looks.


# %%
def simulate_peeking(true_rate, baseline, batch, looks, threshold, reps, rng):
    """Simulate reps tests, each of `looks` batches of `batch` visitors who buy with true_rate.

    Return two shares of the tests: (those in which the last look declares B better, whatever the
    earlier looks said; those in which at least one look does). rng is a NumPy generator.
    simulate_peeking(0.3, 0.3, 50, 5, 0.9, 1000, rng) is roughly (0.10, 0.22).
    """
    raise NotImplementedError


peeking_effect = ...  # what does stopping at the first look that favours B change?

# %% hints simulate_peeking
# 1. Draw the sales of every batch as a binomial array of shape (reps, looks).
# 2. np.cumsum along each row gives the sales so far. stats.beta.sf takes whole arrays.
# 3. From the table of True and False, you need the last column, and whether a row has any True.

# %% hints peeking_effect
# 1. Does the stopping rule enter the likelihood as a function of theta? And what did you simulate?
