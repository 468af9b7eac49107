"""Packs checked work into the one zip that a student uploads."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.handout.edition import zipped
from bayeslab.learner.checking import Checked, paths_meant
from bayeslab.learner.workspace import Workspace
from bayeslab.receipts import RECEIPT


class Parcel(NamedTuple):
    assignment: str
    student: str
    data: bytes
    digests: dict[str, str]  # of each file
    missing: list[str]  # items of the assignment that no file holds


def _set_for(workspace: Workspace) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, how in workspace.progress.fetched.items():
        groups.setdefault(how.get("assignment", ""), []).append(name)
    return groups


def files_to_submit(workspace: Workspace, given: Sequence[str]) -> list[Path]:
    """`given` holds files, exercises or an assignment. With none, the one assignment here."""
    groups = _set_for(workspace)
    if not given and len(assignments := [name for name in groups if name]) > 1:
        raise UserError(f"Say which assignment to submit: {', '.join(assignments)}.")
    if not given and assignments:
        given = assignments
    present = workspace.candidates()
    meant = [
        m
        for name in given
        for m in ([n for n in groups[name] if n in present] if name in groups else [name])
    ]
    if given and not meant:
        raise UserError(f"No file of {given[0]} is here. Fetch it again, or name the files.")
    return paths_meant(meant)


def pack(workspace: Workspace, checked: Sequence[Checked]) -> Parcel:
    holders: dict[str, Path] = {}
    for found in checked:
        name, path = found.result.exercise, found.saved.path
        if holders.setdefault(name, path) != path:
            raise UserError(
                f"Both {holders[name].name} and {path.name} hold work on {name}. Name the files"
                " to submit, or move one away."
            )
    files = {found.saved.path.name: found.saved.data for found in checked}
    if len(files) < len(set(holders.values())):
        raise UserError("Two of those files have the same name. Rename one.")
    hows = [workspace.progress.fetched.get(name, {}) for name in holders]
    how = next((how for how in hows if how.get("assignment")), {})
    assignment, student = how.get("assignment", ""), how.get("student", "")
    digests = {name: digest_of(data) for name, data in files.items()}
    receipt = {"student": student, "assignment": assignment, "files": digests}
    data = zipped(files | {RECEIPT: json.dumps(receipt, indent=1).encode()})
    missing = [name for name in _set_for(workspace).get(assignment, []) if name not in holders]
    return Parcel(assignment, student, data, digests, missing if assignment else [])
