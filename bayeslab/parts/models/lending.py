"""Draws from the reference's model, which stand in for a wrong model. A model itself can't cross.

The judge sends this module's source to where the reference runs.
"""

from typing import Any

from bayeslab.answers.arguments import store

DRAWS = 2000  # in each of two chains
_drawn: dict[str, Any] = {}


def read(subject: Any, arguments: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    import pymc as pm

    if (call := repr([options, store(arguments)])) not in _drawn:
        model = subject(*arguments)
        trace = pm.sample(DRAWS, chains=2, model=model, random_seed=0, progressbar=False)
        chains = {name: trace.posterior[name].values for name in options["of"]}
        _drawn[call] = {name: each.reshape(-1, *each.shape[2:]) for name, each in chains.items()}
    return {"draws": store(_drawn[call])}
