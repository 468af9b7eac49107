"""From evidence to a grade for each part. Nothing here runs a student's code."""

import traceback
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bayeslab.errors import PackError
from bayeslab.judge.grader import Grader
from bayeslab.parts.base import Attempt, Grade, Part
from bayeslab.sandbox.origins import Origins
from bayeslab.sandbox.session import Evidence
from bayeslab.sandbox.statements import statements_in
from bayeslab.sandbox.wire import Outcome
from bayeslab.work import Cell, Work

GRADER_FAULT = "The grader failed on this part. That is our fault, and no points are lost by it."


@dataclass
class GradingRun:
    """One piece of work on one exercise. `work` is None for the live names of a notebook."""

    grader: Grader
    work: Work | None
    variant: int
    later: Collection[str] = ()  # parts to leave unjudged
    typed: Work | None = None  # the cells that a notebook's kernel has run
    modules: Sequence[Cell] = ()  # the code of the student's other files

    @property
    def code(self) -> Work:
        return self.work or self.typed or Work([])

    @cached_property
    def origins(self) -> Origins:
        return Origins(each for cell in self.code.cells for each in statements_in(*cell))

    @cached_property
    def parts(self) -> dict[str, Part]:
        return self.grader.parts(self.variant)

    @cached_property
    def numbers(self) -> dict[str, Any]:
        return self.grader.numbers(self.variant)

    def on_other_numbers(self, evidence: Evidence) -> bool:
        key = self.grader.key
        header = self.work.headers.get(key.exercise) if self.work else None
        if header and header.variant != self.variant:
            return True
        in_file = key.variants[self.variant].numbers | evidence.other_numbers
        return bool(evidence.other_numbers) and any(
            _listed(variant.numbers) == _listed(in_file) for variant in key.variants.values()
        )

    def outcomes(self, part: Part, evidence: Evidence) -> list[Outcome]:
        if part.reads_variable:
            return [part.reading(evidence.variables[part.id], self.work)]
        return evidence.outcomes[part.id]


def judge(run: GradingRun, evidence: Evidence) -> dict[str, Grade]:
    """A grade for every part, in the stub's order."""
    grades = {name: Grade(0, "Running…", status="pending") for name in run.later}

    def grade_of(name: str) -> Grade:
        if name not in grades:
            grades[name] = judge_part(run, name, evidence, lambda other: grade_of(other).mistake)
        return grades[name]

    return {name: grade_of(name) for name in run.parts}


def judge_part(
    run: GradingRun, name: str, evidence: Evidence, mistake_in: Any = lambda part: None
) -> Grade:
    grader, part = run.grader, run.parts[name]
    outcomes = run.outcomes(part, evidence)
    if outcomes and all(is_absent(outcome, name) for outcome in outcomes):
        return Grade(0, fault=outcomes[0].fault, status="not_attempted")
    attempt = Attempt(
        grader.key_of(name),
        outcomes,
        mistake_in,
        grader.key.answers.get(run.variant, {}).get(name),
        grader.key.variants[run.variant].options.get(name, []),
        run.numbers,
        run.on_other_numbers(evidence) and name in grader.depends_on_variant,
    )
    try:
        # Wrong answers overflow in graders' arithmetic. That is no news, and no error.
        with np.errstate(all="ignore"):
            return part.judge(attempt)
    except Exception as error:
        return Grade(0, f"{GRADER_FAULT} ({_whereabouts(error)})", status="grader_error")


def _whereabouts(error: Exception) -> str:
    """Where the author should look. The error's own text could hold a hidden case."""
    if isinstance(error, PackError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    packs = [f for f in frames if Path(f.filename).parent.name in ("graders", "reference")]
    frame = (packs or frames)[-1]
    return f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"


def is_absent(outcome: Outcome, part: str) -> bool:
    fault = outcome.fault
    if fault is None:
        return False
    return fault.cause == "missing" or (fault.cause == "unwritten" and fault.function == part)


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _listed(entry) for name, entry in value.items()}
    return [_listed(entry) for entry in value] if isinstance(value, list | tuple) else value
