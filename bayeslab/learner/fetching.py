"""Puts starters and their data files into a workspace. It never overwrites work."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from bayeslab.errors import UserError
from bayeslab.files import digest_of, is_zip_holding, write_atomically
from bayeslab.handout.bundle import MANIFEST
from bayeslab.handout.edition import installer_files, zipped
from bayeslab.handout.passages import statement_cells
from bayeslab.handout.starters import kit_name, own_files, render
from bayeslab.keys import CLASSIC, Key
from bayeslab.keys.keyring import FIRST_LEARNER_VARIANT
from bayeslab.learner.workspace import Topic, Workspace
from bayeslab.pack.library import unknown_name
from bayeslab.pack.requirements import advice
from bayeslab.work import Header, read_work


class Fetched(NamedTuple):
    path: Path | None  # None if a library has to be installed first
    is_new: bool
    advice: str = ""  # what is amiss, and what to do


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
        yield from _write(workspace, name, format)
    if format == "ipynb":
        _write_new(workspace.root / kit_name(""), zipped(installer_files(full=True)))


def fetch_from_handout(
    workspace: Workspace, data: bytes, student: str, names: Sequence[str], format: str
) -> tuple[list[Fetched], bool]:
    """The files, and whether the roster knows the student."""
    _restate_what_was_asked(workspace)
    manifest = workspace.install_handout(data)
    variant, on_roster = manifest.variant_of(student)
    listed = manifest.items
    names = [name for name in names if name != manifest.assignment] or listed
    if unknown := set(names) - set(listed):
        raise UserError(
            f"{manifest.assignment} has no {unknown.pop()}. It has {', '.join(listed)}."
        )
    for name in names:
        workspace.progress.set_by_course(name, manifest.assignment, variant)
        workspace.progress.fetched[name]["student"] = student.strip()
    fetched = [each for name in names for each in _write(workspace, name, format)]
    if format == "ipynb":
        kit = workspace.root / kit_name(manifest.assignment)
        if not _write_new(kit, data) and is_zip_holding(kit, MANIFEST) and kit.read_bytes() != data:
            write_atomically(kit, data)  # or the notebooks would install the earlier handout
    return fetched, on_roster


def place_files(
    workspace: Workspace, topic: Topic, key: Key, variant: int, folder: Path
) -> Iterator[Fetched]:
    """An exercise's data and modules. Only a copy that is as it was written is ever replaced."""
    files = own_files(topic.exercise, key, variant)
    how = workspace.progress.fetched.get(topic.name, {})
    for name, data in files.items():
        path, written = folder / name, how.setdefault("files", {})
        old = path.read_bytes() if path.is_file() else None
        if old not in (None, data) and digest_of(old or b"") == written.get(name):
            path.unlink()
        if (is_new := _write_new(path, data)) or old == data:
            written[name] = digest_of(data)
            yield Fetched(path, is_new)
        else:
            yield Fetched(
                path,
                False,
                f"{name} is not the file that {topic.name} is graded with. To get that one, move"
                " yours away and fetch again, or fetch this exercise into another folder.",
            )


def _write(workspace: Workspace, name: str, format: str) -> list[Fetched]:
    how, topic = workspace.progress.fetched[name], workspace.topic(name)
    workspace.save()
    if topic.exercise and (missing := topic.exercise.missing_libraries()):
        return [Fetched(None, False, f"{advice(name, missing)}\nThen fetch it again.")]
    variant, student = how["variant"], how.get("student", "")
    key = workspace.key(topic, variant)
    data = render(topic.exercise, key, variant, format, student, topic.assignment, illustrated=True)
    path = workspace.root / f"{name}.{format}"
    header = _header_of(path, name)
    if header and header.assignment in how.get("earlier", {}):  # that file is another week's work
        path = path.with_stem(f"{name}_{topic.assignment}")
    fetched = Fetched(path, _write_starter(workspace, path, data))
    if topic.assignment:
        asked = _digest_of_task(topic, key, variant)
        if not fetched.is_new and (why := _misfit(path, name, how, asked)):
            fresh = path.with_stem(f"{path.stem}_new")
            _write_starter(workspace, fresh, data)
            step = f"Copy your work into {fresh.name}, then move {path.name} elsewhere."
            fetched = Fetched(path, False, f"{why} {step}")
        how.setdefault("tasks", {})[path.name] = asked
    beside = list(place_files(workspace, topic, key, variant, workspace.root))
    workspace.save()
    return [fetched, *beside]


def _digest_of_task(topic: Topic, key: Key, variant: int) -> str:
    """Of what the course asks, without bayeslab's own wording, which an upgrade may change."""
    dealt = key.variants[variant]
    cells = statement_cells(topic.exercise, key, variant) if topic.exercise else []
    parts = [(info.id, info.points, key.kind_of(variant, info.id)) for info in key.outline]
    task = [cells, parts, dealt.options, dealt.prompts]
    return digest_of(msgspec.json.encode(task, order="deterministic"))


def _restate_what_was_asked(workspace: Workspace) -> None:
    """The first release kept a digest of its own wording too, under the name "asked"."""
    for name, how in workspace.progress.fetched.items():
        if files := how.pop("asked", None):
            with suppress(UserError):  # a damaged handout is about to be replaced
                key = workspace.practice_key(name)
                task = _digest_of_task(workspace.topic(name), key, how["variant"])
                how["tasks"] = dict.fromkeys(files, task)


def _header_of(path: Path, name: str) -> Header | None:
    try:
        return read_work(path.name, path.read_bytes()).headers.get(name)
    except (UserError, FileNotFoundError):
        return None  # checking it will say what is wrong


def _misfit(path: Path, name: str, how: dict[str, Any], asked: str) -> str:
    """Why a file that holds work is not what the course now asks of this student."""
    if (header := _header_of(path, name)) and header.variant != how["variant"]:
        return f"{path.name} has other numbers than the ones dealt to you."
    if how.get("tasks", {}).get(path.name, asked) != asked:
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
