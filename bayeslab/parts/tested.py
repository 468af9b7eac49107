"""A function, class or variable that plain pytest tests grade."""

import ast
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from bayeslab.errors import PackError
from bayeslab.parts.base import (
    FATAL,
    OTHER_NUMBERS,
    Attempt,
    Caller,
    Grade,
    Materials,
    OpenMaterials,
    Part,
    Trial,
    generator,
)
from bayeslab.parts.cases import Case, PartKey
from bayeslab.parts.faults import clipped, describe
from bayeslab.results import Example
from bayeslab.sandbox.wire import Fault, LentCall, Outcome, Result

if TYPE_CHECKING:
    import pytest

    from bayeslab.sandbox.session import Answerer

PUBLIC, HIDDEN = "public", "hidden"
SECONDS = 5
HANDLES = (
    "A test holds a handle in place of a student's object. It can't be subclassed, and is neither"
    " equal nor unequal to anything. Compare its attributes."
)
MOST_FATAL = 3  # tests of one part that may crash or time out before the rest are given up


@dataclass(frozen=True)
class PlainTest:
    """One test, or one set of a parametrized test's arguments."""

    item: "pytest.Item"
    kind: str  # PUBLIC or HIDDEN

    @property
    def name(self) -> str:
        return self.item.nodeid.partition("::")[2]

    @property
    def function(self) -> str:
        return self.name.partition("[")[0]

    def mark(self, name: str, default: float) -> float:
        mark = self.item.get_closest_marker(name)
        return float(mark.args[0]) if mark else default


class Suites:
    """An exercise's test files. They are collected again if a student's own files may differ."""

    def __init__(
        self,
        paths: dict[str, dict[Path, list[str]]],
        execute: Callable[[Path, ast.Module], dict[str, Any]],
    ) -> None:
        self._paths, self._execute = paths, execute
        self._collected: tuple[dict[str, bytes], list[PlainTest]] | None = None

    def tests(self, own_files: dict[str, bytes]) -> list[PlainTest]:
        from bayeslab.parts.suites import collect

        if self._collected is None or self._collected[0] != own_files:
            self._collected = own_files, [
                PlainTest(item, kind)
                for kind, paths in self._paths.items()
                for path, names in paths.items()
                for item in collect(path, names, self._execute)
            ]  # fmt: skip
        return self._collected[1]


class LocalCaller:
    """The pack's own code, which needs no sandbox. As in one, it shares no seed with a test."""

    def __init__(self, namespace: dict[str, Any], answer: "Answerer | None" = None) -> None:
        from bayeslab.sandbox.runner import Runner

        self._runner = Runner(namespace, reseed=_reseed)
        self._runner.can_be_stopped = True
        if answer:
            self._runner.loans.ask = lambda question: answer(question, self._runner.loans.honour)

    def call_lent(self, call: LentCall, seconds: float) -> Result:
        return self._runner.loans.honour(call)

    def run(self, errand: Any) -> list[Outcome]:
        from bayeslab.sandbox.runner import Fatal, OutOfTime

        states = random.getstate(), np.random.get_state()
        try:
            return self._runner.run(errand.job)
        except Fatal as fatal:
            if fatal.fault.cause == "timeout":  # it has no limit, so the caller's ran out
                raise OutOfTime from None
            return [Outcome(fault=fatal.fault)] * len(errand.job.calls)
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])


def _reseed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


