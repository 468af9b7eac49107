r"""The worked figures use the classic numbers: shares (0.6, 0.3, 0.1) and defect rates (0.01, 0.05,
0.10).

## posterior
The chance that $H_i$ is true *and* gives the data is $p_i L_i$, prior times likelihood. Seeing the
data removes every other outcome, so these K products are rescaled to sum to 1. A zero in either
factor stays zero for good.

## after_one_defect
The prior is the machines' shares. The observation is a defect, so each machine's likelihood is its
defect rate. The classic products are (0.006, 0.015, 0.010), which rescale to (6, 15, 10)/31.

## sequential_posteriors
What you believe after one observation is what you believe before the next. So start a list with the
prior, and for each row of likelihoods update the latest entry and append the result.

## batch_posterior
A second update multiplies by a second likelihood and rescales again. Rescaling treats all
hypotheses alike, so it can wait until the end:

$$P(H_i \mid D_1, \ldots, D_m) \propto p_i \, L_{1i} \, L_{2i} \cdots L_{mi}$$

So one update with the product of each column is enough. The order of the observations doesn't
matter, and the prior enters once.

## after_two_defects
Given the machine, two defects have the square of the chance of one. The classic products are
(0.00006, 0.00075, 0.001), which rescale to (6, 75, 100)/181, or (0.0331, 0.4144, 0.5525). The
textbook prints (0.034, 0.420, 0.560), which can't be right, since it sums to 1.014.

## observations_needed
Look before you update, because the prior alone may be enough. Then update once for each repeat, and
return the count as soon as the probability is strictly above the threshold.

## defects_to_blame
The third machine has index 2, and the repeated observation is a defect. With the classic numbers
its probability is 0.1 at first, still below one half after one defect, and above it after two.

## plot_trajectories
Repeating one row of likelihoods $n_{\max}$ times gives a table with a row for each $n$ from 0, and
a column for each hypothesis. Each column is one line.

## long_run_winner
After $n$ equal observations the odds between two hypotheses are

$$\frac{p_i}{p_j} \left( \frac{L_i}{L_j} \right)^n$$

The prior is a fixed head start, while the likelihood ratio compounds. The largest likelihood wins
in the end, provided that its prior is not zero. A middling hypothesis can lead for a while.

## after_both_tests
A likelihood is the chance of the result that was seen. For a positive result that is the
sensitivity if infected, and 1 − specificity if not. For a negative result it is 1 − sensitivity if
infected, and the specificity if not. With the prior (0.5, 0.25, 0.25), the rows (0.8, 0.4, 0.1) and
(0.3, 0.6, 0.9) give products (0.12, 0.06, 0.0225), or (16, 8, 3)/27.
"""

import numpy as np

from bayeslab import Answer, expects, fair, mistake, route


def posterior(prior, likelihood):
    joint = prior * likelihood
    return joint / joint.sum()


def sequential_posteriors(prior, likelihoods):
    rows = [prior]
    for likelihood in likelihoods:
        rows.append(posterior(rows[-1], likelihood))
    return np.array(rows)


def batch_posterior(prior, likelihoods):
    return posterior(prior, likelihoods.prod(axis=0))


def observations_needed(prior, likelihood, index, threshold):
    belief = prior
    for n in range(61):
        if belief[index] > threshold:
            return n
        belief = posterior(belief, likelihood)
    raise ValueError("60 observations are not enough")


def plot_trajectories(prior, likelihood, n_max):
    import matplotlib.pyplot as plt

    rows = sequential_posteriors(prior, np.tile(likelihood, (n_max, 1)))
    for index, column in enumerate(rows.T):
        plt.plot(range(n_max + 1), column, marker="o", label=f"hypothesis {index}")
    plt.xlabel("number of observations")
    plt.ylabel("posterior probability")
    plt.legend()


@mistake(posterior)
def not_normalized(prior, likelihood):
    """These are the joint probabilities of each hypothesis and the data. Given the data, one of
    the hypotheses must be true, so the posterior has to sum to 1."""
    return prior * likelihood


@mistake(posterior)
def prior_ignored(prior, likelihood):
    """This treats the hypotheses as equally likely beforehand. One that was rare to begin with
    needs more evidence to catch up."""
    return likelihood / likelihood.sum()


@mistake(posterior)
def likelihood_returned(prior, likelihood):
    """This is the chance of the data given each hypothesis. The posterior runs the other way: the
    chance of each hypothesis given the data."""
    return likelihood


