"""A student's pages: assignments, statements, downloads, uploads and feedback."""

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.scores import standing
from bayeslab.errors import UserError
from bayeslab.handout import render, statement
from bayeslab.keys import Key
from bayeslab.pack import Item
from bayeslab.reports.feedback import feedback_body
from bayeslab.server.context import download, me, now, page, site, visible_assignment
from bayeslab.server.progress import held_until, progress
from bayeslab.server.roles import NOT_HANDED_IN, open_to

views = Blueprint("student", __name__)


def dealt(name: str, item: str) -> tuple[Item, Key, int]:
    """An item of a released assignment, its key without answers, and the student's variant."""
    if item not in visible_assignment(name).items:
        abort(404)
    course = site().course
    keyring = course.keyring
    return course.library.item(item), keyring.practice(item), keyring.variant_of(me().id)


def own_file(name: str, item: str, form: str) -> bytes:
    return render(*dealt(name, item), form, me().id, name)


@views.get("/assignments")
@open_to("student")
def home() -> str:
    released = site().released(now()).values()
    return page("home", assignments=[progress(site().course, a, me(), now()) for a in released])


@views.route("/assignments/<name>", methods=["GET", "POST"])
@open_to("student", unsaved=NOT_HANDED_IN)
def assignment(name: str) -> ResponseReturnValue:
    course, chosen, problem = site().course, visible_assignment(name), ""
    if request.method == "POST":
        sent = request.files.getlist("files")
        files = [(file.filename[-200:], file.read()) for file in sent if file.filename]
        try:
            if not files:
                raise UserError("Choose a file first.")
            submission = site().hand_in(chosen, me().id, files, now())
            return redirect(url_for("submissions.show", number=submission.id), 303)
        except UserError as error:
            problem = f"Nothing was handed in. {error}"
    body = page(
        "assignment",
        assignment=chosen,
        progress=progress(course, chosen, me(), now()),
        submissions=course.gradebook.submissions(name, me().id),
        problem=problem,
    )
    return body, 422 if problem else 200


@views.get("/assignments/<name>/feedback")
@open_to("student")
def feedback(name: str) -> str:
    course = site().course
    current = standing(course, visible_assignment(name), me())
    values = {"assignment": current.terms.assignment}
    if held := held_until(course, current.terms, now()):
        return page("feedback", **values, held_until=held, busy=False)
    busy = site().draw_figures(current) or any(item.state == "queued" for item in current.items)
    body = feedback_body(course, current)
    return page("feedback", **values, held_until="", busy=busy, body=body)


@views.get("/assignments/<name>/exercises/<item>")
@open_to("student")
def exercise(name: str, item: str) -> str:
    found, key, variant = dealt(name, item)
    text = statement(found, key, variant)
    return page("statement", assignment=visible_assignment(name), item=found, text=text)


@views.get("/assignments/<name>/files/<item>.<any(py, ipynb):form>")
@open_to("student")
def starter(name: str, item: str, form: str) -> Response:
    return download(f"{item}.{form}", own_file(name, item, form))


@views.get("/assignments/<name>/handout")
@open_to("student")
def handout(name: str) -> Response:
    return download(f"{name}.zip", site().handout(visible_assignment(name)))


@views.get("/setup")
@open_to("student")
def setup() -> str:
    return page("setup", wheel=site().edition[0], address=site().address)


@views.get("/setup/edition")
@open_to("student")
def edition() -> Response:
    return download(*site().edition)
