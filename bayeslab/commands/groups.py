from collections import defaultdict
from pathlib import Path

import click

from bayeslab.commands._course import (
    command_line,
    confirmed,
    count,
    lms_option,
    open_course,
    yes_option,
)
from bayeslab.course.groups import read_groups
from bayeslab.course.regrouping import Regrouping
from bayeslab.errors import UserError
from bayeslab.terminal import say, say_table


@click.command("groups")
@click.argument("name", metavar="ASSIGNMENT")
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--clear", is_flag=True, help="Let everyone work alone again.")
@lms_option
@yes_option
def command(name: str, file: Path | None, clear: bool, lms: str | None, yes: bool) -> None:
    """Show an assignment's groups, or make them those of FILE, a table of id,group.

    A group works on one set of numbers, and what any member hands in counts for all of them.
    """
    if file and clear:
        raise click.UsageError("Give either FILE or --clear.")
    course = open_course()
    course.assignment(name)
    if file or clear:
        groups = read_groups(course, file.name, file.read_bytes(), lms) if file else {}
        if affected := Regrouping(course, name, groups).affected:
            say(f"This changes which handed-in work counts for: {', '.join(affected)}")
            if not yes and not confirmed("Go ahead?"):
                raise UserError("Nothing was changed. To go ahead, run this again with --yes.")
        Regrouping(course, name, groups).apply()
    members = defaultdict(list)
    for student, group in sorted(course.gradebook.groups(name).items()):
        members[group].append(student)
    if members:
        rows = ((group, ", ".join(members[group])) for group in sorted(members))
        say_table(("group", "members"), rows)
    say(f"{name} has {count(len(members), 'group')}. Anyone in none works alone.", bold=True)
    if file or clear:
        say(f"A handout holds everyone's numbers. Write it now: {command_line(f'handout {name}')}")
