"""What `report` and `export` share."""

import click
from rich.progress import track

from bayeslab.course.folder import Course
from bayeslab.course.grading import outdated
from bayeslab.course.scores import standings
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.reports.figures import draw, undrawn
from bayeslab.terminal import console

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
        sql = "SELECT 1 FROM submissions WHERE assignment = ? LIMIT 1"
        candidates = [each for each in every if course.db.value(sql, each)] or every
        if len(candidates) != 1:
            raise UserError(f"Name the assignment: {', '.join(candidates) or 'there is none yet'}.")
        name = candidates[0]
    return course.assignment(name)


def warn_if_outdated(course: Course, assignment: Assignment) -> None:
    if changed := outdated(course, assignment):
        click.echo(f"Changed since grading: {', '.join(changed)}. Run regrade.", err=True)


def draw_figures(course: Course, assignment: Assignment, unconfined: bool) -> None:
    """Pages are worth having without figures, so a machine that can't draw them only says so."""
    work = undrawn(course, standings(course, assignment))
    drawing = draw(course, work, unconfined=unconfined)
    screen = console()
    try:
        quiet = not work or not screen.is_terminal
        for _ in track(
            drawing,
            "Drawing figures (--no-figures skips them)",
            len(work),
            console=screen,
            transient=True,
            disable=quiet,
        ):
            pass
    except UserError as error:
        click.echo(f"The pages will lack students' figures. {error}", err=True)
