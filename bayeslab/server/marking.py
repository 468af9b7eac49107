"""Marking by hand, one question at a time across the class."""

from typing import Any

from flask import Blueprint, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.course.answer_index import AnswerGroup, AnswerIndex
from bayeslab.course.answer_queue import AnswerGone, AnswerQueue
from bayeslab.course.overrides import AlreadyMarked, changed_marks, mark, told
from bayeslab.course.points import read_points
from bayeslab.course.records import Student
from bayeslab.course.review_requests import requests_for
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.reports.answer_view import answer_body
from bayeslab.reports.pages import typeset
from bayeslab.server.access import browser_id, wants_json
from bayeslab.server.context import announce, forget_typed, page, site, staff, visible_assignment
from bayeslab.server.roles import STAFF, open_to

views = Blueprint("marking", __name__, url_prefix="/teach")
views.add_app_template_filter(typeset)
ANSWERS_A_PAGE = 100


def index_of(assignment: Assignment) -> AnswerIndex:
    indexes: dict[str, AnswerIndex] = current_app.extensions.setdefault("answers", {})
    return indexes.setdefault(assignment.name, AnswerIndex(site().course, assignment.name))


def _queue(name: str, question: str) -> AnswerQueue:
    queue = AnswerQueue(index_of(visible_assignment(name)), question, staff(), browser_id())
    return queue if queue.answers or request.method == "POST" else abort(404)


def save_override(assignment: Assignment, student: Student) -> str:
    """From the form on a student's page. Returns what to announce."""
    form, course = request.form, site().course
    made = mark(
        *(course, assignment, student, form.get("part", "")),
        None if "withdraw" in form else form.get("points", ""),
        comment=form.get("comment", ""),
        author=staff().name,
        seen=form.get("seen") or "none",
    )
    forget_typed(f"override {assignment.name} {student.id}")
    return "The grader's own verdict stands again." if made.points is None else "The mark is saved."


@views.get("/<name>/marking")
@open_to(*STAFF)
def questions(name: str) -> str:
    assignment, course = visible_assignment(name), site().course
    return page(
        "questions",
        assignment=assignment,
        questions=index_of(assignment).questions(staff()),
        asked=requests_for(course, assignment, staff()),
        changed=changed_marks(course, assignment, staff()),
    )


@views.get("/<name>/marking/<question>")
@open_to(*STAFF)
def next_answer(name: str, question: str) -> ResponseReturnValue:
    return _onward(_queue(name, question), request.args.get("after", ""))


def _onward(queue: AnswerQueue, after: str) -> ResponseReturnValue:
    place: dict[str, Any] = {"name": queue.index.name, "question": queue.question}
    if found := queue.next(after):
        return redirect(url_for("marking.answer", **place, key=found.key), 303)
    if not queue.answers:
        return redirect(url_for("marking.questions", name=queue.index.name), 303)
    left = len(queue.waiting)
    announce(f"Other markers have the last {left} open." if left else "Every answer is marked.")
    return redirect(url_for("marking.answers", **place), 303)


@views.get("/<name>/marking/<question>/answers")
@open_to(*STAFF)
def answers(name: str, question: str) -> str:
    queue, item = _queue(name, question), request.args.get("item", type=int)
    listed = [
        answer
        for answer in queue.answers
        if not item or (answer.mark and any(line.number == item for line in answer.mark.items))
    ]
    start = max(request.args.get("start", 0, type=int), 0)
    return page(
        "answers",
        assignment=queue.index.assignment,
        queue=queue,
        lines=queue.rubric().lines(),
        item=item,
        listed=listed[start : start + ANSWERS_A_PAGE],
        more=start + ANSWERS_A_PAGE if listed[start + ANSWERS_A_PAGE :] else 0,
    )


@views.route("/<name>/marking/<question>/answers/<key>", methods=["GET", "POST"])
@open_to(*STAFF)
def answer(name: str, question: str, key: str) -> ResponseReturnValue:
    if not key.isalnum():  # a file that the question names, which must not move a marker on
        abort(404)
    queue, problem = _queue(name, question), ""
    try:
        if request.method == "POST":
            try:
                saved = _save(queue, key)
                return _saved(queue, saved) if wants_json() else _onward(queue, key)
            except AnswerGone:
                raise
            except UserError as error:
                problem = f"Not saved. {error}"
                if wants_json() and isinstance(error, AlreadyMarked):
                    problem = f"Not saved. {error.news} Replace their mark, or skip to keep it."
                    return {"error": problem, "version": queue.answer(key).version}, 409
                if wants_json():
                    return {"error": problem}, 422
        return _answer_page(queue, queue.answer(key), problem), 422 if problem else 200
    except AnswerGone as gone:
        if wants_json():
            return {"error": f"Not saved. {gone}", "gone": True}, 410
        announce(f"{'Not saved. ' * (request.method == 'POST')}{gone}", good=False)
        return _onward(queue, key)


def _save(queue: AnswerQueue, key: str) -> AnswerGroup:
    form = request.form
    items, comment = form.getlist("item", int), form.get("comment", "")
    points = form.get("points", "")
    blank = not (points.strip() or items or comment.strip())
    return queue.save(key, form.get("version", 0, int), None if blank else points, comment, items)


def _saved(queue: AnswerQueue, saved: AnswerGroup) -> dict[str, Any]:
    given, most = saved.mark, saved.first.verdict.max_points
    return {
        "version": saved.version,
        "address": url_for(
            ".answer", name=queue.index.name, question=queue.question, key=saved.key
        ),
        "points": f"{given.worth(most):.4g}" if given else None,
        "waiting": len(queue.waiting),
    }


def _answer_page(queue: AnswerQueue, shown: AnswerGroup, problem: str) -> str:
    entry, course = shown.first, site().course
    return page(
        "answer",
        assignment=queue.index.assignment,
        queue=queue,
        answer=shown,
        part=entry.verdict,
        body=answer_body(entry.verdict, queue.index.outputs(entry), entry.sketch),
        rubric=queue.rubric(),
        is_mine=queue.hold(shown),
        told=lambda made: told(course, made),
        problem=problem,
    )


@views.post("/<name>/marking/<question>/rubric")
@open_to(*STAFF)
def edit_rubric(name: str, question: str) -> ResponseReturnValue:
    form, rubric = request.form, _queue(name, question).rubric()
    number, comment = form.get("number", type=int), form.get("comment", "")
    try:
        if number is None:
            line = rubric.add(read_points(form.get("points", ""), rubric.most), comment, staff())
            announce(f"Item {line.number} is added.")
        else:
            if "remove" in form:
                count = rubric.remove(number, staff())
            else:
                points = read_points(form.get("points", ""), rubric.most)
                count = rubric.change(number, points, comment, staff())
            done = "removed" if "remove" in form else "changed"
            announce(f"Item {number} is {done}, in {count} mark{'s' * (count != 1)} too.")
        forget_typed(f"rubric {name} {question} {number or 'new'}")
    except UserError as error:
        announce(f"The rubric is as it was. {error}", good=False)
    key = form.get("key") or "-"
    return redirect(url_for("marking.answer", name=name, question=question, key=key), 303)
