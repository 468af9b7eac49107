r"""One run of a sampler is enough to estimate how well a model predicts data that it has not seen.

## importance_weights

An average under $p$ is an average under $q$ of the same thing times $p / q$, because
$\int f p = \int f \, (p / q) \, q$. The log ratios are differences, and a softmax turns them into
weights that sum to 1 without leaving the range of floats.

## importance_size

A weighted mean of independent values with variance $s^2$ has the variance $s^2 \sum w_s^2$, the
same as a plain mean of $1 / \sum w_s^2$ of them. For unscaled weights that is
$(\sum w_s)^2 / \sum w_s^2$.

## heavy_draw_formula

The weights add up to $w + S - 1$, and their squares to $w^2 + S - 1$. The size is
$(w + S - 1)^2 / (w^2 + S - 1)$, which falls towards 1 as $w$ grows, however many draws there are.

## normal_log_lik

Entry $[s, i]$ is $-\log \sigma_s - \log \sqrt{2 \pi} - (y_i - \mu_s)^2 / (2 \sigma_s^2)$. Making
columns of the draws lets NumPy fill the whole table at once.

## pointwise_lppd

A predictive density is an average of likelihoods over the posterior. On the log scale that is a
`logsumexp` down each column, less $\log S$. The average of the logs is always lower.

## waic_estimate

Add up the lppd, and subtract the sum of the columns' variances. An observation whose log
likelihood varies much from draw to draw is one that the fit can bend towards, so its lppd is the
most flattering and its penalty the largest.

## tree_waic

Each column of the table is one tree, and each row one draw. Work out WAIC on it, and give the elpd,
not the penalty.

## pointwise_loo

Write $L_s = p(y_i \mid \theta_s)$. The weights are in proportion to $1 / L_s$, so the weighted
average of the likelihoods is $\sum_s L_s (1 / L_s) / \sum_s (1 / L_s) = S / \sum_s (1 / L_s)$,
their harmonic mean. If $\log L_s$ is roughly Normal, with mean $m$ and variance $v$, the lppd is
$m + v / 2$ and this score is $m - v / 2$. They differ by $v$, which is why WAIC nearly agrees.

## loo_sizes

The target over the proposal is $1 / p(y_i \mid \theta_s)$, so the log ratios are minus column $i$.
Turn them into weights, and take the size of those.

## tree_loo

Work out the leave-one-out score of each column of the table, and add up the three.

## small_loo_size_meaning

The weights are uneven when the posterior without the observation is far from the one with it. A
few draws then decide its score. The cure is to fit the model again without that observation.

## compare_scores

The total difference is a sum of $n$ terms, so its variance is $n$ times theirs. Taking differences
first removes what the models share, which is most of the variation.

## curve_advantage

Compare the two curves' scores with A first, and divide the difference by its standard error. A lead
of less than about two standard errors could well be reversed by another sample.
"""

import numpy as np
from scipy import special, stats

from bayeslab import Answer, fair, mistake, route


def importance_weights(log_target, log_proposal):
    return special.softmax(np.asarray(log_target) - log_proposal)


@mistake(importance_weights)
def ratio_inverted(log_target, log_proposal):
    """Your weights favour the draws that the proposal already favours. The target goes on top."""
    return importance_weights(log_proposal, log_target)


@mistake(importance_weights)
def proposal_ignored(log_target, log_proposal):
    """You weight by the target alone, as on a grid. These draws already crowd where the proposal
    is high, and dividing by it undoes that."""
    return special.softmax(log_target)


@mistake(importance_weights)
def weights_not_scaled(log_target, log_proposal):
    """Those are the ratios. Scale them to sum to 1, so that the unknown constants cancel."""
    return np.exp(log_target - log_proposal)


@mistake(importance_weights)
def ratios_underflow(log_target, log_proposal):
    """Very low logs all become 0.0. Subtract the largest log ratio before you exponentiate."""
    ratios = np.exp(log_target - log_proposal)
    return ratios / ratios.sum()


def importance_size(weights):
    return np.sum(weights) ** 2 / np.square(weights).sum()


@mistake(importance_size)
def sum_taken_for_one(weights):
    """Your formula holds for weights that sum to 1, and these need scaling first."""
    return 1 / (weights**2).sum()


@mistake(importance_size)
def share_for_size(weights):
    """That is the effective size as a share of the draws. Give it as a number of draws."""
    return importance_size(weights) / len(weights)


