r"""The worked figures use the classic numbers: 3 of 12 at $\theta_0 = 1/2$, and a capped run with
$r = 5$ and $n_{\max} = 30$ that ends on trial 28.

## binomial_p_value
With $n$ fixed, fewer successes speak for a lower rate. So add up the binomial probabilities of
$0, \ldots, k$ successes, the observed count included.

## negative_binomial_p_value
With $k$ fixed, a longer run speaks for a lower rate. An $n$-th trial is needed just when the first
$n - 1$ hold at most $k - 1$ successes, so

$$P(N \ge n) = \sum_{j=0}^{k-1} \binom{n - 1}{j} \theta_0^j (1 - \theta_0)^{n - 1 - j}$$

## fixed_trials_p
Asha fixed the number of trials, so hers is the binomial p-value. For 3 of 12 it is
$(1 + 12 + 66 + 220)/4096 = 0.0730$.

## fixed_successes_p
Ben fixed the number of successes, so his is the negative binomial p-value. For 3 of 12 it is
$(1 + 11 + 55)/2048 = 0.0327$. The textbook's figure is wrong: it belongs to the other design.

## beta_posterior
As a function of $\theta$, the likelihood is proportional to $\theta^k (1 - \theta)^{n - k}$. Its
exponents add to the prior's, which gives Beta$(\alpha + k, \beta + n - k)$.

## lighter_interval
Update the flat prior, Beta(1, 1), and take the 0.025 and 0.975 quantiles of the result. For 3 of 12
they are (0.0909, 0.5381). The textbook prints (0.0943, 0.5357), which holds less than 95%.

## stopping_rule_effect
A p-value adds up results that were not seen, and the stopping rule decides what those could have
been. The two likelihoods differ only by a constant, which cancels in Bayes' rule. The same holds
for any rule that decides when to stop from the trials so far.

## capped_design_pmf
Below $n_{\max}$ the probabilities of $N$ are negative binomial. Every run that would have gone on
is cut off at $n_{\max}$, so the last entry is the whole remaining tail.

## capped_posterior
Only the trials that took place enter the likelihood, and the cap does not. Five successes in 28
trials turn the flat prior into Beta(6, 24).

## capped_p
Add up the capped design's probabilities from Cara's number of trials to the cap. The classic sum is
0.000155.

## why_capped_is_harder
A p-value ranks every way that the run could have ended. Had it hit the cap, you would also have had
to rank runs of equal length by their successes. A posterior uses only the run that took place.

## simulate_error_rates
Simulate whole runs under $\theta_0$, each to its $r$-th success or to the cap. Apply both rules to
each run's own successes and trials, and return the two shares of rejections.

## bayes_error_rate
A posterior probability is a statement about $\theta$ given the data. An error rate is about the
data given $\theta_0$, and so it depends on the design. At level 0.05 it is 3.84% in the classic
design, against 2.45% for the p-value rule. It can also be far above the level: checking the
posterior rule after each of 200 trials, at $\theta_0 = 1/2$, rejects a true claim 31% of the time.
"""

import numpy as np
from scipy import special

from bayeslab import Answer, Law, expects, fair, mistake, route


def binomial_p_value(k, n, theta0):
    return special.bdtr(k, n, theta0)  # the same as scipy.stats.binom.cdf


def negative_binomial_p_value(k, n, theta0):
    return binomial_p_value(k - 1, n - 1, theta0)


def beta_posterior(k, n, alpha, beta):
    return alpha + k, beta + n - k


def negative_binomial_pmf(k, n, theta):
    return special.binom(n - 1, k - 1) * theta**k * (1 - theta) ** (n - k)


def capped_design_pmf(r, n_max, theta):
    before_cap = negative_binomial_pmf(r, np.arange(r, n_max), theta)
    return np.append(before_cap, negative_binomial_p_value(r, n_max, theta))


def capped_runs(r, n_max, theta, reps, rng):
    """Each run's successes and trials, from n_max trials of which the unused ones are ignored."""
    successes = (rng.random((reps, n_max)) < theta).cumsum(axis=1)
    trials = np.minimum((successes < r).sum(axis=1) + 1, n_max)
    return np.minimum(successes[:, -1], r), trials


def rejections(k, n, theta0, level):
    below = special.betainc(*beta_posterior(k, n, 1, 1), theta0)  # scipy.stats.beta.cdf
    return np.array([binomial_p_value(k, n, theta0) <= level, below > 1 - level])


def simulate_error_rates(r, n_max, theta0, level, reps, rng):
    k, n = capped_runs(r, n_max, theta0, reps, rng)
    return rejections(k, n, theta0, level).mean(axis=1)


