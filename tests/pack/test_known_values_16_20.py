"""The references of exercises 16-20, against published figures, ArviZ or a second method."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special, stats

from bayeslab.parts.draws import mixing

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore")  # ArviZ's and PyMC's own


def module(path):
    return SimpleNamespace(**runpy.run_path(str(ROOT / f"{path}.py")))


diagnostics = module("reference/diagnostics")
comparison = module("reference/model_comparison")
hierarchical = module("reference/hierarchical")
regression = module("reference/regression")


def chains_of_every_health():
    grader, rng = module("graders/test_diagnostics"), np.random.default_rng(0)
    kinds = [grader.long_chains, *grader.SICK.values()]
    return [draw(rng)["chains"] for draw in kinds for _ in range(15)]


def test_arviz_passes_the_cases_of_diagnostics():
    import arviz as az

    for chains in filter(diagnostics.as_arviz_has_it, chains_of_every_health()):
        assert az.rhat(chains, method="split") == approx(diagnostics.split_r_hat(chains))
        assert az.ess(chains, method="mean") == approx(
            diagnostics.effective_sample_size(chains), rel=0.03
        )
        assert az.mcse(chains) == approx(diagnostics.monte_carlo_error(chains), rel=0.02)


def test_the_judge_reports_the_same_diagnostics_as_arviz():
    import arviz as az

    for chains in map(np.exp, chains_of_every_health()[::3]):
        assert mixing.r_hat(chains) == approx(az.rhat(chains), rel=1e-3)
        assert mixing.bulk_size(chains) == approx(az.ess(chains), rel=0.04)
        tail = az.ess(chains, method="tail", prob=(0.05, 0.95))
        assert mixing.tail_size(chains) == approx(tail, rel=0.06)


def test_the_examples_in_diagnostics():
    chains = np.array([[1, 3, 2, 4], [5, 7, 6, 8]])
    assert diagnostics.split_r_hat(chains) == approx((10 / 3) ** 0.5)
    assert diagnostics.effective_sample_size(chains) == approx(32 / 9)
    assert diagnostics.autocovariances(np.array([1, 2, 3, 6])) == approx([3.5, 0.5, -0.75, -1.5])
    estimates = np.array([1, 0.5, 0.1, 0.1, 0.2, 0.1, 0, -0.1, 0.3, 0.2])
    assert diagnostics.autocorrelation_time(estimates) == approx(2.8)
    assert diagnostics.autocorrelation_time(0.9 ** np.arange(400)) == approx(19)


def test_leave_one_out_and_waic_match_exact_refits_of_a_normal_mean():
    rng = np.random.default_rng(0)
    y = rng.normal(3, 2, 30)
    mu = rng.normal(y.mean(), 2 / np.sqrt(30), 40_000)
    log_lik = comparison.normal_log_lik(y, mu, np.full(mu.size, 2.0))
    refits = stats.norm.logpdf(y, (y.sum() - y) / 29, 2 * np.sqrt(1 + 1 / 29))
    assert comparison.pointwise_loo(log_lik) == approx(refits, abs=0.01)
    elpd, penalty = comparison.waic_estimate(log_lik)
    assert elpd == approx(refits.sum(), abs=0.05)
    assert penalty == approx(y.var() / 4 + 1 / 60, rel=0.03)


def test_the_effective_size_of_a_shifted_normal_is_exp_of_minus_the_shift_squared():
    draws = np.random.default_rng(0).normal(size=200_000)
    weights = comparison.importance_weights(-((draws - 0.8) ** 2) / 2, -(draws**2) / 2)
    assert weights @ draws == approx(0.8, abs=0.02)
    assert comparison.importance_size(weights) / draws.size == approx(np.exp(-0.64), rel=0.03)


Y = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])
SIGMA = np.array([15.0, 10, 16, 11, 9, 11, 10, 18])
PUBLISHED = approx([4.41, 3.60], abs=0.03)  # stan-dev/posteriordb, eight_schools_noncentered


def test_the_eight_schools_have_the_published_means_by_both_quadratures():
    answers = hierarchical.coaching_mean(Y, SIGMA), hierarchical.coaching_spread(Y, SIGMA)
    assert [answer.value for answer in answers] == PUBLISHED
    density = hierarchical.posterior_of_schools(Y, SIGMA, 0)
    values, weights = density.points(np.random.default_rng(0), 20_000)
    assert [weights @ values["mu"], weights @ values["tau"]] == PUBLISHED
    assert hierarchical.best_school_effect(Y, SIGMA).value == approx(6.15, abs=0.12)


def test_the_examples_in_hierarchical():
    assert hierarchical.theta_conditional(10, 4, 0, 3) == approx((3.6, 2.4))
    theta = np.array([4, 8])
    assert hierarchical.mu_conditional(theta, 5) == approx((4, 2.887), abs=5e-4)
    assert hierarchical.log_tau_ratio(np.log(10), np.log(5), theta, 6) == approx(-1.489, abs=5e-4)


def test_the_linear_posterior_is_least_squares_with_the_prior_as_more_rows():
    rng = np.random.default_rng(0)
    design, y = rng.normal(size=(9, 3)), rng.normal(size=9)
    stacked = np.vstack([design / 2, np.eye(3) / 5])
    mean, covariance = regression.linear_posterior(design, y, 2, 5)
    assert mean == approx(np.linalg.lstsq(stacked, np.append(y / 2, [0, 0, 0]), rcond=None)[0])
    assert covariance == approx(np.linalg.pinv(stacked) @ np.linalg.pinv(stacked).T)


def test_the_example_of_a_contrast_table():
    table = regression.contrast_table(
        pd.DataFrame({"compost": [1, 2, 6], "manure": [2, 1, 3]}), 0.5
    )
    assert table.loc["compost - manure"].tolist() == approx([1, 0, 2, 2 / 3])


def test_the_answers_about_the_assay_agree_with_quadrature():
    assay = module("reference/pymc_models")
    values, weights = assay.posterior_of_assay().points(np.random.default_rng(0), 20_000)
    risk = special.expit(values["alpha"] - 0.3 * values["beta"])
    assert assay.assay_slope() == approx(weights @ values["beta"], abs=0.01)
    assert assay.trial_risk(-0.3).value == approx(weights @ risk, abs=0.001)
    assert assay.safe_dose_doubt(-0.3).value == approx(weights @ (risk > 0.2), abs=0.005)
