"""What `report` and `export` share."""

import click

from bayeslab.course.folder import Course
from bayeslab.course.judging import outdated
from bayeslab.course.server_uploads import senders
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError

assignment_argument = click.argument("name", metavar="[ASSIGNMENT]", required=False)
figures_option = click.option(
    "--figures/--no-figures",
    default=True,
    help="Show students' plots on their pages.",
)


def chosen_assignment(course: Course, name: str | None) -> Assignment:
    """The one named, or else the only one that has work, or the only one there is."""
    if name is None:
        every = list(course.settings.assignments)
        candidates = [each for each in every if senders(course, each)] or every
        if len(candidates) != 1:
            raise UserError(f"Name the assignment: {', '.join(candidates) or 'there is none yet'}.")
        name = candidates[0]
    return course.assignment(name)


def warn_if_outdated(course: Course, assignment: Assignment) -> None:
    if changed := outdated(course, assignment):
        click.echo(f"Changed since grading: {', '.join(changed)}. Run regrade.", err=True)
