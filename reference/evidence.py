r"""
## log_evidence_binomial
Likelihood times prior is a constant times $\theta^{a + k - 1} (1 - \theta)^{b + n - k - 1}$, whose
integral is a Beta function:

$$p(k) = \binom{n}{k} \frac{B(a + k, b + n - k)}{B(a, b)}$$

Under a flat prior this is $1 / (n + 1)$ for every count.

## spin_evidence
Under $M_1$ both of the prior's parameters are `bias_shape`. Exponentiate the log evidence, since a
probability is asked for.

## poisson_evidence_formula
The kernel $r^{a + y - 1} e^{-(b + 1) r}$ integrates to $\Gamma(a + y) / (b + 1)^{a + y}$, and the
constants left outside are $b^a / (\Gamma(a) \, y!)$.

## log_evidence_grid
The integral is about $\Delta \sum_i p(y \mid \theta_i) p(\theta_i)$, where $\Delta$ is the step.
Its log is the log-sum-exp of the summed logs, plus $\log \Delta$. The step cancels in a grid
posterior. Here it doesn't, and without it a finer grid would seem to be a better model.

## bayes_factor_point
A point hypothesis has nothing to average over, so its evidence is the binomial probability at
$\theta_0$. Divide the other model's evidence by that. The coefficient cancels, provided that both
models have it.

## model_probabilities
This is Bayes' rule with the evidences as likelihoods. Subtract the largest log evidence before
exponentiating, multiply by the prior probabilities, and rescale.

## spin_bayes_factor
Compare the biased coin with $\theta_0 = 0.5$. The collector's opinion plays no part. For 38 heads
in 50 and Beta(2, 2) the factor is 200.7.

## spin_chance_biased
Posterior odds are prior odds times the Bayes factor, and odds $o$ are the probability
$o / (1 + o)$. With the classic numbers a prior probability of 0.1 becomes 0.957.

## plot_bayes_factors
A prior of strength $s$ centred on $\theta_0$ is Beta$(s \theta_0, s (1 - \theta_0))$. Draw the
Bayes factor for each strength.

## vague_prior_effect
The evidence is the *average* likelihood over the prior, not the best. Once a prior is much wider
than the likelihood, doubling its width halves its density where the likelihood lives. The posterior
barely moves, but the evidence halves. So a wide enough prior makes any fixed data favour the point
hypothesis (Lindley's paradox), and an improper prior leaves the Bayes factor undefined. Report it
for a range of priors that you could defend.
"""

import matplotlib.pyplot as plt
import numpy as np
from scipy import special

from bayeslab import Answer, expects, mistake, route


def log_choose(n, k):
    return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)


def log_binomial(k, n, theta):
    return log_choose(n, k) + special.xlogy(k, theta) + special.xlog1py(n - k, -theta)


def log_evidence_binomial(k, n, a, b):
    return log_choose(n, k) + special.betaln(a + k, b + n - k) - special.betaln(a, b)


@mistake(log_evidence_binomial)
def coefficient_dropped(k, n, a, b):
    """That is the evidence of one particular sequence. The count can arise in many orders."""
    return log_evidence_binomial(k, n, a, b) - log_choose(n, k)


@mistake(log_evidence_binomial)
def prior_constant_dropped(k, n, a, b):
    """You left out the constant that makes the prior integrate to 1. Here nothing cancels it."""
    return log_evidence_binomial(k, n, a, b) + special.betaln(a, b)


@mistake(log_evidence_binomial)
def best_fit_for_average(k, n, a, b):
    """That is the likelihood at its maximum. The evidence is its average over the prior."""
    return log_binomial(k, n, k / n)


@mistake(log_evidence_binomial)
def averaged_over_posterior(k, n, a, b):
    """You average over the posterior, which has already seen the data. Use the prior."""
    return log_evidence_binomial(k, n, a + k, b + n - k)


@mistake(log_evidence_binomial)
def log_not_taken(k, n, a, b):
    """That is the evidence itself, and its logarithm is asked for."""
    return np.exp(log_evidence_binomial(k, n, a, b))


