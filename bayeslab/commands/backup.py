from pathlib import Path

import click

from bayeslab.commands._course import open_course
from bayeslab.course.backup import back_up
from bayeslab.terminal import say


@click.command("backup")
@click.argument("target", metavar="NEW_FOLDER", type=click.Path(path_type=Path))
def command(target: Path) -> None:
    """Copy the course to a new folder. It is safe while the server or `grade` is running.

    The copy is a course folder. To restore it, put it in the place of the original.
    """
    outside = back_up(open_course(), target)
    say(f"Wrote {target}", bold=True)
    say("It holds the grades and the course's secret, so keep it private.")
    for pack in outside:
        say(f"The pack {pack} is outside the course, and was not copied.")
