"""A PyMC model's log density, as a function of the quantities that a statement names.

The judge sends this module's source to where the student's code runs, so it imports nothing of
bayeslab's. PyMC is imported only once there is a model to read.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np

NEWTON_STEPS = 40
HALVINGS = 12
REACHED = 1e-10  # relative to the size of the value
DIFFERENCE = 1e-5


class UnreadableModel(Exception):
    pass


def read(subject: Any, arguments: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    """The log prior and log likelihoods at each of the case's points, or what is wrong."""
    model = subject(*arguments)
    if model is ...:
        return {"unwritten": True}
    try:
        return terms_of(model, options["points"])
    except UnreadableModel as problem:
        return {"problem": str(problem)}


def terms_of(model: Any, points: list[dict[str, Any]]) -> dict[str, Any]:
    if not hasattr(model, "free_RVs"):
        found = "None" if model is None else f"of type {type(model).__name__[:60]}"
        raise UnreadableModel(f"It is {found}. Return the pymc.Model itself.")
    with interpreted():
        density = NamedDensity(model, list(points[0]))
        density.require_shapes(points[0])
        terms = [density.at(point) for point in points]
    return {
        "terms": terms,
        "families": {rv.name: _family(rv) for rv in model.basic_RVs},
        "observed": [rv.name for rv in model.observed_RVs],
        "potentials": bool(model.potentials),
    }


@contextmanager
def interpreted() -> Iterator[None]:
    """Compiling a graph takes far longer than evaluating it a few hundred times in Python."""
    import pytensor

    flags = pytensor.config.change_flags(cxx="", mode="FAST_COMPILE", traceback__limit=0)
    with flags, np.errstate(all="ignore"):
        yield