@mistake(importance_size)
def reciprocal_not_taken(weights):
    """That is the sum of the squared weights. The effective size is 1 over it."""
    return 1 / importance_size(weights)


heavy_draw_formula = Answer(
    "(w + S - 1)^2 / (w^2 + S - 1)",
    one_draw_too_many=("(w + S)^2 / (w^2 + S)", "The heavy draw is one of the S."),
    sum_taken_for_one=("1 / (w^2 + S - 1)", "Scale the weights to sum to 1 first."),
    sum_not_squared=("(w + S - 1) / (w^2 + S - 1)", "Scaling a weight scales its square twice."),
)


def normal_log_lik(y, mu, sigma):
    return stats.norm.logpdf(y, mu[:, None], sigma[:, None])


@mistake(normal_log_lik)
def draws_in_columns(y, mu, sigma):
    """Your array has a row for each observation. It should have a row for each draw."""
    return normal_log_lik(y, mu, sigma).T


@mistake(normal_log_lik)
def observations_summed(y, mu, sigma):
    """You add up the observations, as a sampler does. Here each one needs its own column."""
    return normal_log_lik(y, mu, sigma).sum(axis=1)


@mistake(normal_log_lik)
def sigma_taken_for_variance(y, mu, sigma):
    """You treat sigma as a variance. It holds standard deviations."""
    return normal_log_lik(y, mu, np.sqrt(sigma))


@mistake(normal_log_lik)
def constant_dropped(y, mu, sigma):
    """You leave out the root of 2 pi. Another model has another constant, so it doesn't cancel."""
    return normal_log_lik(y, mu, sigma) + np.log(2 * np.pi) / 2


@mistake(normal_log_lik)
def density_underflows(y, mu, sigma):
    """You take the log of a density that has already become 0.0. Work out the log directly."""
    return np.log(np.exp(normal_log_lik(y, mu, sigma)))


def pointwise_lppd(log_lik):
    return special.logsumexp(log_lik, axis=0) - np.log(len(log_lik))


@mistake(pointwise_lppd)
def logs_averaged(log_lik):
    """You average the logs. A predictive density averages the likelihoods themselves."""
    return log_lik.mean(axis=0)


@mistake(pointwise_lppd)
def summed_over_draws(log_lik):
    """You add the likelihoods up, so that more draws would score higher. Divide by S."""
    return special.logsumexp(log_lik, axis=0)


@mistake(pointwise_lppd)
def averaged_over_observations(log_lik):
    """You average along each row. The draws of one observation are in a column."""
    return pointwise_lppd(log_lik.T)


@mistake(pointwise_lppd)
def likelihoods_underflow(log_lik):
    """Very small likelihoods become 0.0. Add them on the log scale, column by column."""
    return np.log(np.exp(log_lik).mean(axis=0))


def waic_estimate(log_lik):
    penalty = log_lik.var(axis=0, ddof=1).sum()
    return pointwise_lppd(log_lik).sum() - penalty, penalty


def _with_penalty(log_lik, penalty):
    return pointwise_lppd(log_lik).sum() - penalty, penalty


@mistake(waic_estimate)
def variance_divides_by_s(log_lik):
    """Your variances divide by S. Here they divide by S - 1, which is ddof=1."""
    return _with_penalty(log_lik, log_lik.var(axis=0).sum())


@mistake(waic_estimate)
def variance_of_the_total(log_lik):
    """You take one variance, of the total log likelihood. Each observation has its own."""
    return _with_penalty(log_lik, log_lik.sum(axis=1).var(ddof=1))


@mistake(waic_estimate)
def variance_over_observations(log_lik):
    """Your variances run along the rows. Take each over the draws, down a column."""
    return _with_penalty(log_lik, log_lik.var(axis=1, ddof=1).sum())


@mistake(waic_estimate)
def penalty_added(log_lik):
    """You add the penalty, which rewards a flexible model. Higher is better here, so subtract."""
    elpd, penalty = waic_estimate(log_lik)
    return elpd + 2 * penalty, penalty


@mistake(waic_estimate)
def deviance_scale(log_lik):
    """That is -2 times the elpd, as some books give it. Leave the factor out."""
    elpd, penalty = waic_estimate(log_lik)
    return -2 * elpd, penalty


