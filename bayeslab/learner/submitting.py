"""Packs work, with the files that it uses, into the one zip that a student hands in."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.handout.edition import zipped
from bayeslab.learner.checking import Saved, gathered_for, paths_meant, topics_in
from bayeslab.learner.workspace import Workspace
from bayeslab.receipts import RECEIPT


class Parcel(NamedTuple):
    assignment: str
    student: str
    data: bytes
    digests: dict[str, str]  # of each file
    missing: list[str]  # items of the assignment that no file holds
    notes: list[str]  # on what the course would lack
    has_one_guess: bool


def _set_for(workspace: Workspace) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in workspace.progress.fetched:
        for assignment in workspace.assignments_of(name):
            groups.setdefault(assignment, []).append(name)
    return groups


def files_to_submit(workspace: Workspace, given: Sequence[str]) -> list[Path]:
    """`given` holds files, exercises or an assignment. With none, the one assignment here."""
    groups = _set_for(workspace)
    if not given and len(groups) > 1:
        raise UserError(f"Say which assignment to submit: {', '.join(groups)}.")
    given, meant = given or list(groups), list[str]()
    for name in given:
        present = workspace.candidates(name) if name in groups else {}
        held = [str(path) for item in groups.get(name, []) for path in present.get(item, [])]
        meant += held if name in groups else [name]
    if given and not meant:
        raise UserError(f"No file of {given[0]} is here. Fetch it again, or name the files.")
    return paths_meant(meant)


def pack(workspace: Workspace, work: Sequence[Saved]) -> Parcel:
    """Nothing is run, so that slow code can't make an upload late."""
    holders: dict[str, Path] = {}
    files: dict[str, bytes] = {}
    assignment, student, notes, has_one_guess = "", "", list[str](), False
    for saved in work:
        for topic in topics_in(saved, workspace):
            if holders.setdefault(topic.name, saved.path) != saved.path:
                raise UserError(
                    f"Both {holders[topic.name].name} and {saved.path.name} hold work on"
                    f" {topic.name}. Name the files to submit, or move one away."
                )
            variant = workspace.variant(topic.name, topic.assignment)
            key = workspace.key(topic, variant)
            gathered = gathered_for(saved, topic, key, variant)
            for name, data in {saved.path.name: saved.data, **gathered.by_own_name}.items():
                if files.setdefault(name, data) != data:
                    raise UserError(f"Two different files are called {name}. Rename one.")
            notes += gathered.notes()
            if topic.assignment:
                assignment = assignment or topic.assignment
                student = student or workspace.progress.fetched[topic.name].get("student", "")
                has_one_guess |= any(info.guessable for info in key.outline)
    digests = {name: digest_of(data) for name, data in files.items()}
    receipt = {"student": student, "assignment": assignment, "files": digests}
    data = zipped(files | {RECEIPT: json.dumps(receipt, indent=1).encode()})
    missing = [name for name in _set_for(workspace).get(assignment, []) if name not in holders]
    notes = list(dict.fromkeys(notes))
    return Parcel(assignment, student, data, digests, missing, notes, has_one_guess)
