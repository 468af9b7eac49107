# %% about
minutes = 75
seconds = 240
after = ["log_grid", "grid_2d"]

# %% [markdown]
# # The Metropolis sampler
#
# A lighthouse stands one kilometre out to sea, opposite the unknown point $\theta$ of a straight
# coast. It flashes in random directions, and five flashes reach the coast at the positions in
# `flashes`. Such positions are Cauchy around $\theta$. With a Normal prior of mean 0 and standard
# deviation $s$ = {{ coast_sd }}, the log posterior is, up to a constant,
#
# $$\ell(\theta) = -\frac{\theta^2}{2 s^2} - \sum_i \log\left(1 + (x_i - \theta)^2\right).$$
#
# No conjugate formula applies. A grid works for one parameter, but not for twenty. The Metropolis
# sampler instead takes a random walk that spends its time in each region in proportion to the
# posterior, and all it needs is $\ell$. One step goes like this:
#
# 1. *Propose* the current value plus Normal noise with mean 0 and standard deviation `step_size`.
# 2. *Accept* the proposal with probability $\min(1, p(\text{proposal}) / p(\text{current}))$, where
#    $p = e^\ell$ is the target density. Its unknown constant cancels.
# 3. If it is accepted, move there. If not, the next state is the current one *again*.

# %%
import numpy as np

# %% numbers
flashes = np.array([-1.2, 0.9, 1.6, 2.4, 6.8])
coast_sd = 3.0
walker_at = 1.8
walker_proposal = 2.6

# %% [markdown]
# ## Accept or reject
#
# Real log posteriors are often far below $-800$, where $e^\ell$ is 0.0 in floating point, so the
# ratio of densities has to be worked out from their logs.


# %%
def acceptance_probability(log_current, log_proposed):
    """The chance of accepting a proposal, from the log target at the two points.

    log_current is finite. log_proposed is -inf if the proposal is impossible.
    acceptance_probability(-3.0, -4.0) is about 0.3679.
    """
    raise NotImplementedError


walker_acceptance = ...  # for your lighthouse, the chance of accepting walker_proposal at walker_at

# %% hints acceptance_probability
# 1. What is the log of a ratio, in terms of the logs of its two parts?
# 2. Cap the log of the ratio before you exponentiate it, and nothing can overflow.

# %% hints walker_acceptance
# 1. Write the log posterior as a Python function, prior included, and call it at both points.

# %% [markdown]
# To see the constant cancel, take as the target a Gamma with shape $a$ and rate $b$, whose density
# at $x > 0$ is $b^a x^{a - 1} e^{-b x} / \Gamma(a)$. The walker is at $x$, and $y > 0$ is proposed.

# %%
gamma_log_ratio = ...  # the log of the density ratio, before any cap, in x, y, a and b

# %% hints gamma_log_ratio
# 1. Write the log density at y and at x, and subtract. Terms with neither x nor y drop out.

# %% [markdown]
# ## One step, then many
#
# These two functions are judged by calling them many times from the same start, and comparing
# the results with their exact distribution. You may draw your random numbers in any order.


# %%
def metropolis_step(log_target, current, step_size, rng):
    """The next state, one number: the proposal if it is accepted, and otherwise current.

    log_target is a function from a number to its log density, up to a constant. step_size is the
    standard deviation of the Normal proposal, and rng a NumPy generator.
    metropolis_step(lambda t: -t**2 / 2, 0.0, 2.0, rng) is exactly 0.0 in about 55% of calls.
    """
    raise NotImplementedError


def metropolis_chain(log_target, start, step_size, n_steps, rng):
    """A 1-D array of n_steps + 1 states: start, and then the state after each step.

    Discard nothing, and keep step_size fixed.
    metropolis_chain(lambda t: -t**2 / 2, 3.0, 2.0, 4, rng) might be [3.0, 1.2, 1.2, -0.4, -0.4].
    """
    raise NotImplementedError


# %% hints metropolis_step
# 1. Make exactly one proposal, with rng.normal, centred on current.
# 2. An event of probability p happens when rng.random() is below p.
# 3. After a rejection, return current. Don't try again.

# %% hints metropolis_chain
# 1. Begin with a list that holds start, and call metropolis_step on its last entry.
# 2. Append the result after every step, whether or not the walker moved.

# %% [markdown]
# ## Check it against the grid
#
# A faulty sampler still returns plausible numbers, so test a new one where you know the answer.
# First drop the *burn-in*, the early states that still remember the start. Then compare the share
# of the remaining states at or below each grid point with the grid's own cumulative probability.
# The largest gap should be small, and shrink as the chain grows.


# %%
def chain_grid_gap(chain, burn_in, grid, weights):
    """The largest absolute gap, over the grid points, between the two cumulative probabilities.

    Drop the first burn_in entries of the 1-D array chain. grid is increasing, and weights holds its
    probabilities, which sum to 1. The cumulative probability at grid[i] includes weights[i].
    For chain [9, 0.5, 0.5, 1.5, 2.5], burn_in 1, grid [1, 2, 3] and weights [0.2, 0.5, 0.3], the
    shares are [0.5, 0.75, 1] against [0.2, 0.7, 1], so the result is 0.3.
    """
    raise NotImplementedError


# %% hints chain_grid_gap
# 1. np.cumsum(weights) is one side. For the other, take np.mean(kept <= point) at each point.
# 2. A gap may have either sign, so take absolute values before the maximum.

# %% [markdown]
# Now find your lighthouse. Run 50,000 steps from 0 with a step size of 2, and drop the first 1,000
# states. Compare the chain with a grid posterior on 2,001 points from $-15$ to $15$, made as in
# `log_grid`: the gap should be about 0.02 or less. Then try step sizes of 0.01 and 200, and watch
# both the gap and the share of steps that move.
#
# The code that works out these answers may run for 240 seconds, and trial runs that no answer uses
# are not counted. With NumPy's own functions a chain takes about a second. Building a distribution
# such as `stats.norm(0, 2)` anew at every step works too, but takes a minute or more.

# %%
lighthouse_mean = ...  # the posterior mean of theta
lighthouse_chance_beyond = ...  # the posterior probability that theta is above walker_at
high_acceptance_meaning = ...  # a chain accepts 99% of its proposals: what does that suggest?

# %% hints lighthouse_mean
# 1. Average the states after the burn-in, repeats included. The grid's mean should agree.

# %% hints lighthouse_chance_beyond
# 1. A probability is the share of the kept states for which the statement is true.

# %% hints high_acceptance_meaning
# 1. Which of your step sizes moved most often? How did that chain compare with the grid?
