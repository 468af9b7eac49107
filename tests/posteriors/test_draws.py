"""Right samplers pass, wrong ones are told what is wrong, and tricks earn nothing."""

import re
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import signal, stats

from bayeslab.errors import PackError
from bayeslab.parts.draws.appraisal import Appraisal
from bayeslab.parts.draws.findings import finding_of
from bayeslab.parts.draws.picture import picture_of
from bayeslab.parts.draws.quadrature import Density
from bayeslab.parts.draws.reader import columns_in, read
from bayeslab.parts.draws.sources import target_from
from bayeslab.sketches import checked

LINE, POSITIVE = (-np.inf, np.inf), (0, np.inf)
SHAPES, ESS = {"a": [], "b": []}, 400


def target_of(reference, shapes=SHAPES):
    return target_from(reference, shapes, ESS, np.random.default_rng(0))


@pytest.fixture(scope="module")
def target():
    """Two standard Normals with a correlation of 0.8."""
    density = Density(lambda a, b: -(a**2 - 1.6 * a * b + b**2) / 0.72, a=LINE, b=LINE)
    return target_of(lambda _: density)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def sampled(rng, memory=0.0, draws=4000, chains=1):
    noise = rng.normal(size=(2, chains, draws))
    noise[..., 1:] *= np.sqrt(1 - memory**2)
    a, other = signal.lfilter([1], [1, -memory], noise)
    return {"a": a, "b": 0.8 * a + 0.6 * other}


def told(draws, target):
    appraisal = Appraisal(columns_in(draws, target.shapes), target, ESS)
    if finding := finding_of(appraisal):
        assert checked(picture_of(appraisal, finding.columns))
        return f"{finding.headline} {finding.advice} {finding.detail}"
    return None


