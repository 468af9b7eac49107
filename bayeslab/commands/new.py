from pathlib import Path

import click

from bayeslab.authoring.scaffold import new_exercise, new_pack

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
    click.echo(f"Next: bayeslab new exercise NAME --pack {folder}")


@command.command()
@click.argument("name")
@click.option("--pack", "folder", type=FOLDER, default=".", help="By default, the current folder.")
def exercise(name: str, folder: Path) -> None:
    """Add a small exercise that already passes, for you to rewrite."""
    for path in new_exercise(folder, name):
        click.echo(f"wrote  {path}")
    click.echo(f"Next: bayeslab verify {folder}")
