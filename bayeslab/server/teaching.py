"""The staff's pages on an assignment: the class report, the list of students, and each student."""

from collections import Counter

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.corrections import extend
from bayeslab.course.deadlines import deadline
from bayeslab.course.judging import outdated
from bayeslab.course.marks import history
from bayeslab.course.overrides import state_of
from bayeslab.course.records import Student
from bayeslab.course.renaming import orphans
from bayeslab.course.scores import standing, standings
from bayeslab.course.server_uploads import senders
from bayeslab.course.settings import Assignment
from bayeslab.course.withdrawal import restore, submissions_of, withdraw
from bayeslab.errors import UserError
from bayeslab.reports.class_report import class_report_body
from bayeslab.reports.feedback import feedback_body
from bayeslab.reports.insight import Insight
from bayeslab.server.context import (
    announce,
    forget_typed,
    now,
    page,
    site,
    staff,
    visible_assignment,
    visible_student,
    visible_students,
)
from bayeslab.server.hand_ins import hand_ins
from bayeslab.server.listings import listing_of
from bayeslab.server.marking import save_override
from bayeslab.server.reviews import comment_form
from bayeslab.server.roles import STAFF, open_to, staff_who_may

views = Blueprint("teaching", __name__, url_prefix="/teach")


def _named_student() -> Student:
    """In the query, not the path, because an id may hold any character."""
    return visible_student(request.args.get("id", ""))


@views.get("")
@open_to(*STAFF)
def home() -> str:
    course, theirs = site().course, {student.id for student in visible_students()}
    names = course.settings.assignments
    return page(
        "teach",
        site=site(),
        now=now(),
        handed_in={name: len(senders(course, name) & theirs) for name in names},
        lacking={name: len(course.gradebook.lacking_libraries(name)) for name in names},
        enrolled=len(theirs),
        edited={name: outdated(course, each) for name, each in names.items()},
        orphans=orphans(course),
    )


@views.get("/<name>")
@open_to(*staff_who_may("class_report"))
def report(name: str) -> str:
    course, assignment = site().course, visible_assignment(name)
    body = class_report_body(
        course,
        assignment,
        Insight(standings(course, assignment)),
        lambda who: url_for("teaching.student", name=name, id=who),
        comment_form=comment_form,
    )
    return page("report", assignment=assignment, body=body)


@views.get("/<name>/students")
@open_to(*staff_who_may("see_work"))
def students(name: str) -> str:
    course, assignment, everyone = site().course, visible_assignment(name), visible_students()
    listing = listing_of(everyone)
    found = list(standings(course, assignment, listing.students))
    return page(
        "students",
        assignment=assignment,
        standings=found,
        counts=Counter(each.state for each in found),
        listing=listing,
        groups=course.gradebook.groups(name),
    )


@views.route("/<name>/student", methods=["GET", "POST"])
@open_to(*staff_who_may("mark"))
def student(name: str) -> ResponseReturnValue:
    assignment, who = visible_assignment(name), _named_student()
    if request.method != "POST":
        return _student_page(assignment, who)
    try:
        return _back_to(assignment, who, save_override(assignment, who))
    except UserError as error:
        return _student_page(assignment, who, f"Nothing was changed. {error}"), 422


def _student_page(assignment: Assignment, who: Student, problem: str = "") -> str:
    course = site().course
    seen = state_of(course, assignment, who)  # first, so that work which arrives now is unseen
    current, book = standing(course, assignment, who), course.gradebook
    team = book.teammates(assignment.name, who.id)
    return page(
        "student",
        assignment=assignment,
        standing=current,
        busy=site().has_more_to_tell(current),
        body=feedback_body(course, current),
        group=book.group_of(assignment.name, who.id),
        teammates=[course.roster.find(member) for member in team if member != who.id],
        hand_ins=hand_ins(course, current, held=False),
        withdrawn=[each for each in submissions_of(course, assignment, who.id) if each.withdrawn],
        extensions=book.extensions(assignment.name, who.id),
        seen=seen,
        marks=history(course, assignment.name, who.id),
        problem=problem,
    )


def _back_to(assignment: Assignment, who: Student, message: str) -> ResponseReturnValue:
    announce(message)
    return redirect(url_for("teaching.student", name=assignment.name, id=who.id), 303)


@views.post("/<name>/student/extension")
@open_to(*staff_who_may("extend"))
def extension(name: str) -> ResponseReturnValue:
    course, assignment, who = site().course, visible_assignment(name), _named_student()
    form = request.form
    try:
        if standing(course, assignment, who).terms.due is None:
            raise UserError(f"{assignment.title} has no due date to extend.")
        due = None if "withdraw" in form else deadline(form.get("due", ""), course.settings.zone)
        comment = form.get("comment", "").strip()
        extend(course, assignment, who, due, comment=comment, author=staff().name)
    except UserError as error:
        return _student_page(assignment, who, f"Nothing was changed. {error}"), 422
    forget_typed(f"extension/{name}/{who.id}")
    return _back_to(assignment, who, f"The extension is {'saved' if due else 'withdrawn'}.")


@views.post("/<name>/student/withdrawal")
@open_to(*staff_who_may("withdraw"))
def withdrawal(name: str) -> ResponseReturnValue:
    course, assignment, who = site().course, visible_assignment(name), _named_student()
    undo = "restore" in request.form
    number = request.form.get("restore" if undo else "withdraw", type=int)
    if number not in [each.id for each in submissions_of(course, assignment, who.id)]:
        abort(404)
    change = restore if undo else withdraw
    change(course, assignment, [number], author=staff().name, comment="")
    outcome = "is back in force" if undo else "is withdrawn. It is kept, and can be restored below"
    return _back_to(assignment, who, f"Receipt {number} {outcome}.")
