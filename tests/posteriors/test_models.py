"""Equivalent ways to write a PyMC model pass, and a wrong one is told which term differs."""

import re

import msgspec
import numpy as np
import pytest

from bayeslab.answers.arguments import store
from bayeslab.parts.models.comparison import ModelReading, difference
from bayeslab.parts.models.density import read
from bayeslab.parts.models.probes import probes_of
from bayeslab.sandbox.loans import Loans
from bayeslab.sandbox.stand_ins import stand_in
from bayeslab.sandbox.wire import Result

pytestmark = pytest.mark.filterwarnings("ignore")  # PyMC's own, on import and in its graphs

Y = np.array([28.0, 8, -3, 7, -1, 1, 18, 12])
SIGMA = np.array([15.0, 10, 16, 11, 9, 11, 10, 18])
CENTRED = {
    "mu": "pm.Normal('mu', 0, 5)",
    "tau": "pm.HalfCauchy('tau', 5)",
    "theta": "pm.Normal('theta', mu, tau, shape=8)",
    "data": "pm.Normal('y', theta, SIGMA, observed=Y)",
}
NOT_CENTRED = {"theta": "pm.Deterministic('theta', mu + tau * pm.Normal('z', shape=8))"}


def model_of(lines):
    import pymc as pm

    names = {"pm": pm, "np": np, "Y": Y, "SIGMA": SIGMA}
    with pm.Model(coords={"school": list("ABCDEFGH")}) as model:
        for name, line in lines.items():
            names[name] = eval(line, names)
    return model


def verdict(lines, probes):
    found = read(model_of, [lines], {"points": probes.points})
    return found.get("problem") or difference(msgspec.convert(found, ModelReading), probes)


@pytest.fixture(scope="module")
def probes():
    return probes_of(model_of(CENTRED), ["mu", "tau", "theta"], np.random.default_rng(0))


RIGHT = {
    "not centred": NOT_CENTRED,
    "nothing direct": NOT_CENTRED
    | {
        "mu": "pm.Deterministic('mu', 5 * pm.Normal('m'))",
        "tau": "pm.Deterministic('tau', 5 * pm.math.tan(pm.Uniform('u', 0, np.pi / 2)))",
    },
    "folded": {"tau": "pm.Deterministic('tau', abs(pm.Cauchy('c', 0, 5)))"},
    "other families": {
        "mu": "pm.Normal('mu', 0, tau=1 / 25, shape=1)",
        "tau": "pm.HalfStudentT('tau', nu=1, sigma=5)",
        "theta": "pm.Normal('theta', mu, tau, dims='school', initval=Y)",
        "data": "pm.MvNormal('y', theta, np.diag(SIGMA**2), observed=pm.Data('d', Y))",
    },
    "truncated": {"tau": "pm.Truncated('tau', pm.Cauchy.dist(0, 5), lower=0)"},
    "bounded by a transform": NOT_CENTRED
    | {
        "tau": "pm.Cauchy('tau', 0, 5, initval=1, "
        "default_transform=pm.distributions.transforms.log)"
    },
    "a potential": {"data": "pm.Potential('fit', -(((Y - theta) / SIGMA) ** 2).sum() / 2)"},
    "a loop and a forecast": {
        "theta": "pm.Deterministic('theta', "
        "pm.math.stack([pm.Normal(f't{j}', mu, tau) for j in range(8)]))",
        "new": "pm.Normal('new_school', mu, tau)",
    },
}


@pytest.mark.parametrize("changes", RIGHT.values(), ids=RIGHT)
def test_equivalent_models_pass(probes, changes):
    assert verdict(CENTRED | changes, probes) is None


WRONG = [
    ({"mu": "pm.Normal('mu', 0, 5.1)"}, "prior of mu is of the right family.*likelihood is right"),
    (NOT_CENTRED | {"tau": "pm.HalfNormal('tau', 5)"}, "^The prior of tau differs[^.]*. The l"),
    ({"theta": "pm.Normal('theta', mu, tau=tau, shape=8)"}, "^The prior of theta [^.]*. The like"),
    ({"theta": "pm.Deterministic('theta', mu + pm.Normal('z', shape=8))"}, "^The prior of theta"),
    (NOT_CENTRED | {"data": "pm.Normal('y', theta, SIGMA**2, observed=Y)"}, "^The lik.*are right"),
    (NOT_CENTRED | {"tau": "pm.Cauchy('tau', 0, 5)"}, "prior of tau allows values"),
    ({"data": "pm.Normal('y', theta, SIGMA, shape=8)"}, "no likelihood"),
    ({"data": "pm.Potential('fit', -((Y - theta) ** 2).sum())"}, "depends on theta in the wrong"),
    ({"theta": "pm.Deterministic('theta', mu * np.ones(8))"}, "theta can't take all the values"),
    ({"theta": "pm.Normal('theta', mu, tau)"}, "theta holds 1 number"),
    ({"theta": "mu + tau * pm.Normal('z', shape=8)"}, "no variable named theta"),
    ({"tau": "pm.Deterministic('tau', pm.HalfNormal('a') * pm.Gamma('b', 1, 1))"}, "settle"),
]


@pytest.mark.parametrize(("changes", "told"), WRONG)
def test_a_wrong_model_is_told_what_differs(probes, changes, told):
    assert re.search(told, verdict(CENTRED | changes, probes))


def test_a_result_that_is_no_model(probes):
    assert "Return the pymc.Model" in read(lambda: None, [], {"points": probes.points})["problem"]


def test_probabilities_that_sum_to_one_may_be_written_either_way():
    data = "pm.Multinomial('k', 10, p, observed=[2, 3, 5])"
    reference = model_of({"p": "pm.Dirichlet('p', [1, 2, 3])", "data": data})
    probes = probes_of(reference, ["p"], np.random.default_rng(0))
    sticks = {
        "a": "pm.Beta('a', 1, 5)",
        "b": "pm.Beta('b', 2, 3)",
        "p": "pm.Deterministic('p', pm.math.stack([a, (1 - a) * b, (1 - a) * (1 - b)]))",
        "data": data,
    }
    assert verdict(sticks, probes) is None
    assert "prior of p" in verdict(sticks | {"b": "pm.Beta('b', 3, 3)"}, probes)


def test_the_wrong_one_of_two_likelihoods_is_named():
    lines = {
        "rate": "pm.Gamma('rate', 2, 1)",
        "counts": "pm.Poisson('counts', rate, observed=[1, 4])",
        "waits": "pm.Exponential('waits', rate, observed=[0.5, 0.2])",
    }
    probes = probes_of(model_of(lines), ["rate"], np.random.default_rng(0))
    wrong = lines | {"waits": "pm.Exponential('w', scale=rate, observed=[0.5, 0.2])"}
    assert verdict(wrong, probes).startswith("The likelihood of waits differs")


def test_the_stand_in_for_a_model_gives_the_references_draws_in_their_pairs():
    import pymc as pm

    draws = {"a": np.arange(500.0), "b": np.arange(1000.0).reshape(500, 2)}
    model = stand_in("m", None, [], Loans(lambda _: Result({"draws": store(draws)})))()
    a, b = pm.draw([model["a"], model["b"]], 300, random_seed=0, mode="FAST_COMPILE")
    assert (b[:, 0] == 2 * a).all()
    assert a.mean() == pytest.approx(250, abs=30)
