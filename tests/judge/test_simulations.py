"""Any right sampler passes, pretending to sample doesn't, and the bounds hold."""

import numpy as np
import pytest
from scipy import stats

from bayeslab.answers.laws import Law, assert_plausible, bands_for
from bayeslab.answers.values import Mismatch
from support_judge import part_of

SAMPLER = """
import random, numpy as np
from scipy import stats
def simulate_mse(mu, sigma2, tau2, n, reps, rng):
    sd, keep = (sigma2 / n) ** 0.5, n / (n + sigma2 / tau2)
    {first}
    means = np.asarray({means})
    return np.mean((means - mu) ** 2), np.mean((keep * means - mu) ** 2)
"""
GIVEN = "rng.normal(mu, sd, reps)"
EXACT = "sd**2, (keep * sd) ** 2 + (mu - keep * mu) ** 2"


@pytest.fixture
def sampled(grade):
    def sampled(means=GIVEN, first="pass"):
        return part_of(grade(SAMPLER.format(means=means, first=first), "map_ridge"), "simulate_mse")

    return sampled


@pytest.mark.parametrize(
    "means",
    [
        GIVEN,
        "rng.normal(mu, sigma2**0.5, (n, reps)).mean(axis=0)",
        "np.random.normal(mu, sd, reps)",
        "np.random.default_rng().normal(mu, sd, reps)",
        "stats.norm(mu, sd).rvs(reps)",
        "[sum(random.gauss(mu, sigma2**0.5) for _ in range(n)) / n for _ in range(reps)]",
    ],
)
def test_any_right_sampler_passes(sampled, means):
    assert sampled(means).status == "passed"


@pytest.mark.parametrize(
    ("first", "means", "slip"),
    [
        (f"return {EXACT}", GIVEN, "not_simulated"),
        (f"return np.array([{EXACT}]) + rng.random() / 1e6", GIVEN, "replicates_ignored"),
        ("reps = 20000", GIVEN, "replicates_ignored"),
        ("rng = np.random.default_rng(42)", GIVEN, "fixed_seed"),
        ("np.random.seed(0)", "np.random.normal(mu, sd, reps)", "fixed_seed"),
        ("print(sd); return", GIVEN, "printed_not_returned"),
    ],
)
def test_pretending_to_simulate_is_named_and_earns_nothing(sampled, first, means, slip):
    part = sampled(means, first)
    assert (part.status, part.points, part.mistake) == ("failed", 0, slip)


def test_the_same_wrong_sampler_gets_the_same_feedback(sampled):
    first, second = (sampled("np.random.default_rng().normal(mu, 3 * sd, reps)") for _ in "ab")
    assert first == second
    assert "A right simulation gives" in first.example.problem


def draw_from(name, rng, count):
    """A law, and independent samples that follow it."""
    if name == "share":
        return Law.share(0.03, 400), rng.binomial(400, 0.03, count) / 400
    if name == "scaled":
        return Law(stats.chi2(30), 1 / 30), rng.chisquare(30, count) / 30
    if name == "count":
        return Law(stats.poisson(4)), rng.poisson(4, count).astype(float)
    return Law.bounded_mean(0.5, 1 / 12, 1, 50), rng.random((count, 50)).mean(axis=1)


@pytest.mark.parametrize("samples", [1, 60])
@pytest.mark.parametrize("name", ["share", "scaled", "count", "bounded"])
def test_false_alarms_are_no_more_common_than_promised(name, samples):
    """At a level high enough to measure. The real one only moves the same quantiles."""
    level, trials, alarms = 0.05, 2000, 0
    law, draws = draw_from(name, np.random.default_rng(0), trials * samples)
    bands = bands_for([law], samples, level)
    for trial in draws.reshape(trials, samples, 1):
        try:
            assert_plausible(trial, bands)
        except Mismatch:
            alarms += 1
    assert alarms <= stats.binom.isf(1e-4, trials, level)
    assert alarms > 0 or name == "bounded"
