"""Draws from a posterior, by any sampler. docs/posteriors.md has the method."""

import hashlib
import inspect
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bayeslab.answers import Expected
from bayeslab.answers.arguments import restore
from bayeslab.errors import PackError
from bayeslab.parts.base import OTHER_NUMBERS, Attempt, Grade, Materials, Trial, generator
from bayeslab.parts.called import CalledPart, DrawCase, Findings, Recorded
from bayeslab.parts.case_building import CaseBuilder
from bayeslab.parts.cases import ORDINARY, Alternative, Case, PartKey, is_raised, raised
from bayeslab.parts.draws import reader
from bayeslab.parts.draws.appraisal import Appraisal, Signature
from bayeslab.parts.draws.findings import finding_of
from bayeslab.parts.draws.picture import picture_of
from bayeslab.parts.draws.sources import target_from
from bayeslab.parts.draws.target import Target
from bayeslab.parts.headlined import HeadlinedPart, Shortfall
from bayeslab.parts.reference import Function, call_by_name
from bayeslab.sandbox.wire import Call, Job, Outcome

LEAST_ESS = 400  # below this the method's approximations have not been measured
ROUNDED_DOWN = 0.99  # of the draws asked for, which may not divide among the chains


class _Reading(Struct, frozen=True):
    values: bytes = b""
    shape: tuple[int, int, int] = (0, 0, 0)
    draws: int = 0
    problem: str = ""


