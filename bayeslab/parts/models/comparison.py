"""Decides whether a model has the reference's posterior, and if not, which term differs."""

from typing import Any

import numpy as np
from msgspec import Struct

from bayeslab.answers.values import Array
from bayeslab.parts.models.probes import Probes, possible

# PyTensor keeps some constants in single precision.
ABSOLUTE, RELATIVE = 1e-4, 1e-6


class ModelReading(Struct):
    """What `density.read` gives."""

    terms: list[list[float] | None] = []
    families: dict[str, str] = {}
    observed: list[str] = []
    potentials: bool = False
    problem: str = ""


def same_posterior(first: list[Any], second: list[Any], slack: float = 1) -> bool:
    """Whether two models' log densities differ by a constant, and rule out the same points."""
    both = list(map(possible, first))
    if both != list(map(possible, second)) or not any(both):
        return False
    found, wanted = (_changes(terms, both).sum(axis=1) for terms in (first, second))
    return not _differing(found, wanted, slack).any()


def difference(got: ModelReading, want: Probes) -> str | None:
    """In words that hold no figure of the case, and no text of the student's."""
    if same_posterior(got.terms, want.terms):
        return None
    if not got.observed and not got.potentials:
        return "It has no likelihood, so the data play no part. Give them with observed=."
    both = [possible(a) and possible(b) for a, b in zip(got.terms, want.terms, strict=True)]
    if not both[0]:
        return _ruled_out(got, want)
    found, wanted = _changes(got.terms, both), _changes(want.terms, both)
    changed = np.array(want.changed)[both]
    if not (total := _differing(found.sum(axis=1), wanted.sum(axis=1))).any():
        return _ruled_out(got, want)
    if got.potentials or wanted.shape[1] != 1 + len(want.observed):
        # A potential may stand for a prior or for a likelihood.
        names = _at_fault(changed[total], want) or want.parents
        return f"Its log density depends on {' and '.join(names)} in the wrong way."
    prior = _differing(found[:, 0], wanted[:, 0])
    priors = [_wrong_prior(name, got, want) for name in _at_fault(changed[prior], want)]
    if prior.any() and not priors:
        priors = ["The priors differ from the statement's, in how they depend on each other."]
    if not _differing(found[:, 1:].sum(axis=1), wanted[:, 1:].sum(axis=1)).any():
        return " ".join([*priors, "The likelihood is right."])
    unmatched = [
        name
        for name, term in zip(want.observed, wanted.T[1:], strict=True)
        if all(_differing(other, term).any() for other in found.T[1:])
    ]
    which = f" of {' and '.join(unmatched)}" * (len(want.observed) > 1 and bool(unmatched))
    priors = priors or ["The priors are right."]
    return " ".join([f"The likelihood{which} differs from the statement's.", *priors])


def _changes(terms: list[Any], kept: list[bool]) -> Array:
    values = np.array([term for term, keep in zip(terms, kept, strict=True) if keep])
    return np.asarray(values - values[0])


def _differing(found: Array, wanted: Array, slack: float = 1) -> Any:
    return ~(np.abs(found - wanted) <= slack * (ABSOLUTE + RELATIVE * np.abs(wanted)))


def _at_fault(changed: Any, want: Probes) -> list[str]:
    """A wrong prior shows when its own quantity changes, and when one of its parents does."""
    suspects = [name for name in want.parents if name in changed]
    return [name for name in suspects if not any(name in want.parents[s] for s in suspects)]


def _wrong_prior(name: str, got: ModelReading, want: Probes) -> str:
    if (family := want.families.get(name)) and family == got.families.get(name):
        return f"The prior of {name} is of the right family, but its parameters are wrong."
    return f"The prior of {name} differs from the statement's."


def _ruled_out(got: ModelReading, want: Probes) -> str:
    pairs = list(zip(got.terms, want.terms, want.changed, strict=True))
    if lost := [found for found, wanted, _ in pairs if wanted and not possible(found)]:
        if not lost[0]:
            derived = " and ".join(name for name in want.parents if name not in got.families)
            return f"As you compute it, {derived} can't take all the values that it should."
        term = "The likelihood" if np.isfinite(lost[0][0]) else "A prior"
        return f"{term} rules out values that the statement's model allows. Check the ranges."
    name = next(name for found, wanted, name in pairs if possible(found) and not wanted)
    return f"The prior of {name} allows values that the statement's model rules out."
