"""Every numeric answer, worked out a second way from the numbers that its prompt shows."""

from decimal import Decimal
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from bayeslab import Number
from support_quiz import built_in, draws, numbers_in

UNIT = np.linspace(0, 1, 20_001)[1:-1]
RATES = np.linspace(0, 15, 60_001)[1:]


def mean(grid, weights):
    return np.average(grid, weights=weights)


def least(objective, low, high):
    options = {"xatol": 1e-10}
    return optimize.minimize_scalar(objective, bounds=(low, high), options=options).x


def named(text, *words):
    return next(index for index, word in enumerate(words) if word in text)


def q_which_machine(text, *numbers):
    joint = np.multiply(numbers[:3], numbers[3:])
    return joint[named(text, "A made", "B made", "C made")] / joint.sum()


def q_positive_test(text, ill, sensitivity, specificity):
    return special.expit(special.logit(ill / 100) + np.log(sensitivity / (100 - specificity)))


def q_exponential_rate(text, shape, rate, n, average):
    likelihood = stats.expon.pdf(average, scale=1 / RATES) ** n
    return mean(RATES, stats.gamma.pdf(RATES, shape, scale=1 / rate) * likelihood)


def q_log_weights(text, *logs):
    weights = [Decimal(log).exp() for log in logs]
    return float(weights[named(text, "first", "second", "third")] / sum(weights))


def q_underflow_point(text, factor, ten, power):
    return next(n for n in count() if Decimal(str(factor)) ** n < Decimal(ten) ** power)


def q_shrunk_mean(text, a, b, k, n):
    return mean(UNIT, stats.beta.pdf(UNIT, a, b) * stats.binom.pmf(k, n, UNIT))


def q_trials_for_weight(text, a, b, percent):
    # The weight is how far the mean moves between no successes and all successes.
    spans = (Fraction(a + n, a + b + n) - Fraction(a, a + b + n) for n in count())
    return next(n for n, span in enumerate(spans) if 100 * span >= percent)


def q_normal_map(text, n, variance, average, prior):
    return least(lambda mu: n * (average - mu) ** 2 / variance + mu**2 / prior, 0, 10)


def q_shrunk_error(text, weight, n, variance, mu):
    average = np.linspace(-30, 40, 7001)
    return mean((weight * average - mu) ** 2, stats.norm.pdf(average, mu, (variance / n) ** 0.5))


def q_fixed_n_p_value(text, n, k):
    return stats.binomtest(k, n, alternative="less").pvalue


def q_stop_at_k_p_value(text, k, n):
    return stats.nbinom.sf(n - k - 1, k, 0.5)


def q_likelihood_area(text, k, n, *_):
    return integrate.trapezoid(stats.binom.pmf(k, n, UNIT), UNIT)


def q_beta_batches(text, a, b, k1, n1, k2, n2):
    density = stats.beta.pdf(UNIT, a, b) * stats.binom.pmf(k1, n1, UNIT)
    density *= stats.binom.pmf(k2, n2, UNIT)
    m = mean(UNIT, density)
    return (1 - m) * (m * (1 - m) / mean((UNIT - m) ** 2, density) - 1)


def q_poisson_exposure(text, shape, rate, y1, t1, y2, t2):
    likelihood = stats.poisson.pmf(y1, RATES * t1) * stats.poisson.pmf(y2, RATES * t2)
    return mean(RATES, stats.gamma.pdf(RATES, shape, scale=1 / rate) * likelihood)


def q_dirichlet_share(text, alpha, *counts):
    shares = stats.dirichlet.mean(np.add(counts, alpha))
    return shares[named(text, "of red?", "of green?", "of blue?")]


def q_marginal_from_table(text, *weights):
    joint = np.reshape(weights, (2, 3)) / sum(weights)
    return joint.sum(axis=0)[named(text, "of low", "of middle", "of high")]


def q_affordable_dimensions(text, points, ten, power):
    return power // np.log10(points)


def q_wasted_grid(text, d, percent):
    return stats.binom.pmf(d, d, percent / 100)


def q_lopsided_estimate(text, low, high, under, over):
    def cost(stock):
        return under * (high - stock) ** 2 + over * (stock - low) ** 2

    return least(cost, low, high)


def q_least_expected_loss(text, p, fee, rest, damage):
    return (np.array([[fee, rest], [0, damage]]) @ [1 - p, p]).min()


def q_all_succeed(text, a, b, m):
    return stats.betabinom.pmf(m, m, a, b)


def q_no_events(text, shape, rate, weeks):
    posterior = stats.gamma.pdf(RATES, shape, scale=1 / rate)
    return mean(stats.poisson.pmf(0, RATES * weeks), posterior)


def q_predictive_check(text, run, total, above, equal):
    return np.mean(np.repeat([1, 0, -1], [above, equal, total - above - equal]) >= 0)


def q_normal_interval_end(text, centre, variance, level):
    return stats.norm.interval(level / 100, centre, variance**0.5)["upper" in text]


