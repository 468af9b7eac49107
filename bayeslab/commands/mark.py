import textwrap

import click

from bayeslab.commands._course import (
    author,
    command_line,
    comment_option,
    open_course,
    say,
    say_table,
)
from bayeslab.course.corrections import find_part, mark
from bayeslab.course.deadlines import show_time
from bayeslab.course.folder import Course
from bayeslab.course.records import Mark, Student
from bayeslab.course.scores import Standing, standing, standings
from bayeslab.course.settings import Assignment


@click.command("mark")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("who", metavar="[STUDENT]", required=False)
@click.argument("part", required=False)
@click.argument("points", required=False, type=float)
@click.option("--clear", is_flag=True, help="Go back to the grader's own verdict on PART.")
@comment_option
def command(
    name: str, who: str | None, part: str | None, points: float | None, clear: bool, comment: str
) -> None:
    """Give PART these POINTS, in place of the grader's. The student sees the comment.

    With only ASSIGNMENT, show the answers that wait for a mark. With a STUDENT too, show their
    parts and every mark that was ever made. Marks survive regrading.
    """
    course = open_course()
    assignment = course.assignment(name)
    if who is None:
        show_waiting(course, assignment)
        return
    student = course.roster.find(who)
    if part is None:
        show_student(course, assignment, student)
        return
    if clear == (points is not None):
        raise click.UsageError("Give either POINTS or --clear.")
    before = standing(course, assignment, student)
    mark(course, assignment, student, part, points, comment=comment, author=author())
    _, now = find_part(course, assignment, student, part)
    say(f"{student.id}: {now.id} has {now.points:g} of {now.max_points:g}.")
    say(f"Total: {total(standing(course, assignment, student))} (was {total(before)}).")


def total(standing: Standing) -> str:
    if standing.total is None:
        return standing.state.replace("_", " ")
    return f"{standing.total:g} of {standing.max_total:g}"


def show_waiting(course: Course, assignment: Assignment) -> None:
    waiting = [
        (part.id, one.student.id, part)
        for one in standings(course, assignment)
        for item in one.items
        if item.result
        for part in item.result.parts
        if part.status == "pending"
    ]
    for _, student, part in sorted(waiting, key=lambda entry: entry[:2]):
        say(f"{student} {part.id} (out of {part.max_points:g}): {part.title}", bold=True)
        text = (part.answer or "") + ("" if part.written else "  (on other numbers than their own)")
        say(textwrap.indent(text, "    ") + "\n")
    how = command_line(f"mark {assignment.name} STUDENT PART POINTS -m COMMENT")
    say(f"Mark one with: {how}" if waiting else "Nothing is waiting for a mark.")


def show_student(course: Course, assignment: Assignment, student: Student) -> None:
    current, zone = standing(course, assignment, student), course.settings.zone
    rows = [
        (
            item.name,
            part.id,
            f"{part.points:g} of {part.max_points:g}",
            "marked by hand" if part.id in item.marks else part.status.replace("_", " "),
        )
        for item in current.items
        if (result := item.result or course.blank(item.name))
        for part in result.parts
    ]
    say_table(("exercise", "part", "points", "state"), rows)
    late = f", after {current.penalty:g} off for lateness" if current.penalty else ""
    say(f"\nTotal: {total(current)}{late}.")
    if history := course.gradebook.history(Mark, assignment.name, student.id):
        say()
        trail = (
            (
                show_time(made.made_at, zone),
                made.author,
                made.part,
                "cleared" if made.points is None else f"{made.points:g}",
                made.comment,
            )
            for made in history
        )
        say_table(("when", "by", "part", "points", "comment"), trail)
