"""Grades one piece of work. `check`, `pytest graders/`, the pool and notebooks all call this."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, ExitStack
from types import MappingProxyType
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.answers.values import show
from bayeslab.judge.carrying import SecondChances, failed_foundations
from bayeslab.judge.grader import Grader
from bayeslab.judge.phrasing import Feedback, status_for
from bayeslab.judge.relaying import LiveReference, OpenReference
from bayeslab.judge.verdicts import GradingRun, judge, judge_part
from bayeslab.parts.base import FATAL, Grade
from bayeslab.parts.cases import Case
from bayeslab.parts.faults import clipped, describe, locate
from bayeslab.results import WRONG, ExerciseResult, PartResult
from bayeslab.sandbox.host import Sandbox
from bayeslab.sandbox.libraries import libraries_named_in
from bayeslab.sandbox.session import Answerer, Evidence, Session, Source
from bayeslab.sandbox.wire import Outcome
from bayeslab.work import Cell, Work, read_work

NO_FILES: Mapping[str, bytes] = MappingProxyType({})
Tried = list[tuple[Case, Outcome]]


class Replayed(NamedTuple):
    """One hidden case, for the instructor."""

    part: str
    kind: str
    call: str
    got: str
    want: str
    right: bool


def sandboxed(
    sandbox: Sandbox,
    grader: Grader,
    work: Work,
    variant: int,
    files: Mapping[str, bytes] = NO_FILES,
    patience: float | None = None,
    later: Collection[str] = (),
) -> Session:
    request = grader.load(work, variant, files, later)
    code = "\n".join(module.source for module in _modules_among(request.files))
    sandbox.preload(libraries_named_in(code) + (grader.exercise.imports if grader.exercise else []))
    return Session(sandbox, request, patience)


def _modules_among(files: Mapping[str, bytes]) -> list[Cell]:
    return [Cell(files[name].decode(errors="replace"), 0) for name in files if name.endswith(".py")]


def grade_file(
    sandbox: Sandbox,
    grader: Grader,
    work: Work,
    variant: int,
    files: Mapping[str, bytes] = NO_FILES,
    later: Collection[str] = (),
    patience: float | None = None,
) -> ExerciseResult:
    """`files` are the student's own modules and data. Parts in `later` are left pending."""
    source, exercise = (
        sandboxed(sandbox, grader, work, variant, files, patience, later),
        grader.exercise,
    )
    run = GradingRun(grader, work, variant, later, modules=_modules_among(files))
    if not exercise or not exercise.reference_path.exists():
        return grade(run, source)

    def reference(answer: Answerer) -> AbstractContextManager[LiveReference]:
        solution = read_work("reference", exercise.coded_solution.encode())
        variables = [name for name, part in run.parts.items() if part.written_as == "variable"]
        session = sandboxed(sandbox, grader, solution, variant, later=variables)
        return session.standing_in((), answer).live()

    return grade(run, source, reference)


def grade(
    run: GradingRun, source: Source, reference: OpenReference | None = None
) -> ExerciseResult:
    evidence, probed = _collect(run, source, [p for p in run.parts if p not in run.later])
    grades, sources = judge(run, evidence), dict.fromkeys(run.parts, source)

    def read_again(other: Source, names: list[str], on_a_tie: bool) -> None:
        second, tried = _collect(run, other, names)
        for name in names:
            trial = evidence.with_part_from(second, name)
            again = judge(run, trial)
            gain = again[name].credit - grades[name].credit
            if gain > 0 or (on_a_tie and gain == 0):
                evidence.outcomes, evidence.variables = trial.outcomes, trial.variables
                grades.update(again)
                sources[name], probed[name] = other, tried[name]

    # A function earns its points if it is right with the names as they stood where it was written.
    for name in evidence.rereadable:
        if name in grades and status_for(grades[name]) not in ("passed", "pending"):
            read_again(source.as_written(name), [name], on_a_tie=True)

    # Before a part loses points, what might have changed its data is run too.
    doubted = [
        name for name in grades if name in evidence.suspects and _in_doubt(run, grades, name)
    ]
    if doubted and not run.later:
        statements = {index for name in doubted for index in evidence.suspects[name]}
        read_again(source.also_running(statements), doubted, on_a_tie=False)

    with ExitStack() as stack:
        chances = reference and SecondChances(run, evidence, reference, stack)
        # A part comes after those that it uses, so of two that use each other one stays wrong.
        for name in sorted(grades, key=lambda name: len(evidence.reaches.get(name, ()))):
            if chances and (earlier := failed_foundations(run, evidence, grades, name)):
                readings = list(dict.fromkeys([sources[name], source]))
                grades[name] = chances.judge_again(readings, name, earlier, grades[name])

    result = Feedback(run, evidence, grades).result()
    return replace(result, parts=_with_examples(run, result, grades, evidence, probed, sources))