class ChainPart(HeadlinedPart):
    """`chain(title, names, cases)`: a function that returns draws of the named quantities.

    With no `cases` it is a variable that holds them.
    """

    form = "chain"
    slow = True

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        cases: DrawCase | None = None,
        ess: int = LEAST_ESS,
        points: float = 1,
        count: int = 1,
        builds_on: Sequence[str] = (),
        seconds: float = 60,
    ) -> None:
        if ess < LEAST_ESS:
            raise ValueError(f"ess must be {LEAST_ESS} or more")
        super().__init__(cases or (lambda _: {}), points, None, count, builds_on, seconds)
        self.title, self.ess, self.shapes = title, ess, shapes_in(names)
        self.written_as = "function" if cases else "variable"  # type: ignore[misc]

    @property
    def has_stand_in(self) -> bool:
        return self.written_as == "function"

    def rule(self) -> str:
        limit = f" Time limit: {self.seconds:g}s." * (self.written_as == "function")
        return f"Needs an effective sample size of {self.ess:,} for {self._listed}.{limit}"

    def guidance(self) -> list[str]:
        return [
            "Draws are judged on the posterior that they follow, so any right sampler passes. Give"
            " them by name, in the order drawn: a dict of arrays, with a row for each chain if you"
            " run several, a DataFrame or ArviZ's object. The effective sample size, in the bulk"
            " and in the tails, is that of all your chains together."
        ]

    @property
    def _listed(self) -> str:
        *others, last = self.shapes
        return f"{', '.join(others)} and {last}" if others else last

    # Comparing one call.

    def appraisal(self, got: Any, want: bytes, case: Case) -> Appraisal:
        unreadable = f"It should give the draws of {self._listed}, by name."
        try:
            reading = msgspec.convert(got, _Reading)
        except msgspec.ValidationError:
            raise Shortfall(unreadable) from None
        if reading.problem:
            raise Shortfall(unreadable, reading.problem)
        columns, chains, length = reading.shape
        fits = columns == sum(int(np.prod(shape)) for shape in self.shapes.values())
        fits &= chains > 0 and length >= reader.SHORTEST_CHAIN
        if not fits or len(reading.values) != 8 * columns * chains * length:
            raise Shortfall(unreadable)
        if reading.draws < ROUNDED_DOWN * (asked := case.arguments.get("draws", 0)):
            detail = f"It gives {reading.draws:,} draws, and should give {asked:,}."
            raise Shortfall("It gives fewer draws than it is asked for.", detail)
        if not np.isfinite(np.frombuffer(reading.values, "<f8")).all():
            raise Shortfall(
                "The draws hold NaN or an infinite value, so the sampler has broken down."
            )
        return _appraised(reading, want, self.ess)

    def mismatch(self, got: Any, want: Any, case: Case) -> Shortfall | None:
        try:
            finding = finding_of(self.appraisal(got, want, case))
        except Shortfall as fault:
            return fault
        return Shortfall(finding.headline, finding.detail, finding.advice) if finding else None

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        if is_raised(got) or is_raised(answer):
            return 0 if got == answer else None
        try:
            return self.appraisal(got, case.want, case).distance(_signature(answer))
        except Shortfall:
            return None

    def tells_apart(self, is_wrong: bool, was_wrong: bool, answer: Any) -> bool:
        return is_wrong and answer is not None

    # Its key.

    def truth(self, materials: Materials) -> Function:
        declared = materials.reference.having("expects", self.id)
        return declared[0] if declared else super().truth(materials)

    def target(self, truth: Function, values: Mapping[str, Any], seed: str) -> bytes:
        def reference(rng: np.random.Generator) -> Any:
            return call_by_name(truth, {**values, "rng": rng})

        return msgspec.msgpack.encode(
            target_from(reference, self.shapes, self.ess, generator(seed))
        )

    def builder(self, materials: Materials, seed: str) -> CaseBuilder:
        return _ChainCases(self, materials, seed)

    def build(self, materials: Materials, seed: str, kept: Sequence[Case] = ()) -> PartKey:
        if not self._is_personal(materials):
            return super().build(materials, seed, kept)
        if materials.reference.having("mistake", self.id):
            raise PackError(f"{self.id} depends on own numbers, so it can have no @mistake.")
        return PartKey([Case(ORDINARY, {}, 0, 0, None)])

    def _is_personal(self, materials: Materials) -> bool:
        if self.written_as == "function":
            return False
        takes = set(inspect.signature(self.truth(materials)).parameters)
        return bool(materials.own_files or takes & set(materials.numbers))

    def expected(self, materials: Materials, options: list[str]) -> Expected | None:
        if not self._is_personal(materials):
            return None
        return Expected(self.target(self.truth(materials), materials.numbers, self.id))

    def call(self, function: Function, case: Case) -> Any:
        arguments = restore(list(case.arguments.values()), np.random.default_rng(case.seed))
        return reader.read(function, arguments, {"call": True, "shapes": self.shapes})

    def record(self, function: Function, case: Case) -> Recorded:
        try:
            got = self.call(function, replace(case, seed=case.seed + 1))
            appraisal = self.appraisal(got, case.want, case)
        except Shortfall:
            return Recorded(None, True, True)
        except Exception as failure:
            return Recorded(raised(type(failure).__name__), True, True)
        signature = msgspec.to_builtins(appraisal.signature())
        return Recorded(signature, not appraisal.passes, appraisal.fails_clearly())

    def apart(self, one: Recorded, other: Recorded, case: Case) -> bool:
        return True  # another case would cost every student another run

    # Its jobs.

    def job(self, calls: list[Call]) -> Job:
        options = {"call": self.written_as == "function", "shapes": self.shapes}
        return Job(self.id, calls, reader=inspect.getsource(reader), options=options)

    def jobs(self, cases: Sequence[Case]) -> list[Any]:
        """One for each case, since a reply has room for only so many draws."""
        return [errand for case in cases for errand in CalledPart.jobs(self, [case])]

    def probes(self, practice: PartKey) -> list[Case]:
        """A variable costs nothing to read twice, and a sampler would run twice."""
        shown = [case for case in practice.cases if case.want]
        return shown if self.written_as == "variable" else []

    # Its verdict.

    def judge(self, attempt: Attempt) -> Grade:
        case = attempt.key.cases[0]
        if case.want:
            return super().judge(attempt)
        if attempt.other_numbers:
            return Grade(0, OTHER_NUMBERS, status="pending")
        if attempt.expected:
            own = PartKey([replace(case, want=attempt.expected.right)])
            return super().judge(attempt._replace(key=own))
        if fault := attempt.outcomes[0].fault:
            return Grade(0, fault=fault)
        return Grade(0, "Judged at grading.", status="pending")

    def closest(self, found: Findings, known: Any) -> Alternative | None:
        """Points are carried only by draws that would pass if the earlier mistake were right."""
        earned = (k for k in known if not k.source or self._follow(found, k))
        return super().closest(found, (k for k in earned if any(k.answers)))

    def _follow(self, found: Findings, carried: Alternative) -> bool:
        try:
            return all(
                self.appraisal(got, case.want, case).follows(_signature(answer))
                for got, case, answer in zip(
                    found.gots, found.key.cases, carried.answers, strict=True
                )
            )
        except Shortfall:
            return False

    def signature(self, got: Any) -> str:
        return hashlib.sha256(repr(got).encode()).hexdigest()

    # What is shown.

    def likely_to_fail(self, practice: PartKey, grade: Grade) -> list[Case]:
        return [case for case in super().likely_to_fail(practice, grade) if case.want]

    def call_text(self, case: Case) -> str:
        return super().call_text(case) if self.written_as == "function" else self.id

    def got_text(self, got: Any, case: Case) -> str:
        try:
            chains, length = self.appraisal(got, case.want, case).columns.shape[1:]
        except Shortfall:
            return "draws that can't be judged"
        return f"{chains} chains of {length:,} draws" if chains > 1 else f"{length:,} draws"

    def sketch(self, tried: list[tuple[Case, Outcome]]) -> str | None:
        case, outcome = tried[0]
        try:
            appraisal = self.appraisal(outcome.value, case.want, case)
        except Shortfall:
            return None
        finding = finding_of(appraisal)
        return picture_of(appraisal, finding.columns if finding else [0])

    # Its proof.

    def trials(self, materials: Materials, right: Attempt) -> Iterator[Trial]:
        if self.written_as == "variable":
            return  # its solution is top-level code, which `verify` runs as a file

        def running(function: Function) -> Attempt:
            """On the key's own seeds, which building it did not use."""
            outcomes = [self.outcome_of(self.call(function, case)) for case in right.key.cases]
            return right._replace(outcomes=outcomes)

        yield Trial("samplers", "", running(materials.reference.solution(self.id)), True)
        for wrong in materials.reference.having("mistake", self.id):
            name = wrong.__name__
            yield Trial("wrong samplers", name, running(wrong), False, name, by_chance=True)


