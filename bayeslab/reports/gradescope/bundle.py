"""The zip that an instructor uploads to Gradescope."""

import io
import json
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from msgspec.structs import asdict, replace

from bayeslab.course.database import Database
from bayeslab.course.folder import GRADEBOOK, PRIVATE, SECRET, Course
from bayeslab.course.gradebook import Gradebook
from bayeslab.course.records import Extension
from bayeslab.course.roster import Roster
from bayeslab.course.settings import SETTINGS_FILE, Assignment
from bayeslab.errors import UserError
from bayeslab.handout import build_wheel
from bayeslab.resources import TEMPLATES

COURSE = "course"
SCRIPTS = ("setup.sh", "run_autograder")


def autograder_zip(course: Course, assignment: Assignment) -> bytes:
    if not any(student.email for student in course.roster):
        raise UserError(
            "Gradescope names students by e-mail address, and the roster has none. "
            "Add them with `bayeslab roster FILE`."
        )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in _contents(course, assignment):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100600) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def cautions(assignment: Assignment) -> list[str]:
    notes = [
        "It holds the answers and the course's secret: give it to Gradescope alone.",
        "Export it again after a change to the roster, the settings or an extension.",
    ]
    if assignment.max_attempts:
        notes.append("Gradescope decides how often students may submit: max_attempts is not used.")
    return notes


def _contents(course: Course, assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    for script in SCRIPTS:
        # Read as text, so that a Windows checkout's line ends don't reach Bash.
        yield script, (TEMPLATES / "gradescope" / script).read_text("utf-8").encode()
    yield build_wheel(full=True)
    yield f"{COURSE}/{SETTINGS_FILE}", _settings(course, assignment).encode()
    yield f"{COURSE}/{PRIVATE}/{SECRET}", course.secret
    yield f"{COURSE}/{PRIVATE}/{GRADEBOOK}", _gradebook_without_work(course, assignment)
    for name in assignment.items:
        # The keys go too: another NumPy could draw other cases from the same secret.
        course.keyring.grading(name)
        course.keyring.practice(name)
        for pattern in (f"variants/{name}.*", f"cache/{name}-*"):
            yield from _files(course.private, pattern, f"{COURSE}/{PRIVATE}")
    for number, pack in enumerate(course.settings.packs):
        for pattern in (
            "pack.toml",
            "exercises/**/*",
            "graders/**/*",
            "reference/**/*",
            "quizzes/**/*",
        ):
            yield from _files(pack, pattern, f"{COURSE}/packs/{number}")


def _files(root: Path, pattern: str, target: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(root.glob(pattern)):
        if path.is_file() and "__pycache__" not in path.parts:
            yield f"{target}/{path.relative_to(root).as_posix()}", path.read_bytes()


def _settings(course: Course, assignment: Assignment) -> str:
    """course.toml with this one assignment, and the packs where the zip has them."""

    def toml(value: object) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in value.items()) + "}"
        if isinstance(value, datetime):
            value = value.astimezone(settings.zone).isoformat()
        return json.dumps(value, ensure_ascii=False)

    def lines(table: dict[str, object]) -> str:
        return "".join(f"{key} = {toml(v)}\n" for key, v in table.items() if v is not None)

    settings = course.settings
    packs = [f"packs/{number}" for number in range(len(settings.packs))]
    top = lines({"title": settings.title, "timezone": settings.timezone, "packs": packs})
    own = lines(asdict(assignment) | {"name": None})
    return f"{top}\n[assignments.{toml(assignment.name)}]\n{own}"


def _gradebook_without_work(course: Course, assignment: Assignment) -> bytes:
    """The roster and the extensions, without the reasons for them."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, GRADEBOOK)
        database = Database(path)
        with database.transaction():
            database.execute("DELETE FROM course")
            database.execute("INSERT INTO course (id) VALUES (?)", course.id)
            for student in course.roster.students(dropped_too=True):
                Roster(database).save(student)
            for extension in course.gradebook.history(Extension, assignment.name):
                Gradebook(database, course.settings.zone).add(replace(extension, comment=""))
        database.connection.close()
        return path.read_bytes()