def tree_waic(tree_log_lik):
    elpd, penalty = waic_estimate(tree_log_lik)
    return Answer(
        elpd,
        penalty_left_out=(elpd + penalty, "That is the lppd, before the penalty."),
        deviance_scale=(-2 * elpd, "That is -2 times the elpd."),
    )


def pointwise_loo(log_lik):
    return np.log(len(log_lik)) - special.logsumexp(-log_lik, axis=0)


@route(pointwise_loo)
def by_explicit_weights(log_lik):
    weights = np.transpose([importance_weights(0 * column, column) for column in log_lik.T])
    return special.logsumexp(log_lik, b=weights, axis=0)


@mistake(pointwise_loo)
def nothing_left_out(log_lik):
    """That is the lppd, in which every draw counts alike. Weight them to undo y_i's influence."""
    return pointwise_lppd(log_lik)


@mistake(pointwise_loo)
def observation_counted_twice(log_lik):
    """You weight by the likelihood, which counts y_i twice. To remove it, divide by it."""
    return pointwise_lppd(2 * log_lik) - pointwise_lppd(log_lik)


@mistake(pointwise_loo)
def logs_weighted(log_lik):
    """Your weights are right, but you average the logs. Average the likelihoods, then take logs."""
    return (special.softmax(-log_lik, axis=0) * log_lik).sum(axis=0)


@mistake(pointwise_loo)
def mean_not_inverted(log_lik):
    """That is the log of the average of 1 / likelihood. A harmonic mean is 1 over that average."""
    return -pointwise_loo(log_lik)


def loo_sizes(log_lik):
    # The two posteriors differ only by this observation's likelihood.
    return [importance_size(importance_weights(0, column)) for column in log_lik.T]


@mistake(loo_sizes)
def weighted_by_likelihood(log_lik):
    """Your weights follow the likelihood. Leaving an observation out takes 1 over it."""
    return loo_sizes(-log_lik)


@mistake(loo_sizes)
def a_size_for_each_draw(log_lik):
    """You work along the rows. The weights for one observation come from its column."""
    return loo_sizes(log_lik.T)


def tree_loo(tree_log_lik):
    return Answer(
        pointwise_loo(tree_log_lik).sum(),
        nothing_left_out=(pointwise_lppd(tree_log_lik).sum(), "That is the sum of the lppd."),
        scores_averaged=(pointwise_loo(tree_log_lik).mean(), "That is their mean. Add them up."),
    )


small_loo_size_meaning = Answer(
    "It moves the posterior a long way, so its score is unreliable.",
    small_size_is_small_influence=(
        "It has hardly any influence, so its score can be left out.",
        "An observation with no influence gives equal weights, and a size near 4,000.",
    ),
    small_size_is_bad_mixing=(
        "The sampler has mixed badly, so every score is unreliable.",
        "This size comes from the weights. Independent draws would have it too.",
    ),
    small_size_is_bad_data=(
        "It must be a recording error, so it should be deleted.",
        "It is surprising to this model. The fault may well be the model's.",
    ),
)


def compare_scores(first, second):
    differences = first - second
    return differences.sum(), np.sqrt(len(differences)) * differences.std(ddof=1)


@mistake(compare_scores)
def scores_not_paired(first, second):
    """You add the two models' variances, as if their scores were independent. Subtract first."""
    variance = first.var(ddof=1) + second.var(ddof=1)
    return (first - second).sum(), np.sqrt(len(first) * variance)


@mistake(compare_scores)
def error_of_the_mean(first, second):
    """That is the standard error of the mean difference. The sum's is n times as large."""
    difference, error = compare_scores(first, second)
    return difference, error / len(first)


@mistake(compare_scores)
def sd_divides_by_n(first, second):
    """Your standard deviation has the divisor n. Here it is n - 1, which is ddof=1."""
    return (first - second).sum(), np.sqrt(len(first)) * (first - second).std()


@mistake(compare_scores)
def models_swapped(first, second):
    """You subtract the first model from the second. A positive result should favour the first."""
    return compare_scores(second, first)


def curve_advantage(curve_a, curve_b):
    difference, error = compare_scores(curve_a, curve_b)
    return Answer(
        difference / error,
        difference_given=(difference, "That is the difference. Divide it by its standard error."),
    )


@fair("numbers")
def curves_differ(curve_a, curve_b):
    return 0.5 < abs(curve_advantage(curve_a, curve_b).value) < 6