class _ChainCases(CaseBuilder):
    part: ChainPart

    def answered(self, case: Case) -> Case:
        values = {name: restore(value) for name, value in case.arguments.items()}
        return replace(case, want=self.part.target(self.truth, values, str(case.seed)))

    def _carried(self, cases: list[Case]) -> Iterator[Alternative]:
        reference, part = self.reference, self.part
        earlier = self.materials.foundations if part.written_as == "function" else []
        for known in (
            m for p in earlier if p.replaceable for m in p.known_mistakes(self.materials)
        ):
            with reference.replacing(known.part, known.stand_in):
                runs = [part.record(reference.solution(part.id), case) for case in cases]
            answers = [run.answer for run in runs]
            # A sampler that the mistake brings to a halt shows no work.
            if all(answer and answer.get("mixes") for answer in answers):
                yield Alternative(known.name, known.why, answers, [True] * len(runs), known.part)


def shapes_in(names: Sequence[str]) -> dict[str, list[int]]:
    """A name may give the shape of one draw, as `theta[8]` does."""
    split = (name.rstrip("]").partition("[") for name in names)
    return {name: [int(size) for size in sizes.split(",") if size] for name, _, sizes in split}


def _signature(answer: Any) -> Signature:
    return msgspec.convert(answer, Signature)


@lru_cache(maxsize=4)  # a verdict, each known mistake and the picture all ask
def _appraised(reading: _Reading, want: bytes, ess: int) -> Appraisal:
    columns = np.frombuffer(reading.values, "<f8").reshape(reading.shape)
    return Appraisal(columns, msgspec.msgpack.decode(want, type=Target), ess)


chain = ChainPart
