"""One assignment as a course of its own, with no work in it, for grading somewhere else."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict, replace

from bayeslab.course.database import Database
from bayeslab.course.folder import GRADEBOOK, PRIVATE, SECRET, Course
from bayeslab.course.gradebook import Gradebook
from bayeslab.course.roster import Roster
from bayeslab.course.settings import SETTINGS_FILE, Assignment

COPIED = ("draws", "former_names", "group_members", "credits")


def excerpt_files(
    course: Course, assignment: Assignment, packs: Sequence[str]
) -> Iterator[tuple[str, bytes]]:
    """By their path in the new course folder. `packs` says where it will have the course's."""
    keyring = course.keyring_for(assignment)
    yield SETTINGS_FILE, _settings(course, assignment, packs).encode()
    yield f"{PRIVATE}/{SECRET}", course.secret
    yield f"{PRIVATE}/{GRADEBOOK}", _gradebook(course, assignment)
    for name in assignment.items:
        keyring.grading(name)
        for pattern in (f"variants/**/{name}.*", f"cases/{name}.*"):
            for path in sorted(course.private.glob(pattern)):
                yield path.relative_to(course.folder).as_posix(), path.read_bytes()


def _settings(course: Course, assignment: Assignment, packs: Sequence[str]) -> str:
    settings = course.settings

    def toml(value: object) -> str:
        if isinstance(value, Struct):
            value = asdict(value)
        if isinstance(value, dict):
            return "{" + ", ".join(pairs(value)) + "}"
        if isinstance(value, datetime):
            value = value.astimezone(settings.zone).isoformat()
        return json.dumps(value, ensure_ascii=False)

    def pairs(table: dict[str, object]) -> list[str]:
        return [f"{toml(key)} = {toml(value)}" for key, value in table.items() if value is not None]

    top = pairs({"title": settings.title, "timezone": settings.timezone, "packs": packs})
    # These refer to the rest of the term.
    apart = dict.fromkeys(("name", "category", "same_numbers_as", "slip_days"))
    own = pairs(asdict(assignment) | apart)
    return "\n".join([*top, f"[assignments.{toml(assignment.name)}]", *own, ""])


def _gradebook(course: Course, assignment: Assignment) -> bytes:
    """It has the extensions, but not the reasons for them."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, GRADEBOOK)
        copy = Database(path, create=True)
        with copy.transaction():
            copy.execute("UPDATE course SET id = ?", course.id)
            for student in course.roster.students(dropped_too=True):
                Roster(copy).save(student)
            for extension in course.gradebook.extensions(assignment.name):
                Gradebook(copy, course.settings.zone).add_extension(replace(extension, comment=""))
            for table in COPIED:
                sql = f"SELECT * FROM {table} WHERE assignment = ?"
                for row in course.db.rows(sql, assignment.name):
                    copy.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
        copy.connection.close()
        return path.read_bytes()
