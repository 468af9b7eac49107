"""Files in folders and zips. Nothing is ever extracted, so no name in an archive can do harm."""

import io
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bayeslab.errors import UserError

MAX_DOWNLOAD_FILES = 500_000
MAX_ZIP_ENTRIES = 20_000  # in a student's zip, litter included
MAX_SUBMISSION_FILES = 1_000
MAX_SUBMISSION_BYTES = 200_000_000
MAX_NESTING = 4
LITTER = re.compile(
    r"(?i)\.[^.].*|~\$.*|.*~|__macosx|__pycache__|thumbs\.db|desktop\.ini|venv|site-packages"
)
OFFICE = re.compile(r"(?i).*\.(docx|xlsx|pptx|od[tsp]|pages|numbers|key|npz|whl)")
ZIP_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, EOFError),
    *(OSError, ValueError, RuntimeError, OverflowError),
)


class Entry(NamedTuple):
    """A file that is read only when it is needed. Reading may raise UserError."""

    parts: tuple[str, ...]
    size: int
    load: Callable[[], bytes]

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        if self.size > MAX_SUBMISSION_BYTES:
            raise UserError(f"It is over the limit of {MAX_SUBMISSION_BYTES // 10**6} MB.")
        try:
            return self.load()
        except ZIP_FAULTS as error:
            raise UserError(f"It can't be read ({error}).") from error


def entry_of(name: str, data: bytes) -> Entry:
    return Entry(split(name) or ("file",), len(data), lambda: data)


def split(path: str) -> tuple[str, ...]:
    """The parts of a path, fit to print and to store."""
    text = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", "?", path)
    return tuple(part for part in re.split(r"[/\\]", text) if part not in ("", ".", ".."))


def is_zip(name: str, data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6")) and not OFFICE.fullmatch(name)


def in_folder(folder: Path | str, parts: tuple[str, ...] = ()) -> Iterator[Entry]:
    with os.scandir(folder) as scan:
        children = sorted(scan, key=lambda child: child.name)
    for child in children:
        if LITTER.fullmatch(child.name):
            continue
        path = (*parts, "_".join(split(child.name)))
        if child.is_dir(follow_symlinks=False):
            try:
                yield from in_folder(child.path, path)
            except (OSError, RecursionError) as error:
                yield Entry((*path, ""), 0, partial(_refuse, f"It can't be read ({error})."))
        elif child.is_file(follow_symlinks=False):
            yield Entry(path, child.stat().st_size, partial(_read_file, child.path))
        else:
            # A link could point at a reference or at a classmate's work.
            yield Entry(path, 0, partial(_refuse, "It is a link or a device, not a file."))


def in_zip(source: Path | bytes, limit: int = MAX_ZIP_ENTRIES) -> list[Entry]:
    too_many = UserError(f"It is over the limit of {limit:,} files in a zip.")
    # Counted before parsing, because a list of millions of entries is itself the harm.
    if isinstance(source, bytes) and source.count(b"PK\1\2") > limit:
        raise too_many
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except ZIP_FAULTS as error:
        raise UserError(f"It is a damaged zip ({error}). Download it again.") from error
    if len(archive.filelist) > limit:
        archive.close()
        raise too_many
    entries = []
    for info in archive.filelist:
        name = _member_name(info)
        parts = split(name)
        if parts and name[-1] not in "/\\" and not any(map(LITTER.fullmatch, parts)):
            entries.append(Entry(parts, info.file_size, partial(_read_member, archive, info)))
    return sorted(entries, key=lambda entry: entry.parts)


def unpack(
    entries: Iterable[Entry], most_bytes: int | None = None
) -> Iterator[tuple[str, bytes | UserError]]:
    """One student's files, with zips opened: each name, and its bytes or why there are none.

    A file is inflated only when its turn comes, and never once the total is past the limit.
    """
    most = MAX_SUBMISSION_BYTES if most_bytes is None else min(most_bytes, MAX_SUBMISSION_BYTES)
    waiting = [(entry, 0) for entry in entries][::-1]
    files = size = 0
    while waiting:
        entry, depth = waiting.pop()
        try:
            files += 1
            size += entry.size if entry.size <= MAX_SUBMISSION_BYTES else 0
            if files > MAX_SUBMISSION_FILES or size > most:
                skipped, waiting = len(waiting), []
                raise UserError(
                    f"It and {skipped:,} more are past the limit of {MAX_SUBMISSION_FILES:,} "
                    f"files or {most // 10**6} MB for one student."
                )
            data = entry.read()
            if not is_zip(entry.name, data):
                yield entry.name, data
            elif depth == MAX_NESTING:
                raise UserError(f"It is past the limit of {MAX_NESTING} zips inside each other.")
            else:
                # Code first, so that a heap of data files can't crowd it out.
                members = sorted(in_zip(data), key=lambda m: not m.name.endswith((".py", ".ipynb")))
                waiting += [(m._replace(parts=entry.parts + m.parts), depth + 1) for m in members][
                    ::-1
                ]
        except UserError as error:
            yield entry.name, error


def _member_name(info: zipfile.ZipInfo) -> str:
    try:
        # macOS writes UTF-8 without saying so, and zipfile then assumes the DOS code page.
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise UserError("It is locked with a password.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile can't bound the memory that the other methods take.
        raise UserError("It is compressed in an unusual way. Zip it again with the defaults.")
    with archive.open(info) as member:
        # In pieces, since one large read holds the file two or three times over.
        whole = io.BytesIO()
        shutil.copyfileobj(member, whole)
        return whole.getvalue()


def _read_file(path: str) -> bytes:
    return Path(path).read_bytes()


def _refuse(reason: str) -> bytes:
    raise UserError(reason)