class TestedPart(Part):
    """Each test function earns its points if it passes on all of its arguments."""

    __test__ = False
    form = "tested"
    written_as = "either"
    has_scaffolding = True
    seconds: float = SECONDS

    def __init__(
        self,
        suites: Suites | None = None,
        tests: Sequence[PlainTest] = (),
        written_as: str = "",
        methods: Sequence[str] = (),
    ) -> None:
        points = {(test.kind, test.function): test.mark("points", 1) for test in tests}
        docs = (getattr(test.item, "obj", None).__doc__ for test in tests if test.kind == PUBLIC)
        title = (
            next(filter(None, docs), "").strip().partition("\n")[0].rstrip(".") or "Graded by tests"
        )
        super().__init__(round(sum(points.values()), 8), (), title)
        self._suites, self._tests, self._written_as = suites, tests, written_as
        self._methods, self.replaceable = methods, written_as == "function"
        self.seconds = max((test.mark("seconds", SECONDS) for test in tests), default=SECONDS)

    def guidance(self) -> list[str]:
        return ["Each test that a part passes earns points. Hidden tests are run at grading."]

    # Its key.

    def build(self, materials: Materials, seed: str, kept: Sequence[Case] = ()) -> PartKey:
        key, failures = self.try_reference(materials, seed, kept)
        if failures:
            told = [f"The reference fails {test}: {why}" for test, why in failures.items()]
            compares = any(re.search(r"> [=!]= |[=!]= <|Handle", why) for why in failures.values())
            raise PackError("\n".join(told + [HANDLES] * compares))
        return key

    def try_reference(
        self, materials: Materials, seed: str, kept: Sequence[Case] = ()
    ) -> tuple[PartKey, dict[str, str]]:
        """A case for each test, whose `want` is the shapes of what the reference gave it."""
        rng = generator(seed, self.id)
        seeds = {(case.kind, case.arguments.get("test")): case.seed for case in kept}
        cases = []
        for test in self._tests:
            if test.kind == PUBLIC and "reference" in getattr(test.item, "fixturenames", ()):
                raise PackError(f"{test.name} uses `reference`, so it must be a hidden test.")
            about = {"test": test.name, "points": test.mark("points", 1)}
            drawn = seeds.get((test.kind, test.name), int(rng.integers(2**31)))
            cases.append(Case(test.kind, about, drawn, 0, None))
        outcomes = self._run(LocalCaller(materials.load_solution()), cases, materials)
        tried = list(zip(cases, outcomes, strict=True))
        examples = filter(None, (self.example(case, outcome) for case, outcome in tried))
        answered = [replace(case, want=(got.value or {}).get("shapes")) for case, got in tried]
        return PartKey(answered), {example.call: example.problem for example in examples}

    def expected(self, materials: Materials, options: list[str]) -> None:
        """There is none, but every student must be set the same tests."""
        if self._suites and materials.own_files and any("[" in test.name for test in self._tests):
            theirs = {test.name for test in self._suites.tests(materials.own_files)}
            if odd := [test.function for test in self._tests if test.name not in theirs]:
                raise PackError(
                    f"The parameters of {odd[0]} come from a student's own file. Loop over them"
                    " inside the test instead."
                )

    def public(self, key: PartKey) -> PartKey:
        return PartKey([case for case in key.cases if case.kind == PUBLIC])

    # Its jobs.

    def jobs(self, cases: Sequence[Case]) -> list[Any]:
        return list(cases)

    def run(self, work: Caller, jobs: list[Any], materials: OpenMaterials) -> list[Outcome]:
        if not jobs:
            return []
        with materials() as opened:
            return self._run(work, jobs, opened)

    def _run(self, work: Caller, cases: list[Case], materials: Materials) -> list[Outcome]:
        from bayeslab.parts.channel import Channel
        from bayeslab.parts.suites import Turn, run_test

        assert self._suites
        tests = {(t.kind, t.name): t for t in self._suites.tests(materials.own_files)}
        items = [tests[case.kind, case.arguments["test"]].item for case in cases]
        turn = Turn(Channel(work, self.id), materials)
        if absence := turn.channel.absence(self.seconds, self._methods):
            return [Outcome(fault=absence)] * len(cases)
        outcomes: list[Outcome] = []
        for case, item, following in zip(cases, items, [*items[1:], None], strict=True):
            fatal = [o for o in outcomes if o.fault and o.fault.cause in FATAL]
            if len(fatal) >= MOST_FATAL:
                turn.channel.refuse_with(fatal[-1].fault)  # the test still runs, to be torn down
            fixtures = getattr(item, "fixturenames", ())
            turn.seed = case.seed
            turn.channel.begin(self.seconds, "capsys" in fixtures, case.want or ())
            outcomes.append(self._outcome(run_test(item, following, turn), turn.channel, case))
        return outcomes

    def _outcome(self, error: BaseException | None, channel: Any, case: Case) -> Outcome:
        import pytest

        from bayeslab.parts.channel import Stopped

        if channel.trouble:
            raise channel.trouble
        if error is None:
            return Outcome({"shapes": channel.shapes})
        fault = error.fault if isinstance(error, Stopped) else vars(error).get("students_fault")
        if fault and fault.cause == "missing" and fault.name != self.id:
            fault = Fault("exception", "NameError", f"{fault.name} is not defined", name=fault.name)
        if fault and fault.cause == "unwritten" and self._written_as == "class":
            fault = replace(fault, function=self.id)
        if fault:
            return Outcome(fault=fault)
        told = f"{type(error).__name__}: {error}"
        failed = isinstance(error, AssertionError | pytest.fail.Exception)
        if failed and not isinstance(error, pytest.xfail.Exception):
            return Outcome({"failed": str(error) or told})
        if isinstance(error, pytest.FixtureLookupError):
            told = f"LookupError: there is no fixture {error.argname} in the test's own file"
        odd_shape = case.want is not None and channel.shapes != case.want[: len(channel.shapes)]
        if odd_shape and isinstance(error, TypeError | ValueError | LookupError | AttributeError):
            return Outcome({"failed": f"It is not the kind of value that is asked for ({told})."})
        return Outcome({"broke": told})

    # Its verdict.

    def judge(self, attempt: Attempt) -> Grade:
        tests: dict[tuple[str, str], list[tuple[Case, Outcome]]] = {}
        for case, outcome in zip(attempt.key.cases, attempt.outcomes, strict=True):
            function = case.arguments["test"].partition("[")[0]
            tests.setdefault((case.kind, function), []).append((case, outcome))
        failed, earned, tried = {}, 0.0, 0.0
        for name, runs in tests.items():
            wrong = [outcome for _, outcome in runs if outcome.fault or "failed" in outcome.value]
            if not wrong and (broke := [o.value["broke"] for _, o in runs if "broke" in o.value]):
                raise PackError(f"{broke[0].partition(':')[0]} in {name[1]}")
            tried += runs[0][0].arguments["points"]
            if wrong:
                failed[name] = wrong[0]
            else:
                earned += runs[0][0].arguments["points"]
        credit = earned / self.points if self.points else float(not failed)
        if not failed:
            if tried < self.points - 1e-9:
                passes = "It passes the public tests. " * bool(tests)
                return Grade(0, f"{passes}Its hidden tests are run at grading.", status="pending")
            return Grade(1)
        if attempt.other_numbers and self._written_as == "variable":
            return Grade(0, OTHER_NUMBERS, status="pending")
        public = [function for kind, function in failed if kind == PUBLIC]
        hidden = len(failed) - len(public)
        names = public + [f"{hidden} hidden test{'s' * (hidden > 1)}"] * bool(hidden)
        (kind, _), first = next(iter(failed.items()))
        fault = first.fault
        if fault and kind == HIDDEN:
            fault = replace(fault, text="", name="")
        return Grade(
            credit,
            f"It fails {', '.join(names)}.",
            fault=fault,
            case_kind=kind,
            status=None if fault else "failed",
            behaviour=f"{generator(repr(list(failed))).integers(2**48):012x}",
        )

    def likely_to_fail(self, practice: PartKey, grade: Grade) -> list[Case]:
        return self.public(practice).cases if grade.case_kind == PUBLIC else []

    def example(self, case: Case, outcome: Outcome) -> Example | None:
        if outcome.fault:
            problem = "It " + describe(outcome.fault, (), False, self.seconds)
        elif not (problem := outcome.value.get("failed") or outcome.value.get("broke")):
            return None
        return Example(clipped(case.arguments["test"]), "nothing", clipped(problem, 800))

    def replayed(self, case: Case, outcome: Outcome) -> tuple[str, str, str, bool]:
        failure = self.example(case, outcome)
        return (
            case.arguments["test"],
            failure.problem if failure else "a pass",
            "a pass",
            not failure,
        )

    # Its proof.

    def trials(self, materials: Materials, right: Attempt) -> Iterator[Trial]:
        def trying(names: dict[str, Any]) -> Attempt:
            outcomes = self._run(LocalCaller(names), right.key.cases, materials)
            return right._replace(outcomes=outcomes)

        yield Trial("references", "", trying(materials.load_solution()), True)
        for wrong in materials.reference.having("mistake", self.id):
            attempt = trying(materials.load_solution() | {self.id: wrong})
            yield Trial("mistakes", wrong.__name__, attempt, False)
