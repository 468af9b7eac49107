"""A student's pages: assignments, uploads, feedback and set-up."""

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course import tokens
from bayeslab.course.preview import preview
from bayeslab.course.scores import standing
from bayeslab.course.withdrawal import submissions_of
from bayeslab.errors import UserError
from bayeslab.reports.feedback import feedback_body
from bayeslab.server import addresses
from bayeslab.server.context import download, me, now, page, site, visible_assignment, visitor
from bayeslab.server.hand_ins import hand_ins
from bayeslab.server.progress import held_until, progress
from bayeslab.server.roles import NOT_HANDED_IN, open_to
from bayeslab.server.signing_in import start_session

views = Blueprint("student", __name__)


@views.get("/assignments")
@open_to("student")
def home() -> str:
    released = site().released(me(), now()).values()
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
            problem = f"{NOT_HANDED_IN} {error}"
    current = progress(course, chosen, me(), now())
    body = page(
        "assignment",
        assignment=chosen,
        progress=current,
        preview=preview(course, chosen, me().id, now()),
        hand_ins=hand_ins(course, standing(course, chosen, me()), held=bool(current.held_until)),
        withdrawn=[each for each in submissions_of(course, chosen, me().id) if each.withdrawn],
        problem=problem,
    )
    return body, 422 if problem else 200


@views.get("/assignments/<name>/feedback")
@open_to("student")
def feedback(name: str) -> str:
    course = site().course
    current = standing(course, visible_assignment(name), me())
    values = {"assignment": current.terms.assignment, "standing": current}
    if held := held_until(course, current.terms, me().id, now()):
        return page("feedback", **values, held_until=held, busy=False)
    busy = site().has_more_to_tell(current)
    body = feedback_body(course, current)
    return page("feedback", **values, held_until="", busy=busy, body=body)


@views.route("/setup", methods=["GET", "POST"])
@open_to("student")
def setup() -> str:
    link = ""
    if request.method == "POST" and visitor().kind == "sign-in":  # from an LMS, so with no link
        token = tokens.issue(site().course, visitor().holder)
        start_session(visitor().holder, token)
        link = addresses.link(site().address, token)
    return page("setup", wheel=site().edition[0], address=site().address, link=link)


@views.get("/setup/edition")
@open_to("student")
def edition() -> Response:
    return download(*site().edition)
