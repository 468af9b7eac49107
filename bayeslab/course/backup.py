"""Copying a course while it is in use."""

import shutil
import tempfile
from pathlib import Path

from bayeslab.course.database import Database
from bayeslab.course.folder import GRADEBOOK, Course
from bayeslab.course.settings import SETTINGS_FILE
from bayeslab.errors import UserError

REBUILT = shutil.ignore_patterns("cache", f"{GRADEBOOK}*", ".writing-*")
LITTER = shutil.ignore_patterns("__pycache__", ".git", ".venv", "private")


def back_up(course: Course, target: Path) -> list[Path]:
    """Write a course folder of its own. Returns the packs that lie outside, and are not in it."""
    target = target.resolve()
    if target.is_relative_to(course.folder):
        raise UserError(f"{target} is inside the course, and would be lost with it. Name another.")
    if target.exists():
        raise UserError(f"{target} exists. Name a new folder, so that no backup is written over.")
    target.parent.mkdir(parents=True, exist_ok=True)
    inside = [pack for pack in course.settings.packs if pack.is_relative_to(course.folder)]
    # It gets its name only when it is whole.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as scratch:
        draft = Path(scratch, "course")
        draft.mkdir(mode=0o700)
        private = draft / course.private.name
        private.mkdir(mode=0o700)
        # The gradebook first, so that every table of numbers that it relies on is there after it.
        course.db.copy_to(private / GRADEBOOK)
        if (problem := Database(private / GRADEBOOK).check()) is not None:
            raise course.db.damaged(problem)
        shutil.copytree(course.private, private, ignore=REBUILT, dirs_exist_ok=True)
        for pack in inside:
            place = draft / pack.relative_to(course.folder)
            shutil.copytree(pack, place, ignore=LITTER, dirs_exist_ok=True)
        for path in (course.folder / SETTINGS_FILE, *course.folder.glob(".gitignore")):
            shutil.copy2(path, draft)
        draft.rename(target)
    return [pack for pack in course.settings.packs if pack not in inside]
