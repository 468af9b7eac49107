"""Runs typical code in the template, so that no fork pays for a library's first use.

First calls load backends and fonts, fill caches and specialise bytecode. In a fork each of those
writes also costs a copied page.
"""

import numpy as np

from bayeslab.answers.arguments import GENERATOR, store
from bayeslab.sandbox import child, wire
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


def warm_up(modules: list[str], thoroughly: bool) -> None:
    """For a single check, only what must happen before confinement: loading fonts."""
    runner = Runner({"__name__": "sample"}, child.reseed)
    call = wire.Call([store(np.array([0.2, 0.5, 0.7])), GENERATOR], seed=0)
    jobs = [wire.Job("figure", [call], "drawing")] * ("matplotlib.pyplot" in modules)
    if thoroughly and "scipy.stats" in modules:
        jobs += [wire.Job(name, [call] * 5) for name in ("arrays", "distributions")]
    for _ in range(3 if thoroughly else 1):
        wire.frame(load(runner, wire.Load([(SAMPLE, 0)], {"given": 1}, ["given"]), lambda _: None))
        for job in jobs:
            wire.frame(wire.Reply(runner.run(job)))