def _binomial_pmf(k, n, theta):
    return special.binom(n, k) * theta**k * (1 - theta) ** (n - k)


@mistake(binomial_p_value)
def only_the_result_seen(k, n, theta0):
    """This is the chance of exactly k successes. A p-value includes every more extreme result."""
    return _binomial_pmf(k, n, theta0)


@mistake(binomial_p_value)
def result_seen_left_out(k, n, theta0):
    """You count only results with fewer than k successes. The one that was seen belongs in the
    tail too."""
    return binomial_p_value(k, n, theta0) - _binomial_pmf(k, n, theta0)


@mistake(binomial_p_value)
def upper_tail(k, n, theta0):
    """This is the chance of k successes or more. The evidence for a low rate is few successes."""
    return special.bdtr(n - k, n, 1 - theta0)


@mistake(binomial_p_value)
def complement_of_tail(k, n, theta0):
    """This is the chance of more than k successes, which is everything outside the tail."""
    return special.bdtrc(k, n, theta0)


@mistake(binomial_p_value)
def failure_rate_used(k, n, theta0):
    """The chances of success and failure have changed places."""
    return special.bdtr(k, n, 1 - theta0)


@mistake(binomial_p_value)
def fair_coin_assumed(k, n, theta0):
    """You always test a rate of one half, whatever theta0 is."""
    return special.bdtr(k, n, 0.5)


@mistake(negative_binomial_p_value)
def stopping_rule_ignored(k, n, theta0):
    """This is the p-value for a fixed number of trials. When you stop at a success, the more
    extreme results are longer runs."""
    return special.bdtr(k, n, theta0)


@mistake(negative_binomial_p_value)
def strictly_longer(k, n, theta0):
    """You count only runs longer than n. A run of exactly n belongs in the tail too."""
    return special.bdtr(k - 1, n, theta0)


@mistake(negative_binomial_p_value)
def trials_as_failures(k, n, theta0):
    """This is the chance of at least n failures. SciPy's negative binomial counts only the
    failures, while n counts the successes as well."""
    return special.bdtr(k - 1, n + k - 1, theta0)


@mistake(negative_binomial_p_value)
def shorter_runs(k, n, theta0):
    """This is the chance of n trials or fewer. The evidence for a low rate is a long wait."""
    return special.bdtrc(k - 1, n, theta0)


@mistake(negative_binomial_p_value)
def only_this_length(k, n, theta0):
    """This is the chance of exactly n trials. A p-value includes every longer run."""
    return negative_binomial_pmf(k, n, theta0)


@mistake(beta_posterior)
def trials_for_failures(k, n, alpha, beta):
    """Your second parameter gains every trial. The power of 1 - θ counts only the failures."""
    return alpha + k, beta + n


@mistake(beta_posterior)
def counts_swapped(k, n, alpha, beta):
    """Successes and failures have changed places. Alpha goes with the power of θ."""
    return alpha + n - k, beta + k


@mistake(beta_posterior)
def flat_prior_assumed(k, n, alpha, beta):
    """You always start from the flat prior, whatever alpha and beta are."""
    return 1 + k, 1 + n - k


@mistake(beta_posterior)
def powers_for_parameters(k, n, alpha, beta):
    """These are the powers of θ and 1 - θ. Each parameter is one more than its power."""
    return alpha + k - 1, beta + n - k - 1


@mistake(beta_posterior)
def last_success_dropped(k, n, alpha, beta):
    """You leave out one success. A success that ends the experiment is still evidence about θ."""
    return alpha + k - 1, beta + n - k


@route(capped_design_pmf)
def by_differences_of_tails(r, n_max, theta):
    tails = [negative_binomial_p_value(r, n, theta) for n in range(r, n_max + 1)]
    return -np.diff([*tails, 0])


@mistake(capped_design_pmf)
def cap_ignored(r, n_max, theta):
    """Your probabilities sum to less than 1. Runs that never reach r successes also end at the
    cap."""
    return negative_binomial_pmf(r, np.arange(r, n_max + 1), theta)


@mistake(capped_design_pmf)
def rescaled_to_one(r, n_max, theta):
    """You spread the missing probability over every length, as if runs that hit the cap were
    thrown away. They all end at n_max."""
    uncapped = cap_ignored(r, n_max, theta)
    return uncapped / uncapped.sum()


@mistake(capped_design_pmf)
def success_at_cap_missed(r, n_max, theta):
    """Your last entry holds only the runs that fall short of r successes. A run whose last success
    comes on the very last trial ends there too."""
    return np.append(cap_ignored(r, n_max, theta)[:-1], special.bdtr(r - 1, n_max, theta))


