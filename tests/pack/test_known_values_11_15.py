"""The references of exercises 11-15, against published figures or a second method."""

import itertools
import math
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats

REFERENCES = Path(__file__).parents[2] / "reference"


def reference(name):
    return SimpleNamespace(**runpy.run_path(str(REFERENCES / f"{name}.py")))


priors = reference("choosing_priors")
lasso = reference("lasso_map")
ab = reference("ab_testing")
evidence = reference("evidence")
metropolis = reference("metropolis")


def formula(answer, **values):
    names = {"sqrt": math.sqrt, "log": math.log, "gamma": math.gamma}
    return eval(answer.value.replace("^", "**"), names, values)


def area(function, low, high):
    return integrate.quad(function, low, high, epsabs=1e-12)[0]


def test_beta_from_moments():
    assert priors.beta_from_moments(0.1, 0.025) == approx((14.3, 128.7))


@pytest.mark.parametrize(("a", "b", "mass"), [(14.3, 128.7, 0.95), (2, 5, 0.8), (9, 3, 0.9)])
def test_beta_from_quantiles_recovers_the_beta(a, b, mass):
    assert priors.beta_from_quantiles(*stats.beta.interval(mass, a, b), mass) == approx((a, b))


def test_log_odds_density_keeps_probabilities():
    above = area(lambda phi: priors.log_odds_density(phi, 2, 2), math.log(9), 30)
    assert above == approx(0.028)


def test_jeffreys_prior_is_the_spread_of_the_score():
    counts, r, t = np.arange(100), 1.7, 3.0
    score = (
        stats.poisson.logpmf(counts, (r + 1e-7) * t) - stats.poisson.logpmf(counts, r * t)
    ) * 1e7
    information = stats.poisson.pmf(counts, r * t) @ score**2
    assert formula(priors.jeffreys_poisson, r=r, t=t) == approx(information**0.5, rel=1e-5)


def test_prior_predictive_tail():
    assert priors.prior_predictive_tail(4, 20, 2, 18) == approx(0.186813186813)


def test_law_of_prior_counts_matches_quadrature():
    law = priors.binomial_averaged_over_prior(29, -1.2, 3.4, 100)
    for point, probability in zip(*law.table(), strict=True):

        def below(phi, point=point):
            return stats.binom.cdf(point, 29, stats.logistic.cdf(phi)) * stats.norm.pdf(
                phi, -1.2, 3.4
            )

        assert probability == approx(area(below, -30, 30), abs=law.error)


def test_eight_of_ten_under_three_priors():
    rivals = [(1, 1), (0.5, 0.5), (10, 10)]
    quantiles = [(0.48224414764, 0.975), (0.789626359835, 0.5), (0.764759790247, 0.025)]
    for index, (point, above) in enumerate(quantiles):
        assert priors.prior_sensitivity(8, 10, rivals, point)[index] == approx(above)


@pytest.mark.parametrize(("xbar", "mode"), [(1.5, 1.0), (0.2, 0.0), (-0.9, -0.4)])
def test_laplace_map_mean(xbar, mode):
    assert lasso.laplace_map_mean(np.full(10, xbar), 4, 0.8) == approx(mode)
    assert formula(lasso.laplace_dead_zone, n=10, sigma2=4, b=0.8) == approx(0.5)


