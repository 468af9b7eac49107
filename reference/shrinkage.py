r"""The worked figures use the classic numbers: 38 of 50 under Beta(2, 2).

## data_weight_formula, data_weight
The weight is how far the posterior mean moves for each unit of $p$. Turn one failure into a
success, and $p$ rises by $1 / n$. The posterior's two parameters keep their sum,
$n + \alpha + \beta$, so its mean rises by 1 over that. The ratio of the two rises is

$$w = \frac{n}{n + \alpha + \beta}$$

## weighted_mean_formula
The two weights sum to 1, so the mean is $w p + (1 - w) m$ for some $m$ that depends on the prior
alone. With no data $w = 0$ and the posterior is the prior, so $m$ is the prior mean,
$\alpha / (\alpha + \beta)$.

## posterior_mean
The mean of a Beta is its first parameter over the sum of both, here
$(\alpha + k) / (\alpha + \beta + n)$.

## sprout_data_weight
Here $n$ is the number of seeds sown. How many sprouted has no effect on the weight. The classic
weight is $50/54 = 0.926$.

## sprout_estimate
Here $k$ is the number that sprouted, and $n$ the number sown. The classic mean is $20/27 = 0.741$,
a little below the proportion 0.76 because the prior mean is 0.5.

## prior_size_meaning
Each real trial adds 1 to the sum of the Beta's parameters, and the prior starts that sum at
$\alpha + \beta$. So it counts as that many earlier trials. The prior's mean says where it pulls,
and $\alpha + \beta$ says how hard.

## n_for_weight
The data weight rises with $n$. Require it to be at least the target $t$, and solve for $n$:

$$n \ge (\alpha + \beta) \, \frac{t}{1 - t}$$

Round up to get a whole number.

## n_for_99_formula
Set your formula for the data weight equal to 0.99, and collect the terms in $n$. That leaves
$0.01 \, n = 0.99 (\alpha + \beta)$, so $n = 99 (\alpha + \beta)$.

## seeds_for_99
Find the least whole $n$ whose weight reaches 0.99 under your prior, counting from no seeds at all.
Under Beta(2, 2) it is 396.

## plot_shrinkage
For each prior, evaluate the posterior mean at $k = p n$ for every $n$, and mark the three sample
sizes that fit on the axis. The prior's weight fades only like $1 / n$, so each further nine costs
about ten times the data. That is the long flat stretch of every curve.
"""

import math

import numpy as np

from bayeslab import Answer, expects, fair, mistake, route


def data_weight(n, alpha, beta):
    return n / (n + alpha + beta)


def posterior_mean(k, n, alpha, beta):
    w = data_weight(n, alpha, beta)
    return w * k / n + (1 - w) * alpha / (alpha + beta)


def n_for_weight(target, alpha, beta):
    # In floats 4 * 0.9 / (1 - 0.9) is a hair above 36, so clear that error before rounding up.
    return math.ceil(round((alpha + beta) * target / (1 - target), 9))


def plot_shrinkage(proportion, priors, n_max):
    import matplotlib.pyplot as plt

    ns = np.arange(1, n_max + 1)
    for alpha, beta in priors:
        means = posterior_mean(proportion * ns, ns, alpha, beta)
        (line,) = plt.plot(ns, means, label=f"Beta({alpha}, {beta})")
        for target in (0.5, 0.9, 0.99):
            n = n_for_weight(target, alpha, beta)
            if n <= n_max:
                plt.axvline(n, color=line.get_color(), linestyle=":")
    plt.xlabel("number of trials")
    plt.ylabel("posterior mean")
    plt.legend()


@mistake(data_weight)
def weight_on_prior(n, alpha, beta):
    """This is the weight on the prior mean. The data's weight should grow as n does."""
    return (alpha + beta) / (n + alpha + beta)


@mistake(data_weight)
def weight_for_mode(n, alpha, beta):
    """This is the data's weight in the posterior mode. In the mean, the prior counts for two more
    trials than that."""
    return n / (n + alpha + beta - 2)


