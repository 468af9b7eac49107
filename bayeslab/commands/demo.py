import re
import tempfile
from itertools import count
from pathlib import Path

import click

from bayeslab.commands import program
from bayeslab.course.folder import Course
from bayeslab.course.scores import standings
from bayeslab.course.settings import SETTINGS_FILE
from bayeslab.demo import classroom
from bayeslab.errors import UserError
from bayeslab.reports.class_report import CLASS_PAGE, FEEDBACK, report_folder
from bayeslab.reports.pages import page_name
from bayeslab.sandbox.host import can_fork
from bayeslab.shell import quoted

DEFAULT = "bayeslab-demo"


@click.command("demo")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
def command(folder: Path | None) -> None:
    """Run the whole flow on a made-up class of 30, in a new folder (by default bayeslab-demo)."""
    if folder is None:
        names = (Path(DEFAULT if number == 1 else f"{DEFAULT}-{number}") for number in count(1))
        folder = next(filter(is_free, names))
    elif not is_free(folder):
        raise UserError(f"{folder} is in use, and the demo overwrites nothing. Name a new folder.")
    where = str(folder.absolute()) if str(folder).startswith("-") else str(folder)

    with tempfile.TemporaryDirectory() as scratch:
        roster = Path(scratch, "roster.csv")
        roster.write_bytes(classroom.roster())
        step("init", where, "--roster", str(roster), shown=["init", where, "--roster", roster.name])
    (folder / "roster.csv").write_bytes(classroom.roster())
    (folder / ".gitignore").write_text("*\n")  # the submissions hold the answers
    if not can_fork():
        keep_first_exercise(folder / SETTINGS_FILE)
        click.secho("\n# Here each file needs a new Python, so one exercise is set.", dim=True)
    course = Course(folder)
    assignment = course.assignment(next(iter(course.settings.assignments)))
    name, submissions = assignment.name, str(Path(where, "submissions"))

    step("-C", where, "handout", name, "--out", str(Path(where, f"{name}.zip")))
    classroom.write_submissions(course, assignment, Path(submissions))
    click.secho(f"\n# The class hands in right, mistaken and broken work: {submissions}", dim=True)
    # This code is our own, so it may run even on a machine that can't confine it.
    grade, report = ["-C", where, "grade", name, submissions], ["-C", where, "report", name]
    step(*grade, "--unconfined", shown=grade)
    if failed := sum(one.state == "grader_error" for one in standings(course, assignment)):
        raise UserError(
            f"The demo failed: the work of {failed} students could not be judged. The cause is"
            " shown above."
        )
    step(*report, "--unconfined", shown=report)

    reports = report_folder(course, name)
    click.secho("\nOpen these in a browser:", bold=True)
    click.echo(f"  the class report      {(reports / CLASS_PAGE).as_uri()}")
    page = reports / FEEDBACK / page_name(classroom.MISTAKEN)
    click.echo(f"  a student's feedback  {page.as_uri()}")


def keep_first_exercise(settings: Path) -> None:
    text = re.sub(r'(?m)^(exercises = \["\w+").*', r"\1]", settings.read_text("utf-8"), count=1)
    settings.write_text(text, "utf-8")


def is_free(folder: Path) -> bool:
    return not any(folder.iterdir()) if folder.is_dir() else not folder.exists()


def step(*arguments: str, shown: list[str] | None = None) -> None:
    click.secho(f"\n$ bayeslab {quoted(*shown or arguments)}", bold=True)
    if program.main(list(arguments), "bayeslab", standalone_mode=False) not in (None, 0, 1):
        raise click.Abort