def test_samplers_with_just_the_effective_size_asked_for_pass(target, rng):
    for chains in [1, 4, 16] * 15:
        draws = sampled(rng, memory=19 / 21, draws=8000 // chains, chains=chains)
        assert told(draws, target) is None


def test_draws_from_a_grid_and_interleaved_walkers_pass(target, rng):
    assert told({name: x.round(1) for name, x in sampled(rng).items()}, target) is None
    for chains in [32, 500] * 5:
        walkers = sampled(rng, memory=0.95, draws=20_000 // chains, chains=chains)
        assert told({name: x.T.ravel() for name, x in walkers.items()}, target) is None
        assert told(walkers, target) is None


WRONG = {
    "b are too high": lambda a, b, rng: (a, b + 0.5),
    "a are too low": lambda a, b, rng: (a - 0.5, b),
    "too wide": lambda a, b, rng: (1.5 * a, 1.5 * b),
    "too narrow": lambda a, b, rng: (a / 1.5, b / 1.5),
    "dependence is wrong.*should be about 0.80": lambda a, b, rng: (a, rng.permutation(b)),
    "stuck: every draw of a": lambda a, b, rng: (0 * a, b),
    "stuck for long stretches": lambda a, b, rng: (a[:50].repeat(80), b[:50].repeat(80)),
    "same values come up again": lambda a, b, rng: (np.tile(a[:100], 40), np.tile(b[:100], 40)),
    "too few effective draws of a.*R-hat above": lambda a, b, rng: (np.sort(a), b[a.argsort()]),
    "chains disagree": lambda a, b, rng: (
        a.reshape(2, -1) + np.array([[-1], [1]]),
        b.reshape(2, -1),
    ),
}


@pytest.mark.parametrize("words", WRONG)
def test_wrong_draws_are_told_what_is_wrong(target, rng, words):
    a, b = WRONG[words](*(x[0] for x in sampled(rng).values()), rng)
    assert re.search(words, told({"a": a, "b": b}, target))


def test_a_sticky_chain_earns_nothing_when_shuffled_thinned_or_padded(target, rng):
    for _ in range(10):
        sticky = {name: x[0] for name, x in sampled(rng, memory=0.998, draws=20_000).items()}
        order, noise = rng.permutation(20_000), rng.normal(0, 1e-6, 20_000)
        for trick in (
            lambda x: x,
            lambda x: x[order],  # noqa: B023
            lambda x: x[::200],
            lambda x: np.tile(x, 5),
            lambda x: np.tile(x[::200], 200),
            lambda x: np.tile(x[::200], 200)[order] + noise,  # noqa: B023
        ):
            assert told({name: trick(x) for name, x in sticky.items()}, target)


def test_a_fine_grid_excuses_no_error(target, rng):
    draws = sampled(rng, draws=20_000)
    assert told({name: x.round(2) for name, x in draws.items()}, target) is None
    assert "too high" in told({name: (x + 0.25).round(2) for name, x in draws.items()}, target)


def test_a_funnel_is_told_from_independent_quantities(rng):
    def funnel(rng):
        b = rng.normal(size=20_000)
        return {"a": rng.normal(0, np.exp(b)), "b": b}

    target, draws = target_of(funnel), funnel(rng)
    assert told(draws, target) is None
    assert "dependence is wrong" in told(draws | {"b": rng.permutation(draws["b"])}, target)


def test_vectors_and_whole_numbers(rng):
    def sampler(rng, rate=3):
        return {"k": rng.poisson(rate, 10_000), "theta": rng.normal(range(6), 1, (10_000, 6))}

    target = target_of(sampler, {"k": [], "theta": [6]})
    assert told(sampler(rng), target) is None
    assert "k are too high" in told(sampler(rng, rate=4), target)
    draws = sampler(rng)
    draws["theta"][:, 4] -= 0.5
    assert "theta[4] are too low" in told(draws, target)


@pytest.mark.parametrize(
    ("law", "bounds"),
    [
        (stats.norm(1e5, 0.01), LINE),
        (stats.cauchy(3), LINE),
        (stats.gamma(0.5, scale=1e-4), POSITIVE),
        (stats.beta(0.5, 10), (0, 1)),
        (stats.weibull_max(2), (-np.inf, 0)),
    ],
)
def test_quadrature_finds_the_quantiles_at_any_scale(law, bounds):
    target = target_of(lambda _: Density(lambda x: law.logpdf(x), x=bounds), {"x": []})
    assert law.cdf(target.cuts[0]) == approx([0.05, 0.25, 0.5, 0.75, 0.95], abs=5e-4)


def test_a_reference_that_is_not_good_enough_is_refused():
    with pytest.raises(PackError, match="effective size"):
        target_of(lambda rng: sampled(rng, memory=0.99, draws=200))
    with pytest.raises(PackError, match="finite integral"):
        target_of(lambda _: Density(lambda a, b: 0 * a, a=LINE, b=LINE))


def containers(mu, theta):
    """Each holds two chains."""
    import xarray as xr

    columns = {"mu": mu.ravel()} | {f"theta[{j}]": theta[..., j].ravel() for j in range(3)}
    table = pd.DataFrame(columns).assign(chain=np.repeat([0, 1], 20), draw=np.tile(range(20), 2))
    dataset = xr.Dataset({"mu": (("chain", "draw"), mu), "theta": (("chain", "draw", "j"), theta)})
    return [
        {"mu": mu.tolist(), "theta": theta, "other": "ignored"},
        {"mu": mu.T, "theta": theta.swapaxes(0, 1)},
        [{"mu": mu[chain], "theta": theta[chain]} for chain in (0, 1)],
        namedtuple("Run", "theta mu")(theta, mu),
        table,
        table.set_index(["chain", "draw"]),
        dataset.transpose("j", "draw", "chain"),
        xr.DataTree.from_dict({"posterior": dataset}),
    ]


def test_every_container_gives_the_same_draws(rng):
    mu, theta = rng.normal(size=(2, 20)), rng.normal(size=(2, 20, 3))
    for container in containers(mu, theta):
        found = columns_in(container, {"mu": [], "theta": [3]})
        assert np.array_equal(found, [mu, *np.moveaxis(theta, 2, 0)])
    assert columns_in(mu[0], {"mu": []}).shape == (1, 1, 20)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (None, "It is None"),
        ((np.ones(20), np.ones(20)), 'by name, as in {"a": ..., "b": ...}'),
        ({"a": np.ones(20), "log_b": np.ones(20)}, "no draws named b. It has a, log_b"),
        ({"a": np.ones(20), "b": np.ones(21)}, "20 of a, 21 of b"),
        ({"a": 1.0, "b": 2.0}, "a has the shape ()"),
        ({"a": [[1.0] * 20, [1.0] * 9], "b": []}, "as many in each chain"),
        ({"a": [], "b": []}, "only 0 draws"),
    ],
)
def test_unreadable_draws_are_explained(result, words):
    assert words in read(result, [], {"call": False, "shapes": SHAPES})["problem"]