def _in_doubt(run: GradingRun, grades: dict[str, Grade], name: str) -> bool:
    kind = run.parts[name].kind  # a second reading of a choice would be a second guess
    settled = status_for(grades[name]) in ("passed", "pending", "timeout", "grader_error")
    return not settled and not (kind and kind.guessable)


def _collect(
    run: GradingRun, source: Source, names: list[str]
) -> tuple[Evidence, dict[str, Tried]]:
    """Practice cases go first, so that nothing that is shown comes after a hidden one."""
    grader, parts = run.grader, [run.parts[name] for name in names]
    with source.live() as work:
        probed = {part.id: grader.probe(work, part, run.variant) for part in parts}
        for part in parts:
            work.evidence.outcomes[part.id] = grader.run(work, part, run.variant)
        return work.evidence, probed


def _with_examples(
    run: GradingRun,
    result: ExerciseResult,
    grades: dict[str, Grade],
    evidence: Evidence,
    probed: dict[str, Tried],
    sources: dict[str, Source],
) -> list[PartResult]:
    grader, shown = run.grader, {part.id: part for part in result.parts}
    unexplained: dict[Source, dict[str, list[Case]]] = {}
    for name, tried in probed.items():
        part, verdict = run.parts[name], grades[name]
        if tried and (sketch := part.sketch(tried)):
            shown[name] = replace(shown[name], sketch=sketch)
        if status_for(verdict) not in WRONG or verdict.carried_from:
            continue
        cases = part.likely_to_fail(grader.shown_key_of(name), verdict)
        tried = [(case, outcome) for case, outcome in tried if case.kind == verdict.case_kind]
        if not grader.practice:
            outcomes = dict(zip(map(id, grader.key_of(name).cases), evidence.outcomes[name]))  # noqa: B905
            tried += [(case, outcomes[id(case)]) for case in cases]
        elif verdict.fault and verdict.fault.cause != "exception":
            continue  # a runaway isn't run again
        shown[name] = _with_example(run, shown[name], verdict, tried)
        if grader.practice and cases and not shown[name].example:
            unexplained.setdefault(sources[name], {})[name] = cases
    for source, chosen in unexplained.items():
        # In a fresh process: one that has seen the hidden cases could tell of them.
        with source.live() as work:
            for name, cases in chosen.items():
                tried = grader.try_on(work, run.parts[name], run.variant, cases)
                shown[name] = _with_example(run, shown[name], grades[name], tried)
    return list(shown.values())


def _with_example(run: GradingRun, result: PartResult, verdict: Grade, tried: Tried) -> PartResult:
    """The first call that goes wrong in the way that the message says."""
    part, cause = run.parts[result.id], verdict.fault and verdict.fault.cause
    for case, outcome in tried:
        alike = (outcome.fault and outcome.fault.cause) == cause
        if alike and (example := part.example(case, outcome)):
            fault = outcome.fault if cause not in FATAL else None
            location = locate(fault, run.work) if fault else result.location
            sketch = result.sketch or part.sketch([(case, outcome)])
            if fault and verdict.fault and not run.grader.practice:  # quote this call's own error
                said, shown = (describe(f, run.parts, hidden=False) for f in (verdict.fault, fault))
                result = replace(result, message=result.message.replace(said, shown))
            return replace(result, example=example, location=location, sketch=sketch)
    return result


def replay(source: Source, grader: Grader, variant: int) -> list[Replayed]:
    rows = []
    with source.live() as work:
        run = GradingRun(grader, None, variant)
        for name, part in run.parts.items():
            expected = grader.key.answers[variant].get(name)
            if part.reads_variable and expected and not (part.kind and part.kind.marked_by_hand):
                got = clipped(show(work.evidence.variables[name].value))
                want = part.kind.spell(expected.right) if part.kind else show(expected.right)
                right = judge_part(run, name, work.evidence).credit == 1
                rows.append(Replayed(name, "own numbers", name, got, want, right))
            for case, outcome in grader.try_on(work, part, variant, grader.key_of(name).cases):
                call, got, want, right = part.replayed(case, outcome)
                rows.append(Replayed(name, case.kind or "ordinary", call, got, want, right))
    return rows
