"""Marking by hand, one question at a time across the class."""

from collections import defaultdict
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from bayeslab.answers import Unreadable
from bayeslab.answers.kinds import read_number
from bayeslab.course.corrections import mark
from bayeslab.course.folder import Course
from bayeslab.course.records import Student
from bayeslab.course.scores import standings
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.results import PartResult
from bayeslab.server.context import page, site, visible_assignment, visitor
from bayeslab.server.roles import STAFF, open_to

views = Blueprint("marking", __name__, url_prefix="/teach")
ANSWERS_A_PAGE = 20
NEWEST_WORK = """SELECT max(w.id), count(v.work) FROM submissions s
    JOIN work w ON w.submission = s.id LEFT JOIN verdicts v ON v.work = w.id
    WHERE s.assignment = ? AND s.student = ?"""


class Entry(NamedTuple):
    student: Student
    part: PartResult
    seen: str

    @property
    def waits(self) -> bool:
        return self.part.status == "pending"


def newest_work(course: Course, assignment: Assignment, student: Student) -> str:
    """Changes when the student hands in more, or more of their work is judged."""
    return "{}/{}".format(*course.db.rows(NEWEST_WORK, assignment.name, student.id)[0])


def mark_as_seen(
    assignment: Assignment, student: Student, part: str, points: str | None, comment: str, seen: str
) -> None:
    """Refuses if their work has changed, since the mark would land on what nobody has read."""
    course = site().course
    try:
        number = None if points is None else read_number(points)
    except Unreadable:
        raise UserError("Give the points as a number.") from None
    for name in assignment.items:
        course.blank(name)
    with course.db.transaction():
        if seen != newest_work(course, assignment, student):
            raise UserError("Their work changed while the page was open. Read it again first.")
        mark(course, assignment, student, part, number, comment=comment, author=visitor().name)


def _questions(assignment: Assignment) -> dict[str, list[Entry]]:
    """Each part, as EXERCISE.PART, that has written answers or others that wait for a person."""
    course, found = site().course, defaultdict(list)
    # Taken first, so that work which arrives in between counts as unseen.
    seen = {who.id: newest_work(course, assignment, who) for who in course.roster}
    for standing in standings(course, assignment):
        who = standing.student
        for item in standing.items:
            for part in item.result.parts if item.result else []:
                if part.status == "pending" or (part.written and part.answer):
                    found[f"{item.name}.{part.id}"].append(Entry(who, part, seen.get(who.id, "")))
    return found


@views.get("/<name>/marking")
@open_to(*STAFF)
def questions(name: str) -> str:
    assignment = visible_assignment(name)
    return page("questions", assignment=assignment, questions=_questions(assignment))


@views.route("/<name>/marking/<question>", methods=["GET", "POST"])
@open_to(*STAFF)
def answers(name: str, question: str) -> ResponseReturnValue:
    assignment = visible_assignment(name)
    problems = _save(assignment, question) if request.method == "POST" else {}
    entries = _questions(assignment).get(question)
    if request.method == "POST" and not (problems and entries):
        place = "marking.answers" if entries else "marking.questions"
        return redirect(url_for(place, name=name, question=question if entries else None), 303)
    if not entries:
        abort(404)
    waiting = [entry for entry in entries if entry.waits or entry.student.id in problems]
    waiting.sort(key=lambda entry: entry.student.id not in problems)
    body = page(
        "answers",
        assignment=assignment,
        part=entries[0].part,
        waiting=waiting[:ANSWERS_A_PAGE],
        left=len(waiting),
        marked=[entry for entry in entries if not entry.waits],
        problems=problems,
    )
    return body, 422 if problems else 200


def _save(assignment: Assignment, question: str) -> dict[str, str]:
    """Keep each mark that can be kept. Returns what is wrong with the others, by student."""
    form, problems, saved = request.form, {}, 0
    for who in filter(None, map(site().course.roster.get, form.getlist("student"))):
        points, comment, seen = (
            form.get(f"{field}.{who.id}", "").strip() for field in ("points", "comment", "seen")
        )
        try:
            if points or comment:
                mark_as_seen(assignment, who, question, points, comment, seen)
                saved += 1
        except UserError as error:
            problems[who.id] = f"Not saved. {error}"
    refused = f" {len(problems)} could not be." if problems else ""
    flash(f"Saved {saved} mark{'s' * (saved != 1)}.{refused}")
    return problems
