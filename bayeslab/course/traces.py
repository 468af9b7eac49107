"""Finding one student in the files of a course folder, and taking them out."""

import csv
import io
import mmap
import re
import shutil
import zipfile
from collections.abc import Collection
from contextlib import suppress
from copy import copy
from pathlib import Path, PurePosixPath

import msgspec

from bayeslab.course.enrolment import identify
from bayeslab.course.folder import Course
from bayeslab.course.recognition import HANDOUT_MARK
from bayeslab.course.records import Student
from bayeslab.errors import UserError
from bayeslab.files import digest_of, write_atomically
from bayeslab.keys.model import id_hash
from bayeslab.lms.archives import MAX_SUBMISSION_BYTES, ZIP_FAULTS
from bayeslab.lms.people import id_key
from bayeslab.lms.rosters import ClassList, read_roster

TABLES = (".csv", ".tsv", ".txt", ".xlsx")
SHORT = 4  # a number of so few digits is more likely a score, a year or a row than an id


class Traces:
    """`digests` are of files that only they handed in, and `prefixes` what an LMS called them."""

    def __init__(
        self, course: Course, student: Student, digests: Collection[str], prefixes: Collection[str]
    ) -> None:
        self.course, self.student, self.digests, self.prefixes = course, student, digests, prefixes
        directory = self._directory = course.roster.directory()
        known = (student.id, student.email, *student.aliases)
        self.ids = {id_key(one) for one in known if directory.by_id(one) == {student.id}}
        self.name = student.name if directory.by_name(student.name) == {student.id} else ""
        self._telling = {one for one in self.ids if not one.isdigit() or len(one) > SHORT}
        words = set(self._telling)
        words |= {one for one in (student.id, student.email) if id_key(one) in words}
        if self.name:
            *given, family = self.name.replace(",", " ").split()
            words |= {self.name, " ".join([family, *given]), f"{family}, {' '.join(given)}"}
        either = "|".join(map(re.escape, words)) or "(?!)"
        self._mention = re.compile(rf"(?<![a-z0-9])({either})(?![a-z0-9])".encode(), re.IGNORECASE)

    def mentioned_by(self, data: bytes) -> bool:
        return bool(self._mention.search(data))

    def mentioned_in(self, path: Path) -> bool:
        if not path.stat().st_size:
            return False
        if zipfile.is_zipfile(path):
            with suppress(*ZIP_FAULTS), zipfile.ZipFile(path) as archive:
                return any(
                    self._mention.search(info.filename.encode(errors="replace"))
                    or (
                        not info.filename.endswith(".whl")
                        and self._mention.search(_read(archive, info))
                    )
                    for info in archive.infolist()
                )
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return bool(self._mention.search(data))

    def names_them(self, path: str) -> bool:
        """Whether a file is theirs, going by its name and its folders' names."""
        pure = PurePosixPath(path)
        return (
            any(prefix in path for prefix in self.prefixes)
            or self.student.id in pure.parent.parts
            or any(
                id_key(part) in self._telling
                or self._directory.by_name(part) == {self.student.id}
                or self._directory.by_name(part.partition("_")[0]) == {self.student.id}
                for part in (*pure.parent.parts, pure.stem)
            )
        )

    def shares(self, path: Path) -> bool:
        """Whether it is a table with a row of theirs, or a zip with files of theirs."""
        if path.suffix.lower() in TABLES:
            return bool(self._rows(path.name, path.read_bytes(), None)[1])
        if path.suffix.lower() == ".zip":
            with suppress(*ZIP_FAULTS), zipfile.ZipFile(path) as archive:
                return bool(self._members(archive))
        return False

    def take_out_of(self, path: Path) -> None:
        mode = path.stat().st_mode
        if path.suffix.lower() == ".zip":
            self._take_out_of_zip(path)
        elif path.suffix.lower() == ".xlsx":
            write_atomically(path, self._workbook_without(path))
        else:
            write_atomically(path, self.table_without(path.name, path.read_bytes(), None) or b"")
        path.chmod(mode)

    def table_without(self, name: str, data: bytes, lms: str | None) -> bytes | None:
        """As CSV if they were in it, and None if nobody else was."""
        class_list, theirs = self._rows(name, data, lms)
        if not class_list or not theirs:
            return data
        if len(theirs) == len(class_list.people):
            return None
        table, text = class_list.table, io.StringIO()
        kept = (row for number, row in enumerate(table.rows) if number not in theirs)
        csv.writer(text, delimiter=table.delimiter).writerows([table.header, *kept])
        return text.getvalue().encode("utf-8-sig")

    def _rows(self, name: str, data: bytes, lms: str | None) -> tuple[ClassList | None, set[int]]:
        try:
            class_list = read_roster(name, data, lms)
        except UserError:
            return None, set()
        known = identify(self.course.roster, class_list)
        return class_list, {
            person.row
            for person, student in zip(class_list.people, known, strict=True)
            if student == self.student.id
            or (student is None and self.ids & {id_key(person.id), id_key(person.email)})
            # With `lms` it is known to be a class list. Any other table may be one of data.
            if lms or person.name or person.email or id_key(person.id) in self._telling
        }

    def _workbook_without(self, path: Path) -> bytes:
        import openpyxl

        class_list, theirs = self._rows(path.name, path.read_bytes(), None)
        assert class_list
        table, book, saved = class_list.table, openpyxl.load_workbook(path), io.BytesIO()
        for sheet in book.worksheets:
            for row in sorted(theirs, reverse=True):
                there = {str(cell.value) for cell in sheet[table.lines[row]] if cell.value}
                if there and 2 * len(there.intersection(table.rows[row])) > len(there):
                    sheet.delete_rows(table.lines[row])
        book.save(saved)
        return saved.getvalue()

    def _members(self, archive: zipfile.ZipFile) -> dict[str, bytes | None]:
        """What each member that has a trace becomes."""
        if HANDOUT_MARK in archive.namelist():
            manifest = msgspec.json.decode(archive.read(HANDOUT_MARK))
            hashes = {id_hash(manifest["salt"], one) for one in self.ids}
            if hashes.isdisjoint(listed := manifest["students"]):
                return {}
            manifest["students"] = {key: listed[key] for key in listed if key not in hashes}
            return {HANDOUT_MARK: msgspec.json.encode(manifest)}
        return {
            info.filename: None
            for info in archive.infolist()
            if self.names_them(info.filename) or digest_of(_read(archive, info)) in self.digests
        }

    def _take_out_of_zip(self, path: Path) -> None:
        draft = path.with_name(f".writing-{path.name}")
        try:
            with zipfile.ZipFile(path) as old, zipfile.ZipFile(draft, "w") as new:
                changed = self._members(old)
                for info in old.infolist():
                    if info.filename not in changed:
                        with old.open(info) as source, new.open(copy(info), "w") as target:
                            shutil.copyfileobj(source, target)
                    elif content := changed[info.filename]:
                        new.writestr(info, content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as member:
        return member.read(MAX_SUBMISSION_BYTES)