class NamedDensity:
    """Named random variables are set directly. The others are *solved for*, on PyMC's unbounded
    scale, so that named deterministic variables take the wanted values."""

    def __init__(self, model: Any, names: list[str], *, solve_all: bool = False) -> None:
        if missing := [name for name in names if name not in model.named_vars]:
            raise UnreadableModel(
                f"It has no variable named {missing[0]}. It has"
                f" {', '.join(list(model.named_vars)[:12]) or 'none'}. A quantity that you compute"
                " from others gets its name from pm.Deterministic."
            )
        if observed := [name for name in names if model[name] in model.observed_RVs]:
            raise UnreadableModel(f"{observed[0]} is unknown, and your model has it as observed.")
        self.model, self.names = model, names
        needed = upstream([*(model[n] for n in names), *model.observed_RVs, *model.potentials])
        free = [rv for rv in model.free_RVs if rv in needed]  # the rest integrate to 1
        self.direct = [rv for rv in free if rv.name in names and not solve_all]
        self.solved = [rv for rv in free if rv not in self.direct]
        self.derived = [name for name in names if model[name] not in self.direct]
        start = model.initial_point(random_seed=0)
        self.starts = [start[model.rvs_to_values[rv].name] for rv in self.solved]
        self.start = _flat(self.starts)
        self._compile(free, start)

    def _compile(self, free: list[Any], start: dict[str, Any]) -> None:
        import pytensor.tensor as pt

        model = self.model
        inputs = [model.rvs_to_values[rv] for rv in self.direct + self.solved]
        named = model.replace_rvs_by_values([model[name] for name in self.names])
        found = _function(inputs, named)(*(start[value.name] for value in inputs))
        self.shapes = {name: value.shape for name, value in zip(self.names, found, strict=True)}
        plain = {rv: rv.type() for rv in self.direct}
        inputs[: len(plain)] = plain.values()
        # A transform bounds a variable even where its distribution does not.
        images = [
            transform.forward(value, *rv.owner.inputs)
            for rv, value in plain.items()
            if (transform := model.rvs_to_transforms.get(rv))
        ]
        with (
            patch.dict(model.rvs_to_values, plain),
            patch.dict(model.rvs_to_transforms, dict.fromkeys(plain)),
        ):
            derived = model.replace_rvs_by_values([model[name] for name in self.derived])
            bounds = [pt.sum(0 * image) for image in model.replace_rvs_by_values(images)]
            factors = model.logp([*free, *model.observed_RVs, *model.potentials], sum=False)
        self._derived = _function(inputs, derived)
        self._factors, self._priors = _function(inputs, bounds + factors), len(bounds) + len(free)

    def require_shapes(self, point: dict[str, Any]) -> None:
        for name, value in point.items():
            if (size := int(np.prod(self.shapes[name]))) != np.size(value):
                raise UnreadableModel(
                    f"{name} holds {size} number(s), and should hold {np.size(value)}."
                )

    def at(self, point: dict[str, Any]) -> list[float] | None:
        """The log prior and each log likelihood. None if the quantities can't take these values."""
        direct = [
            np.reshape(point[rv.name], self.shapes[rv.name]).astype(rv.dtype) for rv in self.direct
        ]
        wanted = _flat([point[name] for name in self.derived])
        if (unknowns := self._solution(direct, wanted)) is None:
            return None
        prior, *likelihoods = self.terms(direct, unknowns)
        if unknowns.size:
            stretches = np.linalg.svd(self._slopes(direct, unknowns), compute_uv=False)
            if stretches.size < unknowns.size:
                extra = ", ".join(rv.name for rv in self.solved)
                raise UnreadableModel(
                    f"{', '.join(self.names)} do not settle the values of {extra}."
                    " Write the model with no more unknowns than the statement has."
                )
            prior -= float(np.log(stretches).sum())
        return [prior, *likelihoods]

    def terms(self, direct: list[Any], unknowns: Any) -> list[float]:
        from pymc.logprob.utils import ParameterValueError

        try:
            sums = [float(np.sum(term)) for term in self._factors(*direct, *self._split(unknowns))]
        except ParameterValueError:
            return [-np.inf]
        return [sum(sums[: self._priors], 0.0), *sums[self._priors :]]

    def derived_at(self, direct: list[Any], unknowns: Any) -> list[Any]:
        return list(self._derived(*direct, *self._split(unknowns)))

    def _split(self, unknowns: Any) -> Iterator[Any]:
        for start in self.starts:
            values, unknowns = unknowns[: start.size], unknowns[start.size :]
            yield values.reshape(start.shape).astype(start.dtype)

    def _slopes(self, direct: list[Any], unknowns: Any) -> Any:
        columns = [
            _flat(self.derived_at(direct, unknowns + nudge))
            - _flat(self.derived_at(direct, unknowns - nudge))
            for nudge in DIFFERENCE * np.eye(unknowns.size)
        ]
        return np.transpose(columns) / (2 * DIFFERENCE)

    def _solution(self, direct: list[Any], wanted: Any) -> Any:
        """By Newton's method, which takes one step for a model that is simply not centred."""

        def miss(unknowns: Any) -> Any:
            return wanted - _flat(self.derived_at(direct, unknowns))

        unknowns = self.start + 0.1  # off the kink of abs(x)
        gap = miss(unknowns)
        for _ in range(NEWTON_STEPS):
            if np.all(np.abs(gap) <= REACHED * (np.abs(wanted) + 1)):
                return unknowns
            if not unknowns.size or not np.isfinite(slopes := self._slopes(direct, unknowns)).all():
                break
            step = np.linalg.lstsq(slopes, gap, rcond=None)[0]
            tries = (unknowns + step / 2**halvings for halvings in range(HALVINGS))
            closer = (x for x in tries if np.linalg.norm(miss(x)) < 0.9999 * np.linalg.norm(gap))
            if (unknowns := next(closer, None)) is None:
                break
            gap = miss(unknowns)
        return None


def upstream(variables: list[Any]) -> set[Any]:
    """These, and all that they are computed from. PyTensor's own walk moves between versions."""
    seen, waiting = set(), list(variables)
    while waiting:
        if (variable := waiting.pop()) not in seen:
            seen.add(variable)
            waiting += variable.owner.inputs if variable.owner else []
    return seen


def _function(inputs: list[Any], outputs: list[Any]) -> Any:
    import pytensor
    from pytensor.compile.mode import Mode

    mode = Mode(linker="py", optimizer=None)
    return pytensor.function(inputs, outputs, mode=mode, on_unused_input="ignore")


def _flat(arrays: list[Any]) -> Any:
    return np.concatenate([np.empty(0), *map(np.ravel, arrays)])


def _family(rv: Any) -> str:
    return str(getattr(rv.owner.op, "_print_name", [""])[0])[:40]
