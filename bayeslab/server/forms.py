"""Typed answers as the fields of a form."""

import ast
from contextlib import suppress
from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from bayeslab.answers import Kind, Posed, Unreadable, Verdict, judge_typed
from bayeslab.course.folder import Course
from bayeslab.course.records import StoredWork
from bayeslab.errors import UserError
from bayeslab.keys import Key
from bayeslab.results import PartResult
from bayeslab.work import read_work

MAX_SHEET_BYTES = 300_000  # a larger file is no quiz sheet, and would be slow to read for a page


@dataclass
class Field:
    """One question."""

    id: str
    prompt: str
    kind: Kind
    options: list[str]
    points: float | None = None
    typed: str = ""
    problem: str = ""
    # In a graded quiz:
    one_guess: bool = False
    final: bool = False  # an earlier answer is the one that counts
    result: PartResult | None = None
    # In practice:
    verdict: Verdict | None = None
    answer: str = ""
    explanation: str = ""

    @property
    def choices(self) -> list[tuple[str, str, bool]]:
        """Each one's value, its Markdown, and whether it is chosen."""
        chosen = self.kind.chosen(self.typed, self.options)
        return [(value, text, value in chosen) for value, text in self.kind.choices(self.options)]

    def read_from(self, form: MultiDict[str, str]) -> None:
        self.typed = ", ".join(form.getlist(f"answer.{self.id}")).strip()
        try:
            if self.typed:
                self.kind.read(self.typed, self.options)
        except Unreadable as error:
            self.problem = str(error)

    def judge(self, posed: Posed) -> None:
        if not self.kind.marked_by_hand:
            self.verdict = judge_typed(self.kind, self.typed, posed.expected, self.options)
        if not (self.verdict and self.verdict.ask_again):
            self.reveal(posed)

    def reveal(self, posed: Posed) -> None:
        self.answer, self.explanation = self.kind.spell(posed.expected.right), posed.explanation


def fields_of(key: Key, variant: int) -> list[Field]:
    dealt = key.variants[variant]
    return [
        Field(part.id, dealt.prompts[part.id], kind, dealt.options.get(part.id, []), part.points)
        for part in key.outline
        if (kind := key.kind_of(variant, part.id))
    ]


def answers_in(course: Course, work: StoredWork) -> dict[str, str]:
    """What a sheet says, read without running it and without a look at its verdict."""
    data, answers = course.gradebook.data(work), {}
    with suppress(UserError, SyntaxError, RecursionError, MemoryError, ValueError):
        code = read_work(work.file_name, data).code if len(data) < MAX_SHEET_BYTES else ""
        for node in ast.parse(code).body:
            match node:
                case ast.Assign([ast.Name(part)], value):
                    answers[part] = _as_text(value).encode(errors="replace").decode()
    return answers


def _as_text(value: ast.expr) -> str:
    match value:
        case ast.Constant(constant):
            return "" if constant is ... else str(constant)
        case ast.List(entries) | ast.Tuple(entries):
            return ", ".join(map(_as_text, entries))
    return ast.unparse(value)
