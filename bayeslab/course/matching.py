"""Sorting the files of folders and bulk downloads by whose they are."""

from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.claims import Claim, Piece, claim_for
from bayeslab.course.senders import Senders
from bayeslab.course.strays import authors_of, claim_strays, named_in
from bayeslab.errors import UserError
from bayeslab.lms import archives
from bayeslab.lms.archives import MAX_DOWNLOAD_FILES, MAX_NESTING, Entry
from bayeslab.lms.downloads import GRADESCOPE_METADATA, Download, Origin
from bayeslab.receipts import RECEIPT

Groups = list[tuple[Claim, list[Piece]]]
NO_NOTES = Download()


class Found(NamedTuple):
    claim: Claim
    part: int  # the part of the path that names the student
    length: int  # how much of that part is not the student's own file name


class Matcher:
    def __init__(self, senders: Senders, settled: dict[str, str]) -> None:
        self.senders = senders
        self.directory = senders.directory
        self.settled = settled
        self.unreadable: list[tuple[str, str]] = []
        self._groups: dict[Claim, list[Piece]] = defaultdict(list)

    def add(self, path: Path) -> None:
        full = path.resolve()
        name = "_".join(archives.split(full.name if path.is_dir() else path.name))
        try:
            if path.is_dir():
                entries = list(islice(archives.in_folder(path), MAX_DOWNLOAD_FILES + 1))
                if len(entries) > MAX_DOWNLOAD_FILES:
                    raise UserError(f"It is over the limit of {MAX_DOWNLOAD_FILES:,} files.")
                if self._is_students((name, "")) and not any(
                    self._is_students(e.parts) for e in entries
                ):
                    entries = [entry._replace(parts=(name, *entry.parts)) for entry in entries]
                self._add_all(str(full), entries, 0)
                return
            whole = Entry((name,), path.stat().st_size, path.read_bytes)
            with path.open("rb") as stream:
                packed = archives.is_zip(name, stream.read(4))
            if packed and not self._is_students(whole.parts):
                members = archives.in_zip(path, MAX_DOWNLOAD_FILES)
                if self._add_download(str(full), whole, members, 0):
                    return
            self._add_all(str(full.parent), [whole], MAX_NESTING)
        except UserError as error:
            raise UserError(f"{path}: {error}") from error

    def groups(self) -> Groups:
        """Two people in an LMS can't be one student, so a name that they share settles none."""
        labels = defaultdict(set)
        for claim in self._groups:
            for student in claim.students:
                labels[claim.source, student].add(claim.label)
        groups = []
        for claim, pieces in self._groups.items():
            if claim.by_name and any(len(labels[claim.source, s]) > 1 for s in claim.students):
                claim = replace(claim, students=(), candidates=claim.students)
            groups.append((claim, pieces))
        return sorted(groups, key=lambda group: (group[0].students, group[0].label))

    def _add_download(self, place: str, whole: Entry, members: list[Entry], depth: int) -> bool:
        """Add a zip's members, unless the zip turns out to be one person's upload."""
        if any(member.parts[-1] == RECEIPT and len(member.parts) == 1 for member in members):
            return False
        tops = {member.parts[0] if len(member.parts) > 1 else None for member in members}
        if len(tops) == 1 and None not in tops and not self._find((members[0].parts[0], "")):
            members = [member._replace(parts=member.parts[1:]) for member in members]
        if not any(m.parts[-1] == GRADESCOPE_METADATA or self._find(m.parts) for m in members):
            if named_in(self.directory, whole.name):
                return False
            flat = not any("/" in m.name or m.name.lower().endswith(".zip") for m in members)
            people = [authors_of(m) | named_in(self.directory, m.name) for m in members if flat]
            if flat and len(set().union(*people)) < 2:
                return False
        self._add_all(f"{place}/{whole.name}", members, depth + 1)
        return True

    def _add_all(self, place: str, entries: list[Entry], depth: int) -> None:
        download, strays = Download(), defaultdict(list)
        for entry in [entry for entry in entries if not self._take_note(download, entry)]:
            if found := self._find(entry.parts, download):
                self._add_piece(place, entry, found)
                continue
            try:
                if entry.name.lower().endswith(".zip") and depth < MAX_NESTING:
                    members = archives.in_zip(entry.read(), MAX_DOWNLOAD_FILES // 5)
                    if self._add_download(place, entry, members, depth):
                        continue
                strays[entry.parts[:-1]].append(entry)
            except UserError as error:
                self.unreadable.append((entry.name, str(error)))
        for together in strays.values():
            for claim, entry in claim_strays(self.directory, self.settled, together):
                piece = Piece(entry._replace(parts=entry.parts[-1:]))
                self._groups[replace(claim, place=(place,))].append(piece)

    def _take_note(self, download: Download, entry: Entry) -> bool:
        # What looks like a note inside a student's own folder is theirs, and so is not believed.
        if not entry.name.endswith((".txt", ".yml", ".html")) or self._find(
            (*entry.parts[:-1], "")
        ):
            return False
        try:
            return download.take_note(entry)
        except UserError as error:
            self.unreadable.append((entry.name, str(error)))
            return True

    def _add_piece(self, place: str, entry: Entry, found: Found) -> None:
        claim, index, length = found
        part, below = entry.parts[index], entry.parts[index + 1 :]
        own = tuple(filter(None, (part[length:], *below))) or (part,)
        prefix = "" if claim.source == "folder" else part[:length] + "/" * bool(below)
        claim = replace(claim, place=(place, *entry.parts[:index]))
        self._groups[claim].append(Piece(entry._replace(parts=own), prefix))

    def _is_students(self, parts: tuple[str, ...]) -> bool:
        found = self._find(parts)
        return bool(found and found.claim.students)

    def _find(self, parts: tuple[str, ...], download: Download = NO_NOTES) -> Found | None:
        """The outermost part that names someone: the student chose whatever is below it.

        A path that ends in an empty part is that of a folder.
        """
        for index, part in enumerate(filter(None, parts)):
            is_file = index == len(parts) - 1
            readings = [
                Found(self._from_lms(origin), index, origin.length)
                for origin in download.origins(parts[: index + 1])
                if is_file or origin.lms != "canvas"
            ]
            if matched := next((found for found in readings if found.claim.students), None):
                return matched
            label, length = "/".join(parts[: index + 1]), 0 if is_file else len(part)
            if label in self.settled:
                return Found(Claim(label, (self.settled[label],)), index, length)
            fits = self._owners(part) or self._owners(part.rpartition(".")[0] if is_file else "")
            if fits and is_file and index and not part.lower().endswith(".zip"):
                return None  # it may be a classmate's file in a stranger's folder
            if fits:
                # In 2/ada/, the 2 may be a section and a student too.
                fits.update(*map(self._owners, parts[index + 1 : -1]))
                return Found(claim_for(label, fits), index, length)
            if readings:
                return readings[-1]
        return None

    def _owners(self, name: str) -> set[str]:
        return (self.directory.by_id(name) or self.directory.by_name(name)) if name else set()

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
