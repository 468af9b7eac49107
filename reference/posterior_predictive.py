r"""The worked figures use the classic numbers: 38 of 50 under Beta(2, 2), and a tray of 10.

## predictive_pmf
The integrand is the kernel of Beta$(a + j, b + m - j)$, so

$$P(J = j) = \binom{m}{j} \frac{B(a + j, b + m - j)}{B(a, b)}$$

Take the ratio in logs, since each Beta function alone can underflow.

## plug_in_pmf
The plug-in pretends that $\theta$ is known to equal its posterior mean, $a / (a + b)$. The count is
then Binomial with that chance.

## plot_predictive
Draw both sets of probabilities against $j = 0, \ldots, m$, each with its label. They share a mean,
and the predictive has the heavier tails.

## full_tray_chance
The whole tray sprouts when $j = m$, the last entry of the predictive. It is larger than the
plug-in's, because the higher values of $\theta$ make a full tray far more likely.

## predictive_variances
For each of the two distributions, take the weighted mean squared distance of $j$ from its mean.

## tray_variances
The classic tray has variance 2.235 under the predictive, against 1.920 under the plug-in. The seeds
share one unknown $\theta$, so they tend to run high or low together.

## variance_ratio_formula
Let $p = a / (a + b)$ and $v = p (1 - p) / (a + b + 1)$ be the posterior's mean and variance. The
plug-in's variance is $m p (1 - p)$, and the predictive's is

$$E[m \theta (1 - \theta)] + \mathrm{Var}(m \theta) = m p (1 - p) - m v + m^2 v
= m p (1 - p) \frac{a + b + m}{a + b + 1}$$

The ratio is 1 for one new trial and above 1 for more. This compares with the *posterior mean*
plugged in. A Binomial at $k / n$ has another centre, and can be the wider of the two.

## simulate_predictive
Draw a $\theta$ for each tray and then a Binomial count. One $\theta$ for all trays gives a single
Binomial. A new $\theta$ for each *seed* makes the seeds independent, which is the plug-in again.

## predictive_tails
Add up the predictive from 0 to the observed count, and from the observed count to $m$. Both tails
hold the count itself, so they sum to more than 1.

## tray_lower_tail
"As poor or poorer" is the lower tail, with your own count included.

## predictive_check_choice
A tail is the probability of data, given the model. A tiny one says that either something rare
happened or an assumption is wrong: the new tray was colder, say, or seeds in a tray fail together.
It is not the probability that the model is true, and uncertainty about $\theta$ is no excuse,
having been counted already.
"""

import numpy as np
from scipy import special

from bayeslab import Answer, Law, expects, mistake, route


def predictive_pmf(m, k, n, alpha, beta):
    a, b = alpha + k, beta + n - k
    j = np.arange(m + 1)
    return special.binom(m, j) * np.exp(special.betaln(a + j, b + m - j) - special.betaln(a, b))


def binomial_probabilities(m, theta):
    j = np.arange(m + 1)
    return special.binom(m, j) * theta**j * (1 - theta) ** (m - j)


def plug_in_pmf(m, k, n, alpha, beta):
    return binomial_probabilities(m, (alpha + k) / (alpha + beta + n))


@mistake(predictive_pmf)
def mean_plugged_in(m, k, n, alpha, beta):
    """That is a Binomial at the posterior mean. Average the Binomial over all values of theta."""
    return binomial_probabilities(m, (alpha + k) / (alpha + beta + n))


@mistake(predictive_pmf)
def prior_predictive(m, k, n, alpha, beta):
    """You average over the prior, so the past trials have taught you nothing. Update first."""
    return predictive_pmf(m, 0, 0, alpha, beta)


@mistake(predictive_pmf)
def coefficient_dropped(m, k, n, alpha, beta):
    """Those are the chances of single sequences. Many sequences have the same count."""
    return predictive_pmf(m, k, n, alpha, beta) / special.binom(m, np.arange(m + 1))


@mistake(predictive_pmf)
def trials_for_failures(m, k, n, alpha, beta):
    """The posterior's second parameter gains the past failures, and yours gains every trial."""
    return predictive_pmf(m, k, n + k, alpha, beta)


@mistake(predictive_pmf)
def last_count_missing(m, k, n, alpha, beta):
    """All m trials may succeed, so there are m + 1 possible counts. Yours stop one short."""
    return predictive_pmf(m, k, n, alpha, beta)[:-1]


