"""What functions, plots and simulations share: calls on random cases, and an author's test."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import groupby
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from bayeslab.answers.arguments import GENERATOR, as_code, restore, store
from bayeslab.answers.entries import in_order, is_dict
from bayeslab.answers.mismatch import Mismatch
from bayeslab.answers.plain import holds_objects, plain, with_objects
from bayeslab.answers.tables import unlabelled
from bayeslab.answers.values import agree, numeric, shape_of, show
from bayeslab.errors import PackError
from bayeslab.parts.base import HALF, Attempt, Grade, KnownMistake, Materials, Part, Trial
from bayeslab.parts.cases import ORDINARY, Alternative, Case, PartKey, is_raised, raised
from bayeslab.parts.faults import clipped, describe
from bayeslab.parts.reference import Function, why_of
from bayeslab.results import Example
from bayeslab.sandbox.wire import Call, Fault, Job, Outcome

if TYPE_CHECKING:
    from bayeslab.parts.case_building import CaseBuilder

DrawCase = Callable[[Any], dict[str, Any]]
FAR = 1e-3  # a relative difference that no tolerance for rounding reaches
NEVER_THE_STUDENTS = (NameError, ImportError, OSError, SyntaxError)


class TestBroke(Mismatch):
    """The author's test raised on a result of the right shape, so the result was not judged."""

    __test__ = False

    def __init__(self, error: Exception) -> None:
        super().__init__(f"The test raised {type(error).__name__}: {error}")
        self.error = error


class Recorded(NamedTuple):
    """What the reference or a mistake made of one case."""

    answer: Any
    wrong: bool
    far: bool


class Findings(NamedTuple):
    """How an attempt fared on each case."""

    key: PartKey
    outcomes: list[Outcome]
    gots: list[Any]
    mismatches: list[Mismatch | None]
    failing: list[int]


def arguments_of(case: Case) -> SimpleNamespace:
    return SimpleNamespace(**{name: restore(value) for name, value in case.arguments.items()})


def without_generator(case: Case) -> list[Any]:
    return [restore(value) for value in case.arguments.values() if value != GENERATOR]


