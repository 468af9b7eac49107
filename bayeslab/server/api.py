"""What `fetch`, `submit` and `status` talk to."""

import msgspec
from flask import Blueprint, Response, request

from bayeslab.course.records import Submission
from bayeslab.receipts import Overview
from bayeslab.server.context import (
    ROW_ID,
    download,
    me,
    now,
    site,
    visible_assignment,
    visible_submission,
)
from bayeslab.server.progress import progress, receipt
from bayeslab.server.quotas import UPLOAD_BYTES
from bayeslab.server.roles import open_to

views = Blueprint("api", __name__, url_prefix="/api")


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _receipt(submission: Submission) -> Response:
    if "explain" in request.args:
        found = site().explained_receipt(submission, now())
    else:
        found = receipt(site().course, submission, now())
    return _json(msgspec.structs.replace(found, ask_again_in=site().poll_seconds))


@views.get("/status")
@open_to("student")
def status() -> Response:
    course, released = site().course, site().released(me(), now()).values()
    assignments = [progress(course, each, me(), now()) for each in released]
    return _json(Overview(course.settings.title, me().id, me().name, UPLOAD_BYTES, assignments))


@views.get("/assignments/<name>/handout")
@open_to("student")
def handout(name: str) -> Response:
    return download(f"{name}.zip", site().handout(visible_assignment(name)))


@views.post("/assignments/<name>/submissions")
@open_to("student")
def submit(name: str) -> Response:
    """The body is one script, notebook or zip."""
    files = [(request.args.get("file", name)[:200], request.get_data())]
    return _receipt(site().hand_in(visible_assignment(name), me().id, files, now()))


@views.get(f"/submissions/<{ROW_ID}:number>")
@open_to("student")
def submission(number: int) -> Response:
    return _receipt(visible_submission(number))
