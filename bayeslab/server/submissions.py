"""One submission, for its own student and for instructors: receipt, feedback and code."""

from flask import Blueprint, Response, abort

from bayeslab.course.records import StoredWork
from bayeslab.course.settings import Assignment
from bayeslab.markup import highlighted
from bayeslab.reports.feedback import result_body
from bayeslab.results import ExerciseResult
from bayeslab.server.context import (
    ROW_ID,
    download,
    is_staff,
    now,
    page,
    sees,
    site,
    visible_assignment,
    visible_submission,
)
from bayeslab.server.forms import Field, answers_in, fields_of
from bayeslab.server.hand_ins import name_of
from bayeslab.server.roles import STAFF, open_to
from bayeslab.work import read_work

views = Blueprint("submissions", __name__)
LINES_SHOWN = 5000


def _visible_work(number: int) -> StoredWork:
    work = site().course.gradebook.work(number) or abort(404)
    visible_submission(work.submission.id)
    return work


@views.get(f"/submissions/<{ROW_ID}:number>")
@open_to("student", *STAFF)
def show(number: int) -> str:
    course, submission = site().course, visible_submission(number)
    assignment = visible_assignment(submission.assignment)
    found = site().explained_receipt(submission, now(), for_staff=is_staff())
    works = {work.id: work for work in course.gradebook.work_in(number)}
    bodies, questions = {}, {}
    for piece in found.pieces:
        work = works[piece.id]
        is_quiz = piece.exercise in assignment.items and piece.exercise not in assignment.exercises
        if is_quiz and work.draw is None:  # else it answers another assignment's questions
            questions[piece.id] = _answered(assignment, work, piece.result)
        elif piece.result and piece.exercise in course.library.items:
            bodies[piece.id] = result_body(piece.result)
    team = course.gradebook.teammates(assignment.name, submission.student)
    return page(
        "submission",
        receipt=found,
        withdrawn=submission.withdrawn,
        bodies=bodies,
        questions=questions,
        titles={name: course.library.item(name).title for name in assignment.items},
        assignment=assignment,
        sender=name_of(course, submission.student),
        owner=next(filter(sees, map(course.roster.find, [submission.student, *team]))),
        poll_seconds=site().poll_seconds,
    )


def _answered(
    assignment: Assignment, work: StoredWork, result: ExerciseResult | None
) -> list[Field]:
    """A quiz's questions with the answers given, and with the verdicts if there are any."""
    course = site().course
    key = course.keyring_for(assignment).practice(work.exercise)
    fields, typed = fields_of(key, course.task(work).variant), answers_in(course, work)
    verdicts = {part.id: part for part in result.parts} if result else {}
    for field in fields:
        field.result, field.typed = verdicts.get(field.id), typed.get(field.id, "")
    return fields


@views.get(f"/work/<{ROW_ID}:number>")
@open_to("student", *STAFF)
def code(number: int) -> str:
    work, book = _visible_work(number), site().course.gradebook
    with site().large_files:
        cells = read_work(work.file_name, book.data(work)).cells
        helpers = {path: len(data) for path, data in book.helper_files(work).items()}
    listings, room = [], LINES_SHOWN
    for cell in cells:
        if room > 0:
            lines = cell.source.rstrip().split("\n", room)[:room]
            html = highlighted("\n".join(line[:1000] for line in lines))
            listings.append((cell.number, html.rstrip("\n").split("\n")))
            room -= len(lines)
    return page("code", work=work, listings=listings, cut_short=room <= 0, helpers=helpers)


@views.get(f"/work/<{ROW_ID}:number>/file")
@open_to("student", *STAFF)
def file(number: int) -> Response:
    work = _visible_work(number)
    return download(work.file_name.rpartition("/")[2], site().course.gradebook.data(work))


@views.get(f"/work/<{ROW_ID}:number>/helpers/<path:path>")
@open_to("student", *STAFF)
def helper_file(number: int, path: str) -> Response:
    files = site().course.gradebook.helper_files(_visible_work(number))
    return download(path.rpartition("/")[2], files[path]) if path in files else abort(404)
