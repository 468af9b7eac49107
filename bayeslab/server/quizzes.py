"""Quizzes in the browser. A graded one becomes a filled-in sheet, handed in like other work."""

import ast
import secrets
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_lowercase

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.answers import Choice, Kind, TrueFalse, Unreadable, Written
from bayeslab.answers.typed import Posed, Verdict, judge_typed
from bayeslab.errors import UserError
from bayeslab.handout import fill_answers
from bayeslab.quiz.spelling import spell
from bayeslab.server.context import me, now, page, site, visible_assignment
from bayeslab.server.progress import progress
from bayeslab.server.roles import NOT_HANDED_IN, open_to
from bayeslab.server.student import dealt, own_file
from bayeslab.work import read_work

views = Blueprint("quizzes", __name__)


@dataclass
class Field:
    """One question of a form."""

    id: str
    prompt: str
    kind: Kind
    options: list[str]
    typed: str = ""
    problem: str = ""
    verdict: Verdict | None = None
    answer: str = ""
    explanation: str = ""

    @property
    def control(self) -> str:
        if isinstance(self.kind, Choice):
            return "checkbox" if self.kind.many else "radio"
        if isinstance(self.kind, TrueFalse):
            return "radio"
        return "textarea" if isinstance(self.kind, Written) else "text"

    @property
    def choices(self) -> list[tuple[str, str, bool]]:
        """Each one's value, its Markdown, and whether it is chosen."""
        read: object = None
        with suppress(Unreadable):
            read = self.kind.read(self.typed, self.options)
        if isinstance(self.kind, TrueFalse):
            return [(str(value), str(value), read is value) for value in (True, False)]
        chosen = read if isinstance(read, list) else []
        return [(ascii_lowercase[n], text, n in chosen) for n, text in enumerate(self.options)]

    def read_form(self) -> None:
        self.typed = ", ".join(request.form.getlist(f"answer.{self.id}")).strip()
        try:
            if self.typed:
                self.kind.read(self.typed, self.options)
        except Unreadable as error:
            self.problem = str(error)

    def judge(self, posed: Posed) -> None:
        if not isinstance(self.kind, Written):
            self.verdict = judge_typed(self.kind, self.typed, posed.expected, self.options)
            self.answer = spell(self.kind, posed.expected.right)
        self.explanation = posed.explanation


@views.get("/practice")
@open_to("student")
def topics() -> str:
    return page("topics", quizzes=site().practice_quizzes(now()).values())


@views.route("/practice/<topic>", methods=["GET", "POST"])
@open_to("student", unsaved="Your answers were not checked.")
def practice(topic: str) -> str:
    quiz = site().practice_quizzes(now()).get(topic) or abort(404)
    seed = request.form.get("seed", secrets.token_hex(8))[:16]
    fields = []
    for question in quiz.part_ids:
        posed = quiz.draw(question, f"practice/{seed}")
        field = Field(question, posed.prompt, posed.kind, posed.options)
        field.read_form()
        if field.typed and not field.problem:
            field.judge(posed)
        fields.append(field)
    return page("practice", quiz=quiz, seed=seed, fields=fields)


@views.route("/assignments/<name>/quizzes/<item>", methods=["GET", "POST"])
@open_to("student", unsaved=NOT_HANDED_IN)
def graded(name: str, item: str) -> ResponseReturnValue:
    assignment, problem = visible_assignment(name), ""
    quiz, key, variant = dealt(name, item)
    if item in assignment.exercises:
        abort(404)
    shown = key.variants[variant]
    fields = [
        Field(part.id, shown.prompts[part.id], part.kind, shown.options.get(part.id, []))
        for part in key.outline
        if part.kind
    ]
    if request.method == "POST":
        try:
            sheet = fill_answers(own_file(name, item, "py").decode(), _readable_answers(fields))
            stored = site().hand_in(assignment, me().id, [(f"{item}.py", sheet.encode())], now())
            return redirect(url_for("submissions.show", number=stored.id), 303)
        except UserError as error:
            problem = f"Nothing was handed in. {error}"
    else:
        earlier = _last_answers(name, item)
        for field in fields:
            field.typed = earlier.get(field.id, "")
    current = progress(site().course, assignment, me(), now())
    left = next(each.attempts_left for each in current.items if each.name == item)
    body = page("quiz", quiz=quiz, progress=current, left=left, fields=fields, problem=problem)
    return body, 422 if problem else 200


def _readable_answers(fields: list[Field]) -> dict[str, str]:
    """A slip of the keyboard must not cost an attempt."""
    for field in fields:
        field.read_form()
    if any(field.problem for field in fields):
        raise UserError("An answer below can't be read.")
    if not any(field.typed for field in fields):
        raise UserError("Answer at least one question.")
    return {field.id: field.typed for field in fields if field.typed}


def _last_answers(name: str, item: str) -> dict[str, str]:
    """Each attempt stands alone, so the form starts from the one before."""
    book, answers = site().course.gradebook, {}
    for work in [work for work in book.work_of(name, me().id) if work.exercise == item][-1:]:
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            for node in ast.parse(read_work(work.file_name, book.data(work)).code).body:
                match node:
                    case ast.Assign([ast.Name(part)], ast.Constant(str() | int() | float() as v)):
                        answers[part] = str(v).encode(errors="replace").decode()
    return answers
