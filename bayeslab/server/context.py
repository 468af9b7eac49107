"""What every view starts from. What a visitor may not see is reported as not found."""

import io
from datetime import datetime
from typing import Any

from flask import Response, abort, current_app, g, render_template, send_file

from bayeslab.course.records import Student, Submission
from bayeslab.course.settings import Assignment
from bayeslab.server.site import Site
from bayeslab.server.tokens import Visitor

ROW_ID = "int(max=999999999999)"  # a longer number in an address would overflow SQLite's


def site() -> Site:
    served: Site = current_app.extensions["bayeslab"]
    return served


def now() -> datetime:
    """When the request had arrived in full."""
    arrived: datetime = g.now
    return arrived


def visitor() -> Visitor:
    found: Visitor | None = g.visitor
    return found or abort(401)


def me() -> Student:
    return visitor().student or abort(403)


def is_instructor() -> bool:
    return visitor().holder.role == "instructor"


def visible_assignment(name: str) -> Assignment:
    visible = site().course.settings.assignments if is_instructor() else site().released(now())
    return visible.get(name) or abort(404)


def visible_submission(number: int) -> Submission:
    submission = site().course.gradebook.submission(number) or abort(404)
    if not is_instructor() and submission.student != me().id:
        abort(404)
    visible_assignment(submission.assignment)
    return submission


def page(template: str, /, **values: Any) -> str:
    return render_template(f"server/{template}.html", **values)


def download(name: str, data: bytes) -> Response:
    """Always as bytes to save, so that no browser renders a student's file."""
    return send_file(
        io.BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name
    )
