import re
from pathlib import Path

import click

from bayeslab.commands._remote import tell, warn
from bayeslab.commands.check import show_briefly_if_untouched
from bayeslab.errors import UserError
from bayeslab.files import digest_of, is_zip_holding
from bayeslab.learner import linking
from bayeslab.learner.checking import check_files
from bayeslab.learner.remote import Remote, Unreachable
from bayeslab.learner.submitting import Parcel, files_to_submit, pack
from bayeslab.learner.workspace import Workspace
from bayeslab.receipts import RECEIPT, Receipt
from bayeslab.terminal import show_result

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
        click.secho(f"Warning: there is no work on {name} in this submission.", fg="yellow")


def write_zip(workspace: Workspace, names: tuple[str, ...], out: Path | None) -> None:
    checked = check_files(files_to_submit(workspace, names), show_briefly_if_untouched)
    parcel = pack(workspace, checked)
    warn_of_missing(parcel)
    label = "-".join(filter(None, [parcel.assignment, parcel.student, "submission"]))
    out = out or Path(re.sub(r"[^\w.@-]", "_", label) + ".zip")
    out.write_bytes(parcel.data)
    click.echo(f"Receipt {digest_of(parcel.data)[:16]}")
    for name, sha256 in parcel.digests.items():
        click.echo(f"  {sha256[:16]}  {name}")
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
        receipt = remote.submit(parcel.assignment, ZIP_NAME, parcel.data)
    except Unreachable as error:
        raise UserError(
            f"{error} You have no receipt yet. Run `bayeslab submit` again: it won't count twice."
        ) from None
    show_receipt(receipt)
    if not names:
        warn_of_missing(parcel)
    tell()
    show_feedback(remote, receipt)


def show_receipt(receipt: Receipt) -> None:
    late = f" ({receipt.late})" if receipt.late else ""
    whose = f"{receipt.assignment} from {receipt.student}"
    tell(f"Receipt {receipt.id}: {whose}, received {receipt.received}{late}", "bold")
    for name, sha256 in {piece.file_name: piece.digest for piece in receipt.pieces}.items():
        tell(f"  {sha256[:16]}  {own_name(name)}")
    for file in receipt.unused:
        tell(f"  Not used: {own_name(file.name)}. {file.reason}", "yellow")


def own_name(stored: str) -> str:
    return stored.removeprefix(f"{ZIP_NAME}/")


def show_feedback(remote: Remote, receipt: Receipt) -> None:
    if receipt.held_until:
        tell(f"Your work is handed in. Feedback is held until {receipt.held_until}.")
        return
    shown = 0
    try:
        for latest in remote.follow(receipt):
            for piece in latest.pieces[shown:]:
                if not piece.result:
                    break
                show_result(piece.result, own_name(piece.file_name))
                shown += 1
    except (UserError, KeyboardInterrupt) as error:
        warn(f"{error} Your work is handed in. `bayeslab status` will show its score.".strip())