def spin_evidence(spun_heads, spins, bias_shape):
    log_evidence = log_evidence_binomial(spun_heads, spins, bias_shape, bias_shape)
    return Answer(
        np.exp(log_evidence),
        log_given=(log_evidence, "That is the log of the evidence. Give the probability itself."),
        fair_coin=(
            np.exp(log_binomial(spun_heads, spins, 0.5)),
            "That is the evidence of the fair coin, M0.",
        ),
    )


poisson_evidence_formula = Answer(
    "gamma(a + y) * b^a / (gamma(a) * gamma(y + 1) * (b + 1)^(a + y))",
    factorial_dropped=(
        "gamma(a + y) * b^a / (gamma(a) * (b + 1)^(a + y))",
        "The likelihood's y! cancels in a posterior, but it is part of the evidence.",
    ),
    prior_constant_dropped=(
        "gamma(a + y) / (gamma(y + 1) * (b + 1)^(a + y))",
        "The constant that makes the prior integrate to 1 is missing.",
    ),
    prior_mean_plugged_in=(
        "(a / b)^y * exp(-a / b) / gamma(y + 1)",
        "That is the likelihood at the prior mean. Average it over the whole prior.",
    ),
)


def log_evidence_grid(log_prior, log_likelihood, grid):
    log_terms = log_prior(grid) + log_likelihood(grid)
    return np.logaddexp.reduce(log_terms) + np.log(grid[1] - grid[0])


@mistake(log_evidence_grid)
def cell_width_dropped(log_prior, log_likelihood, grid):
    """You add up heights, so a finer grid would give more evidence. An area needs widths too."""
    return log_evidence_grid(log_prior, log_likelihood, grid) - np.log(grid[1] - grid[0])


@mistake(log_evidence_grid)
def terms_averaged(log_prior, log_likelihood, grid):
    """You divide by the number of points. That is a cell's width only on a range of length 1."""
    return np.logaddexp.reduce(log_prior(grid) + log_likelihood(grid)) - np.log(len(grid))


@mistake(log_evidence_grid)
def prior_dropped(log_prior, log_likelihood, grid):
    """You integrate the likelihood alone. Weight each value by the prior's density."""
    return log_evidence_grid(np.zeros_like, log_likelihood, grid)


@mistake(log_evidence_grid)
def logs_averaged(log_prior, log_likelihood, grid):
    """You average the log-likelihood. Average the likelihood itself, and take the log last."""
    return np.exp(log_prior(grid)) @ log_likelihood(grid) * (grid[1] - grid[0])


@mistake(log_evidence_grid)
def maximum_not_restored(log_prior, log_likelihood, grid):
    """You subtract the largest log term to avoid underflow, but never add it back."""
    peak = np.max(log_prior(grid) + log_likelihood(grid))
    return log_evidence_grid(log_prior, log_likelihood, grid) - peak


def bayes_factor_point(k, n, a, b, theta0):
    return np.exp(log_evidence_binomial(k, n, a, b) - log_binomial(k, n, theta0))


@mistake(bayes_factor_point)
def ratio_inverted(k, n, a, b, theta0):
    """That is the factor in favour of the point hypothesis. The Beta model belongs on top."""
    return 1 / bayes_factor_point(k, n, a, b, theta0)


@mistake(bayes_factor_point)
def coefficient_in_one_model(k, n, a, b, theta0):
    """Only your numerator has the binomial coefficient. Both models must predict the same event."""
    return bayes_factor_point(k, n, a, b, theta0) * special.comb(n, k)


@mistake(bayes_factor_point)
def probability_for_factor(k, n, a, b, theta0):
    """That is the Beta model's probability at even prior odds. A Bayes factor is a ratio."""
    factor = bayes_factor_point(k, n, a, b, theta0)
    return factor / (1 + factor)


def model_probabilities(log_evidences, prior_probabilities):
    weights = prior_probabilities * np.exp(log_evidences - np.max(log_evidences))
    return weights / weights.sum()