def q_no_failures_bound(text, n, level):
    return stats.beta.isf(level / 100, n + 1, 1)


def q_match_moments(text, m, sd):
    return optimize.brentq(lambda a: stats.beta.std(a, a * (1 - m) / m) - sd, 0.01, 500)


def q_prior_sensitivity(text, k, n, a, b):
    likelihood = stats.binom.pmf(k, n, UNIT)
    root_information = (UNIT * (1 - UNIT)) ** -0.5
    return mean(UNIT, root_information * likelihood) - stats.beta.mean(a + k, b + n - k)


def q_implied_prior(text, m, _, cut):
    return stats.beta.cdf(cut, 1 / m, 1)


def q_soft_threshold(text, n, variance, average, scale):
    return least(lambda mu: n * (average - mu) ** 2 / (2 * variance) + abs(mu) / scale, -12, 12)


def q_chance_of_lift(text, a, sd_a, b, sd_b, margin):
    xs = np.linspace(a - 9 * sd_a, a + 9 * sd_a, 2001)
    return mean(stats.norm.sf(xs + margin, b, sd_b), stats.norm.pdf(xs, a, sd_a))


def q_expected_regret(text, *leads):
    return np.mean(np.maximum(leads, 0) - leads)


def q_evidence_by_hand(text, low, weight, high, k, n):
    return stats.binom.pmf(k, n, [low, high]) @ [weight, 1 - weight]


def q_coin_bayes_factor(text, k, n):
    return stats.beta.pdf(0.5, k + 1, n - k + 1)  # the Savage-Dickey ratio


def q_acceptance_chance(text, here, there):
    return min(1, np.exp(there) / np.exp(here))


def q_chain_average(text, state, *proposals):
    total = 0
    for proposal in proposals:
        state = proposal if f" {proposal} (accepted)" in text else state
        total += state
    return total / len(proposals)


def spread(grid, weights):
    return mean((grid - mean(grid, weights)) ** 2, weights) ** 0.5


def q_contrast_sd(text, first, second, correlation):
    both = first * second * correlation
    return np.sqrt(np.array([1, -1]) @ [[first**2, both], [both, second**2]] @ [1, -1])


def q_slope_posterior(text, noise, _, squares, products, centre, width):
    return least(lambda b: (squares * b - 2 * products) * b / noise**2 + (b / width) ** 2, -50, 50)


def q_read_a_row(text, base, slope, usual, bonus, compost, plain, light):
    return np.dot([base, slope, bonus], [1, light - abs(usual), compost])


def q_new_observation_sd(text, *sds):
    return np.linalg.norm(sds)


def q_r_hat_from_variances(text, draws, within, between):
    return np.sqrt(1 - 1 / draws + between / within)


def q_geometric_ess(text, *_):
    draws, rho = numbers_in(text.replace(",", ""))
    return draws / np.sum(rho ** np.abs(np.arange(-2000, 2001)))


def q_pooled_group(text, centre, width, estimate, error):
    grid = np.linspace(-100, 100, 20_001)
    return mean(grid, stats.norm.pdf(grid, centre, width) * stats.norm.pdf(estimate, grid, error))


q_new_group_spread = q_new_observation_sd


def q_common_mean_sd(text, groups, between, width):
    grid = np.linspace(-100, 100, 20_001)
    return spread(grid, stats.norm.pdf(grid, 0, width) * stats.norm.pdf(0, grid, between) ** groups)


def q_weighted_draws(text, *figures):
    return mean(figures[:3], figures[3:])


def q_size_of_weights(text, heavy, others, light):
    weights = np.array([heavy] + [light] * int(others))
    return len(weights) / (1 + stats.variation(weights) ** 2)


def q_harmonic_score(text, *likelihoods):
    return np.log(stats.hmean(likelihoods))


def q_lead_in_errors(text, count, lead, _, sd):
    return lead / count / (sd / count**0.5)


def q_precision_argument(text, centre, precision):
    grid = np.linspace(-20, 20, 40_001)
    return spread(grid, np.exp(-precision * grid**2 / 2))


def q_non_centred_value(text, centre, between, effect):
    return optimize.brentq(lambda z: centre + between * z - effect, -100, 100)


def q_risk_from_draws(text, *log_odds):
    return stats.logistic.cdf(log_odds).mean()


def q_draws_returned(text, draws, tune, chains):
    return np.zeros((int(chains), int(tune + draws)))[:, int(tune) :].size


@pytest.mark.parametrize(
    "name", [name for name in built_in() if isinstance(draws(name, 1)[0].kind, Number)]
)
def test_a_second_method_agrees(name):
    for posed in draws(name, 12):
        right = posed.expected.right
        second = globals()[name](posed.prompt, *numbers_in(posed.prompt))
        assert second == pytest.approx(right, abs=max(posed.kind.tolerance(right) / 10, 1e-5))
