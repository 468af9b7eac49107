"""An answer that the student assigns to a variable. Its `kind` reads and compares it."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any

from msgspec.structs import replace

from bayeslab.answers import Answer, Expected, Kind, Unreadable, Wrong, judge_typed
from bayeslab.answers.tables import unlabelled
from bayeslab.answers.typed import confusion, deal_options, expect, option_texts
from bayeslab.parts.base import OTHER_NUMBERS, Attempt, Grade, KnownMistake, Materials, Part, Trial
from bayeslab.parts.faults import clipped
from bayeslab.parts.reference import call_by_name
from bayeslab.sandbox.wire import Fault, Outcome
from bayeslab.work import Work
from bayeslab.work.written import written_answers

NO_ANSWER_CELL = (
    "*This notebook is not a starter, and has no answer cell. This is all of its text.*"
)
LONGEST_ANSWER = 50_000


class AskedPart(Part):
    """`ask(title, kind)`: an answer that the student assigns to a variable.

    `check(got)` or `check(got, numbers)` is public, and runs wherever the answer itself is not.
    """

    form = "typed"
    written_as = "variable"
    reads_variable = True
    kind: Kind

    def __init__(
        self,
        title: str,
        kind: Kind,
        points: float = 1,
        builds_on: Sequence[str] = (),
        check: Callable[..., None] | None = None,
    ) -> None:
        super().__init__(points, builds_on, title)
        self.kind, self.check = kind, check

    def rule(self) -> str:
        return f"Give {self.kind.rule()}{', in quotes' * self.kind.quoted}."

    def guidance(self) -> list[str]:
        return list(filter(None, [self.kind.how_to_type()]))

    # Its key.

    def _answer(self, materials: Materials) -> Answer:
        return materials.reference.answer(self.id, materials.numbers)

    def unfairness(self, materials: Materials) -> str | None:
        answer = self._answer(materials)
        options = deal_options(self.kind, answer, "")
        return confusion(self.kind, expect(self.kind, answer, options), options)

    def deal(self, materials: Materials, seed: str) -> tuple[list[str], Expected] | None:
        if not self.kind.has_options:
            return None
        answer = self._answer(materials)
        options = deal_options(self.kind, answer, seed)
        return options, expect(self.kind, answer, options)

    def expected(self, materials: Materials, options: list[str]) -> Expected | None:
        answer = self._answer(materials)
        if options:
            still_asked = sorted(options) == sorted(option_texts(answer))
            return expect(self.kind, answer, options) if still_asked else None
        expected = expect(self.kind, answer, options)
        return replace(expected, carried=list(self._carried(materials, expected)))

    def known_mistakes(self, materials: Materials) -> Iterator[KnownMistake]:
        right = materials.reference.solution(self.id)
        for name, (_, why) in self._answer(materials).wrong.items():
            yield KnownMistake(self.id, name, why, partial(_wrong_answer, right, name))

    def _carried(self, materials: Materials, expected: Expected) -> Iterator[Wrong]:
        reference = materials.reference
        for known in (m for part in materials.foundations for m in part.known_mistakes(materials)):
            for route in [reference.solution(self.id), *reference.having("route", self.id)]:
                # A mistake may lead to an exception or NaN, and then there is nothing to carry.
                with suppress(Exception):
                    with reference.replacing(known.part, known.stand_in):
                        answer = call_by_name(route, materials.numbers)
                    value = expect(self.kind, Answer(getattr(answer, "value", answer)), []).right
                    if self.kind.is_telling(value) and not self.kind.same(value, expected.right):
                        yield Wrong(known.name, value, known.why, known.part)

    # Its verdict.

    @property
    def has_stand_in(self) -> bool:
        return self.kind.numeric

    def reading(self, variable: Outcome, work: Work | None) -> Outcome:
        if not self.kind.marked_by_hand:
            return variable
        if work and (text := written_answers(work).get(self.id)):
            return Outcome(text)
        if not variable.fault or variable.fault.cause != "missing":
            return variable
        if work and not work.headers and (prose := "\n\n".join(c.source for c in work.prose)):
            return Outcome(f"{NO_ANSWER_CELL}\n\n{prose}")
        # A kernel doesn't know its notebook's Markdown cells.
        return Outcome(fault=Fault("unwritten", function=self.id)) if work else Outcome("…")

    def judge(self, attempt: Attempt) -> Grade:
        kind, outcome, expected = self.kind, attempt.outcomes[0], attempt.expected
        if outcome.fault:
            return Grade(0, fault=outcome.fault)
        typed = unlabelled(outcome.value)
        if typed in (None, "", []):
            return Grade(0, f"It is {typed!r}.", status="not_attempted")
        if kind.marked_by_hand and isinstance(typed, str):
            answer = clipped(typed.strip(), LONGEST_ANSWER)
            return Grade(0, "A person will mark this.", status="pending", answer=answer)
        try:
            got: Any = kind.read(typed, attempt.options)
        except Unreadable as error:
            return Grade(0, clipped(str(error)), status="error")
        answer = clipped(kind.echo(got), LONGEST_ANSWER)
        if expected is None:
            return self._publicly(got, attempt, answer)
        if attempt.other_numbers:
            return Grade(0, OTHER_NUMBERS, status="pending", answer=answer)
        verdict = judge_typed(kind, typed, expected, attempt.options)
        if verdict.right:
            return Grade(1, answer=answer)
        for known in expected.carried:
            fits = known.source and kind.same(got, known.value)
            if fits and attempt.mistake_in(str(known.source)) == known.name:
                return Grade(1, carried_from=known.source, answer=answer)
        return Grade(0, verdict.message, verdict.mistake, answer=answer)

    def _publicly(self, got: Any, attempt: Attempt, answer: str) -> Grade:
        if not self.check:
            return Grade(0, "Judged at grading.", status="pending", answer=answer)
        given = [got, SimpleNamespace(**attempt.numbers)]
        try:
            self.check(*given[: len(inspect.signature(self.check).parameters)])
        except AssertionError as failure:
            why = str(failure).partition("\n")[0] or "It fails the public check."
            return Grade(0, clipped(why), answer=answer)
        message = "It passes the public check. The answer itself is judged at grading."
        return Grade(0, message, status="pending", answer=answer)

    # Its proof.

    def trials(self, materials: Materials, right: Attempt) -> Iterator[Trial]:
        if self.kind.marked_by_hand or not right.expected:
            return

        def giving(value: Any) -> Attempt:
            return right._replace(outcomes=[Outcome(self.kind.as_typed(value))])

        attempt = giving(right.expected.right)
        if self.check and (told := self.judge(attempt._replace(expected=None))).status is None:
            raise AssertionError(f"the right {self.id} fails its public check: {told.message}")
        yield Trial("references", "", attempt, True)
        for wrong in right.expected.wrong:
            yield Trial("mistakes", wrong.name, giving(wrong.value), False, wrong.name)

    def answer_code(self, expected: Expected | None, mistake: str | None) -> str:
        assert expected
        wrong = {known.name: known.value for known in expected.wrong}
        return f"{self.id} = {self.kind.as_typed(wrong[mistake] if mistake else expected.right)!r}"


def _wrong_answer(right: Callable[..., Answer], name: str, *args: Any, **kwargs: Any) -> Answer:
    return Answer(right(*args, **kwargs).wrong[name][0])


ask = AskedPart
