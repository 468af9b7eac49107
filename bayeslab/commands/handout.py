from pathlib import Path

import click

from bayeslab.commands._course import file_in, open_course
from bayeslab.course.handouts import class_handout
from bayeslab.errors import UserError
from bayeslab.files import is_zip_holding, write_atomically
from bayeslab.handout.bundle import MANIFEST
from bayeslab.handout.leaks import without_backups
from bayeslab.shell import quoted
from bayeslab.terminal import say

MOST_LISTED = 20


@click.command("handout")
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="Where to write it. By default, ASSIGNMENT.zip in the course folder.",
)
def command(name: str, out: Path | None) -> None:
    """Write the one zip that the whole class gets. It holds no answers."""
    course = open_course()
    assignment = course.assignment(name)
    out = file_in(out or course.folder, f"{name}.zip")
    if out.exists() and not is_zip_holding(out, MANIFEST):
        raise UserError(f"{out} exists, and is not an earlier handout. Give --out another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, class_handout(course, assignment))
    out.chmod(0o644)  # it is for handing out
    say(f"Wrote {out}", bold=True)
    exercises = filter(None, map(course.library.exercises.get, assignment.items))
    if files := [f"{each.name}/{path}" for each in exercises for path in without_backups(each)]:
        more = f" and {len(files) - MOST_LISTED:,} more" * (len(files) > MOST_LISTED)
        say(f"Students can read these files in it: {', '.join(files[:MOST_LISTED])}{more}")
    say("Give it to the class. Each student runs:")
    say(f"  pip install {quoted(f'./{out.name}')}")
    say(f"  bayeslab fetch --from {quoted(out.name)} --student THEIR_ID")
