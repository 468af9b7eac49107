"""Telling which of one student's files are work, which help it, and which are neither."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.helper_files import (
    COPY_NUMBER,
    TOO_MANY,
    copy_number,
    helpers_of,
    within_limits,
)
from bayeslab.course.records import WorkFile
from bayeslab.errors import UserError
from bayeslab.pack.library import Item
from bayeslab.receipts import RECEIPT, Unused
from bayeslab.work import Header, held_in, is_untouched, read_work, recognise

MAX_COPIES = 10  # of one exercise in one submission
HANDOUT_MARK = "bayeslab-handout.json"
IN_A_HANDOUT = re.compile(
    rf"(keys|graders|files)/.*|[^/]*\.whl|README\.txt|installer\.py|pyproject\.toml|{HANDOUT_MARK}"
)
STARTER = "This is the starter, unchanged."
HANDOUT = "This is the handout, which holds no work."
Files = Iterable[tuple[str, bytes | UserError]]
Placing = Callable[[WorkFile, dict[str, Header]], list[WorkFile]]


class Sorted(NamedTuple):
    work: list[WorkFile]
    unused: list[Unused]


class _Found(NamedTuple):
    file: WorkFile
    uses: dict[str, str]
    has_header: bool


def sort_unpacked(files: Files, items: Sequence[Item], place: Placing | None = None) -> Sorted:
    """`place` sees each file of work with its headers. It may divide it, or raise UserError."""
    readable: dict[str, bytes] = {}
    reasons: dict[str, str] = {}
    for name, data in files:
        while name in readable:  # two files of one name, as from two folders of an upload form
            stem, suffix = posixpath.splitext(name)
            name = f"{stem}_{suffix}"
        if isinstance(data, UserError):
            reasons[name] = str(data)
        elif not name.endswith(RECEIPT):
            readable[name] = data
    handouts = [name.removesuffix(HANDOUT_MARK) for name in readable if name.endswith(HANDOUT_MARK)]

    def handout_of(name: str, pattern: str | re.Pattern[str]) -> str | None:
        inside = (root for root in handouts if name.startswith(root))
        return next((root for root in inside if re.fullmatch(pattern, name[len(root) :])), None)

    found: list[_Found] = []
    copies: Counter[str] = Counter()
    left_out: dict[str, str] = {}
    repeats: Counter[bytes] = Counter()
    for name, data in readable.items():
        repeats[data] += 1
        if handout_of(name, IN_A_HANDOUT) is not None or repeats[data] > MAX_COPIES:
            continue
        try:
            held, code, headers = _begun(data, items)
            room = [exercise for exercise in held if copies[exercise] < MAX_COPIES]
            if not room:
                raise UserError(f"It is past the limit of {MAX_COPIES} files for {held[0]}.")
            wanted = helpers_of(name, code, readable)
            used = within_limits(wanted, readable)
            left_out |= {wanted[path]: TOO_MANY for path in wanted.keys() - used.keys()}
            helpers = {path: readable[helper] for path, helper in used.items()}
            if any((file.data, file.helpers) == (data, helpers) for file, *_ in found):
                continue
            file = WorkFile(name, data, room, helpers=helpers)
            for placed in place(file, headers) if place else [file]:
                copies.update(placed.exercises)
                found.append(_Found(placed, used, bool(headers)))
        except UserError as error:
            if handout_of(name, r"exercises/[^/]*") is None:
                reasons[name] = str(error)
    reasons |= left_out | {root.rstrip("/") or HANDOUT_MARK: HANDOUT for root in handouts}
    helping = {helper for each in found for helper in each.uses.values()}
    unused = [Unused(name, reason) for name, reason in reasons.items() if name not in helping]
    return Sorted(_in_copy_order(_without_own_helpers(found)), unused)


def _begun(data: bytes, items: Sequence[Item]) -> tuple[list[str], str, dict[str, Header]]:
    """The items on which the file holds work, its code and its headers."""
    if not data.strip():
        raise UserError("It is empty.")
    work = read_work("It", data)
    held = held_in(work, items) or recognise("It", data, items)  # which says why not
    begun = [item.name for item in items if item.name in held and not is_untouched(work, item)]
    if not begun:
        raise UserError(STARTER)
    return begun, work.code, work.headers


def _without_own_helpers(found: list[_Found]) -> list[WorkFile]:
    """A module from which an attempt imports its functions is not another attempt."""
    files = []
    for file, own, has_header in found:
        users = [
            other
            for other, used, _ in ([] if has_header else found)
            if other.name not in own.values()
            and any(path.endswith(".py") and name == file.name for path, name in used.items())
        ]
        taken = {exercise for other in users for exercise in other.exercises}
        if exercises := [exercise for exercise in file.exercises if exercise not in taken]:
            files.append(replace(file, exercises=exercises))
    return files


def _in_copy_order(files: list[WorkFile]) -> list[WorkFile]:
    """A number in a name makes it a later copy only where there is another of that name."""
    originals = Counter(COPY_NUMBER.sub("", name) for name in {file.name for file in files})
    return [
        replace(file, sequence=copy_number(file.name))
        if originals[COPY_NUMBER.sub("", file.name)] > 1
        else file
        for file in files
    ]
