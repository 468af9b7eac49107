"""Quizzes in the browser. A graded one becomes a filled-in sheet, handed in like other work."""

import secrets

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.preview import preview
from bayeslab.course.scores import standing
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.handout import fill_answers
from bayeslab.server.context import forget_typed, me, now, page, site, visible_assignment
from bayeslab.server.exercise_pages import dealt, own_file
from bayeslab.server.forms import Field, answers_in, fields_of
from bayeslab.server.progress import progress
from bayeslab.server.roles import NOT_HANDED_IN, open_to

views = Blueprint("quizzes", __name__)


def _new_seed() -> str:
    return secrets.token_hex(6)


@views.get("/practice")
@open_to("student")
def topics() -> str:
    return page("topics", quizzes=site().practice_quizzes(me(), now()).values(), seed=_new_seed())


@views.route("/practice/<topic>", methods=["GET", "POST"])
@open_to("student", unsaved="Your answers were not checked.")
def practice(topic: str) -> str:
    """The address holds the seed and the answers, so reloading and going back change nothing."""
    quiz = site().practice_quizzes(me(), now()).get(topic) or abort(404)
    seed = request.values.get("seed", "first")[:16]
    given_up = set(request.values.getlist("show")) & set(quiz.part_ids)
    fields = []
    for question in quiz.part_ids:
        posed = quiz.draw(question, f"practice/{seed}")
        field = Field(question, posed.prompt, posed.kind, posed.options)
        field.read_from(request.values)
        if field.typed and not field.problem:
            field.judge(posed)
        if question in given_up:
            field.problem = ""
            field.reveal(posed)
        fields.append(field)
    values = {"seed": seed, "next_seed": _new_seed(), "given_up": sorted(given_up)}
    return page("practice", quiz=quiz, fields=fields, **values)


@views.route("/assignments/<name>/quizzes/<item>", methods=["GET", "POST"])
@open_to("student", unsaved=NOT_HANDED_IN)
def graded(name: str, item: str) -> ResponseReturnValue:
    course, assignment, problem = site().course, visible_assignment(name), ""
    quiz, key, variant = dealt(name, item)
    if item in assignment.exercises:
        abort(404)
    fields = fields_of(key, variant)
    outlook = preview(course, assignment, me().id, now())
    _start_from_earlier(fields, assignment, item, outlook.items[item].guessed)
    draft = f"{name}/{item}/{variant}"
    if request.method == "POST":
        try:
            sheet = fill_answers(own_file(name, item, "py").decode(), _readable_answers(fields))
            stored = site().hand_in(assignment, me().id, [(f"{item}.py", sheet.encode())], now())
            forget_typed(draft)
            return redirect(url_for("submissions.show", number=stored.id), 303)
        except UserError as error:
            problem = f"{NOT_HANDED_IN} {error}"
    for field in fields:
        field.one_guess = field.id in outlook.items[item].one_guess
    body = page(
        "quiz",
        quiz=quiz,
        progress=progress(course, assignment, me(), now()),
        preview=outlook,
        left=outlook.items[item].attempts_left,
        fields=fields,
        draft=draft,
        problem=problem,
    )
    return body, 422 if problem else 200


def _readable_answers(fields: list[Field]) -> dict[str, str]:
    """A slip of the keyboard must not cost an attempt."""
    open_fields = [field for field in fields if not field.final]
    for field in open_fields:
        field.read_from(request.form)
    if unread := [str(number) for number, field in enumerate(fields, 1) if field.problem]:
        raise UserError(f"Look again at question {', '.join(unread)}: the answer can't be read.")
    if not any(field.typed for field in fields):
        raise UserError("Answer at least one question.")
    return {field.id: field.typed for field in fields if field.typed}


def _start_from_earlier(
    fields: list[Field], assignment: Assignment, item: str, final: list[str]
) -> None:
    """Each attempt stands alone, so the form starts from the one before."""
    course = site().course
    attempts = [w for w in course.gradebook.work_of(assignment.name, me().id) if w.exercise == item]
    if not attempts:
        return
    counted = next(each for each in standing(course, assignment, me()).items if each.name == item)
    last = answers_in(course, attempts[-1])
    for field in fields:
        field.typed, field.final = last.get(field.id, ""), field.id in final
        if field.final and (source := counted.guesses.get(field.id, counted.work)):
            field.typed = answers_in(course, source).get(field.id, "")