@mistake(model_probabilities)
def model_priors_ignored(log_evidences, prior_probabilities):
    """You treat the models as equally likely beforehand. Their prior probabilities count too."""
    return special.softmax(log_evidences)


@mistake(model_probabilities)
def logs_used_as_evidences(log_evidences, prior_probabilities):
    """You multiply the priors by the logs of the evidences, and not by the evidences."""
    weights = prior_probabilities * log_evidences
    return weights / weights.sum()


@mistake(model_probabilities)
def prior_added_to_log(log_evidences, prior_probabilities):
    """You add the prior probabilities to logs. They must be on the log scale first."""
    return special.softmax(log_evidences + prior_probabilities)


@mistake(model_probabilities)
def not_normalized(log_evidences, prior_probabilities):
    """Prior times evidence is only proportional to the answer. The probabilities must sum to 1."""
    return prior_probabilities * np.exp(log_evidences)


def spin_bayes_factor(spun_heads, spins, bias_shape, prior_biased):
    factor = bayes_factor_point(spun_heads, spins, bias_shape, bias_shape, 0.5)
    return Answer(
        factor,
        ratio_inverted=(1 / factor, "That is the factor for fair over biased."),
        posterior_odds=(
            factor * prior_biased / (1 - prior_biased),
            "Those are the posterior odds. A Bayes factor leaves out the prior odds.",
        ),
    )


def spin_chance_biased(spun_heads, spins, bias_shape, prior_biased):
    factor = spin_bayes_factor(spun_heads, spins, bias_shape, prior_biased).value
    odds = factor * prior_biased / (1 - prior_biased)
    return Answer(
        odds / (1 + odds),
        model_priors_ignored=(factor / (1 + factor), "That starts from even odds on the models."),
        odds_for_probability=(odds, "Those are the posterior odds. Turn them into a probability."),
    )


@route(spin_chance_biased)
def chance_from_both_evidences(spun_heads, spins, bias_shape, prior_biased):
    fair_coin = log_binomial(spun_heads, spins, 0.5)
    biased_coin = log_evidence_binomial(spun_heads, spins, bias_shape, bias_shape)
    priors = np.array([1 - prior_biased, prior_biased])
    return model_probabilities(np.array([fair_coin, biased_coin]), priors)[1]


def factors_by_strength(k, n, theta0, strengths):
    return [bayes_factor_point(k, n, s * theta0, s * (1 - theta0), theta0) for s in strengths]


def plot_bayes_factors(k, n, theta0, strengths):
    plt.plot(strengths, factors_by_strength(k, n, theta0, strengths))
    plt.xscale("log")
    plt.xlabel("strength of the prior")
    plt.ylabel("Bayes factor for M1 over M0")


@expects(plot_bayes_factors)
def factor_against_strength(k, n, theta0, strengths):
    return {"curves": [(strengths, factors_by_strength(k, n, theta0, strengths))]}


@mistake(plot_bayes_factors)
def prior_centred_on_half(k, n, theta0, strengths):
    """Your priors are centred on one half. Split the strength so that their mean is theta0."""
    factors = [bayes_factor_point(k, n, s / 2, s / 2, theta0) for s in strengths]
    return {"curves": [(strengths, factors)]}


@mistake(plot_bayes_factors)
def logs_plotted(k, n, theta0, strengths):
    """You drew the log of the Bayes factor. Draw the factor, and change the axis if you like."""
    return {"curves": [(strengths, np.log(factors_by_strength(k, n, theta0, strengths)))]}


vague_prior_effect = Answer(
    "It falls towards 0, as the prior bets on effects that fit badly.",
    prior_washes_out=(
        "It settles at a positive value, as the data outweigh the prior.",
        "The posterior settles, but the evidence keeps falling as the prior is spread thinner.",
    ),
    flexibility_rewarded=(
        "It grows without limit, as the model can fit ever more effects.",
        "The evidence is the average fit, not the best, and most of the added effects fit badly.",
    ),
    vague_is_neutral=(
        "It approaches 1, as a vague prior favours neither of the models.",
        "A vague prior is not neutral: it predicts huge effects, and loses when they don't appear.",
    ),
)
