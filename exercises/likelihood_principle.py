# %% about
minutes = 75
after = ["shrinkage"]

# %% [markdown]
# # Stopping rules and the likelihood principle
#
# A maker claims that its lighter works on a share $\theta_0$ = {{ claimed_rate }} of attempts. Two
# testers suspect that the true rate $\theta$ is lower. They watch the same {{ lighter_trials }}
# independent attempts and see {{ lighter_successes }} successes, one of them on the last attempt.
#
# Asha had decided beforehand to watch exactly {{ lighter_trials }} attempts. Ben had decided to
# watch until he had seen {{ lighter_successes }} successes. Their data are identical, and only
# their *stopping rules* differ. Should their conclusions differ?
#
# The *likelihood principle* says that two experiments whose likelihoods are proportional, as
# functions of $\theta$, give the same evidence about $\theta$. Here you find out which methods obey
# it. Every test is one-sided: of $\theta = \theta_0$ against $\theta < \theta_0$.
#
# *In the textbook, this is Exercise 5 of Section 5.1, "Foundations of Bayesian Inference". To work
# with its numbers in your own study, fetch with `--classic`. Not all that it prints is right, and
# `check` tells you if you type one of its misprints.*

# %%
import numpy as np

# %% numbers
claimed_rate = 0.5
lighter_successes = 3
lighter_trials = 12
capped_goal = 5
capped_limit = 30
capped_stop = 28

# %% [markdown]
# ## Two p-values
#
# A *p-value* is the chance, if $\theta = \theta_0$, of a result at least as extreme as the one
# seen. For Asha the number of trials $n$ is fixed, and the number of successes $K$ is binomial:
#
# $$P(K = k) = \binom{n}{k} \theta^k (1 - \theta)^{n - k}$$
#
# For Ben $k$ is fixed, and the number of trials $N$ is negative binomial. His last trial must be a
# success, so only the other $k - 1$ can be arranged freely:
#
# $$P(N = n) = \binom{n - 1}{k - 1} \theta^k (1 - \theta)^{n - k}$$
#
# A low $\theta$ shows itself to Asha as few successes, and to Ben as many trials. Work out both
# p-values, and compare each with 0.05.


# %%
def binomial_p_value(k, n, theta0):
    """P(K <= k) in a fixed number n of trials, for 0 <= k <= n.

    binomial_p_value(1, 3, 0.6) is 0.352.
    """
    raise NotImplementedError


def negative_binomial_p_value(k, n, theta0):
    """P(N >= n), where N counts all the trials up to and including success k, for 1 <= k <= n.

    negative_binomial_p_value(1, 3, 0.6) is 0.16.
    """
    raise NotImplementedError


fixed_trials_p = ...  # Asha's p-value

fixed_successes_p = ...  # Ben's p-value

# %% hints binomial_p_value
# 1. Which numbers of successes are at least as low as k? The one that was seen counts too.
# 2. Add up their probabilities with math.comb, or use a cumulative function from scipy.stats.

# %% hints binomial_p_value result_seen_left_out
# 1. Try k = 0. Yours gives 0, although that result can happen. Where does range(k) stop?

# %% hints negative_binomial_p_value
# 1. The tail is infinite, but its complement is not. Or ask what must have happened in the first
#    n - 1 trials for trial n to be needed at all.
# 2. Trial n is needed just when those n - 1 trials held fewer than k successes.
# 3. If you use scipy.stats.nbinom, note that it counts failures, and that sf(x) leaves out x.

# %% hints negative_binomial_p_value strictly_longer
# 1. Try n = k. Every run is at least that long, so the result should be 1.

# %% hints negative_binomial_p_value trials_as_failures
# 1. A run of n trials with k successes holds how many failures? That is what scipy.stats.nbinom
#    counts.

# %% hints fixed_trials_p
# 1. Use the claimed rate, not the rate that was observed.

# %% hints fixed_successes_p
# 1. The data are the same as Asha's. Only the set of more extreme results has changed.

# %% [markdown]
# ## The posterior
#
# Now give $\theta$ a Beta$(\alpha, \beta)$ prior, whose density is proportional to
# $\theta^{\alpha - 1} (1 - \theta)^{\beta - 1}$. Multiply it by Asha's likelihood, and then by
# Ben's. The *flat* prior is Beta(1, 1).


