"""Sorting the files of folders and bulk downloads by whose they are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.gradebook import digest_of
from bayeslab.course.intake import RECEIPT
from bayeslab.course.senders import Senders
from bayeslab.errors import UserError
from bayeslab.lms import archives
from bayeslab.lms.archives import MAX_DOWNLOAD_FILES, MAX_NESTING, Entry
from bayeslab.lms.downloads import Download, Origin
from bayeslab.work import read_work


class Claim(Struct, frozen=True):
    """What a path says about a group of files. Files with equal claims were handed in together."""

    label: str  # what `--assign` calls them
    students: tuple[str, ...] = ()  # several for a group, and none if it is not settled
    candidates: tuple[str, ...] = ()
    source: str = "folder"
    place: tuple[str, ...] = ()
    arrived_at: datetime | None = None
    late_flag: bool | None = None
    by_name: bool = False


class Piece(Struct, frozen=True):
    entry: Entry  # under the name that the student gave it
    prefix: str = ""


class Receipt(Struct):
    student: str | None = None


class Matcher:
    def __init__(self, senders: Senders, settled: dict[str, str]) -> None:
        self.senders = senders
        self.directory = senders.directory
        self.settled = settled
        self.groups: dict[Claim, list[Piece]] = defaultdict(list)
        self.unreadable: list[tuple[str, str]] = []

    def add(self, path: Path) -> None:
        root = archives.split(path.resolve().name) or ("",)
        try:
            if path.is_dir():
                entries = list(islice(archives.in_folder(path), MAX_DOWNLOAD_FILES + 1))
                if len(entries) > MAX_DOWNLOAD_FILES:
                    raise UserError(f"It is over the limit of {MAX_DOWNLOAD_FILES:,} files.")
                self._add_folder(str(path.resolve()), root[-1], entries)
                return
            whole = Entry(root, path.stat().st_size, path.read_bytes)
            with path.open("rb") as stream:
                packed = archives.is_zip(path.name, stream.read(4))
            claim = self._claim(Download(), whole.parts)
            if (claim and claim[0].students) or not packed:
                self._add_all(str(path.resolve().parent), [whole], 0)
            else:
                self._add_zip("", whole, archives.in_zip(path, MAX_DOWNLOAD_FILES), 0)
        except UserError as error:
            raise UserError(f"{path}: {error}") from error

    def sorted_groups(self) -> list[tuple[Claim, list[Piece]]]:
        """Two people in an LMS can't be one student, so a name that they share settles none."""
        labels = defaultdict(set)
        for claim in self.groups:
            for student in claim.students:
                labels[claim.source, student].add(claim.label)
        groups = []
        for claim, pieces in self.groups.items():
            if claim.by_name and any(len(labels[claim.source, s]) > 1 for s in claim.students):
                claim = replace(claim, students=(), candidates=claim.students)
            groups.append((claim, pieces))
        return sorted(groups, key=lambda group: (group[0].students, group[0].label))

    def _add_folder(self, place: str, name: str, entries: list[Entry]) -> None:
        own = self._claim(Download(), (name, ""))
        inner = (self._claim(Download(), entry.parts) for entry in entries)
        if own and own[0].students and not any(c and c[0].students for c in inner):
            entries = [entry._replace(parts=(name, *entry.parts)) for entry in entries]
        self._add_all(place, entries, 0)

    def _add_zip(self, place: str, whole: Entry, members: list[Entry], depth: int) -> None:
        """A zip that is not named for a student is a download, or else one student's upload."""
        download = Download()
        tops = {member.parts[0] if len(member.parts) > 1 else None for member in members}
        if len(tops) == 1 and None not in tops and not self._claim(download, members[0].parts[:2]):
            members = [member._replace(parts=member.parts[1:]) for member in members]
        if any(member.parts == (RECEIPT,) for member in members) or not any(
            member.parts[-1].lower().endswith((".zip", ".yml"))
            or len(member.parts) > 1
            or self._claim(download, member.parts)
            or self._named_in(member.name)
            for member in members
        ):
            named = self._written_in(whole) if whole.size < archives.MAX_SUBMISSION_BYTES else None
            if named is not None and len(named) <= 1:
                self._add_stray(place, whole)
                return
        self._add_all(f"{place}/{whole.name}", members, depth + 1)

    def _add_all(self, place: str, entries: list[Entry], depth: int) -> None:
        download, rest = Download(), []
        for entry in entries:
            try:
                # A note inside a student's own folder is theirs, and so is not believed.
                if not (self._is_note_like(entry) and download.take_note(entry)):
                    rest.append(entry)
            except UserError as error:
                self.unreadable.append((entry.name, str(error)))
        for entry in rest:
            if found := self._claim(download, entry.parts):
                claim, start, cut = found
                name = entry.parts[start]
                prefix = name[:cut] + "/" * (cut == len(name)) if claim.source != "folder" else ""
                own = tuple(filter(None, (name[cut:], *entry.parts[start + 1 :]))) or (name,)
                claim = replace(claim, place=(place, *entry.parts[:start]))
                self.groups[claim].append(Piece(entry._replace(parts=own), prefix))
            elif entry.name.lower().endswith(".zip") and depth < MAX_NESTING:
                try:
                    members = archives.in_zip(entry.read(), MAX_DOWNLOAD_FILES // 5)
                except UserError as error:
                    self.unreadable.append((entry.name, str(error)))
                else:
                    self._add_zip(place, entry, members, depth)
            else:
                self._add_stray(place, entry)

    def _is_note_like(self, entry: Entry) -> bool:
        return entry.parts[-1].endswith((".txt", ".yml", ".html")) and not self._claim(
            Download(), (*entry.parts[:-1], "")
        )

    def _claim(self, download: Download, parts: tuple[str, ...]) -> tuple[Claim, int, int] | None:
        """The outermost part that names someone, with its index and its prefix's length."""
        for index, part in enumerate(parts):
            is_file = index == len(parts) - 1
            if not part:
                continue
            origins = download.origins(parts[: index + 1])
            readings = [(self._from_lms(origin), origin) for origin in origins]
            settled = [(claim, origin) for claim, origin in readings if claim.students]
            name = part.rpartition(".")[0] or part if is_file else part
            fits = set() if settled else self._owners(name) or self._owners(part)
            if readings and not fits:
                claim, origin = settled[0] if settled else readings[-1]
                if claim.students or claim.source != "canvas" or is_file:
                    return claim, index, origin.length
            label = "/".join(parts[: index + 1])
            if label in self.settled:
                return Claim(label, (self.settled[label],)), index, 0 if is_file else len(part)
            if fits:
                # In section/ada/, "section" might be an id too.
                fits.update(*map(self._owners, parts[index + 1 : -1]))
                if is_file and index and parts[0] and not part.lower().endswith(".zip"):
                    return None  # a file's name alone is weak evidence in a stranger's folder
                return _claim_for(label, fits), index, 0 if is_file else len(part)
        return None

    def _owners(self, name: str) -> set[str]:
        return self.directory.by_id(name) or self.directory.by_name(name)

    def _from_lms(self, origin: Origin) -> Claim:
        claim = Claim(
            origin.label,
            source=origin.lms,
            arrived_at=origin.arrived_at,
            late_flag=origin.late_flag,
        )
        if origin.label in self.settled:
            return replace(claim, students=(self.settled[origin.label],))
        sure = [self.senders.by_id(origin.lms, sender) for sender in origin.senders]
        fits = [
            found or self.senders.by_name(origin.lms, sender)
            for found, sender in zip(sure, origin.senders, strict=True)
        ]
        everyone = tuple(sorted(set().union(*fits)))
        if any(len(found) > 1 for found in fits):
            return replace(claim, candidates=everyone)
        return replace(claim, students=everyone, by_name=not any(sure))

    def _named_in(self, path: str) -> set[str]:
        words = re.findall(r"[^\W_]{3,}", path) + re.findall(r"[^\s_/()-]{3,}", path)
        return set().union(*map(self.directory.by_id, words))

    def _written_in(self, entry: Entry) -> set[str]:
        """Who the receipts and the files' headers say that the work is by."""
        return set(_authors(archives.unpack([entry])))

    def _add_stray(self, place: str, entry: Entry) -> None:
        """No part of the path is a student's id or name, so look for one in it and in the file."""
        named = self._named_in(entry.name)
        authors = self._written_in(entry)
        written = set().union(*map(self.directory.by_id, authors))
        if len(entry.parts) > 1:
            # A stranger's folder may hold a copy of a classmate's file, so both must agree.
            label = "/".join(entry.parts[:-1])
            agreed = len(named) == 1 and named == written
            claim = _claim_for(label, named) if agreed else Claim(label)
            if not agreed:
                claim = replace(claim, candidates=tuple(sorted(named | written)))
        else:
            label = entry.name
            with suppress(UserError):
                label += "@" + digest_of(entry.read())[:6]  # others will use the same file name
            claim = _claim_for(label, named | written)
            if label in self.settled:
                claim = Claim(label, (self.settled[label],))
        piece = Piece(entry._replace(parts=entry.parts[-1:]))
        self.groups[replace(claim, place=(place,))].append(piece)


def _claim_for(label: str, fits: set[str]) -> Claim:
    students = tuple(sorted(fits))
    return Claim(label, students) if len(students) == 1 else Claim(label, (), students)


def _authors(files: Iterable[tuple[str, bytes | UserError]]) -> Iterator[str]:
    for name, data in files:
        if isinstance(data, UserError):
            continue
        with suppress(UserError, msgspec.DecodeError, RecursionError, ValueError):
            if name.endswith(RECEIPT):
                found = [msgspec.json.decode(data, type=Receipt).student]
            else:
                found = [header.student for header in read_work(name, data).headers.values()]
            yield from (student.casefold() for student in found if student)
