"""Starting a course."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from bayeslab.course.database import Database
from bayeslab.course.deadlines import zone_named
from bayeslab.course.enrolment import update_roster
from bayeslab.course.folder import GRADEBOOK, PRIVATE, SECRET, SECRET_BYTES, Course
from bayeslab.course.settings import SETTINGS_FILE
from bayeslab.errors import UserError
from bayeslab.files import write_atomically
from bayeslab.lms.rosters import distinct_people, read_roster
from bayeslab.pack import Library
from bayeslab.resources import templates


def create_course(
    folder: Path,
    roster: Path | None = None,
    timezone: str | None = None,
    packs: Sequence[Path] = (),
    lms: str | None = None,
) -> Course:
    """A folder that has only course.toml, as a clone of a course has, keeps those settings."""
    private, settings = folder / PRIVATE, folder / SETTINGS_FILE
    if (private / SECRET).exists():
        raise UserError(
            f"{folder} is already a course. To change its class list, use `bayeslab roster FILE`."
        )
    if (private / GRADEBOOK).exists() or (private / "variants").exists():
        raise UserError(
            f"{private} belongs to a course, but its {SECRET} is gone, and a new one would change "
            f"everyone's numbers. Restore {private / SECRET} from a backup. To start afresh with "
            f"no grades, move {private} away first."
        )
    # Everything that can be refused is checked before anything is written.
    class_list = (roster.name, roster.read_bytes()) if roster else None
    if class_list:
        distinct_people(class_list[0], read_roster(*class_list, lms))
    if timezone:
        zone_named(timezone)
    text = _settings_text(folder, timezone, packs)

    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    private.mkdir(exist_ok=True)
    private.chmod(0o700)
    write_atomically(private / ".gitignore", b"*\n")
    ignore = templates().get_template("course/gitignore").render()
    write_atomically(folder / ".gitignore", ignore.encode(), replace=False)
    write_atomically(settings, text.encode(), replace=False)
    try:
        (private / GRADEBOOK).touch(mode=0o600)
        Database(private / GRADEBOOK, create=True)
        write_atomically(private / SECRET, secrets.token_bytes(SECRET_BYTES), replace=False)
    except BaseException:
        (private / GRADEBOOK).unlink(missing_ok=True)  # or it would stand in the way of a retry
        raise
    course = Course(folder)
    if class_list:
        update_roster(course.roster, *class_list, lms=lms)
    return course


def _settings_text(folder: Path, timezone: str | None, packs: Sequence[Path]) -> str:
    library, home = Library.open(packs), folder.resolve()
    roots = [pack.resolve() for pack in packs]
    paths = [root.relative_to(home) if root.is_relative_to(home) else root for root in roots]
    assignments = {
        name: {
            "exercises": [item for item in items if not item.startswith("quiz_")],
            "quizzes": [item.removeprefix("quiz_") for item in items if item.startswith("quiz_")],
        }
        for name, items in library.assignments.items()
    }
    own = Library.open(packs, builtin=False).assignments
    first = next(iter(assignments), None)
    return (
        templates()
        .get_template("course/course.toml")
        .render(
            timezone=timezone,
            packs=[path.as_posix() for path in paths],
            assignments=assignments,
            # A server shows every assignment that is set, so the later ones start commented out.
            active=[first, *own],
            toml=lambda value: json.dumps(value, ensure_ascii=False),
        )
    )