@mistake(capped_design_pmf)
def last_trial_left_free(r, n_max, theta):
    """You let the r successes fall anywhere in the n trials. A run that stops before the cap must
    end on a success."""
    before_cap = _binomial_pmf(r, np.arange(r, n_max), theta)
    return np.append(before_cap, 1 - before_cap.sum())


def _endings(r, n_max, theta):
    """Every way that a run can end: its successes, its trials and its probability."""
    lengths, short = np.arange(r, n_max + 1), np.arange(r)
    return (
        np.append(np.full_like(lengths, r), short),
        np.append(lengths, np.full_like(short, n_max)),
        np.append(negative_binomial_pmf(r, lengths, theta), _binomial_pmf(short, n_max, theta)),
    )


def _exact_rates(r, n_max, theta0, level):
    k, n, chances = _endings(r, n_max, theta0)
    return rejections(k, n, theta0, level) @ chances


@expects(simulate_error_rates)
def shares_of_runs(r, n_max, theta0, level, reps):
    return [Law.share(rate, reps) for rate in _exact_rates(r, n_max, theta0, level)]


@fair(simulate_error_rates)
def rates_stand_apart(r, n_max, theta0, level, reps):
    by_p, by_posterior = _exact_rates(r, n_max, theta0, level - 1e-6)
    no_tie = np.array_equal([by_p, by_posterior], _exact_rates(r, n_max, theta0, level + 1e-6))
    return no_tie and by_p > 0.12 and by_posterior > by_p + 0.12


@fair(simulate_error_rates)
def prior_off_by_one_stands_out(r, n_max, theta0, level, reps):
    """A case that shows `posterior_lacks_a_success` must show its three neighbours too."""
    k, n, chances = _endings(r, n_max, theta0)
    flat, *others = (
        (special.betainc(alpha + k, beta + n - k, theta0) > 1 - level) @ chances
        for alpha, beta in [(1, 1), (1e-9, 1), (2, 1), (1, 1e-9), (1, 2)]
    )
    gaps = np.abs(others - flat)
    return gaps[0] < 0.08 or gaps.min() > 0.11


@mistake(simulate_error_rates)
def posterior_lacks_a_success(r, n_max, theta0, level, reps, rng):
    """Your posterior is one success short. The flat prior adds 1 to each parameter, and a success
    that ends a run counts like any other."""
    k, n = capped_runs(r, n_max, theta0, reps, rng)
    short = rejections(k - (k > 0), n - (k > 0), theta0, level)
    return rejections(k, n, theta0, level)[0].mean(), short[1].mean()


@mistake(simulate_error_rates)
def never_stops_early(r, n_max, theta0, level, reps, rng):
    """Every one of your runs has n_max trials. A run should stop as soon as it has r successes."""
    return rejections(rng.binomial(n_max, theta0, reps), n_max, theta0, level).mean(axis=1)


@mistake(simulate_error_rates)
def runs_past_cap(r, n_max, theta0, level, reps, rng):
    """Your runs go on until r successes, however long that takes. They should stop at n_max."""
    return rejections(r, r + rng.negative_binomial(r, theta0, reps), theta0, level).mean(axis=1)


@mistake(simulate_error_rates)
def capped_runs_given_r(r, n_max, theta0, level, reps, rng):
    """You credit every run with r successes. One that hits the cap can have fewer, and those runs
    are the strongest evidence against the claim."""
    _, n = capped_runs(r, n_max, theta0, reps, rng)
    return rejections(r, n, theta0, level).mean(axis=1)


@mistake(simulate_error_rates)
def posterior_bar_too_low(r, n_max, theta0, level, reps, rng):
    """Your posterior rule rejects when the probability is above level. It should demand more than
    1 - level."""
    k, n = capped_runs(r, n_max, theta0, reps, rng)
    return rejections(k, n, theta0, level)[0].mean(), rejections(k, n, theta0, 1 - level)[1].mean()


@fair("numbers")
def testers_disagree(lighter_successes, lighter_trials, claimed_rate):
    data = lighter_successes, lighter_trials, claimed_rate
    return negative_binomial_p_value(*data) < 0.049 and binomial_p_value(*data) > 0.051


def fixed_trials_p(lighter_successes, lighter_trials, claimed_rate):
    data = lighter_successes, lighter_trials, claimed_rate
    return Answer(
        binomial_p_value(*data),
        only_the_result_seen=(_binomial_pmf(*data), "That leaves out the more extreme results."),
        testers_swapped=(
            negative_binomial_p_value(*data),
            "That is for a fixed number of successes. Asha fixed the number of trials.",
        ),
    )


