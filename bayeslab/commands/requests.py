import textwrap

import click

from bayeslab.commands._course import author, command_line, open_course
from bayeslab.commands._marker import item_option
from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.overrides import find_part, note_reading
from bayeslab.course.review_requests import (
    ReviewRequest,
    answer_request,
    ask_again,
    requests_for,
)
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.errors import UserError
from bayeslab.terminal import points, say


@click.command("requests")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("number", type=int, required=False)
@click.argument("typed", metavar="[POINTS]", required=False)
@item_option
@click.option("--comment", "-m", default="", help="The reply, or with --add the student's reason.")
@click.option("--add", nargs=2, metavar="STUDENT PART", help="Queue one that came by other means.")
@click.option("--all", "answered_too", is_flag=True, help="List the answered ones too.")
def command(
    name: str,
    number: int | None,
    typed: str | None,
    items: tuple[int, ...],
    comment: str,
    add: tuple[str, str] | None,
    answered_too: bool,
) -> None:
    """List students' requests to look at a part again, oldest first, or reply to request NUMBER.

    With POINTS or --item, the reply also gives that student a new mark.
    """
    course = open_course()
    assignment = course.assignment(name)
    if add:
        made = ask_again(course, assignment, course.roster.find(add[0]), add[1], comment)
        say(f"Request {made.id} is in the queue.")
        return
    listed = requests_for(course, assignment, Staff(author()))
    if number is None:
        for request in listed:
            if request.waits or answered_too:
                show(course, assignment, request)
        how = command_line(f"requests {name} NUMBER [POINTS] -m REPLY")
        say(f"Reply with: {how}" if any(r.waits for r in listed) else "No request is waiting.")
        return
    asked = next((request for request in listed if request.id == number), None)
    if asked is None:
        raise UserError(f"{name} has no request {number}.")
    answer_request(course, asked, comment, author=author(), points=typed, items=items)
    _, part = find_part(course, assignment, course.roster.find(asked.student), asked.question)
    say(f"Answered. {part.id} has {points(part.points)} of {points(part.max_points)}.")


def show(course: Course, assignment: Assignment, request: ReviewRequest) -> None:
    student = course.roster.find(request.student)
    item, part = find_part(course, assignment, student, request.question)
    if item.work:
        note_reading(course, assignment, student, request.question, author(), item.work)
    score = f"{points(part.points)} of {points(part.max_points)}"
    when = show_time(request.made_at, course.settings.zone)
    say(f"Request {request.id}: {student.id} {part.id}, {score} ({when})", bold=True)
    lines = {"Answer": part.answer, "Feedback": part.message, "Asks": request.reason}
    for label, text in (lines | {f"{request.author} replied": request.reply}).items():
        if text:
            say(textwrap.indent(f"{label}: {text}", "    "))
    say()
