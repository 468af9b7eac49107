"""What `report` and `export` share."""

import click

from bayeslab.commands._course import progress_bar
from bayeslab.course.folder import Course
from bayeslab.course.judging import outdated
from bayeslab.course.server_uploads import senders
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.reports.explained import explain_all, unexplained
from bayeslab.terminal import warn

assignment_argument = click.argument("name", metavar="[ASSIGNMENT]", required=False)
figures_option = click.option(
    "--figures/--no-figures",
    default=True,
    help="Show students' plots on their pages.",
)
explain_option = click.option(
    "--explain/--no-explain",
    default=True,
    help="Find the line at fault in wrong work. Each such file is run once more for this.",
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


def explain_work(course: Course, assignment: Assignment, unconfined: bool) -> None:
    """Pages are worth having without this, so a machine that can't run code only says so."""
    ids = unexplained(course, assignment)
    try:
        with progress_bar("Explaining wrong work") as progress:
            for done, _ in enumerate(explain_all(course, ids, unconfined), 1):
                if progress:
                    progress(done, len(ids))
    except UserError as error:
        warn(f"The pages will not point at the lines at fault. {error}")