class CalledPart(Part):
    """A function that is called on cases. An instance decorates the test that judges one call.

    A `got` is the plain data that a call gave, and an `answer` is what a key stores.
    """

    cases_per_mistake = 1  # on which each known mistake must be far from right
    declares_truth = False  # an @expects function says what is right, in the solution's place

    def __init__(
        self,
        cases: DrawCase,
        points: float = 1,
        edges: Mapping[str, DrawCase] | None = None,
        count: int = 12,
        builds_on: Sequence[str] = (),
        seconds: float = 3,
    ) -> None:
        super().__init__(points, builds_on)
        self.kinds_of_case = {ORDINARY: cases, **(edges or {})}
        self.edges, self.count, self.seconds = list(edges or ()), count, seconds

    def __call__(self, test: Callable[..., None]) -> Self:
        part = copy(self)
        part.test, part.takes = test, tuple(inspect.signature(test).parameters)
        part.title = (inspect.getdoc(test) or "").partition("\n")[0]
        if unknown := set(part.takes) - {"got", "want", "case"}:
            raise TypeError(f"{test.__name__} takes {unknown.pop()}, not got, want or case")
        return part

    test: Callable[..., None]
    takes: tuple[str, ...]

    def rule(self) -> str:
        edges = f"Also tried on cases with {'; '.join(self.edges)}. " * bool(self.edges)
        return f"{edges}Time limit: {self.seconds:g}s."

    # Comparing one call.

    def read(self, got: Any) -> Any:
        """With a result that names its entries put as the tuple that it stands for."""
        return in_order(got, self.returns)

    def unread(self, result: Any, want: Any = None) -> str:
        """Why a dict that was not read is no answer, if that is what is wrong."""
        if not is_dict(result) or not (self.returns or isinstance(want, list)):
            return ""
        if not self.returns:
            return "The result is a dict. Return its values alone, in the docstring's order."
        return (
            "The result is a dict, and its keys don't say for certain which value is which."
            f" Return the tuple ({', '.join(self.returns)})."
        )

    def observed(self, got: Any, want: Any, case: Case) -> Any:
        """What the test is given as `got`."""
        return with_objects(got) if holds_objects(want) else unlabelled(got)

    def well_shaped(self, got: Any, want: Any) -> bool:
        """Whether a test that handles `want` has no excuse for raising on `got`."""
        return bool(shape_of(got if holds_objects(want) else unlabelled(got)) == shape_of(want))

    def mismatch(self, got: Any, want: Any, case: Case) -> Mismatch | None:
        """Run the author's test on one case."""
        observed, got = False, self.read(got)
        try:
            values = {"got": self.observed(got, want, case)}
            observed = True
            values["want"] = with_objects(want)
            if "case" in self.takes:
                values["case"] = arguments_of(case)
            self.test(*(values[name] for name in self.takes))
        except Mismatch as mismatch:
            return mismatch
        except AssertionError as failure:
            return Mismatch(str(failure).partition("\n")[0] or "It is not right.")
        except Exception as error:
            if isinstance(error, NEVER_THE_STUDENTS) or (observed and self.well_shaped(got, want)):
                return TestBroke(error)
            return Mismatch("It is not the kind of value that is asked for.")
        return None

    def as_got(self, answer: Any) -> Any:
        return answer

    def distance(self, got: Any, answer: Any, case: Case) -> float | None:
        """How badly `got` fits a wrong answer: lower is closer, and None is no fit."""
        if is_raised(got) or is_raised(answer):
            return 0 if got == answer else None
        if agree(got if holds_objects(answer) else unlabelled(got), answer):
            return 0
        both_ways = ((got, answer), (answer, got))
        return None if any(self.mismatch(a, b, case) for a, b in both_ways) else 1

    def tells_apart(self, is_wrong: bool, was_wrong: bool, answer: Any) -> bool:
        """Whether a case counts in fitting an attempt to a known mistake."""
        return is_wrong or was_wrong

    # Its key.

    def builder(self, materials: Materials, seed: str) -> "CaseBuilder":
        from bayeslab.parts.case_building import CaseBuilder

        return CaseBuilder(self, materials, seed)

    def build(self, materials: Materials, seed: str, kept: Sequence[Case] = ()) -> PartKey:
        return self.builder(materials, seed).build(kept)

    def call(self, function: Function, case: Case) -> Any:
        """What the sandbox would report for this function."""
        return plain(function(*restore(list(case.arguments.values()))))

    def want(self, function: Function, case: Case) -> Any:
        return self.call(function, case)

    def record(self, function: Function, case: Case) -> Recorded:
        try:
            answer = self.want(function, case)
        except Exception as failure:
            return Recorded(raised(type(failure).__name__), True, True)
        wrong = bool(self.mismatch(self.as_got(answer), case.want, case))
        return Recorded(answer, wrong, wrong and not agree(answer, case.want, FAR))

    def apart(self, one: Recorded, other: Recorded, case: Case) -> bool:
        """Whether this case tells two mistakes apart."""
        return (one.wrong or other.wrong) and any(
            self.distance(self.as_got(a.answer), b.answer, case) is None
            for a, b in ((one, other), (other, one))
        )

    def known_mistakes(self, materials: Materials) -> Iterator[KnownMistake]:
        for wrong in materials.reference.having("mistake", self.id) if self.replaceable else ():
            yield KnownMistake(self.id, wrong.__name__, why_of(wrong), wrong)

    # Its jobs.

    def job(self, calls: list[Call]) -> Job:
        return Job(self.id, calls)

    def jobs(self, cases: Sequence[Case]) -> list[Any]:
        """One for each kind of case, so that a loop at an edge leaves the ordinary ones judged."""
        from bayeslab.sandbox.session import Errand

        groups = (list(group) for _, group in groupby(cases, key=lambda case: case.kind))
        return [Errand(self.job(list(map(_call_of, group))), self.seconds) for group in groups]

    def as_its_own(self, arguments: list[Any], key: PartKey) -> list[Any]:
        usual = restore(list(key.cases[0].arguments.values()))
        return [_in_the_form_of(*pair) for pair in zip(usual, arguments, strict=True)]

    def spread(self, arguments: list[Any], key: PartKey) -> dict[int, int]:
        usuals = restore(list(key.cases[0].arguments.values()))
        return {
            at: np.ndim(usual)
            for at, (usual, given) in enumerate(zip(usuals, restore(arguments), strict=True))
            if isinstance(usual, int | float | np.ndarray) and isinstance(given, np.ndarray | list)
            if getattr(given, "ndim", 1) > np.ndim(usual)
        }

    # Its verdict.

    def judge(self, attempt: Attempt) -> Grade:
        key, outcomes = attempt.key, attempt.outcomes
        mismatches = [
            Mismatch("") if outcome.fault else self.mismatch(outcome.value, case.want, case)
            for outcome, case in zip(outcomes, key.cases, strict=True)
        ]
        gots = [raised(o.fault.type) if o.fault else self.read(o.value) for o in outcomes]
        failing = [index for index, mismatch in enumerate(mismatches) if mismatch]
        found = Findings(key, outcomes, gots, mismatches, failing)
        if pretence := self.pretence(found):
            return self._failed(found, pretence)
        if not failing:
            return self.grade_of_right(found)
        made = (c for c in key.carried if c.source and attempt.mistake_in(c.source) == c.name)
        if carried := self.closest(found, made):
            return self.grade_of_carried(found, carried)
        if all(getattr(mismatches[index], "minor", False) for index in failing):
            return self.grade_of_minor(mismatches[failing[0]])
        return self._failed(found, None)

    def _failed(self, found: Findings, pretence: str | None) -> Grade:
        name, why = self.diagnosis(found, pretence)
        broke = {i: m for i in found.failing if isinstance(m := found.mismatches[i], TestBroke)}
        failing = [index for index in found.failing if index not in broke]
        kinds = list(dict.fromkeys(found.key.cases[index].kind for index in failing))
        known = any(mistake.name == name for mistake in found.key.mistakes)
        if broke and not (known or pretence or ORDINARY in kinds):
            raise next(iter(broke.values())).error  # the grade hangs on a case that is unjudged
        kinds = list(dict.fromkeys(found.key.cases[i].kind for i in found.failing)) or [ORDINARY]
        fault = found.outcomes[found.failing[0]].fault if found.failing else None
        credit, lead = self.credit(kinds, fault)
        return Grade(
            credit,
            f"{lead} {why}".strip(),
            name,
            fault=fault,
            case_kind=kinds[0],
            behaviour=None if name else self._behaviour(found),
        )

    def pretence(self, found: Findings) -> str | None:
        """A slip that earns nothing, even where every result is right."""
        return None

    def grade_of_right(self, found: Findings) -> Grade:
        return Grade(1)

    def grade_of_minor(self, mismatch: Mismatch | None) -> Grade:
        return Grade(HALF, f"{mismatch} That earns half.")

    def grade_of_carried(self, found: Findings, carried: Alternative) -> Grade:
        return Grade(1, carried_from=carried.source)

    def credit(self, failing_kinds: list[str], fault: Fault | None) -> tuple[float, str]:
        return 0, ""

    def diagnosis(self, found: Findings, pretence: str | None) -> tuple[str | None, str]:
        """The mistake's name and its explanation."""
        known = self.closest(found, found.key.mistakes)
        return (known.name, known.why) if known else (None, "")

    def closest(self, found: Findings, known: Iterable[Alternative]) -> Alternative | None:
        fits = [(fit, k) for k in known if (fit := self._fit(found, k)) is not None]
        return min(fits, key=lambda pair: pair[0])[1] if fits else None

    def _fit(self, found: Findings, known: Alternative) -> float | None:
        """Over all the cases, since no single one tells every mistake apart."""
        total = 0.0
        for got, mismatch, answer, was_wrong, case in zip(
            found.gots, found.mismatches, known.answers, known.wrong, found.key.cases, strict=True
        ):
            if self.tells_apart(mismatch is not None, was_wrong, answer):
                if (distance := self.distance(got, answer, case)) is None:
                    return None
                total += distance
        return total

    def signature(self, got: Any) -> str:
        """Equal for results that are wrong in the same way."""
        return _rounded(got)

    def _behaviour(self, found: Findings) -> str:
        # The cases are mixed in, so that nobody can work back from it to what they hold.
        secret = [(case.seed, case.arguments) for case in found.key.cases]
        wrong = [(index, self.signature(found.gots[index])) for index in found.failing]
        return hashlib.sha256(repr((secret, wrong)).encode()).hexdigest()[:12]

    # What is shown.

    def likely_to_fail(self, practice: PartKey, grade: Grade) -> list[Case]:
        indexes = practice.smallest_first(grade.case_kind)
        known = next((known for known in practice.mistakes if known.name == grade.mistake), None)
        telling = [index for index in indexes if known and known.wrong[index]][:1]
        return [practice.cases[index] for index in telling or indexes]

    def call_text(self, case: Case) -> str:
        return f"{self.id}({', '.join(as_code(value) for value in case.arguments.values())})"

    def got_text(self, got: Any, case: Case) -> str:
        return show(got)

    def want_text(self, case: Case, example: Example | None) -> str:
        return example.problem if example else "as it is"

    def problem(self, case: Case, outcome: Outcome) -> str | None:
        mismatch = self.mismatch(outcome.value, case.want, case)
        return str(mismatch) if mismatch and not isinstance(mismatch, TestBroke) else None

    def example(self, case: Case, outcome: Outcome) -> Example | None:
        if outcome.fault:
            got = "nothing"
            others = {outcome.fault.function} - {self.id, ""}
            problem: str | None = "It " + describe(outcome.fault, others, False, self.seconds)
        else:
            got, problem = self.got_text(outcome.value, case), self.problem(case, outcome)
        if not problem:
            return None
        return Example(
            self.call_text(case), clipped(got), clipped(problem), clipped(outcome.printed)
        )

    def replayed(self, case: Case, outcome: Outcome) -> tuple[str, str, str, bool]:
        example = self.example(case, outcome)
        got = example.problem if example and outcome.fault else self.got_text(outcome.value, case)
        broke = None if outcome.fault else self.mismatch(outcome.value, case.want, case)
        if isinstance(broke, TestBroke):
            return self.call_text(case), clipped(got), clipped(str(broke)), False
        return self.call_text(case), clipped(got), self.want_text(case, example), not example

    # Its proof.

    def trials(self, materials: Materials, right: Attempt) -> Iterator[Trial]:
        def giving(answers: list[Any], made: Alternative | None = None) -> Attempt:
            return right._replace(
                outcomes=[self.outcome_of(answer) for answer in answers],
                mistake_in=lambda part: made.name if made and made.source == part else None,
            )

        yield Trial("references", "", giving([case.want for case in right.key.cases]), True)
        for known in right.key.mistakes:
            yield Trial("mistakes", known.name, giving(known.answers), False, known.name)
        for carried in right.key.carried:
            yield Trial("carried errors", carried.name, giving(carried.answers, carried), True)

    def outcome_of(self, answer: Any) -> Outcome:
        if is_raised(answer):
            return Outcome(fault=Fault("exception", answer["raised"]))
        return Outcome(self.as_got(answer))

    def truth(self, materials: Materials) -> Function:
        reference = materials.reference
        if not self.declares_truth:
            return reference.solution(self.id)  # type: ignore[no-any-return]
        if not (declared := reference.having("expects", self.id)):
            raise PackError(f"{reference.path} needs an @expects({self.id}) function.")
        return declared[0]


def _in_the_form_of(usual: Any, stored: Any) -> Any:
    """The student's function may take any sequence, where the reference needs an array."""
    is_sequence = isinstance(stored, list) or (isinstance(stored, dict) and "tuple" in stored)
    if not is_sequence or not isinstance(usual, np.ndarray):
        return stored
    if (values := numeric(plain(restore(stored)))) is None:
        return stored
    return store(values.astype(usual.dtype) if (values == values.round()).all() else values)


def _call_of(case: Case) -> Call:
    return Call(list(case.arguments.values()), case.seed, case.times)


def _rounded(value: Any) -> str:
    if isinstance(value, list | dict):
        entries = value.values() if isinstance(value, dict) else value[:200]
        return f"[{','.join(map(_rounded, entries))}]"
    return f"{value + 0.0:.5g}" if isinstance(value, float | int) else repr(value)
