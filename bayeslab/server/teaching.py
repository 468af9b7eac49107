"""An instructor's pages: the class report, each student, overrides, extensions and downloads."""

from flask import Blueprint, Response, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.corrections import extend
from bayeslab.course.deadlines import deadline
from bayeslab.course.records import Extension, Mark, Student
from bayeslab.course.scores import standing, standings
from bayeslab.course.server_uploads import senders
from bayeslab.errors import UserError
from bayeslab.lms.uploads import WRITERS
from bayeslab.reports.class_report import class_report_body
from bayeslab.reports.feedback import feedback_body
from bayeslab.reports.insight import Insight
from bayeslab.reports.spreadsheets import grades_csv, parts_csv
from bayeslab.reports.uploads import lms_upload
from bayeslab.server.context import download, now, page, site, visible_assignment, visitor
from bayeslab.server.marking import mark_as_seen, newest_work
from bayeslab.server.roles import STAFF, open_to, staff_who_may

views = Blueprint("teaching", __name__, url_prefix="/teach")


def _named_student() -> Student:
    """In the query, not the path, because an id may hold any character."""
    return site().course.roster.get(request.args.get("id", "")) or abort(404)


@views.get("")
@open_to(*STAFF)
def home() -> str:
    course = site().course
    return page(
        "teach",
        site=site(),
        now=now(),
        handed_in={name: len(senders(course, name)) for name in course.settings.assignments},
        enrolled=sum(1 for _ in course.roster),
    )


@views.get("/<name>")
@open_to(*STAFF)
def report(name: str) -> str:
    course, assignment = site().course, visible_assignment(name)
    body = class_report_body(
        course,
        assignment,
        Insight(standings(course, assignment)),
        lambda who: url_for("teaching.student", name=name, id=who),
    )
    return page("report", assignment=assignment, body=body)


@views.route("/<name>/student", methods=["GET", "POST"])
@open_to(*STAFF)
def student(name: str) -> ResponseReturnValue:
    course, assignment, who = site().course, visible_assignment(name), _named_student()
    problem = ""
    if request.method == "POST":
        try:
            flash(_correct(name, who))
            return redirect(url_for("teaching.student", name=name, id=who.id), 303)
        except UserError as error:
            problem = f"Nothing was changed. {error}"
    current, book = standing(course, assignment, who), course.gradebook
    body = page(
        "student",
        assignment=assignment,
        standing=current,
        busy=site().draw_figures(current) or any(i.state == "queued" for i in current.items),
        body=feedback_body(course, current),
        seen=newest_work(course, assignment, who),
        submissions=book.submissions(name, who.id),
        marks=book.history(Mark, name, who.id),
        extensions=book.history(Extension, name, who.id),
        problem=problem,
    )
    return body, 422 if problem else 200


def _correct(name: str, who: Student) -> str:
    course, assignment, form = site().course, visible_assignment(name), request.form
    withdrawn, comment = "withdraw" in form, form.get("comment", "").strip()
    if "part" in form:
        points = None if withdrawn else form.get("points", "")
        mark_as_seen(assignment, who, form["part"], points, comment, form.get("seen", ""))
        return "The grader's own verdict stands again." if withdrawn else "The mark is saved."
    if assignment.due is None:
        raise UserError(f"{name} has no due date to extend.")
    due = None if withdrawn else deadline(form.get("due", ""), course.settings.zone)
    extend(course, assignment, who, due, comment=comment, author=visitor().name)
    return "The extension is withdrawn." if withdrawn else "The extension is saved."


@views.get("/<name>/grades")
@open_to(*staff_who_may("export"))
def grades(name: str) -> str:
    course, assignment = site().course, visible_assignment(name)
    notes = {}
    for lms in filter(course.roster.export, WRITERS):
        try:
            notes[lms] = True, lms_upload(course, assignment, lms).notes
        except UserError as error:
            notes[lms] = False, [str(error)]
    return page("grades", assignment=assignment, notes=notes)


@views.get("/<name>/grades/<target>")
@open_to(*staff_who_may("export"))
def export(name: str, target: str) -> Response:
    course, assignment = site().course, visible_assignment(name)
    if target == "csv":
        insight = Insight(standings(course, assignment))
        return download(f"{name}-grades.csv", grades_csv(assignment, insight))
    if target == "parts":
        return download(f"{name}-parts.csv", parts_csv(standings(course, assignment)))
    upload = lms_upload(course, assignment, target) if target in WRITERS else abort(404)
    return download(upload.file_name, upload.data)