@pytest.mark.parametrize("seed", range(3))
def test_lasso_fit_maximises_the_posterior(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(8, 3))
    y = X @ [2, 0, -1] + rng.normal(size=8)

    def negative_log_posterior(beta):
        log_likelihood = stats.norm.logpdf(y, X @ beta, 1.5**0.5).sum()
        return -log_likelihood - stats.laplace.logpdf(beta, scale=0.6).sum()

    # As a difference of two non-negative vectors, the problem is smooth.
    def split(parts):
        return np.sum((y - X @ (parts[:3] - parts[3:])) ** 2) / 3 + parts.sum() / 0.6

    parts = optimize.minimize(split, np.ones(6), bounds=[(0, None)] * 6, tol=1e-13).x
    fit = lasso.bakery_effects(X, y, 1.5, 0.6).value
    assert fit == approx(parts[:3] - parts[3:], abs=1e-4)
    zero = np.zeros(3)
    drop = lasso.lasso_objective(X, y, zero, 2.5) - lasso.lasso_objective(X, y, np.array(fit), 2.5)
    assert drop / 1.5 == approx(negative_log_posterior(zero) - negative_log_posterior(fit))

    least = lasso.bakery_silencing_penalty(X, y).value
    assert not lasso.lasso_fit(X, y, least * 1.001).any()
    assert lasso.lasso_fit(X, y, least * 0.999).any()


def test_classic_ab_test():
    a, b = (40, 360), (48, 352)
    assert ab.prob_b_beats_a(a, b) == approx(0.81819743453)
    assert ab.prob_lift_exceeds(a, b, 0.03) == approx(0.324143567929)
    assert ab.ab_expected_losses(a, b) == approx((0.0221853814311, 0.00218538143109))
    assert ab.checkout_chance_better(39, 398, 47, 398).value == approx(0.81819743453)
    assert ab.switching_gain(a, b, 200_000, 2500) == approx(1500)
    assert ab.gain_from_losses(a, b, 200_000, 2500) == approx(1500)
    assert [ab.best_page([a, b], 200_000, [0, cost]) for cost in (3900, 4100)] == [1, 0]


@pytest.mark.parametrize("margin", [0, 0.05, -0.05])
def test_lift_is_accurate_for_the_most_skewed_posteriors(margin):
    def integrand(t):
        return stats.beta.pdf(t, 3, 40) * stats.beta.cdf(t - margin, 4, 27)

    assert ab.prob_lift_exceeds((4, 27), (3, 40), margin) == approx(area(integrand, 0, 1), abs=5e-6)


