from pathlib import Path

import click

from bayeslab.authoring.scaffold import exercise_from, new_exercise, new_pack
from bayeslab.shell import quoted
from bayeslab.terminal import say

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group()
def command() -> None:
    """Scaffold a pack or an exercise."""


@command.command()
@click.argument("folder", type=FOLDER)
def pack(folder: Path) -> None:
    """Start an empty pack in FOLDER."""
    for path in new_pack(folder):
        click.echo(f"wrote  {path}")
    click.echo(f"Next: bayeslab new exercise NAME --pack {quoted(folder)}")


@command.command()
@click.argument("name")
@click.option("--pack", "folder", type=FOLDER, default=".", help="By default, the current folder.")
@click.option(
    "--from",
    "source",
    metavar="SOURCE",
    help="A built-in exercise to copy, or an nbgrader or Otter source notebook, which is run.",
)
def exercise(name: str, folder: Path, source: str | None) -> None:
    """Add a small exercise that already passes, or start from one that exists."""
    if source:
        written, left_out = exercise_from(folder, name, source)
    else:
        written, left_out = new_exercise(folder, name), []
    for path in written:
        say(f"wrote  {path}")
    if left_out:
        say("Not carried over:", fg="yellow")
    for what in left_out:
        say(f"  - {what}")
    say(f"Next: {quoted('bayeslab', 'verify', folder)}")
