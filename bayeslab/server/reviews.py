"""Requests to look at a part again, and comments on work that is wrong in the same way."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from bayeslab.course.behaviour_comments import comment_on_behaviour
from bayeslab.course.overrides import find_part, state_of
from bayeslab.course.policy import terms_for
from bayeslab.course.reservations import Reservations
from bayeslab.course.review_requests import (
    ReviewRequest,
    answer_request,
    ask_again,
    open_to_review,
    requests_for,
)
from bayeslab.course.scores import Standing
from bayeslab.course.settings import Assignment
from bayeslab.course.wording import AskedQuestion, AskedQuestions, rubric_of
from bayeslab.errors import UserError
from bayeslab.reports.answer_view import reviewed_body
from bayeslab.reports.behaviours import BehaviourGroup
from bayeslab.server.access import browser_id
from bayeslab.server.context import (
    ROW_ID,
    announce,
    forget_typed,
    me,
    now,
    page,
    site,
    staff,
    visible_assignment,
    visible_student,
)
from bayeslab.server.roles import STAFF, open_to, staff_who_may

views = Blueprint("reviews", __name__)


@views.app_template_global()
def ask_again_form(standing: Standing) -> Markup:
    """For a student's feedback page. Empty when there is nothing to ask about."""
    parts = open_to_review(site().course, standing)
    return Markup(page("ask_again", assignment=standing.terms.assignment, parts=parts))


@views.post("/assignments/<name>/requests")
@open_to("student", unsaved="Your request was not sent.")
def ask(name: str) -> ResponseReturnValue:
    course, assignment, form = site().course, visible_assignment(name), request.form
    if not terms_for(course, assignment, me().id).shows_feedback(now()):
        abort(404)
    try:
        ask_again(course, assignment, me(), form.get("part", ""), form.get("comment", ""))
        announce("Your request is in the queue. The reply will be on this page, under the part.")
        forget_typed(f"request {name}")
    except UserError as error:
        announce(f"Your request was not sent. {error}", good=False)
    return redirect(url_for("student.feedback", name=name), 303)


@views.get("/teach/<name>/requests")
@open_to(*STAFF)
def next_request(name: str) -> ResponseReturnValue:
    return _onward(visible_assignment(name), request.args.get("after", 0, int))


def _onward(assignment: Assignment, after: int) -> ResponseReturnValue:
    course, name = site().course, assignment.name
    waiting = [asked for asked in requests_for(course, assignment, staff()) if asked.waits]
    for asked in sorted(waiting, key=lambda asked: asked.id <= after):
        if asked.reserve(Reservations(course, name, browser_id())):
            return redirect(url_for("reviews.review", name=name, number=asked.id), 303)
    announce("Other markers have the rest open." if waiting else "Every request is answered.")
    return redirect(url_for("marking.questions", name=name), 303)


@views.route(f"/teach/<name>/requests/<{ROW_ID}:number>", methods=["GET", "POST"])
@open_to(*STAFF)
def review(name: str, number: int) -> ResponseReturnValue:
    course, assignment, form = site().course, visible_assignment(name), request.form
    listed = requests_for(course, assignment, staff())
    asked, problem = next((each for each in listed if each.id == number), None) or abort(404), ""
    if request.method == "POST":
        try:
            answer_request(
                *(course, asked, form.get("comment", "")),
                author=staff().name,
                points=form.get("points", "").strip() or form.get("start"),
                items=form.getlist("item", int),
                seen=form.get("seen") or "none",
            )
            forget_typed(f"reply {number}")
            return _onward(assignment, number)
        except UserError as error:
            problem = f"Not saved. {error}"
    waiting = sum(each.waits for each in listed)
    return _review_page(assignment, asked, waiting, problem), 422 if problem else 200


def _review_page(assignment: Assignment, asked: ReviewRequest, waiting: int, problem: str) -> str:
    course, student = site().course, visible_student(asked.student)
    seen = state_of(course, assignment, student)
    item, part = find_part(course, assignment, student, asked.question)
    return page(
        "review",
        assignment=assignment,
        asked=asked,
        waiting=waiting,
        student=student,
        part=part,
        given=item.marks.get(part.id),
        wording=AskedQuestions(course, assignment).of(item.work, part.id)
        if item.work
        else AskedQuestion(),
        body=reviewed_body(course, item, part),
        rubric=rubric_of(course, assignment, item.name, part),
        is_mine=asked.reserve(Reservations(course, assignment.name, browser_id())),
        seen=seen,
        problem=problem,
    )


def comment_form(assignment: Assignment, group: BehaviourGroup, comment: str) -> Markup:
    """For the class report."""
    return Markup(page("group_comment", assignment=assignment, group=group, comment=comment))


@views.post("/teach/<name>/comments")
@open_to(*staff_who_may("class_report"))
def comment(name: str) -> ResponseReturnValue:
    question, behaviour, text = (
        request.form.get(field, "") for field in ("question", "behaviour", "comment")
    )
    assignment = visible_assignment(name)
    comment_on_behaviour(site().course, assignment, question, behaviour, text, staff().name)
    announce("Everyone in the group has your comment." if text.strip() else "The comment is gone.")
    forget_typed(f"comment {name} {question} {behaviour}")
    return redirect(url_for("teaching.report", name=name), 303)
