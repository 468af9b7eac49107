"""Telling what the course wrote, and so may write over, from the instructor's own files."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bayeslab.course.folder import Course
from bayeslab.errors import UserError


@contextmanager
def exporting(course: Course, path: Path, usual_name: str) -> Iterator[None]:
    """Write `path` in the block. Under another name than the usual, a file is known by content."""
    db, renamed = course.db, path.name != usual_name
    known = "SELECT 1 FROM exports WHERE digest = ?"
    if renamed and path.is_file() and path.stat().st_size and not db.value(known, _digest(path)):
        raise UserError(
            f"{path} exists, and is not a file as this course wrote it. Give --out another name."
        )
    yield
    if renamed:
        with db.transaction():
            db.execute("INSERT OR IGNORE INTO exports VALUES (?)", _digest(path))


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
