"""A folder's link to a course server, and fetching and handing in through it.

The token is kept in the user's own settings, so that sharing the folder doesn't share it.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bayeslab.errors import UserError
from bayeslab.files import digest_of, write_atomically
from bayeslab.learner.fetching import Fetched, fetch_from_handout
from bayeslab.learner.workspace import Workspace

if TYPE_CHECKING:
    from bayeslab.learner.remote import Remote
    from bayeslab.learner.submitting import Parcel
    from bayeslab.receipts import Overview

LINK_FILE = "server"
HOW_TO_LINK = "Run `bayeslab fetch --from LINK` with the private link from your instructor."


def _token_path(address: str, student: str) -> Path:
    from platformdirs import user_config_path

    return (
        user_config_path("bayeslab") / "tokens" / digest_of(f"{address}\n{student}".encode())[:32]
    )


def is_linked(workspace: Workspace) -> bool:
    return (workspace.state / LINK_FILE).is_file()


def link(workspace: Workspace, remote: "Remote", student: str) -> None:
    write_atomically(_token_path(remote.address, student), remote.token.encode())
    write_atomically(workspace.state / LINK_FILE, f"{remote.address}\n{student}".encode())


def linked_server(workspace: Workspace, on_retry: Callable[[str], None]) -> "Remote":
    from bayeslab.learner.remote import Remote

    if not is_linked(workspace):
        raise UserError(f"This folder is not linked to a course server. {HOW_TO_LINK}")
    text = (workspace.state / LINK_FILE).read_text("utf-8", "replace")
    address, _, student = text.strip().partition("\n")
    path = _token_path(address, student)
    if not path.is_file():
        raise UserError(f"This computer doesn't have your token for {address}. {HOW_TO_LINK}")
    return Remote(address, path.read_text("utf-8", "replace").strip(), on_retry)


def fetch_from_server(
    workspace: Workspace, remote: "Remote", status: "Overview", names: Sequence[str], format: str
) -> list[Fetched]:
    """With no names, every assignment that is open, or else every one that there is."""
    offered = {each.name: [item.name for item in each.items] for each in status.assignments}
    still_open = [each.name for each in status.assignments if not each.closed]
    wanted: dict[str, list[str]] = {}
    for name in list(offered) if "all" in names else names or still_open or list(offered):
        holders = [each for each in [*still_open, *offered] if name in offered[each]]
        if name in offered:
            wanted[name] = list(offered[name])
        elif holders:
            wanted.setdefault(holders[0], []).append(name)
        else:
            released = ", ".join(offered) or "nothing yet"
            raise UserError(f"Your course has no {name!r}. It has released: {released}.")
    fetched = []
    for assignment, items in wanted.items():
        handout, items = remote.handout(assignment), list(dict.fromkeys(items))
        fetched += fetch_from_handout(workspace, handout, status.student, items, format)[0]
    return fetched


def assignment_meant(workspace: Workspace, status: "Overview") -> list[str]:
    """The only open assignment that was fetched here, if there is just one."""
    here = {how.get("assignment") for how in workspace.progress.fetched.values()}
    found = [each.name for each in status.assignments if each.name in here and not each.closed]
    return found if len(found) == 1 else []


def parcel_for_server(workspace: Workspace, paths: Sequence[Path]) -> "Parcel":
    from bayeslab.learner.checking import Saved
    from bayeslab.learner.submitting import pack

    untouched = workspace.progress.untouched
    work = [saved for saved in map(Saved.read, paths) if digest_of(saved.data) not in untouched]
    if not work:
        raise UserError("Those files are just as they were fetched. Save your work, then submit.")
    parcel = pack(workspace, work)
    if not parcel.assignment:
        raise UserError("That is not work that your course has set. `bayeslab status` lists it.")
    return parcel