@mistake(data_weight)
def prior_failures_left_out(n, alpha, beta):
    """Only alpha counts against the data in your weight. Both of the prior's parameters add to its
    strength."""
    return n / (n + alpha)


@mistake(data_weight)
def odds_for_weight(n, alpha, beta):
    """This is the ratio of the data's weight to the prior's. A weight is a share of the whole, and
    can't exceed 1."""
    return n / (alpha + beta)


@mistake(posterior_mean)
def weights_swapped(k, n, alpha, beta):
    """The two weights are the wrong way round, so more data moves your mean towards the prior."""
    w = n / (n + alpha + beta)
    return (1 - w) * k / n + w * alpha / (alpha + beta)


@mistake(posterior_mean)
def plain_average(k, n, alpha, beta):
    """You give the data and the prior half each. Their weights depend on the size of the sample."""
    return (k / n + alpha / (alpha + beta)) / 2


@mistake(posterior_mean)
def observed_proportion(k, n, alpha, beta):
    """This is the maximum likelihood estimate, in which the prior plays no part."""
    return k / n


@mistake(posterior_mean)
def mode_for_mean(k, n, alpha, beta):
    """This is the posterior's mode, where its density peaks. The mean differs when it is skewed."""
    return (alpha + k - 1) / (alpha + beta + n - 2)


@mistake(posterior_mean)
def trials_for_failures(k, n, alpha, beta):
    """You count the successes twice in the total. Only the failures are added to beta."""
    return (alpha + k) / (alpha + k + beta + n)


@mistake(posterior_mean)
def prior_swapped(k, n, alpha, beta):
    """Alpha and beta have changed places. Alpha goes with the successes."""
    return (beta + k) / (alpha + beta + n)


def _real_n(target, alpha, beta):
    return (alpha + beta) * target / (1 - target)


@fair(n_for_weight)
def no_rounded_tie(target, alpha, beta):
    if target == 0.5 and alpha % 1 == beta % 1 == 0:
        return True
    return 0.02 < _real_n(target, alpha, beta) % 1 < 0.98


@route(n_for_weight)
def by_counting_up(target, alpha, beta):
    for n in range(5000):
        if data_weight(n, alpha, beta) >= target:
            return n
    raise ValueError("the weight never reaches the target")


@mistake(n_for_weight)
def prior_trials_included(target, alpha, beta):
    """Your n includes the trials that the prior is worth. Count only the real ones."""
    return math.ceil((alpha + beta) / (1 - target))


@mistake(n_for_weight)
def strictly_above(target, alpha, beta):
    """You go one too far when the weight meets the target exactly. Equal to it is enough."""
    return math.floor(_real_n(target, alpha, beta)) + 1


@mistake(n_for_weight)
def rounded_down(target, alpha, beta):
    """You round down, to an n whose weight is still just short of the target."""
    return math.floor(_real_n(target, alpha, beta))


@mistake(n_for_weight)
def rounded_to_nearest(target, alpha, beta):
    """You round to the nearest whole number, which sometimes leaves the weight short of the
    target."""
    return round(_real_n(target, alpha, beta))


@mistake(n_for_weight)
def not_rounded(target, alpha, beta):
    """This solves the equation exactly, but a number of trials has to be whole."""
    return _real_n(target, alpha, beta)


@mistake(n_for_weight)
def target_for_prior(target, alpha, beta):
    """You give the target weight to the prior. A higher target should need more trials."""
    return math.ceil(_real_n(1 - target, alpha, beta))


def _figure(proportion, priors, n_max, successes=lambda k: k, place=None):
    ns = np.arange(1, n_max + 1)
    marks = [(place or n_for_weight)(w, *prior) for prior in priors for w in (0.5, 0.9, 0.99)]
    return {
        "curves": [(ns, posterior_mean(successes(proportion * ns), ns, *p)) for p in priors],
        "marks": [n for n in marks if n <= n_max],
    }


@expects(plot_shrinkage)
def curves_and_marks(proportion, priors, n_max):
    return _figure(proportion, priors, n_max)


