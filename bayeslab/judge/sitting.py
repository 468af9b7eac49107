"""One piece of work on one paper: from the sandbox's evidence to each part's result."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from bayeslab.answers import Choice, Expected, Kind, TrueFalse, Unreadable, Written, judge_typed
from bayeslab.answers.typed import as_typed, entries
from bayeslab.judge.examples import example_of, likely_to_fail
from bayeslab.judge.faults import describe, locate, printable, status_of
from bayeslab.judge.marking import Mark, Marking
from bayeslab.judge.paper import PROBE, Paper
from bayeslab.results import PartResult, Status
from bayeslab.sandbox.session import Source
from bayeslab.sandbox.wire import Fault, Outcome, Step
from bayeslab.work import Work

MOST_NOTES = 3
CARRIED = "Right, given your {source}. The cause is the mistake there, which is not charged twice."
JUDGED_LATER = "Hidden cases, and the answers marked pending, are judged at grading."
OTHER_VARIANT = (
    "This file has other numbers than the ones dealt to you, so this answer is held for your"
    " instructor. Fetch again with your own id to get yours."
)


class Sitting:
    """`work` is None for the live names of a notebook. Parts in `later` are left unjudged."""

    def __init__(
        self,
        paper: Paper,
        source: Source,
        work: Work | None,
        variant: int,
        later: Collection[str] = (),
    ) -> None:
        self.paper, self.source, self.work, self.variant = paper, source, work, variant
        errands = {part: todo for part, todo in paper.errands.items() if part not in later}
        self.evidence = source.run(paper.probe_errands | errands)
        self._results = {part: self.result_of(part, "pending", "Running…") for part in later}
        self._unexplained: dict[str, Mark] = {}
        self._blamed: set[int] = set()

    def result_of(
        self, part: str, status: Status, message: str = "", credit: float = 0, **more: Any
    ) -> PartResult:
        info = self.paper.info[part]
        more |= {"message": message, "title": info.title, "written": isinstance(info.kind, Written)}
        more["guessable"] = isinstance(info.kind, Choice | TrueFalse)
        return PartResult(part, status, info.points * credit, info.points, **more)

    def verdict(self, part: str) -> PartResult:
        if part not in self._results:
            kind = self.paper.info[part].kind
            # Wrong answers overflow in graders' arithmetic. That is no news, and no error.
            with np.errstate(all="ignore"):
                self._results[part] = self._typed(part, kind) if kind else self._code(part)
        return self._results[part]

    def _made(self, earlier: str) -> str | None:
        return self.verdict(earlier).mistake

    def _absent(self, part: str, outcomes: list[Outcome]) -> PartResult | None:
        """The result of a part that is missing or untouched, with the reason if there is one."""
        if not all(_is_absence(outcome.fault, part) for outcome in outcomes):
            return None
        if step := self._failure_binding(part):
            assert step.fault
            cause = step.fault.cause
            status = "not_attempted" if cause == "unwritten" else status_of(step.fault)
            location = locate(step.fault, self.work)
            return self.result_of(part, status, self._told(step), location=location)
        pattern = re.compile(rf"^[^\w\n]*(def {part}\(|{part} *=)", re.MULTILINE)
        for cell in self.work.prose if self.work else []:
            if pattern.search(cell.source):
                message = f"It is in cell {cell.number}, which is not a code cell. Change its type."
                return self.result_of(part, "not_attempted", message)
        missing = outcomes[0].fault and outcomes[0].fault.cause == "missing"
        advice = "Check its spelling." if self.work else "Run its cell."
        return self.result_of(
            part, "not_attempted", f"It is not defined. {advice}" if missing else ""
        )

    def _failure_binding(self, name: str) -> Step | None:
        step = next((s for s in reversed(self.evidence.failed) if name in s.names), None)
        if step:
            self._blamed.add(step.index)
        return step

    def _told(self, step: Step, follow: bool = True) -> str:
        assert step.fault
        place = locate(Fault("exception", cell=step.cell, line=step.line), self.work)
        told = f"{place.where.capitalize() if place else 'A statement'} "
        told += describe(step.fault, self.paper.info, hidden=False)
        return told + (self._root_cause(step.fault) if follow else "")

    def _root_cause(self, fault: Fault) -> str:
        """A name can be missing because the statement that should have made it failed."""
        step = self._failure_binding(fault.name) if fault.name else None
        return f" The cause: {self._told(step, follow=False)}" if step else ""

    def _code(self, part: str) -> PartResult:
        outcomes = self.evidence.outcomes[part]
        if absent := self._absent(part, outcomes):
            return absent
        mark = Marking(self.paper.comparers[part], self.paper.key.parts[part], outcomes).mark(
            self._made
        )
        source = mark.carried.source if mark.carried else None
        if mark.credit == 1:
            message = CARRIED.format(source=source) if source else ""
            return self.result_of(part, "passed", message, 1, carried_from=source)
        status: Status = "failed"
        message, location = mark.message, None
        if mark.fault:
            status = "failed" if mark.mistake else status_of(mark.fault)
            hidden, seconds = self.paper.practice is not None, self.paper.info[part].seconds
            told = describe(mark.fault, self.paper.info, hidden, seconds)
            message = f"{message} The function {told}{self._root_cause(mark.fault)}".strip()
            location = locate(mark.fault, self.work)
        message = message or "It is not right on ordinary cases."
        if not mark.mistake and not source:
            message += self._look_earlier(part, message)
        result = self.result_of(
            part, status, message, mark.credit, mistake=mark.mistake, location=location,
            carried_from=source,
        )  # fmt: skip
        if self.paper.practice is None:
            key = self.paper.key.parts[part]
            tried = [(key.cases[index], outcomes[index]) for index in likely_to_fail(key, mark)]
            return self._with_example(result, tried)
        if mark.fault and mark.fault.cause != "exception":
            return result  # a runaway isn't run again
        if (probe := self.paper.probes.get(part)) and probe.kind == mark.kind:
            outcome = self.evidence.outcomes[PROBE + part][0]
            if not outcome.fault or outcome.fault.cause == "exception":
                result = self._with_example(result, [(probe, outcome)])
        if not result.example:
            self._unexplained[part] = mark
        return result

    def _look_earlier(self, part: str, said: str) -> str:
        broken = [p for p in self.paper.parts[part].builds_on if self.verdict(p).status != "passed"]
        news = broken and broken[0] not in said
        return f" If it uses {broken[0]}, put that right first." if news else ""

    def _with_example(self, result: PartResult, tried: list[tuple[Any, Outcome]]) -> PartResult:
        for case, outcome in tried:
            if example := example_of(self.paper, result.id, case, outcome):
                location = locate(outcome.fault, self.work) if outcome.fault else result.location
                return replace(result, example=example, location=location)
        return result

    def add_practice_examples(self) -> None:
        """In a fresh process: one that has seen the hidden cases could tell of them."""
        if not (self.paper.practice and self._unexplained) or self.source.leaves_traces:
            return
        keys = self.paper.practice.parts
        chosen = {
            part: [keys[part].cases[index] for index in likely_to_fail(keys[part], mark)]
            for part, mark in self._unexplained.items()
        }
        errands = {
            part: [self.paper.errand(part, cases)] for part, cases in chosen.items() if cases
        }
        for part, outcomes in self.source.run(errands).outcomes.items():
            tried = list(zip(chosen[part], outcomes, strict=True))
            self._results[part] = self._with_example(self._results[part], tried)

    def _typed(self, part: str, kind: Kind) -> PartResult:
        outcome = self.evidence.variables[part]
        if absent := self._absent(part, [outcome]):
            return absent
        if outcome.fault:
            told = describe(outcome.fault, self.paper.info, hidden=False)
            return self.result_of(part, status_of(outcome.fault), f"The answer {told}")
        if outcome.value in (None, "", []):
            return self.result_of(part, "not_attempted", f"It is {outcome.value!r}.")
        options = self.paper.key.variants[self.variant].options.get(part, [])
        try:
            got = kind.read(outcome.value, options)
        except Unreadable as error:
            return self.result_of(part, "error", printable(str(error)))
        answer = printable(", ".join(map(str, entries(as_typed(kind, got)))), 20_000)
        if isinstance(kind, Written):
            return self.result_of(part, "pending", "A person will mark this.", answer=answer)
        if not self.paper.key.answers:
            return self.result_of(part, "pending", "Judged at grading.", answer=answer)
        if self._on_other_numbers and self._depends_on_variant(part):
            return self.result_of(part, "pending", OTHER_VARIANT, answer=answer)
        expected = self.paper.key.answers[self.variant][part]
        verdict = judge_typed(kind, outcome.value, expected, options)
        if verdict.right:
            return self.result_of(part, "passed", "", 1, answer=answer)
        if source := self._carried_from(kind, got, expected):
            message = CARRIED.format(source=source)
            return self.result_of(part, "passed", message, 1, answer=answer, carried_from=source)
        return self.result_of(
            part, "failed", verdict.message, mistake=verdict.mistake, answer=answer
        )

    def _carried_from(self, kind: Kind, got: Any, expected: Expected) -> str | None:
        for known in expected.carried:
            if (
                known.source
                and kind.same(got, known.value)
                and self._made(known.source) == known.name
            ):
                return known.source
        return None

    @cached_property
    def _on_other_numbers(self) -> bool:
        key = self.paper.key
        header = self.work.headers.get(key.exercise) if self.work else None
        if header and header.variant != self.variant:
            return True
        in_file = key.variants[self.variant].numbers | self.evidence.other_numbers
        return bool(self.evidence.other_numbers) and any(
            _listed(variant.numbers) == _listed(in_file) for variant in key.variants.values()
        )

    def _depends_on_variant(self, part: str) -> bool:
        rights = [answers[part].right for answers in self.paper.key.answers.values()]
        is_formula = isinstance(rights[0], str)
        return not is_formula or any(right != rights[0] for right in rights)

    def notes(self) -> list[str]:
        unblamed = [
            step
            for step in self.evidence.failed
            if step.index not in self._blamed and step.fault and step.fault.cause != "unwritten"
        ]
        notes = [f"{self._told(step)} It was skipped." for step in unblamed[:MOST_NOTES]]
        edited = [
            n
            for n in self.paper.key.variants[self.variant].numbers
            if n in self.evidence.other_numbers
        ]
        if edited and not self._on_other_numbers:
            notes.append(
                f"You changed {', '.join(edited)}. Answers are judged on the given numbers."
            )
        return notes + [JUDGED_LATER] * (not self.paper.key.answers)


def _is_absence(fault: Fault | None, part: str) -> bool:
    if fault is None:
        return False
    return fault.cause == "missing" or (fault.cause == "unwritten" and fault.function == part)


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _listed(entry) for name, entry in value.items()}
    return [_listed(entry) for entry in value] if isinstance(value, list | tuple) else value
