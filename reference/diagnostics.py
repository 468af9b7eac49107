r"""These diagnostics can show that a run has failed, but never that it has succeeded.

## plot_traces

Matplotlib draws each column against 0, 1, 2 and so on, so the transpose is all it needs. Lines on
shared axes show at a glance whether the chains cover the same band.

## split_chains

With `half = n // 2`, the first `half` draws and the last `half` draws leave out the middle one
exactly when $n$ is odd. A drift that every chain shares now shows as a gap between early halves
and late ones.

## split_r_hat

The variance of all the draws together is the average variance within a half-chain plus the
variance of the half-chains' means, and $\text{var}^+$ is that sum. Until every half-chain has
covered the whole posterior, $W$ is too small and $V$ is large, so
$\hat R = \sqrt{(n - 1) / n + V / W}$ is above 1.

## half_life_r_hat

The summaries are of half-chains already. $W$ is the average of their variances, $V$ is the sample
variance of their means, and $n$ is the length of one. Put those into the definition of $\hat R$.

## geometric_ess_formula

The variance of a sum is the sum of all the covariances. Among $N$ draws with variance $s^2$ there
are about $2 N$ ordered pairs at each lag $t \ge 1$, so their mean has the variance $s^2 \tau / N$.
With $\rho_t = r^t$ the series gives $\tau = 1 + 2 r / (1 - r) = (1 + r) / (1 - r)$, and the ESS is
$N (1 - r) / (1 + r)$. At $r = 0.9$ it takes 19 draws to be worth one.

## autocovariances

Centre the chain once. Lag $t$ is then the dot product of its first $n - t$ values with its last
$n - t$. Dividing by $n$ at every lag shrinks the long lags, which rest on few products.

## autocorrelation_time

The estimated autocovariances of a chain, over all its lags and in both directions, add up to
exactly 0, so the sum has to stop. Geyer's rule stops where the estimates no longer behave as the
true values of a reversible chain must. Twice the pairs counts $\rho_0 = 1$ twice, hence the $-1$.

## effective_sample_size

If the half-chains agree, $\text{var}^+$ is about $W$, and $\rho_t$ is the ordinary
$\bar c_t / W$. If they don't, $\rho_t$ stays near $1 - W / \text{var}^+$ at every lag. Then $\tau$
grows with the length, and the ESS is about the number of half-chains, however long they are.

## monte_carlo_error, half_life_error

A mean of independent draws has the standard error $s / \sqrt{N}$, and the ESS is defined so that
$s / \sqrt{\text{ESS}}$ holds for correlated ones. This is the error of the simulation. It is not
the posterior's standard deviation $s$, which no amount of sampling reduces.

## diagnose_chains

Unmixed chains have a low ESS too, so R-hat is looked at first. The two ailments have different
cures: a longer run for chains that agree, and a better sampler or model for those that don't.

## half_life_lengthening

A run $k$ times as long has $k$ times the ESS, and its error is smaller by the factor $\sqrt k$. So
$k$ is the square of the present error over the wanted one. One more digit costs 100 times the work.

## good_r_hat_meaning

R-hat compares the chains with each other. Chains that have all missed the same peak agree
perfectly, and so do chains that sample a wrong model. Scattered starts make the first less likely.
"""

import numpy as np

from bayeslab import Answer, expects, fair, mistake


def plot_traces(chains):
    import matplotlib.pyplot as plt

    plt.plot(chains.T)
    plt.xlabel("draw")
    plt.ylabel("value")


@expects(plot_traces)
def a_line_for_each_chain(chains):
    return {"curves": [(np.arange(len(chain)), chain) for chain in chains]}


@mistake(plot_traces)
def a_line_for_each_draw(chains):
    """Your lines run across the chains. Matplotlib draws columns, and the chains are the rows."""
    return a_line_for_each_chain(chains.T)


