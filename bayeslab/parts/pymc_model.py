"""A PyMC model, which is judged without sampling. docs/posteriors.md has the method."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from bayeslab.answers.mismatch import Mismatch
from bayeslab.errors import PackError
from bayeslab.parts.called import CalledPart, DrawCase, Recorded, without_generator
from bayeslab.parts.cases import Case, is_raised, raised
from bayeslab.parts.headlined import HeadlinedPart, Shortfall
from bayeslab.parts.models import density, lending
from bayeslab.parts.models.comparison import ModelReading, difference, same_posterior
from bayeslab.parts.models.probes import Probes, possible, probes_of
from bayeslab.parts.reference import Function
from bayeslab.sandbox.wire import Call, Job

FAR = 100  # tolerances


class ModelPart(HeadlinedPart):
    """`model(title, names, cases)`: a function that returns a pymc.Model with these variables."""

    form = "model"
    has_stand_in = True

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        cases: DrawCase,
        points: float = 1,
        edges: Mapping[str, DrawCase] | None = None,
        count: int = 1,
        builds_on: Sequence[str] = (),
        seconds: float = 20,
    ) -> None:
        super().__init__(cases, points, edges, count, builds_on, seconds)
        self.title, self.names = title, list(names)

    def rule(self) -> str:
        return f"The model must name {', '.join(self.names)}. {super().rule()}"

    def guidance(self) -> list[str]:
        return [
            "A model is judged on its log density, without sampling, so any way of writing the"
            " same posterior passes. A named quantity may be a random variable or a"
            " pm.Deterministic. Bring in no more unknowns than the statement has."
        ]

    # Comparing one call.

    def _terms(self, got: Any, want: Probes) -> ModelReading:
        unreadable = f"It should be a pymc.Model whose unknowns are {', '.join(self.names)}."
        try:
            found = msgspec.convert(got, ModelReading)
        except msgspec.ValidationError:
            raise Shortfall(unreadable) from None
        widths = {len(terms or ()) for terms in found.terms if possible(terms)}
        if found.problem or len(found.terms) != len(want.terms) or len(widths) > 1 or 0 in widths:
            raise Shortfall(unreadable, found.problem)
        return found

    def mismatch(self, got: Any, want: Any, case: Case) -> Mismatch | None:
        probes = msgspec.convert(want, Probes)
        try:
            headline = difference(self._terms(got, probes), probes)
        except Shortfall as fault:
            return fault
        return Shortfall(headline) if headline else None

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        if is_raised(got) or is_raised(answer) or "problem" in answer:
            return 0 if got == answer else None
        try:
            found = self._terms(got, msgspec.convert(case.want, Probes))
        except Shortfall:
            return None
        alike = found.terms == answer["terms"] or same_posterior(found.terms, answer["terms"])
        return 0 if alike else None

    # Its key.

    def want(self, function: Function, case: Case) -> Any:
        try:
            with density.interpreted():
                built = function(*without_generator(case))
            return msgspec.to_builtins(
                probes_of(built, self.names, np.random.default_rng(case.seed))
            )
        except density.UnreadableModel as problem:
            raise PackError(f"The reference of {self.id} can't be judged by. {problem}") from None

    def record(self, function: Function, case: Case) -> Recorded:
        try:
            with density.interpreted():
                answer = density.read(function, without_generator(case), _options(case))
        except Exception as failure:
            return Recorded(raised(type(failure).__name__), True, True)
        wrong = bool(self.mismatch(answer, case.want, case))
        near = same_posterior(answer.get("terms", []), case.want["terms"], FAR)
        return Recorded(answer, wrong, not near)

    # Its jobs.

    def jobs(self, cases: Sequence[Case]) -> list[Any]:
        errands = [CalledPart.jobs(self, [case])[0] for case in cases]
        for errand, case in zip(errands, cases, strict=True):
            source = inspect.getsource(density)
            errand.job = replace(errand.job, reader=source, options=_options(case))
        return errands

    def stand_in_job(self, call: Call) -> Job:
        return Job(self.id, [call], reader=inspect.getsource(lending), options={"of": self.names})

    # Its verdict.

    def signature(self, got: Any) -> str:
        return super().signature(got.get("terms", got) if isinstance(got, dict) else got)

    def got_text(self, got: Any, case: Case) -> str:
        try:
            families = self._terms(got, msgspec.convert(case.want, Probes)).families
        except Shortfall:
            return "no model that can be judged"
        return "a model with " + ", ".join(f"{name} ~ {law}" for name, law in families.items())


def _options(case: Case) -> dict[str, Any]:
    return {"points": case.want["points"]}


model = ModelPart
