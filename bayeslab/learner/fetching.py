"""Puts starter files into a workspace. It never overwrites one."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bayeslab.errors import UserError
from bayeslab.files import digest_of, is_zip_holding, write_atomically
from bayeslab.handout.bundle import MANIFEST, Manifest, open_handout
from bayeslab.handout.edition import installer_files, zipped
from bayeslab.handout.sheets import kit_name, render, statement
from bayeslab.keys import CLASSIC
from bayeslab.keys.keyring import FIRST_LEARNER_VARIANT
from bayeslab.learner.workspace import Workspace
from bayeslab.pack.library import unknown_name
from bayeslab.work import read_work


class Fetched(NamedTuple):
    path: Path
    is_new: bool
    advice: str = ""  # why the work that was kept no longer fits, and what to do


def fetch_to_learn(
    workspace: Workspace, names: Sequence[str], format: str, classic: bool
) -> Iterator[Fetched]:
    """With no names, what the pack's first assignment holds."""
    library = workspace.library
    if not library.exercises:
        raise UserError(
            "This is the student edition, which has no exercises of its own."
            " Run `bayeslab fetch --from HANDOUT.zip --student YOUR_ID`."
        )
    groups = library.assignments | {"all": list(library.exercises)}
    wanted = [
        name for given in names or [next(iter(groups))] for name in groups.get(given, [given])
    ]
    for name in wanted:
        if name not in library.exercises:
            raise UserError(unknown_name(name, [*library.exercises, *groups]))
    for name in wanted:
        variant = CLASSIC if classic else FIRST_LEARNER_VARIANT + secrets.randbelow(10**6)
        known = workspace.progress.fetched.setdefault(name, {"variant": variant})
        if classic and not known.get("assignment"):
            known["variant"] = CLASSIC
        yield _write(workspace, name, format)
    if format == "ipynb":
        _write_new(workspace.root / kit_name(""), zipped(installer_files(full=True)))


def install_handout(workspace: Workspace, data: bytes) -> Manifest:
    manifest, files = open_handout(data)
    for name, content in files.items():
        write_atomically(workspace.handout_folder(manifest.assignment) / name, content)
    return manifest


def fetch_from_handout(
    workspace: Workspace, data: bytes, student: str, names: Sequence[str], format: str
) -> tuple[list[Fetched], bool]:
    """The files, and whether the roster knows the student."""
    manifest = install_handout(workspace, data)
    variant, on_roster = manifest.variant_of(student)
    listed = manifest.items
    names = [name for name in names if name != manifest.assignment] or listed
    if unknown := set(names) - set(listed):
        raise UserError(
            f"{manifest.assignment} has no {unknown.pop()}. It has {', '.join(listed)}."
        )
    for name in names:
        how = {"variant": variant, "student": student.strip(), "assignment": manifest.assignment}
        workspace.progress.fetched.setdefault(name, {}).update(how)
    fetched = [_write(workspace, name, format) for name in names]
    if format == "ipynb":
        kit = workspace.root / kit_name(manifest.assignment)
        if not _write_new(kit, data) and is_zip_holding(kit, MANIFEST) and kit.read_bytes() != data:
            write_atomically(kit, data)  # or the notebooks would install the earlier handout
    return fetched, on_roster


def _write(workspace: Workspace, name: str, format: str) -> Fetched:
    how, topic = workspace.progress.fetched[name], workspace.topic(name)
    key = workspace.key(topic, how["variant"])
    data = render(
        topic.exercise, key, how["variant"], format, how.get("student", ""), topic.assignment
    )
    path = workspace.root / f"{name}.{format}"
    fetched = Fetched(path, _write_starter(workspace, path, data))
    if topic.assignment:
        asked = digest_of(statement(topic.exercise, key, how["variant"]).encode())
        if not fetched.is_new and (why := _misfit(path, name, how, asked)):
            fresh = path.with_stem(f"{name}_new")
            _write_starter(workspace, fresh, data)
            advice = f"{why} Copy your work into {fresh.name}, then move {path.name} elsewhere."
            fetched = Fetched(path, False, advice)
        how.setdefault("asked", {})[path.name] = asked
    workspace.save()
    return fetched


def _misfit(path: Path, name: str, how: dict[str, Any], asked: str) -> str:
    """Why a file that holds work is not what the course now asks of this student."""
    try:
        header = read_work(path.name, path.read_bytes()).headers.get(name)
    except UserError:
        return ""  # checking it will say what is wrong
    if header and header.variant != how["variant"]:
        return f"{path.name} has other numbers than the ones dealt to you."
    if how.get("asked", {}).get(path.name, asked) != asked:
        return f"Your course has changed {name} since you fetched {path.name}."
    return ""


def _write_starter(workspace: Workspace, path: Path, data: bytes) -> bool:
    # A starter file that nobody has touched is not work, and may have the wrong numbers.
    old = path.read_bytes() if path.is_file() else None
    if old is not None and old != data and digest_of(old) in workspace.progress.untouched:
        path.unlink()
    if is_new := _write_new(path, data):
        workspace.progress.untouched.append(digest_of(data))
    return is_new


def _write_new(path: Path, data: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as stream:
            stream.write(data)
    except FileExistsError:
        return False
    return True