@mistake(posterior)
def divided_by_likelihood_sum(prior, likelihood):
    """The denominator is the overall chance of the data, in which each likelihood is weighted by
    its prior. Yours adds up the bare likelihoods."""
    return prior * likelihood / likelihood.sum()


@mistake(posterior)
def added_not_multiplied(prior, likelihood):
    """You add the prior and the likelihood. The hypothesis must be true and then give the data,
    and the chance of both is a product."""
    return (prior + likelihood) / (prior + likelihood).sum()


@route(sequential_posteriors)
def by_running_products(prior, likelihoods):
    return np.array([prior, *(posterior(prior, row) for row in likelihoods.cumprod(axis=0))])


@mistake(sequential_posteriors)
def prior_row_missing(prior, likelihoods):
    """Your rows start after the first observation. Row 0 is what you believed before any data."""
    return sequential_posteriors(prior, likelihoods)[1:]


@mistake(sequential_posteriors)
def restarts_from_prior(prior, likelihoods):
    """Each of your updates starts from the original prior, which forgets the earlier observations.
    Each posterior should become the next prior."""
    return np.array([prior, *(posterior(prior, row) for row in likelihoods)])


@mistake(sequential_posteriors)
def rows_not_normalized(prior, likelihoods):
    """Your rows are running products that shrink towards zero. Each row is a distribution over the
    hypotheses, and should sum to 1."""
    return np.vstack([prior, likelihoods]).cumprod(axis=0)


@mistake(sequential_posteriors)
def every_row_final(prior, likelihoods):
    """Every row holds the final posterior. This happens when one array is changed in place and
    stored again and again: each step needs an array of its own."""
    return np.tile(sequential_posteriors(prior, likelihoods)[-1], (len(likelihoods) + 1, 1))


@route(batch_posterior)
def by_last_row(prior, likelihoods):
    return sequential_posteriors(prior, likelihoods)[-1]


@mistake(batch_posterior)
def last_observation_only(prior, likelihoods):
    """Only the last observation has any effect. Every row is evidence and must be counted."""
    return posterior(prior, likelihoods[-1])


@mistake(batch_posterior)
def likelihoods_summed(prior, likelihoods):
    """You add or average the likelihoods. The chance that independent observations all occur is
    the product of their chances."""
    return posterior(prior, likelihoods.sum(axis=0))


@mistake(batch_posterior)
def prior_used_every_time(prior, likelihoods):
    """The prior is counted once for each observation. It is one piece of knowledge, and enters
    once however much data there is."""
    return posterior(prior ** len(likelihoods), likelihoods.prod(axis=0))


@mistake(batch_posterior)
def wrong_axis(prior, likelihoods):
    """You multiply across the hypotheses. Rows are observations and columns are hypotheses, so the
    product should leave one number for each column."""
    return posterior(prior, likelihoods.prod(axis=1))


def _repeats(prior, likelihood, n_max):
    joint = prior * likelihood ** np.arange(n_max + 1)[:, None]
    return joint / joint.sum(axis=1, keepdims=True)


@fair(observations_needed)
def crosses_clearly(prior, likelihood, index, threshold, n_max=60):
    gaps = _repeats(prior, likelihood, n_max)[:, index] - threshold
    if threshold == 0.5 and gaps[0] == 0:
        gaps = gaps[1:]
    return gaps.max() > 0 and np.abs(gaps).min() > 1e-7


@route(observations_needed)
def by_powers(prior, likelihood, index, threshold):
    for n in range(61):
        if posterior(prior, likelihood**n)[index] > threshold:
            return n
    raise ValueError("60 observations are not enough")


@mistake(observations_needed)
def one_too_many(prior, likelihood, index, threshold):
    """Your count is always one too high. The prior is the belief after no observations, not after
    one."""
    return observations_needed(prior, likelihood, index, threshold) + 1


@mistake(observations_needed)
def one_too_few(prior, likelihood, index, threshold):
    """Your count is always one too low. The observation that carries the probability over the
    threshold counts as well."""
    return observations_needed(prior, likelihood, index, threshold) - 1


@mistake(observations_needed)
def prior_never_tested(prior, likelihood, index, threshold):
    """You update once before you look. If the prior is already above the threshold, no
    observations are needed."""
    return 1 + observations_needed(posterior(prior, likelihood), likelihood, index, threshold)


