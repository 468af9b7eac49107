from datetime import timedelta

import click

from bayeslab.commands._course import Number, author, comment_option, open_course
from bayeslab.course.corrections import extend
from bayeslab.course.deadlines import deadline, show_time
from bayeslab.course.policy import for_section, terms_for
from bayeslab.errors import UserError
from bayeslab.terminal import say, say_table


@click.command("extend")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("who", metavar="[STUDENT]", required=False)
@click.argument("until", nargs=-1)
@click.option("--days", type=Number(0, 3650), help="This long after their usual date.")
@click.option("--clear", is_flag=True, help="Withdraw the student's extension.")
@comment_option
def command(
    name: str,
    who: str | None,
    until: tuple[str, ...],
    days: float | None,
    clear: bool,
    comment: str,
) -> None:
    """Make an assignment due at UNTIL for one student, or list the extensions.

    UNTIL is in the course's time zone: 2027-02-03 17:00, or 2027-02-03 for the end of that day.
    """
    course = open_course()
    assignment, zone = course.assignment(name), course.settings.zone
    student = course.roster.find(who) if who else None
    ways = bool(until) + (days is not None) + clear
    if not ways:
        history = course.gradebook.extensions(name, student.id if student else None)
        rows = [
            (
                e.student,
                show_time(e.due, zone) if e.due else "withdrawn",
                f"{e.author}, {show_time(e.made_at, zone)}",
                e.comment,
            )
            for e in history
        ]
        if rows:
            say_table(("student", "due", "by", "comment"), rows)
        else:
            say("No extensions.")
        return
    if ways > 1 or student is None:
        raise click.UsageError("Give a student, and one of UNTIL, --days and --clear.")
    usual = for_section(course, assignment, student.id).due
    if usual is None:
        raise UserError(f"{name} has no due date to extend. Set one in course.toml.")
    due = deadline(" ".join(until), zone) if until else None
    if days is not None:
        due = usual.astimezone(zone) + timedelta(days)  # by the clock on the wall
    extend(course, assignment, student, due, comment=comment, author=author())
    terms = terms_for(course, assignment, student.id)
    closes = f", and closes at {show_time(terms.close, zone)}" if terms.close else ""
    until_then = show_time(terms.due or usual, zone)
    say(f"For {student.id}, {name} is due at {until_then}{closes}.")