@mistake(plug_in_pmf)
def mle_plugged_in(m, k, n, alpha, beta):
    """You plug in the observed share. The posterior mean takes in the prior as well."""
    return binomial_probabilities(m, k / n)


@mistake(plug_in_pmf)
def mode_plugged_in(m, k, n, alpha, beta):
    """You plug in the posterior's mode, and its mean is asked for."""
    return plug_in_pmf(m, k, n, alpha - 1, beta - 1)


@mistake(plug_in_pmf)
def prior_mean_plugged_in(m, k, n, alpha, beta):
    """You plug in the prior's mean. Update it with the past trials first."""
    return plug_in_pmf(m, 0, 0, alpha, beta)


def plot_predictive(m, k, n, alpha, beta):
    import matplotlib.pyplot as plt

    _, axes = plt.subplots()
    axes.plot(predictive_pmf(m, k, n, alpha, beta), "o-", label="posterior predictive")
    axes.plot(plug_in_pmf(m, k, n, alpha, beta), "s--", label="plug-in")
    axes.set(xlabel=f"successes in {m} new trials", ylabel="probability")
    axes.legend()


@expects(plot_predictive)
def _both_pmfs(m, k, n, alpha, beta):
    pmfs = predictive_pmf(m, k, n, alpha, beta), plug_in_pmf(m, k, n, alpha, beta)
    return {"curves": [(np.arange(len(pmf)), pmf) for pmf in pmfs]}


@mistake(plot_predictive)
def counts_from_one(m, k, n, alpha, beta):
    """Everything is drawn one place too far right. The first probability is for no successes."""
    return {"curves": [(j + 1, pmf) for j, pmf in _both_pmfs(m, k, n, alpha, beta)["curves"]]}


def full_tray_chance(tray_size, seeds_sprouted, seeds_sown, sprouting_prior):
    model = tray_size, seeds_sprouted, seeds_sown, *sprouting_prior
    return Answer(
        predictive_pmf(*model)[-1],
        mean_plugged_in=(plug_in_pmf(*model)[-1], "That is the plug-in, with theta held fixed."),
    )


def pmf_variance(pmf):
    j = np.arange(len(pmf))
    return pmf @ (j - pmf @ j) ** 2


def predictive_variances(m, k, n, alpha, beta):
    model = m, k, n, alpha, beta
    return pmf_variance(predictive_pmf(*model)), pmf_variance(plug_in_pmf(*model))


@route(predictive_variances)
def _from_second_moments(m, k, n, alpha, beta):
    j = np.arange(m + 1)
    pmfs = predictive_pmf(m, k, n, alpha, beta), plug_in_pmf(m, k, n, alpha, beta)
    return [pmf @ j**2 - (pmf @ j) ** 2 for pmf in pmfs]


@mistake(predictive_variances)
def sds_for_variances(m, k, n, alpha, beta):
    """Those are standard deviations, and variances are asked for."""
    return np.sqrt(predictive_variances(m, k, n, alpha, beta))


@mistake(predictive_variances)
def variance_of_the_probabilities(m, k, n, alpha, beta):
    """You measure how the probabilities vary. It is the counts that vary, with those as weights."""
    return predictive_pmf(m, k, n, alpha, beta).var(), plug_in_pmf(m, k, n, alpha, beta).var()


@mistake(predictive_variances)
def binomial_term_not_averaged(m, k, n, alpha, beta):
    """The average of theta (1 - theta) over the posterior is less than its value at the mean."""
    plug_in = predictive_variances(m, k, n, alpha, beta)[1]
    return plug_in * (1 + m / (alpha + beta + n + 1)), plug_in


def tray_variances(tray_size, seeds_sprouted, seeds_sown, sprouting_prior):
    variances = predictive_variances(tray_size, seeds_sprouted, seeds_sown, *sprouting_prior)
    return Answer(
        list(variances),
        order_swapped=(list(variances[::-1]), "The posterior predictive's variance comes first."),
        sds_for_variances=(list(np.sqrt(variances)), "Those are standard deviations."),
    )