@mistake(plot_shrinkage)
def successes_truncated(proportion, priors, n_max):
    """Your curves are jagged because k is cut down to a whole number. Leave it as it is, so that
    the proportion stays fixed."""
    return _figure(proportion, priors, n_max, successes=np.floor)


@mistake(plot_shrinkage)
def successes_rounded(proportion, priors, n_max):
    """Your curves are jagged because k is rounded. Leave it as it is, so that the proportion stays
    fixed."""
    return _figure(proportion, priors, n_max, successes=np.round)


@mistake(plot_shrinkage)
def marks_include_prior(proportion, priors, n_max):
    """Your marks are too far right: they count the trials that the prior is worth as well."""
    return _figure(proportion, priors, n_max, place=prior_trials_included)


data_weight_formula = Answer(
    "n / (n + alpha + beta)",
    weight_on_prior=(
        "(alpha + beta) / (n + alpha + beta)",
        "That is the prior's weight. The data's weight should grow with n.",
    ),
    weight_for_mode=(
        "n / (n + alpha + beta - 2)",
        "That is the weight in the posterior mode, not in the mean.",
    ),
    weight_on_k=("1 / (n + alpha + beta)", "That multiplies k. The weight multiplies k / n."),
)

weighted_mean_formula = Answer(
    "w * p + (1 - w) * alpha / (alpha + beta)",
    weights_swapped=(
        "(1 - w) * p + w * alpha / (alpha + beta)",
        "The weight w belongs to the data, and the rest to the prior.",
    ),
    odds_for_prior_mean=(
        "w * p + (1 - w) * alpha / beta",
        "With no data that would be the prior odds, which can exceed 1.",
    ),
)

n_for_99_formula = Answer(
    "99 * (alpha + beta)",
    prior_trials_included=(
        "100 * (alpha + beta)",
        "That is the real trials and the prior's together. Count only the real ones.",
    ),
    target_for_prior=("(alpha + beta) / 99", "That gives 99% of the weight to the prior."),
)


def sprout_data_weight(seeds_sown, seeds_sprouted, sprout_alpha, sprout_beta):
    strength = sprout_alpha + sprout_beta
    return Answer(
        data_weight(seeds_sown, sprout_alpha, sprout_beta),
        weight_on_prior=(strength / (seeds_sown + strength), "That is the weight on the prior."),
        successes_for_trials=(
            seeds_sprouted / (seeds_sprouted + strength),
            "Seeds that failed are data too. The weight depends on the number sown.",
        ),
    )


def sprout_estimate(seeds_sown, seeds_sprouted, sprout_alpha, sprout_beta):
    data = seeds_sprouted, seeds_sown, sprout_alpha, sprout_beta
    return Answer(
        posterior_mean(*data),
        observed_proportion=(observed_proportion(*data), "That leaves out the prior."),
        mode_for_mean=(mode_for_mean(*data), "That is the posterior's mode, not its mean."),
    )


def seeds_for_99(seeds_sown, sprout_alpha, sprout_beta):
    needed = n_for_weight(0.99, sprout_alpha, sprout_beta)
    return Answer(
        needed,
        further_seeds=(needed - seeds_sown, "That is how many more to sow. Give the total."),
        prior_trials_included=(
            round(100 * (sprout_alpha + sprout_beta)),
            "That includes the trials that the prior is worth. Count only real seeds.",
        ),
    )


prior_size_meaning = Answer(
    "The prior pulls on the posterior mean as hard as that many real trials would.",
    prior_vanishes=(
        "The prior stops affecting the posterior mean once there are that many trials.",
        "At that point the prior still has half the weight, and its weight never reaches zero.",
    ),
    minimum_sample=(
        "The posterior is not a valid distribution until there are that many trials.",
        "The posterior is a proper Beta distribution for every n, even 0.",
    ),
    prior_successes=(
        "The prior moves the posterior mean as far as that many extra successes would.",
        "Only alpha acts as successes. Beta acts as failures, and pulls the other way.",
    ),
)
