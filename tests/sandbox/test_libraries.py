"""Sampling libraries, called as their manuals say, under the sandbox's guards."""

import shutil
from contextlib import closing
from importlib.util import find_spec

import pytest

from bayeslab.judge.pool import JudgePool, Task
from bayeslab.keys import Keyring
from bayeslab.pack import Library
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import libraries_named_in
from support_judge import RIGHT, unpassed
from support_sandbox import require, value_of

STILL_CONFINED = """
import socket
for forbidden in (os.fork, socket.socket, lambda: open({secret!r})):
    try:
        forbidden()
    except PermissionError:
        continue
    raise AssertionError(forbidden)
"""
PYMC = """
import pymc as pm
with pm.Model():
    pm.Normal("y", pm.Normal("mu", 0, 10), 1, observed=[3.0] * 9)
    draws = pm.sample(100, tune=100, cores=4).posterior["mu"].values
assert draws.shape == (4, 100)
"""
NUMPYRO = """
import jax, numpyro, numpyro.distributions as d
from numpyro.infer import MCMC, NUTS
def model():
    numpyro.sample("y", d.Normal(numpyro.sample("mu", d.Normal(0, 10)), 1 / 3), obs=3.0)
chain = MCMC(NUTS(model), num_warmup=100, num_samples=200)
chain.run(jax.random.PRNGKey(0))
draws = chain.get_samples()["mu"]
"""
EMCEE = """
import emcee, multiprocessing, numpy as np
with multiprocessing.Pool() as pool:
    sampler = emcee.EnsembleSampler(8, 1, lambda mu: -4.5 * (mu[0] - 3) ** 2, pool=pool)
    sampler.run_mcmc(np.random.randn(8, 1), 300)
draws = sampler.get_chain(discard=100)
"""


@pytest.mark.parametrize(
    ("library", "code", "runs"),
    [
        ("pymc", PYMC, 2),
        ("numpyro", NUMPYRO, 1),
        ("emcee", EMCEE, 2),
    ],  # NumPyro has no default seed
    ids=["pymc", "numpyro", "emcee"],
)
def test_a_sampler_runs_confined_and_repeats(library, code, runs, tmp_path):
    require(find_spec(library), f"{library} is not installed")
    (secret := tmp_path / "secret").touch()
    body = f"{code}{STILL_CONFINED.format(secret=str(secret))}return float(draws.mean())"
    with closing(Sandbox(libraries_named_in(code), [tmp_path], own_code=False)) as sandbox:
        require(sandbox.mode != "none", "this machine can't confine")
        [mean] = {value_of(sandbox, body, seconds=120) for _ in range(runs)}
    assert mean == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize(
    ("code", "preloaded"),
    [
        ("import matplotlib.pyplot as plt\nx = 1", []),
        ("import matplotlib.pyplot as plt\nplt.show()", ["matplotlib.pyplot"]),
        ("from matplotlib import pyplot as p", ["matplotlib.pyplot"]),
        ("import numpy, pandas as pd\ntable.plot()", ["matplotlib.pyplot", "pandas"]),
        ("import pymc as pm  # not jax", ["pymc"]),
        ("def f():\n    import pymc\n    pymc.sample()", ["pymc", "pymc.sampling"]),
    ],
)
def test_only_what_a_file_uses_is_preloaded(code, preloaded):
    assert libraries_named_in(code) == preloaded


def test_a_declared_library_that_is_missing_is_ours_to_install(coin_pack, tmp_path):
    pack = shutil.copytree(coin_pack, tmp_path / "pack")
    stub = pack / "exercises" / "coin.py"
    stub.write_text(stub.read_text().replace("minutes =", 'requires = ["numpy>=99"]\nminutes ='))
    keyring = Keyring(Library.open([pack]), b"secret", tmp_path / "private", range(2))
    with JudgePool(keyring, [], jobs=1) as pool:
        result = pool.submit(Task("coin", "a.py", RIGHT.encode(), 1)).result()
    assert set(unpassed(result).values()) == {"grader_error"}
    assert "pip install 'numpy>=99'" in pool.faults["coin"]