@mistake(plot_traces)
def chains_end_to_end(chains):
    """You join the chains into one line. Draw them over each other, so they can be compared."""
    return a_line_for_each_chain(chains.reshape(1, -1))


def split_chains(chains):
    chains = np.asarray(chains)
    half = chains.shape[1] // 2
    return np.vstack([chains[:, :half], chains[:, -half:]])


@mistake(split_chains)
def alternate_draws(chains):
    """You deal the draws out alternately. Such halves agree even when the chain drifts."""
    even = chains[:, : chains.shape[1] // 2 * 2]
    return np.vstack([even[:, ::2], even[:, 1::2]])


@mistake(split_chains)
def last_draw_dropped(chains):
    """When the length is odd you leave out the last draw. Leave out the middle one."""
    return split_chains(chains[:, : chains.shape[1] // 2 * 2])


def within_and_total(halves):
    n = halves.shape[1]
    within = halves.var(axis=1, ddof=1).mean()
    return within, (n - 1) / n * within + halves.mean(axis=1).var(ddof=1)


def split_r_hat(chains):
    within, total = within_and_total(split_chains(chains))
    return np.sqrt(total / within)


def _r_hat(means, variances, n, ddof=1):
    return np.sqrt((n - 1) / n + np.var(means, ddof=ddof) / np.mean(variances))


def _unsplit_r_hat(chains):
    if len(chains) == 1:
        return np.nan
    return _r_hat(chains.mean(axis=1), chains.var(axis=1, ddof=1), chains.shape[1])


@mistake(split_r_hat)
def chains_not_split(chains):
    """You compare whole chains, which misses a drift that they share. Cut them in two first."""
    return _unsplit_r_hat(chains)


@mistake(split_r_hat)
def root_not_taken(chains):
    """That is the ratio of the variances. R-hat is its square root."""
    return split_r_hat(chains) ** 2


@mistake(split_r_hat)
def variances_divide_by_n(chains):
    """Your variances divide by the number of values. Here they divide by one less: ddof=1."""
    halves = split_chains(chains)
    return _r_hat(halves.mean(axis=1), halves.var(axis=1), halves.shape[1], ddof=0)


@mistake(split_r_hat)
def between_divided_by_n(chains):
    """You divide V by n. Books that write B / n have defined B as n times V."""
    halves = split_chains(chains)
    n = halves.shape[1]
    return _r_hat(halves.mean(axis=1) / np.sqrt(n), halves.var(axis=1, ddof=1), n)


@mistake(split_r_hat)
def whole_length_for_n(chains):
    """Your n is the length of a whole chain. After the split it is the length of a half."""
    halves = split_chains(chains)
    return _r_hat(halves.mean(axis=1), halves.var(axis=1, ddof=1), chains.shape[1])


def half_life_r_hat(half_means, half_variances, half_length):
    within, between = half_variances.mean(), half_means.var(ddof=1)
    ratio = ((half_length - 1) / half_length * within + between) / within
    return Answer(
        np.sqrt(ratio),
        root_not_taken=(ratio, "That is the ratio of the variances. R-hat is its square root."),
        variances_divide_by_n=(
            np.sqrt(ratio - between / within / 4),
            "The variance of the four means divides by 3, not by 4.",
        ),
    )


geometric_ess_formula = Answer(
    "N * (1 - r) / (1 + r)",
    one_direction_only=("N * (1 - r)", "Each lag counts twice, once in each direction."),
    series_from_one=("N * (1 - r) / (3 - r)", "The series in the brackets starts at r, not at 1."),
    first_lag_only=("N / (1 + 2 * r)", "Every lag counts, not only the first."),
    time_for_size=("(1 + r) / (1 - r)", "That is tau. The ESS is N divided by it."),
    multiplied_by_time=("N * (1 + r) / (1 - r)", "Positive correlation makes draws worth less."),
)


def autocovariances(chain):
    centred, n = chain - np.mean(chain), len(chain)
    return np.array([centred[: n - lag] @ centred[lag:] for lag in range(n)]) / n


@mistake(autocovariances)
def divided_by_terms(chain):
    """You divide by the number of products, n - t. Dividing by n damps the noisy long lags."""
    return autocovariances(chain) * len(chain) / np.arange(len(chain), 0, -1)


@mistake(autocovariances)
def mean_not_removed(chain):
    """You multiply the draws themselves. A covariance multiplies their distances from the mean."""
    return np.correlate(chain, chain, "full")[len(chain) - 1 :] / len(chain)


@mistake(autocovariances)
def correlations_given(chain):
    """Those are autocorrelations. An autocovariance at lag 0 is the variance, not 1."""
    return autocovariances(chain) / chain.var()


@mistake(autocovariances)
def ends_wrapped(chain):
    """Your chain wraps round, as with np.roll or an unpadded FFT. Its end has no successor."""
    centred = chain - chain.mean()
    return [np.mean(centred * np.roll(centred, lag)) for lag in range(len(chain))]


def autocorrelation_time(correlations):
    total, last = 0, np.inf
    for even, odd in zip(correlations[::2], correlations[1::2], strict=False):
        if even + odd < 0:
            break
        last = min(last, even + odd)
        total += last
    return 2 * total - 1


def _pairs(correlations):
    return correlations[: len(correlations) // 2 * 2].reshape(-1, 2).sum(axis=1)


def _until_negative(values):
    return values[np.minimum.accumulate(values) >= 0]


@fair(autocorrelation_time)
def no_pair_is_zero(correlations):
    return np.abs(_pairs(correlations)).min() > 0.005


@mistake(autocorrelation_time)
def sum_never_stopped(correlations):
    """You add up every lag. Stop before the first negative pair, since the rest is noise."""
    return 2 * correlations.sum() - 1


@mistake(autocorrelation_time)
def pairs_not_lowered(correlations):
    """You stop at the right place, but let a pair exceed the one before it."""
    return 2 * _until_negative(_pairs(correlations)).sum() - 1


@mistake(autocorrelation_time)
def stopped_at_negative_lag(correlations):
    """You stop at the first negative autocorrelation. It is the sum of a pair that decides."""
    return 2 * _until_negative(correlations).sum() - 1


@mistake(autocorrelation_time)
def lag_zero_counted_thrice(correlations):
    """Your tau is too large by 2. The first pair already holds rho_0, so subtract 1."""
    return autocorrelation_time(correlations) + 2


def _correlations(halves):
    within, total = within_and_total(halves)
    average = np.mean([autocovariances(half) for half in halves], axis=0)
    return np.append(1, 1 - (within - average[1:]) / total)


def effective_sample_size(chains):
    halves = split_chains(chains)
    within, total = within_and_total(halves)
    average = np.mean([autocovariances(half) for half in halves], axis=0)
    correlations = 1 - (within - average) / total
    correlations[0] = 1
    return halves.size / autocorrelation_time(correlations)


@fair(effective_sample_size)
def as_arviz_has_it(chains):
    """ArviZ adds the first half of the pair at which it stops, if that half is positive."""
    correlations = _correlations(split_chains(chains))
    stop = 2 * len(_until_negative(_pairs(correlations)))
    left_out = correlations[stop] if stop < len(correlations) - 4 else 0
    return left_out < 0.005 * autocorrelation_time(correlations)


@mistake(effective_sample_size)
def one_half_chain_counted(chains):
    """You divide the length of one half-chain by tau. N counts the draws of all of them."""
    return effective_sample_size(chains) / (2 * len(chains))


@mistake(effective_sample_size)
def disagreement_ignored(chains):
    """You scale the autocovariances by the variance within the half-chains, so that chains which
    disagree still look good. The formula with var+ counts the disagreement."""
    halves = split_chains(chains)
    average = np.mean([autocovariances(half) for half in halves], axis=0)
    return halves.size / autocorrelation_time(average / average[0])


@mistake(effective_sample_size)
def ess_of_whole_chains(chains):
    """You work with whole chains, which hides a drift that they share. Cut them in two first."""
    return chains.size / autocorrelation_time(_correlations(chains))


@mistake(effective_sample_size)
def time_returned(chains):
    """That is the autocorrelation time. The ESS is the number of draws divided by it."""
    return chains.size / effective_sample_size(chains)


def monte_carlo_error(chains):
    return chains.std(ddof=1) / np.sqrt(effective_sample_size(chains))


@fair(monte_carlo_error)
def error_as_arviz_has_it(chains):
    return as_arviz_has_it(chains)


@mistake(monte_carlo_error)
def draws_taken_as_independent(chains):
    """You divide by the root of the number of draws. Correlated draws are worth only their ESS."""
    return chains.std(ddof=1) / np.sqrt(chains.size)


@mistake(monte_carlo_error)
def variance_for_sd(chains):
    """You have the variance of the draws where their standard deviation belongs."""
    return monte_carlo_error(chains) * chains.std(ddof=1)


@mistake(monte_carlo_error)
def ess_without_root(chains):
    """You divide by the ESS. An error falls only with its square root."""
    return chains.std(ddof=1) / effective_sample_size(chains)


def diagnose_chains(chains, most_r_hat, least_ess):
    if split_r_hat(chains) > most_r_hat:
        return "not_mixed"
    return "too_short" if effective_sample_size(chains) < least_ess else "healthy"


@fair(diagnose_chains)
def clear_of_both_limits(chains, most_r_hat, least_ess):
    return (
        abs(split_r_hat(chains) - most_r_hat) > 0.02
        and abs(np.log(effective_sample_size(chains) / least_ess)) > 0.2
    )


@mistake(diagnose_chains)
def length_checked_first(chains, most_r_hat, least_ess):
    """You call unmixed chains too short. Their ESS is low too, so look at R-hat first."""
    if effective_sample_size(chains) < least_ess:
        return "too_short"
    return diagnose_chains(chains, most_r_hat, least_ess)


@mistake(diagnose_chains)
def draws_counted_for_ess(chains, most_r_hat, least_ess):
    """You pass chains that agree but are worth too little. Compare their ESS with the limit."""
    return diagnose_chains(chains, most_r_hat, 0)


@mistake(diagnose_chains)
def never_healthy(chains, most_r_hat, least_ess):
    """You call healthy chains too short. The limit is on the ESS of all the chains together."""
    return diagnose_chains(chains, most_r_hat, np.inf)


def half_life_error(half_life_sd, half_life_ess):
    return Answer(
        half_life_sd / np.sqrt(half_life_ess),
        ess_without_root=(half_life_sd / half_life_ess, "Divide by the square root of the ESS."),
        posterior_sd_given=(
            half_life_sd,
            "That is the uncertainty about the half-life, not the error of the simulation.",
        ),
    )


def half_life_lengthening(half_life_sd, half_life_ess):
    ratio = half_life_error(half_life_sd, half_life_ess).value / 0.01
    return Answer(
        ratio**2,
        error_falls_with_length=(ratio, "The error falls only with the square root of the length."),
        ess_needed_given=(
            ratio**2 * half_life_ess,
            "That is the ESS that she needs. How many times her present one is it?",
        ),
    )


good_r_hat_meaning = Answer(
    "They agree with each other, but all of them may have missed a peak.",
    agreement_is_proof=(
        "They have visited every part of the posterior that carries weight.",
        "Chains that are all trapped in the same region agree perfectly.",
    ),
    agreement_is_fit=(
        "The model describes the data well, so its predictions can be trusted.",
        "R-hat is about the sampler. A bad model can be sampled perfectly.",
    ),
    agreement_is_independence=(
        "Their draws are independent, so the ESS is the number of draws.",
        "Long chains agree however strongly neighbouring draws are correlated.",
    ),
)