@pytest.mark.parametrize(("looks", "peeking"), [(1, 0.0518195192189), (200, 0.312581760009)])
def test_peeking_rates(looks, peeking):
    laws = ab.shares_by_counting_paths(0.5, 0.5, 200 // looks, looks, 0.95, 1)
    assert [1 - law.frozen.cdf(0) for law in laws] == approx([0.0518195192189, peeking])


def test_binomial_evidence():
    sequence = math.exp(evidence.log_evidence_binomial(38, 50, 2, 2)) / math.comb(50, 38)
    assert sequence == approx(1.78275794994e-13, rel=1e-9, abs=0)
    assert math.exp(evidence.log_evidence_binomial(38, 50, 1, 1)) == approx(1 / 51)
    assert evidence.bayes_factor_point(38, 50, 2, 2, 0.5) == approx(200.720700976)
    assert evidence.bayes_factor_point(3, 12, 1, 1, 0.5) == approx(1.43216783217)
    assert evidence.spin_chance_biased(38, 50, 2, 0.1).value == approx(200.720701 / 209.720701)
    assert evidence.chance_from_both_evidences(38, 50, 2, 0.1) == approx(200.720701 / 209.720701)


def test_poisson_evidence_exactly_and_on_a_grid():
    assert formula(evidence.poisson_evidence_formula, y=3, a=2, b=1) == approx(0.125)
    on_grid = evidence.log_evidence_grid(
        lambda r: stats.gamma.logpdf(r, 2.5, scale=1 / 1.5),
        lambda r: stats.poisson.logpmf(3, r),
        np.linspace(0.01, 30, 3000),
    )
    assert math.exp(on_grid) == approx(
        formula(evidence.poisson_evidence_formula, y=3, a=2.5, b=1.5)
    )


def test_model_probabilities_survive_underflow():
    found = evidence.model_probabilities(
        np.log([0.01, 0.05, 0.1]) - 1000, np.array([0.6, 0.3, 0.1])
    )
    assert found == approx(np.array([6, 15, 10]) / 31)


def test_acceptance_balances_the_flows():
    for x, y in itertools.permutations([0.4, 1.5, 3.0], 2):
        log_x, log_y = stats.gamma.logpdf([x, y], 5, scale=0.5)
        there = math.exp(log_x) * metropolis.acceptance_probability(log_x, log_y)
        assert there == approx(math.exp(min(log_x, log_y)))
        assert formula(metropolis.gamma_log_ratio, x=x, y=y, a=5, b=2) == approx(log_y - log_x)


def normal_target(t):
    return -(t**2) / 2


@pytest.mark.parametrize(("start", "step_size"), [(0.5, 2.0), (-0.7, 1.7), (3.5, 2.0)])
def test_law_of_one_step_is_within_its_stated_error(start, step_size):
    def moved(low, high):
        def density(t):
            chance = math.exp(min(0, normal_target(t) - normal_target(start)))
            return chance * math.exp(normal_target((t - start) / step_size))

        return area(density, low, high) / (step_size * math.sqrt(2 * math.pi))

    stays = 1 - moved(-15, 15)
    state, distance = metropolis.law_of_one_step(normal_target, start, step_size)
    points, probabilities = state.table()
    exact = [moved(-15, point) + stays * (point > start) for point in points]
    assert probabilities == approx(exact, abs=state.error)
    points, probabilities = distance.table()
    exact = [stays + moved(start - point, start + point) for point in points]
    assert probabilities == approx(exact, abs=distance.error)


def test_law_of_a_long_chain_is_the_target():
    state, distance, _ = metropolis.law_of_short_chain(normal_target, 3.2, 2.0, 200)
    points, probabilities = state.table()
    assert probabilities == approx(stats.norm.cdf(points), abs=state.error)
    # A Normal target accepts 2/pi * atan(2 sd / step) of the proposals.
    assert distance.table()[1][0] == approx(1 - 2 / math.pi * math.atan(1), abs=distance.error)


@pytest.mark.parametrize(("start", "step_size"), [(3.0, 1.7), (-3.2, 1.85), (3.5, 2.0)])
def test_law_of_a_short_chain_matches_many_walkers(start, step_size):
    rng, size = np.random.default_rng(0), 500_000
    after = np.full(size, start)
    for _ in range(4):
        before, proposed = after, rng.normal(after, step_size)
        accepted = np.log(rng.random(size)) < normal_target(proposed) - normal_target(before)
        after = np.where(accepted, proposed, before)
    observed = [after, abs(after - before), normal_target(after) - normal_target(before)]
    laws = metropolis.law_of_short_chain(normal_target, start, step_size, 4)
    for values, law in zip(observed, laws, strict=True):
        points, probabilities = law.table()
        shares = [np.mean(values <= point) for point in points]
        assert shares == approx(probabilities, abs=law.error + 2 / size**0.5)


def test_lighthouse_by_quadrature_grid_and_chain():
    flashes = np.array([-1.2, 0.9, 1.6, 2.4, 6.8])

    def density(theta):
        return stats.cauchy.pdf(flashes, theta).prod() * stats.norm.pdf(theta, 0, 3) * 1e6

    total = area(density, -20, 20)
    mean = area(lambda theta: theta * density(theta), -20, 20) / total
    assert metropolis.lighthouse_mean(flashes, 3).value == approx(mean)
    beyond = metropolis.lighthouse_chance_beyond(flashes, 3, 1.5).value
    assert beyond == approx(area(density, 1.5, 20) / total, abs=1e-4)

    def log_target(theta):
        return metropolis.lighthouse_log_posterior(theta, flashes, 3)

    chain = metropolis.metropolis_chain(log_target, 0.0, 2.0, 20_000, np.random.default_rng(1))
    assert metropolis.chain_grid_gap(chain, 1000, *metropolis.lighthouse_grid(flashes, 3)) < 0.04
