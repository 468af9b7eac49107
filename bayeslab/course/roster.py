"""The class list in the gradebook."""

from collections.abc import Iterator

import msgspec

from bayeslab.course.database import Database
from bayeslab.course.gradebook import TOUCH
from bayeslab.course.records import RosterFile, Student
from bayeslab.errors import UserError
from bayeslab.lms.people import Directory


class Roster:
    """Always read from the file, so that a running server sees adds and drops."""

    def __init__(self, database: Database) -> None:
        self.db = database

    def __iter__(self) -> Iterator[Student]:
        return self.students()

    def students(self, *, dropped_too: bool = False) -> Iterator[Student]:
        everyone = self._students("enrolled OR ?", dropped_too)
        return (student for student in everyone if "anonymous" not in student.identity)

    def graded_in(self, assignment: str) -> list[Student]:
        """The class, and the stand-ins that hold its anonymous work."""
        holders = """SELECT student FROM submissions WHERE assignment = ?1 AND NOT withdrawn
            UNION SELECT student FROM group_members WHERE assignment = ?1"""
        found = self._students(f"enrolled OR id IN ({holders})", assignment)
        return [each for each in found if each.enrolled or "anonymous" in each.identity]

    def has_anonymous_work(self, assignment: str) -> bool:
        """While it has, a student who seems to have handed nothing in may have."""
        held = """SELECT 1 FROM submissions
            WHERE assignment = ? AND student = students.id AND NOT withdrawn"""
        found = self._students(f"NOT enrolled AND EXISTS ({held})", assignment)
        return any("anonymous" in student.identity for student in found)

    def get(self, student: str) -> Student | None:
        """By their exact id."""
        return next(iter(self._students("id = ?", student)), None)

    def sections(self) -> list[str]:
        rows = self.db.rows("SELECT DISTINCT sections FROM students")
        return sorted({section for (listed,) in rows for section in msgspec.json.decode(listed)})

    def kept_section(self, assignment: str, student: str) -> str | None:
        sql = "SELECT section FROM kept_sections WHERE assignment = ? AND student = ?"
        section: str | None = self.db.value(sql, assignment, student)
        return section

    def directory(self) -> Directory:
        """An index of everyone, dropped or not, for many look-ups."""
        directory = Directory()
        for student in self.students(dropped_too=True):
            directory.add(student.id, student.name, [student.email, *student.aliases])
        return directory

    def find(self, text: str) -> Student:
        """By any id, address or full name, in any letter case."""
        if student := self.get(text):
            return student
        directory = self.directory()
        found = sorted(directory.by_id(text) or directory.by_name(text))
        if len(found) > 1:
            raise UserError(f"{text!r} could be {' or '.join(found)}. Give the id.")
        if not found or not (student := self.get(found[0])):
            raise UserError(f"Nobody on the roster is {text!r}. `bayeslab roster` lists the class.")
        return student

    def save(self, student: Student) -> None:
        self.db.execute(
            """INSERT INTO students VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id) DO UPDATE
            SET (name, email, enrolled, aliases, identity, sections) = (?2, ?3, ?4, ?5, ?6, ?7)""",
            *(student.id, student.name, student.email, student.enrolled),
            *map(msgspec.json.encode, (student.aliases, student.identity, student.sections)),
        )
        self.db.execute(TOUCH, student.id)

    def keep(self, file: RosterFile) -> None:
        self.db.execute(
            "INSERT INTO rosters VALUES (NULL, ?, ?, ?, ?)", *msgspec.structs.astuple(file)
        )

    def export(self, lms: str | None = None, assignment: str | None = None) -> RosterFile | None:
        """The newest file that was read, of that LMS and assignment if they are given."""
        rows = self.db.rows(
            """SELECT lms, file_name, assignment, data FROM rosters WHERE coalesce(lms = ?, 1)
            AND (? IS NULL OR assignment = ?) ORDER BY id DESC LIMIT 1""",
            *(lms, assignment, assignment),
        )
        return RosterFile(*rows[0]) if rows else None

    def was_read(self, data: bytes) -> bool:
        return bool(self.db.value("SELECT 1 FROM rosters WHERE data = ?", data))

    def worksheets(self, assignment: str) -> list[RosterFile]:
        """In the order that they were read."""
        sql = (
            "SELECT lms, file_name, assignment, data FROM rosters WHERE assignment = ? ORDER BY id"
        )
        return [RosterFile(*row) for row in self.db.rows(sql, assignment)]

    def _students(self, where: str, value: object) -> list[Student]:
        rows = self.db.rows(f"SELECT * FROM students WHERE {where} ORDER BY id", value)
        try:
            return [
                Student(student, name, email, bool(enrolled), *map(msgspec.json.decode, encoded))
                for student, name, email, enrolled, *encoded in rows
            ]
        except (msgspec.DecodeError, ValueError, TypeError) as error:
            raise self.db.damaged(error) from error