variance_ratio_formula = Answer(
    "(a + b + m) / (a + b + 1)",
    ratio_inverted=("(a + b + 1) / (a + b + m)", "That is the plug-in's over the predictive's."),
    binomial_term_not_averaged=(
        "1 + m / (a + b + 1)",
        "The average of theta (1 - theta) is less than its value at the mean. Try one new trial.",
    ),
    noise_dropped=("m / (a + b + 1)", "That has theta's share of the variance, not the trials'."),
)


def simulate_predictive(m, k, n, alpha, beta, size, rng):
    thetas = rng.beta(alpha + k, beta + n - k, size)
    return rng.binomial(m, thetas)


@expects(simulate_predictive)
def _beta_binomial_law(m, k, n, alpha, beta, size):
    from scipy import stats

    return Law(stats.betabinom(m, alpha + k, beta + n - k))


@mistake(simulate_predictive)
def theta_held_at_its_mean(m, k, n, alpha, beta, size, rng):
    """Your counts vary as if theta were its mean. Each needs one theta, shared by its trials."""
    return rng.binomial(m, (alpha + k) / (alpha + beta + n), size)


@mistake(simulate_predictive)
def theta_from_the_prior(m, k, n, alpha, beta, size, rng):
    """Your thetas come from the prior. Update it with the past trials first."""
    return simulate_predictive(m, 0, 0, alpha, beta, size, rng)


@mistake(simulate_predictive)
def thetas_returned(m, k, n, alpha, beta, size, rng):
    """Those are draws of theta. Each still needs a count drawn from it."""
    return rng.beta(alpha + k, beta + n - k, size)


def predictive_tails(observed, m, k, n, alpha, beta):
    pmf = predictive_pmf(m, k, n, alpha, beta)
    return pmf[: observed + 1].sum(), pmf[observed:].sum()


@route(predictive_tails)
def _upper_tail_by_complement(observed, m, k, n, alpha, beta):
    pmf = predictive_pmf(m, k, n, alpha, beta)
    return pmf[: observed + 1].sum(), 1 - pmf[:observed].sum()


@mistake(predictive_tails)
def upper_tail_strict(observed, m, k, n, alpha, beta):
    """Your upper tail leaves out the observed count itself, as sf and 1 - cdf both do."""
    lower, _ = predictive_tails(observed, m, k, n, alpha, beta)
    return lower, 1 - lower


@mistake(predictive_tails)
def lower_tail_strict(observed, m, k, n, alpha, beta):
    """Your lower tail stops just before the observed count, and should include it."""
    _, upper = predictive_tails(observed, m, k, n, alpha, beta)
    return 1 - upper, upper


@mistake(predictive_tails)
def plug_in_tails(observed, m, k, n, alpha, beta):
    """Those are the plug-in's tails, which make extreme counts look more surprising than is due."""
    pmf = plug_in_pmf(m, k, n, alpha, beta)
    return pmf[: observed + 1].sum(), pmf[observed:].sum()


@mistake(predictive_tails)
def new_count_used_twice(observed, m, k, n, alpha, beta):
    """Your posterior has already seen the count that it is predicting, which flatters the model."""
    return predictive_tails(observed, m, k + observed, n + m, alpha, beta)


def tray_lower_tail(tray_sprouted, tray_size, seeds_sprouted, seeds_sown, sprouting_prior):
    model = tray_size, seeds_sprouted, seeds_sown, *sprouting_prior
    lower, upper = predictive_tails(tray_sprouted, *model)
    return Answer(
        lower,
        count_left_out=(1 - upper, "That leaves out a tray exactly as poor as yours."),
        count_alone=(lower + upper - 1, "That is your count alone. Poorer trays count too."),
        wrong_tail=(upper, "That is the chance of a tray at least as good as yours."),
    )


predictive_check_choice = Answer(
    "So poor a tray is rare under the model, so its assumptions need a look.",
    tail_as_model_probability=(
        "Given so poor a tray, the probability that the model is true is 0.001.",
        "The tail assumes the model and gives a probability of data, not the other way round.",
    ),
    tail_as_statement_on_theta=(
        "The probability that theta is below the new tray's share is just 0.001.",
        "The tail is about a count, which has the trials' own noise on top of that of theta.",
    ),
    uncertainty_as_excuse=(
        "Nothing yet, as the check ignores how uncertain she still is about theta.",
        "The plug-in ignores that. The predictive has averaged over the whole posterior.",
    ),
)
