"""One submission, for its own student and for instructors: receipt, feedback and code."""

from flask import Blueprint, Response, abort

from bayeslab.course.records import Work
from bayeslab.reports.feedback import result_body
from bayeslab.reports.figures import cached_figures
from bayeslab.server.context import (
    ROW_ID,
    download,
    is_staff,
    now,
    page,
    site,
    visible_assignment,
    visible_submission,
)
from bayeslab.server.progress import receipt
from bayeslab.server.roles import STAFF, open_to
from bayeslab.work import read_work

views = Blueprint("submissions", __name__)


def _visible_work(number: int) -> Work:
    work = site().course.gradebook.work(number) or abort(404)
    visible_submission(work.submission.id)
    return work


@views.get(f"/submissions/<{ROW_ID}:number>")
@open_to("student", *STAFF)
def show(number: int) -> str:
    course, submission = site().course, visible_submission(number)
    assignment = visible_assignment(submission.assignment)
    found = receipt(course, submission, now(), for_staff=is_staff())
    works = {work.id: work for work in course.gradebook.work_in(number)}
    bodies = {
        piece.id: result_body(piece.result, cached_figures(course, works[piece.id]))
        for piece in found.pieces
        if piece.result and piece.exercise in course.library.items
    }
    return page(
        "submission",
        receipt=found,
        bodies=bodies,
        titles={name: course.library.item(name).title for name in assignment.items},
        assignment=assignment,
        owner=course.roster.get(submission.student),
        poll_seconds=site().poll_seconds,
    )


@views.get(f"/work/<{ROW_ID}:number>")
@open_to("student", *STAFF)
def code(number: int) -> str:
    work = _visible_work(number)
    cells = read_work(work.file_name, site().course.gradebook.data(work)).cells
    return page("code", file_name=work.file_name, work=work.id, of=work.submission, cells=cells)


@views.get(f"/work/<{ROW_ID}:number>/file")
@open_to("student", *STAFF)
def file(number: int) -> Response:
    work = _visible_work(number)
    return download(work.file_name.rpartition("/")[2], site().course.gradebook.data(work))
