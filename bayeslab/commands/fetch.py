import os
from pathlib import Path

import click

from bayeslab.errors import UserError
from bayeslab.handout.bundle import handout_bytes
from bayeslab.learner import linking
from bayeslab.learner.fetching import Fetched, fetch_from_handout, fetch_to_learn
from bayeslab.learner.workspace import Workspace
from bayeslab.pack import Pack
from bayeslab.terminal import say, warn


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to put the files.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["py", "ipynb"], case_sensitive=False),
    default="py",
    help="Scripts or notebooks.",
)
@click.option(
    "--from", "source", metavar="BUNDLE|URL", help="Your course's handout, or your private link."
)
@click.option("--student", metavar="ID", help="Your id or e-mail address in the course.")
@click.option("--classic", is_flag=True, help="Use the textbook's numbers, not your own.")
@click.option(
    "--pack",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also use this pack's exercises.",
)
def command(
    names: tuple[str, ...],
    folder: Path | None,
    form: str,
    source: str | None,
    student: str | None,
    classic: bool,
    pack: Path | None,
) -> None:
    """Get starter files. A file that you have worked on is never overwritten.

    NAME is an exercise, an assignment or "all". With none, you get the first assignment, or
    every open one in a folder that is linked to a course server.
    """
    workspace = Workspace(folder or Path.cwd())
    if source and classic:
        raise click.UsageError("A course deals your numbers, so --classic can't go with --from.")
    if source and source.strip().lower().startswith(("http://", "https://")):
        fetched = from_server(workspace, source, names, form)
    elif source and "/join#" in source:
        raise UserError("That link has lost its start. Give all of it, from https:// on.")
    elif source:
        data = handout_bytes(Path(source))
        known = [how["student"] for how in workspace.progress.fetched.values() if "student" in how]
        if not (student := (student or "").strip() or next(iter(known), None)):
            raise click.UsageError("Give --student ID too, so that you get your own numbers.")
        fetched, on_roster = fetch_from_handout(workspace, data, student, names, form)
        if not on_roster:
            warn(
                f"Warning: {student!r} is not on this handout's roster. Unless you joined late,"
                " fetch again with the right id before you start, to get your own numbers."
            )
    elif student:
        raise click.UsageError("--student goes with --from HANDOUT.zip.")
    elif linking.is_linked(workspace) and not (classic or pack):
        fetched = from_server(workspace, None, names, form)
    else:
        if pack:
            added = Pack.open(pack)
            workspace.progress.packs = list(
                dict.fromkeys([*workspace.progress.packs, str(added.root)])
            )
            names = names or tuple(exercise.name for exercise in added.exercises)
        fetched = list(fetch_to_learn(workspace, names, form, classic))
    if fetched and not any(each.path for each in fetched):
        raise UserError("\n".join(each.advice for each in fetched))
    for path, is_new, advice in fetched:
        if path:
            shown = os.path.relpath(path) if path.drive == Path.cwd().drive else path
            say(f"wrote  {shown}" if is_new else f"kept   {shown} (it is already there)")
        if advice:
            warn(f"Warning: {advice}")
    where = f" in {folder}" if folder else ""
    if fetched and form == "ipynb":
        click.echo("Open a notebook in Jupyter, VS Code or Colab, and run it from the top.")
    elif fetched:
        click.echo(f"Fill them in, then run `bayeslab check`{where}.")
    else:
        click.echo(f"Nothing has been released yet. Run `bayeslab fetch`{where} later.")


def from_server(
    workspace: Workspace, link: str | None, names: tuple[str, ...], form: str
) -> list[Fetched]:
    from bayeslab.learner.remote import Remote, require_private, split_link

    if link:
        address, token = split_link(link)
        require_private(address)
        token = token or click.prompt("Your token or private link", hide_input=True, err=True)
        remote = Remote(address, token.rpartition("#")[2].strip(), warn)
    else:
        remote = linking.linked_server(workspace, warn)
    status = remote.status()
    if link:
        linking.link(workspace, remote, status.student)
        say(f"This folder is linked to {status.course}, as {status.name}.")
    return linking.fetch_from_server(workspace, remote, status, names, form)
