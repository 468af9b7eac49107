"""The zip that an instructor uploads to Gradescope."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from bayeslab.course.excerpt import excerpt_files
from bayeslab.course.folder import Course
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.handout import build_wheel
from bayeslab.resources import TEMPLATES

COURSE = "course"
IN_A_PACK = (
    "pack.toml", "*.py",
    *(f"{folder}/**/*" for folder in ("exercises", "files", "graders", "quizzes", "reference")),
)  # fmt: skip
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
    if assignment.slip_days:
        notes.append("Gradescope knows nothing of other assignments, so it spends no slip days.")
    return notes


def _contents(course: Course, assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    for script in SCRIPTS:
        # Read as text, so that a Windows checkout's line ends don't reach Bash.
        yield script, (TEMPLATES / "gradescope" / script).read_text("utf-8").encode()
    yield build_wheel(full=True)
    exercises = (course.library.exercises[name] for name in assignment.exercises)
    required = {requirement for exercise in exercises for requirement in exercise.requires}
    yield "requirements.txt", "".join(f"{line}\n" for line in sorted(required)).encode()
    packs = [f"packs/{number}" for number in range(len(course.settings.packs))]
    for name, data in excerpt_files(course, assignment, packs):
        yield f"{COURSE}/{name}", data
    for number, pack in enumerate(course.settings.packs):
        for pattern in IN_A_PACK:
            yield from _files(pack, pattern, f"{COURSE}/packs/{number}")


def _files(root: Path, pattern: str, target: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(root.glob(pattern)):
        if path.is_file() and "__pycache__" not in path.parts:
            yield f"{target}/{path.relative_to(root).as_posix()}", path.read_bytes()
