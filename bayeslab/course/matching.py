"""Sorting the files of folders and bulk downloads by whose they are."""

from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.course.attributions import Attribution, Piece, attribute_to
from bayeslab.course.senders import Senders
from bayeslab.course.unmatched_files import attribute_files, authors_of, named_in
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.lms import archives
from bayeslab.lms.archives import MAX_DOWNLOAD_FILES, MAX_NESTING, Entry
from bayeslab.lms.downloads import GRADESCOPE_METADATA, Download, Origin
from bayeslab.receipts import RECEIPT

Groups = list[tuple[Attribution, list[Piece]]]
NO_NOTES = Download()
DRAFT = (
    "Moodle lists it as a draft that was never submitted. Add --drafts to grade all drafts, "
    "or --assign for this one."
)
NO_WORKSHEET = "Only the assignment's grading worksheet says whose it is. Give it after the zip."
NOT_IN_WORKSHEET = "The worksheet has nobody on the roster with this name and number."
ANONYMOUS = "Canvas's anonymous names are in no export. Post the grades, and download again."


class Found(NamedTuple):
    whose: Attribution
    part: int  # the part of the path that names the student
    length: int  # how much of that part is not the student's own file name


class Matcher:
    def __init__(self, senders: Senders, settled: dict[str, str], drafts: bool) -> None:
        """`settled` gives the instructor's choice for some labels; `drafts` lets drafts count."""
        self.drafts = drafts
        self.senders = senders
        self.directory = senders.directory
        self.settled = settled
        self.unreadable: list[tuple[str, str]] = []
        self._groups: dict[Attribution, list[Piece]] = defaultdict(list)
        self._worksheet: Path | None = None

    def add(self, path: Path, worksheet: Path | None = None) -> None:
        self._worksheet = worksheet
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
        for whose in self._groups:
            for student in whose.students:
                labels[whose.source, student].add(whose.label)
        groups = []
        for whose, pieces in self._groups.items():
            if whose.by_name and any(len(labels[whose.source, s]) > 1 for s in whose.students):
                whose = replace(whose, students=(), candidates=whose.students)
            groups.append((whose, pieces))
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
        download, unmatched_files = Download(), defaultdict(list)
        for entry in [entry for entry in entries if not self._take_note(download, entry)]:
            if found := self._find(entry.parts, download):
                self._add_piece(place, entry, found)
                continue
            try:
                if entry.name.lower().endswith(".zip") and depth < MAX_NESTING:
                    members = archives.in_zip(entry.read(), MAX_DOWNLOAD_FILES // 5)
                    if self._add_download(place, entry, members, depth):
                        continue
                unmatched_files[entry.parts[:-1]].append(entry)
            except UserError as error:
                self.unreadable.append((entry.name, str(error)))
        self._add_unmatched(place, unmatched_files)

    def _add_unmatched(self, place: str, folders: dict[tuple[str, ...], list[Entry]]) -> None:
        """Helper files in a folder below someone's work stay with it, under their own paths."""
        taken: dict[tuple[str, ...], Attribution] = {}
        for folder in sorted(folders):
            above = next((folder[:n] for n in range(1, len(folder)) if folder[:n] in taken), None)
            for whose, entry in attribute_files(self.directory, self.settled, folders[folder]):
                depth = len(folder)
                if above and {*whose.students, *whose.candidates} <= {
                    *taken[above].students,
                    *taken[above].candidates,
                }:
                    whose, depth = taken[above], len(above)
                elif whose.label == "/".join(folder):
                    taken[folder] = whose
                piece = Piece(entry._replace(parts=entry.parts[depth:]))
                self._groups[replace(whose, place=(place,))].append(piece)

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
        whose, index, length = found
        part, below = entry.parts[index], entry.parts[index + 1 :]
        own = tuple(filter(None, (part[length:], *below))) or (part,)
        prefix = "" if whose.source == "folder" else part[:length] + "/" * bool(below)
        whose = replace(whose, place=(place, *entry.parts[:index]))
        self._groups[whose].append(Piece(entry._replace(parts=own), prefix))

    def _is_students(self, parts: tuple[str, ...]) -> bool:
        found = self._find(parts)
        return bool(found and (found.whose.students or found.whose.reason == DRAFT))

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
            if matched := next((found for found in readings if found.whose.students), None):
                return matched
            label, length = "/".join(parts[: index + 1]), 0 if is_file else len(part)
            if label in self.settled:
                return Found(Attribution(label, (self.settled[label],)), index, length)
            fits = self._owners(part) or self._owners(part.rpartition(".")[0] if is_file else "")
            if fits and is_file and index and not part.lower().endswith(".zip"):
                return None  # it may be a classmate's file in a stranger's folder
            if fits:
                # In 2/ada/, the 2 may be a section and a student too.
                fits.update(*map(self._owners, parts[index + 1 : -1]))
                return Found(attribute_to(label, fits), index, length)
            if readings:
                return readings[-1]
        return None

    def _owners(self, name: str) -> set[str]:
        return (self.directory.by_id(name) or self.directory.by_name(name)) if name else set()

    def _from_lms(self, origin: Origin) -> Attribution:
        whose = Attribution(
            origin.label,
            source=origin.lms,
            arrived_at=origin.arrived_at,
            late_flag=origin.late_flag,
        )
        sender, participants = origin.senders[0], self.senders.participants
        listed = participants.listed(sender, self._worksheet) if origin.lms == "moodle" else None
        if listed:
            whose = replace(whose, listed_at=listed.submitted_at, own_worksheet=listed.given)
        if origin.label in self.settled:
            return replace(whose, students=(self.settled[origin.label],))
        if listed:
            if listed.draft and not self.drafts:
                return replace(whose, candidates=listed.students, reason=DRAFT)
            return replace(whose, students=listed.students, group=listed.group)
        if origin.lms == "canvas" and (group := self.senders.canvas_group(sender)):
            return replace(whose, students=tuple(sorted(group)), group=sender.name)
        sure = [self.senders.by_id(origin.lms, sender) for sender in origin.senders]
        fits = [
            found or self.senders.by_name(origin.lms, sender)
            for found, sender in zip(sure, origin.senders, strict=True)
        ]
        everyone = tuple(sorted(set().union(*fits)))
        if any(len(found) > 1 for found in fits):
            return replace(whose, candidates=everyone)
        if origin.lms == "moodle":
            reason = NOT_IN_WORKSHEET if participants.has_worksheet else NO_WORKSHEET
            whose = replace(whose, reason="" if everyone else reason)
        elif origin.lms == "canvas":
            named = [self.directory.names[student] for student in everyone]
            other = any(named) and not self.directory.by_name(sender.name)
            whose = replace(whose, other_name=other, reason="" if sender.number else ANONYMOUS)
            whose = replace(whose, group=sender.name * other)
        elif len(everyone) > 1:  # Gradescope's groups have no names
            whose = replace(whose, group=f"Group {digest_of(repr(everyone).encode())[:6]}")
        return replace(whose, students=everyone, by_name=not any(sure))
