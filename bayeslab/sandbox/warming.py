"""Runs typical code in the template, so that no fork pays for a library's first use.

First calls load backends and fonts, fill caches and specialise bytecode. In a fork each of those
writes also costs a copied page.
"""

from contextlib import suppress

import numpy as np

from bayeslab.answers.arguments import GENERATOR, store
from bayeslab.sandbox import child, wire
from bayeslab.sandbox.libraries import PYMC_SAMPLING
from bayeslab.sandbox.loading import load
from bayeslab.sandbox.runner import Runner

SAMPLE = """
import numpy as np
given = 2

def arrays(x, rng):
    table = np.outer(x, rng.normal(size=3)) + rng.random(3)
    solved = np.linalg.solve(table.T @ table + np.eye(3), table.T @ x)
    return np.exp(solved - solved.max()).cumsum() / np.mean(np.log(np.linspace(1, 2, 9)))

def distributions(x, rng):
    from scipy import special, stats
    logs = stats.binom.logpmf(2, 5, x) + stats.beta.logpdf(x, 2, 3) + stats.norm.logpdf(x)
    return special.logsumexp(logs), stats.binom.sf(2, 5, 0.5), stats.gamma.ppf(0.5, 2)

def figure(x, rng):
    import matplotlib.pyplot as plt
    _, axes = plt.subplots()
    plt.plot(x, x, "o-", label="line")
    axes.scatter(x, x, label="dots")
    axes.axvline(0.5, color="grey", linestyle="--")
    axes.set(xlabel="x", ylabel="y")
    plt.legend()
"""
MODEL = """
import numpy as np, pymc as pm
with pm.Model() as model:
    centre, spread = pm.Normal("centre", 0, 5), pm.HalfCauchy("spread", 5)
    effects = pm.Deterministic("effects", centre + spread * pm.Normal("z", 0, 1, shape=3))
    pm.Normal("y", effects, np.ones(3), observed=np.zeros(3))
    pm.Bernoulli("b", logit_p=centre + np.eye(3) @ effects, observed=np.ones(3, int))
"""
FIRST_USES = {
    "pymc": f"{MODEL}model.compile_logp()(model.initial_point())",
    PYMC_SAMPLING: f"{MODEL}pm.sample(5, tune=5, chains=2, model=model, random_seed=0)",
    "pandas": """
import io, pandas as pd
table = pd.read_csv(io.StringIO("a,b\\nx,1.5\\ny,2"))
repr(table.groupby("a").b.mean()), repr(table.describe())
""",
}
NAMES = ("arrays", "distributions", "figure")


def warm_up(modules: list[str], thoroughly: bool) -> None:
    """For a single check, only what must happen before confinement, such as loading fonts."""
    for name in filter(FIRST_USES.get, modules) if thoroughly else ():
        with suppress(Exception):  # it may not be installed
            exec(FIRST_USES[name], {})
    runner = Runner({"__name__": "sample"}, child.reseed)
    call = wire.Call([store(np.array([0.2, 0.5, 0.7])), GENERATOR], seed=0)
    jobs = [wire.Job("figure", [call], "drawing")] * ("matplotlib.pyplot" in modules)
    if thoroughly and "scipy.stats" in modules:
        jobs += [wire.Job(name, [call] * 5) for name in ("arrays", "distributions")]
    for _ in range(3 if thoroughly else 1):
        request = wire.Load([(SAMPLE, 0)], {"given": 1}, ["given"], functions=dict.fromkeys(NAMES))
        wire.frame(load(runner, request, lambda _: None))
        for job in jobs:
            wire.frame(wire.Reply(runner.run(job)))
