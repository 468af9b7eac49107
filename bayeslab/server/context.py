"""What every view starts from. What a visitor may not see is reported as not found."""

import io
from datetime import datetime
from typing import Any

from flask import Response, abort, current_app, flash, g, render_template, send_file

from bayeslab.course.records import Student, Submission
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.course.tokens import Visitor
from bayeslab.server.site import Site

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


def staff() -> Staff:
    return visitor().staff or abort(403)


def is_instructor() -> bool:
    return visitor().holder.role == "instructor"


def is_staff() -> bool:
    return visitor().student is None


def sees(student: Student) -> bool:
    """Students see themselves, assistants their sections, and instructors everyone."""
    return staff().sees(student) if is_staff() else student.id == me().id


def visible_students() -> list[Student]:
    return list(filter(sees, site().course.roster))


def visible_student(student_id: str) -> Student:
    student = site().course.roster.get(student_id)
    return student if student and sees(student) else abort(404)


def visible_assignment(name: str) -> Assignment:
    visible = site().course.settings.assignments if is_staff() else site().released(me(), now())
    return visible.get(name) or abort(404)


def visible_submission(number: int) -> Submission:
    submission = site().course.gradebook.submission(number) or abort(404)
    course = site().course
    team = course.gradebook.teammates(submission.assignment, submission.student)
    if not any(map(sees, filter(None, map(course.roster.get, team)))):
        abort(404)
    visible_assignment(submission.assignment)
    return submission


def announce(message: str, good: bool = True) -> None:
    """Say it at the top of the next page."""
    flash(message, "good" if good else "bad")


def forget_typed(key: str) -> None:
    """Have the next page drop the browser's draft of the form whose `data-keep` is `key`."""
    flash(key, "saved")


def page(template: str, /, **values: Any) -> str:
    return render_template(f"server/{template}.html", **values)


def download(name: str, data: bytes) -> Response:
    """Always as bytes to save, so that no browser renders a student's file."""
    return send_file(
        io.BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name
    )