def fixed_successes_p(lighter_successes, lighter_trials, claimed_rate):
    data = lighter_successes, lighter_trials, claimed_rate
    misprint = " The textbook prints this value for his design too, but it is wrong there."
    return Answer(
        negative_binomial_p_value(*data),
        stopping_rule_ignored=(
            stopping_rule_ignored(*data),
            "That is for a fixed number of trials. Ben fixed the number of successes."
            + misprint * (data == (3, 12, 0.5)),
        ),
        strictly_longer=(strictly_longer(*data), "A run as long as Ben's belongs in the tail too."),
    )


def lighter_interval(lighter_successes, lighter_trials):
    a, b = beta_posterior(lighter_successes, lighter_trials, 1, 1)
    misprint = (
        [0.0943, 0.5357],
        "The textbook prints this interval, but it is wrong here: each tail outside it holds more"
        " than 2.5% of the posterior. Work out the quantiles yourself.",
    )
    classic = (lighter_successes, lighter_trials) == (3, 12)
    return Answer(
        special.betaincinv(a, b, [0.025, 0.975]),
        counts_as_parameters=(
            special.betaincinv(a - 1, b - 1, [0.025, 0.975]),
            "That uses the bare counts. The flat prior is Beta(1, 1), not Beta(0, 0).",
        ),
        **({"textbook_misprint": misprint} if classic else {}),
    )


def capped_posterior(capped_goal, capped_limit, capped_stop):
    return Answer(
        beta_posterior(capped_goal, capped_stop, 1, 1),
        cap_as_trials=(
            beta_posterior(capped_goal, capped_limit, 1, 1),
            "That counts trials up to the cap, but Cara stopped before it.",
        ),
        counts_as_parameters=(
            [capped_goal, capped_stop - capped_goal],
            "Those are the bare counts. The flat prior is Beta(1, 1), not Beta(0, 0).",
        ),
    )


def capped_p(capped_goal, capped_limit, capped_stop, claimed_rate):
    data = capped_goal, capped_stop, claimed_rate
    pmf = capped_design_pmf(capped_goal, capped_limit, claimed_rate)
    return Answer(
        pmf[capped_stop - capped_goal :].sum(),
        stopping_rule_ignored=(
            stopping_rule_ignored(*data),
            "That is for a fixed number of trials.",
        ),
        strictly_longer=(
            strictly_longer(*data),
            "A run as long as Cara's belongs in the tail too.",
        ),
    )


@route(capped_p)
def by_uncapped_tail(capped_goal, capped_stop, claimed_rate):
    return negative_binomial_p_value(capped_goal, capped_stop, claimed_rate)


stopping_rule_effect = Answer(
    "The p-values differ, but the posteriors are the same.",
    posterior_follows_design=(
        "The p-values differ, and the posteriors differ too.",
        "The two likelihoods differ by a factor free of θ, which cancels in Bayes' rule.",
    ),
    roles_reversed=(
        "The posteriors differ, but the p-values are the same.",
        "It is the p-value that depends on results which might have been seen but weren't.",
    ),
    nothing_differs=(
        "The p-values are the same, and the posteriors are too.",
        "The two testers count different results as more extreme, so their tails differ.",
    ),
)

why_capped_is_harder = Answer(
    "A p-value must weigh every way that the run could have ended; a posterior need not.",
    trials_dependent=(
        "The cap makes the trials depend on each other, which only a posterior can allow for.",
        "The trials are still independent. The cap decides only how many of them are seen.",
    ),
    likelihood_changes=(
        "The cap changes how the likelihood varies with θ, and only a prior can correct for that.",
        "The likelihood is still a constant times θ^k (1 - θ)^(n - k), under either approach.",
    ),
    no_p_value_exists=(
        "No valid p-value exists once the number of trials is random, but a posterior still does.",
        "Ben and Cara both have valid p-values. They just have to be worked out for the design.",
    ),
)

bayes_error_rate = Answer(
    "At a rate that depends on the design, and can be above or below the level.",
    exactly_nominal=(
        "At a rate equal to the level, as the posterior ignores the stopping rule.",
        "The posterior ignores the stopping rule, but how often it crosses a threshold does not.",
    ),
    at_most_nominal=(
        "At a rate that depends on the design, but that can never be above the level.",
        "Nothing bounds it. Try r = 2, n_max = 6 and theta0 = 0.7 at level 0.2.",
    ),
    same_as_p_rule=(
        "At the same rate as the p-value rule, since a flat prior adds no information.",
        "The two rules use different tail areas, and the posterior rule rejects more readily.",
    ),
)