@mistake(observations_needed)
def stops_at_equality(prior, likelihood, index, threshold):
    """You stop when the probability equals the threshold. It has to be strictly above."""
    return observations_needed(prior, likelihood, index, threshold - 1e-12)


def _lines(rows, start=0):
    return {"curves": [(np.arange(start, start + len(rows)), column) for column in rows.T]}


@expects(plot_trajectories)
def trajectories(prior, likelihood, n_max):
    return _lines(sequential_posteriors(prior, np.tile(likelihood, (n_max, 1))))


@mistake(plot_trajectories)
def starts_after_prior(prior, likelihood, n_max):
    """Your lines are right from n = 1 on. They should begin at n = 0, with the prior."""
    return _lines(_repeats(prior, likelihood, n_max)[1:], start=1)


@mistake(plot_trajectories)
def stops_one_short(prior, likelihood, n_max):
    """Your lines end one step early. They should include n_max itself."""
    return _lines(_repeats(prior, likelihood, n_max - 1))


@fair("numbers")
def blame_is_clear(machine_shares, defect_rates, wanted_certainty):
    return crosses_clearly(machine_shares, defect_rates, 2, wanted_certainty, n_max=30)


def after_one_defect(machine_shares, defect_rates):
    return Answer(
        posterior(machine_shares, defect_rates),
        not_normalized=(
            machine_shares * defect_rates,
            "Those are joint probabilities. The posterior has to sum to 1.",
        ),
        prior_ignored=(
            defect_rates / defect_rates.sum(),
            "That would be right if the machines made equal shares of the crates.",
        ),
    )


def after_two_defects(machine_shares, defect_rates):
    misprint = (
        [0.034, 0.420, 0.560],
        "The textbook prints these, but it is wrong here: they sum to 1.014, and probabilities"
        " must sum to 1. Work them out yourself.",
    )
    classic = [*machine_shares, *defect_rates] == [0.6, 0.3, 0.1, 0.01, 0.05, 0.1]
    return Answer(
        batch_posterior(machine_shares, np.array([defect_rates, defect_rates])),
        likelihood_doubled=(
            posterior(machine_shares, 2 * defect_rates),
            "That is the posterior after one defect. Two defects multiply their chances.",
        ),
        prior_used_twice=(
            posterior(machine_shares**2, defect_rates**2),
            "Both parts came from the same machine, so its share enters only once.",
        ),
        **({"textbook_misprint": misprint} if classic else {}),
    )


def defects_to_blame(machine_shares, defect_rates, wanted_certainty):
    return observations_needed(machine_shares, defect_rates, 2, wanted_certainty)


long_run_winner = Answer(
    "The machine with the highest defect rate tends to probability 1, however small its share.",
    prior_wins=(
        "The machine with the largest share tends to probability 1, however low its defect rate.",
        "The prior counts once, but the likelihood counts again with every part.",
    ),
    settles_at_rates=(
        "The probabilities level off in proportion to the defect rates, whatever the shares are.",
        "Every defect multiplies the odds by the ratio of the rates, so they never level off.",
    ),
    first_leader_wins=(
        "The machine that leads after the first defect stays in the lead, and tends to certainty.",
        "An early lead can come from the prior, and a higher defect rate overtakes it later.",
    ),
)


def after_both_tests(
    clinic_shares, swab_sensitivities, swab_specificity, scan_sensitivities, scan_specificity
):
    positive_swab = np.append(swab_sensitivities, 1 - swab_specificity)
    negative_scan = np.append(1 - scan_sensitivities, scan_specificity)
    misread_swab = np.append(swab_sensitivities, swab_specificity)
    return Answer(
        batch_posterior(clinic_shares, np.array([positive_swab, negative_scan])),
        scan_taken_as_positive=(
            posterior(clinic_shares, positive_swab * (1 - negative_scan)),
            "That is for two positive tests. The scan needs the chances of a negative result.",
        ),
        specificity_as_false_positive=(
            posterior(clinic_shares, misread_swab * negative_scan),
            "Specificity is the chance that a healthy patient tests negative, not positive.",
        ),
        swab_forgotten=(
            posterior(clinic_shares, negative_scan),
            "That uses only the scan. Its prior should be the posterior after the swab.",
        ),
        scan_forgotten=(
            posterior(clinic_shares, positive_swab),
            "That uses only the swab. A negative result is evidence too.",
        ),
    )
