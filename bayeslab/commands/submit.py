import re
from pathlib import Path

import click

from bayeslab.commands.check import show_briefly_if_untouched
from bayeslab.learner.checking import check_files
from bayeslab.learner.submitting import files_to_submit, pack
from bayeslab.learner.workspace import Workspace, digest


@click.command()
@click.argument("names", metavar="[ASSIGNMENT|PATH]...", nargs=-1, type=click.Path())
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The zip to write.")
def command(names: tuple[str, ...], out: Path | None) -> None:
    """Check your saved files afresh, and pack them into one zip to upload."""
    if out and out.suffix.lower() != ".zip":
        raise click.BadParameter("the name must end in .zip", param_hint="--out")
    first = Path(names[0]) if names else None
    workspace = Workspace.find(first if first and first.exists() else None)
    checked = check_files(files_to_submit(workspace, names), show_briefly_if_untouched)
    parcel = pack(workspace, checked)
    for name in parcel.missing:
        click.secho(f"Warning: there is no work on {name} in this submission.", fg="yellow")
    label = "-".join(filter(None, [parcel.assignment, parcel.student, "submission"]))
    out = out or Path(re.sub(r"[^\w.@-]", "_", label) + ".zip")
    out.write_bytes(parcel.data)
    click.echo(f"Receipt {digest(parcel.data)[:16]}")
    for name, sha256 in parcel.digests.items():
        click.echo(f"  {sha256[:16]}  {name}")
    click.echo(f"Now upload {out} to your course. Nothing has been sent yet.")