# %%
def beta_posterior(k, n, alpha, beta):
    """The posterior's (alpha, beta) after k successes in n trials, from a Beta(alpha, beta) prior.

    beta_posterior(1, 3, 2, 5) is (3, 7).
    """
    raise NotImplementedError


lighter_interval = ...  # the 2.5% and 97.5% quantiles of Asha's posterior, from the flat prior

stopping_rule_effect = ...  # with the same data and prior, what differs between Asha and Ben?

# %% hints beta_posterior
# 1. Drop every factor that is free of θ, and collect the powers of θ and of 1 - θ.
# 2. In a Beta density each power is one less than its parameter, in the prior and the posterior.

# %% hints lighter_interval
# 1. scipy.stats.beta.ppf gives the quantiles of a Beta distribution.

# %% hints stopping_rule_effect
# 1. Divide Asha's likelihood by Ben's. Does θ appear in the result?

# %% [markdown]
# ## A capped design
#
# Real studies often mix the two rules: stop at the $r$-th success, or after $n_{\max}$ trials,
# whichever comes first. Cara tests another lighter in this way, against the same claim, with $r$ =
# {{ capped_goal }} and $n_{\max}$ = {{ capped_limit }}. She reaches her $r$-th success on trial
# {{ capped_stop }}, and stops. For her p-value, a longer run counts as more extreme.


# %%
def capped_design_pmf(r, n_max, theta):
    """P(N = n) for n = r, r + 1, ..., n_max, where N is the number of trials in the capped design.

    1 <= r <= n_max. The result has n_max - r + 1 entries, and covers every way that a run can end.

    capped_design_pmf(2, 4, 0.6) is [0.36, 0.288, 0.352].
    """
    raise NotImplementedError


capped_posterior = ...  # [alpha, beta] of Cara's posterior, from the flat prior

capped_p = ...  # her p-value: the chance under the claim that N is at least as large as hers

why_capped_is_harder = ...  # why does the cap make more work for a frequentist than a Bayesian?

# %% hints capped_design_pmf
# 1. A run that ends before the cap ends just as it would have without one.
# 2. A run can end at n_max in two ways: with success r on that very trial, or without reaching r.

# %% hints capped_design_pmf cap_ignored
# 1. Add up your probabilities. At which length do the missing runs end?

# %% hints capped_posterior
# 1. Write down the probability of the sequence that Cara saw. Does the cap appear in it?

# %% hints capped_p
# 1. Add up the tail of capped_design_pmf. Its first entry is for n = r, not for n = 0.

# %% hints why_capped_is_harder
# 1. List what you needed to know for her posterior, and then for her p-value.

# %% [markdown]
# ## How often is each rule wrong?
#
# Suppose that the claim is true, and that the capped design is run many times. Each run ends with
# some $k$ successes in $n$ trials; one that hits the cap may have $k < r$. Two analysts look at it:
#
# - One ignores the stopping rule, and rejects the claim if `binomial_p_value(k, n, theta0)` is at
#   most `level`.
# - The other starts from the flat prior, and rejects the claim if the posterior probability that
#   $\theta < \theta_0$ is above `1 - level`.
#
# Every rejection is an error. Measure how often each analyst makes one, for a few designs.


# %%
def simulate_error_rates(r, n_max, theta0, level, reps, rng):
    """(the p-value rule's share of rejections, the posterior rule's) over reps simulated runs.

    Every run follows the capped design with the true rate theta0. rng is a NumPy Generator.

    simulate_error_rates(2, 6, 0.6, 0.2, 100_000, np.random.default_rng()) is close to
    (0.087, 0.179).
    """
    raise NotImplementedError


bayes_error_rate = ...  # if the claim is true, how often does the posterior rule reject it?

# %% hints simulate_error_rates
# 1. Simulate one run first: draw trials until there are r successes or n_max trials, and keep both
#    counts. Then apply both rules to that same k and n.
# 2. The posterior probability that θ < theta0 is a Beta distribution's cdf at theta0.
# 3. For speed, collect every run's k and n first. SciPy's cdf functions take whole arrays.

# %% hints simulate_error_rates never_stops_early
# 1. Print the successes and trials of a few runs. None should have more than r successes.

# %% hints bayes_error_rate
# 1. At level 0.2, simulate 100,000 runs with r = 2 and n_max = 6, for theta0 = 0.55, 0.6 and 0.7.
