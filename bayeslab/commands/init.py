import json
from pathlib import Path

import click

from bayeslab.commands._course import count, lms_option
from bayeslab.course.create import create_course
from bayeslab.course.settings import SETTINGS_FILE
from bayeslab.lms.rosters import read_roster
from bayeslab.pack import Library
from bayeslab.shell import quoted
from bayeslab.terminal import say


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table of id,name,email, or your LMS's export: CSV, TSV or xlsx.",
)
@click.option("--timezone", metavar="ZONE", help="For due dates, such as America/New_York.")
@click.option(
    "--pack",
    "packs",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own exercises. May be repeated.",
)
@lms_option
def command(
    folder: Path, roster: Path | None, timezone: str | None, packs: list[Path], lms: str | None
) -> None:
    """Start a course in DIR, with the assignment `foundations` and any that your packs define."""
    course = create_course(folder, roster, timezone, packs, lms)
    if export := course.roster.export():
        kind = "a plain list" if export.lms == "plain" else f"a {export.lms.title()} export"
        students = count(sum(1 for _ in course.roster), "student")
        say(f"Started a course in {folder} with {students}, read from {kind}.", bold=True)
        for note in read_roster(export.file_name, export.data, export.lms).notes:
            say(note)
    else:
        say(f"Started a course in {folder} with no roster yet.", bold=True)
    say(f"Set due dates and policy in {folder / SETTINGS_FILE}.")
    say(f"{folder / course.private.name} holds the grades, and stays out of git. Keep backups.")
    own, assignments = Library.open(packs, builtin=False), course.settings.assignments
    first = next((name for name in (*own.assignments, *assignments) if name in assignments), None)
    unset = own.items.keys() - {item for each in assignments.values() for item in each.items}
    if unset:
        say(f"\nTo set the rest of your pack, add a table like this to {SETTINGS_FILE}:")
        say("  [assignments.NAME]")
        say(f"  exercises = {json.dumps([name for name in own.exercises if name in unset])}")
        say(f"  quizzes = {json.dumps([name for name in own.quizzes if f'quiz_{name}' in unset])}")
    start = f"  bayeslab -C {quoted(folder)}"
    say("\nNext:")
    if not export:
        say(f"{start} roster FILE")
    say(f"{start} handout {first or 'ASSIGNMENT'}")
    say(f"{start} grade {first or 'ASSIGNMENT'} DOWNLOAD.zip")
