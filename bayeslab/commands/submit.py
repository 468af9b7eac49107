import re
import sys
from pathlib import Path

import click

from bayeslab.commands.check import show_briefly_if_untouched, show_more
from bayeslab.errors import UserError
from bayeslab.files import digest_of, is_zip_holding
from bayeslab.handout.passages import ONE_GUESS
from bayeslab.learner import linking
from bayeslab.learner.checking import Saved, check_files
from bayeslab.learner.remote import Remote, Unreachable
from bayeslab.learner.submitting import Parcel, files_to_submit, pack
from bayeslab.learner.workspace import Workspace
from bayeslab.receipts import RECEIPT, Overview, Receipt
from bayeslab.terminal import closer_look, say, show_result, warn

ZIP_NAME = "submission.zip"


@click.command()
@click.argument("names", metavar="[ASSIGNMENT|PATH]...", nargs=-1, type=click.Path())
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The zip to write.")
def command(names: tuple[str, ...], out: Path | None) -> None:
    """Hand in your saved files.

    In a folder that is linked to a course server, they are sent there and graded. Elsewhere, or
    with --out, they are checked afresh and packed into one zip for you to upload.
    """
    if out and out.suffix.lower() != ".zip":
        raise click.BadParameter("the name must end in .zip", param_hint="--out")
    if out and out.exists() and not is_zip_holding(out, RECEIPT):
        raise UserError(f"{out} exists, and is not an earlier submission. Give --out another name.")
    first = Path(names[0]) if names else None
    workspace = Workspace.find(first if first and first.exists() else None)
    if linking.is_linked(workspace) and not out:
        send(workspace, names)
    else:
        write_zip(workspace, names, out)


def warn_of_missing(parcel: Parcel) -> None:
    for name in parcel.missing:
        warn(f"Warning: there is no work on {name} in this submission.")


def write_zip(workspace: Workspace, names: tuple[str, ...], out: Path | None) -> None:
    work = [Saved.read(path) for path in files_to_submit(workspace, names)]
    parcel = pack(workspace, work)
    check_files(
        work, lambda checked: show_briefly_if_untouched(checked._replace(step="")), show_more
    )
    warn_of_missing(parcel)
    label = "-".join(filter(None, [parcel.assignment, parcel.student, "submission"]))
    out = out or Path(re.sub(r"[^\w.@-]", "_", label) + ".zip")
    out.write_bytes(parcel.data)
    click.echo(f"Receipt {digest_of(parcel.data)[:16]}")
    for name, sha256 in parcel.digests.items():
        say(f"  {sha256[:16]}  {name}")
    if parcel.has_one_guess:
        warn(ONE_GUESS)
    click.echo(f"Now upload {out} to your course. Nothing has been sent yet.")


def send(workspace: Workspace, names: tuple[str, ...]) -> None:
    remote = linking.linked_server(workspace, warn)
    try:
        status = remote.status(patiently=True)
        meant = names or linking.assignment_meant(workspace, status)
        parcel = linking.parcel_for_server(workspace, files_to_submit(workspace, meant))
        if len(parcel.data) >= status.upload_bytes:
            raise UserError(
                f"Your files are over the server's limit of {status.upload_bytes // 10**6} MB. "
                "Clear your notebooks' outputs."
            )
        announce(parcel, status)
        receipt = remote.submit(parcel.assignment, ZIP_NAME, parcel.data)
    except Unreachable as error:
        raise UserError(
            f"{error} You have no receipt yet. Run `bayeslab submit` again: it won't count twice."
        ) from None
    show_receipt(receipt)
    if not names:
        warn_of_missing(parcel)
    say()
    show_feedback(remote, receipt)


def announce(parcel: Parcel, status: Overview) -> None:
    """What handing in now would cost. A person at a terminal can still think again."""
    terms = next((each for each in status.assignments if each.name == parcel.assignment), None)
    for notice in [*parcel.notes, *(terms.notices if terms else [])]:
        warn(notice)
    final = terms and (terms.overdue or (parcel.has_one_guess and not terms.held_until))
    if (final or parcel.notes) and sys.stdin.isatty():
        click.confirm("Hand it in now?", default=True, abort=True, err=True)


def show_receipt(receipt: Receipt) -> None:
    late = f" ({receipt.late})" if receipt.late else ""
    whose = f"{receipt.assignment} from {receipt.student}"
    say(f"Receipt {receipt.id}: {whose}, received {receipt.received}{late}", bold=True)
    for name, sha256 in {piece.file_name: piece.digest for piece in receipt.pieces}.items():
        say(f"  {sha256[:16]}  {own_name(name)}")
    for file in receipt.unused:
        say(f"  Not used: {own_name(file.name)}. {file.reason}", fg="yellow")


def own_name(stored: str) -> str:
    return stored.removeprefix(f"{ZIP_NAME}/")


def show_feedback(remote: Remote, receipt: Receipt) -> None:
    if receipt.held_until:
        say(f"Your work is handed in. Feedback is held until {receipt.held_until}.")
        return
    shown, latest = 0, receipt
    try:
        for latest in remote.follow(receipt):
            for piece in latest.pieces[shown:]:
                if not piece.result:
                    break
                show_result(piece.result, own_name(piece.file_name))
                if piece.caveat:
                    say(piece.caveat, fg="yellow")
                shown += 1
        if any(piece.result and not piece.result.faultless for piece in latest.pieces):
            show_lines_at_fault(latest, remote.explained(latest))
    except (UserError, KeyboardInterrupt) as error:
        warn(f"{error} Your work is handed in. `bayeslab status` will show its score.".strip())


def show_lines_at_fault(shown: Receipt, explained: Receipt) -> None:
    for before, after in zip(shown.pieces, explained.pieces, strict=True):
        if before.result and after.result and before.result.version == after.result.version:
            click.echo(closer_look(before.result, after.result), nl=False)
    if explained.explaining:
        say("The server is busy. `bayeslab check` will look for the lines at fault.")
