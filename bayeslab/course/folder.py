"""A course folder, opened."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from bayeslab.course.database import Database
from bayeslab.course.draws import Draws
from bayeslab.course.gradebook import Gradebook, read_result
from bayeslab.course.records import StoredWork
from bayeslab.course.roster import Roster
from bayeslab.course.settings import (
    SETTINGS_FILE,
    Assignment,
    mistake,
    read_settings,
    require_known,
)
from bayeslab.errors import PackError, UserError
from bayeslab.files import digest_of, write_atomically
from bayeslab.results import ExerciseResult, PartResult

if TYPE_CHECKING:
    from bayeslab.judge.pool import Task
    from bayeslab.keys import Keyring
    from bayeslab.pack import Library

PRIVATE = "private"
GRADEBOOK = "gradebook.sqlite"
SECRET = "secret"
SECRET_BYTES = 32


class Course:
    """Threads may share one. Settings and packs are read once; the gradebook is always live."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.private = self.folder / PRIVATE
        if not (self.folder / SETTINGS_FILE).is_file():
            raise UserError(
                f"{folder} is not a course: it has no {SETTINGS_FILE}. "
                "Name the course with -C, or start one with `bayeslab init DIR`."
            )
        for name in (GRADEBOOK, SECRET):
            if not (self.private / name).is_file():
                raise UserError(
                    f"{self.private / name} is missing. It is kept out of git: "
                    f"copy {PRIVATE}/ from the original course folder or from a backup."
                )
        self.settings = read_settings(self.folder)
        self.db = Database(self.private / GRADEBOOK)
        self.gradebook = Gradebook(self.db, self.settings.zone)
        self.roster = Roster(self.db)
        self.draws = Draws(self)
        self.id: str = self.db.value("SELECT id FROM course")
        self._blanks: dict[str, ExerciseResult | None] = {}
        if self.db.value("SELECT just_upgraded FROM course"):
            self._finish_upgrade()

    def _finish_upgrade(self) -> None:
        """What a migration can't do in SQL alone."""
        for key in (self.private / "cache").glob("*.key"):  # their cases may have graded someone
            write_atomically(self.private / "cases" / key.name, key.read_bytes())
        with self.db.transaction():
            self.draws.keep_shared()
            # Format 1 noted neither what was searched for nor when verdicts went out.
            for name, assignment in self.settings.assignments.items():
                sql = "UPDATE submissions SET searched_for = ? WHERE assignment = ?"
                self.db.execute(sql, json.dumps(assignment.items), name)
                written = [path.stat().st_mtime for path in self.folder.glob(f"reports/{name}/*")]
                if written:
                    self.gradebook.note_shown(name, at=datetime.fromtimestamp(max(written), UTC))
            self.db.execute("UPDATE course SET just_upgraded = 0")

    @classmethod
    def find(cls, folder: Path | None = None) -> "Course":
        """The course in `folder`, or else the one that holds the current folder."""
        here = Path.cwd()
        around = (path for path in (here, *here.parents) if (path / SETTINGS_FILE).is_file())
        return cls(folder or next(around, here))

    @cached_property
    def secret(self) -> bytes:
        path = self.private / SECRET
        secret = path.read_bytes()
        known = self.db.value("SELECT secret_digest FROM course")
        if len(secret) != SECRET_BYTES or known not in (None, digest_of(secret)):
            raise UserError(
                f"{path} is damaged, or is another course's. "
                "Restore it from a backup: it decides everyone's numbers."
            )
        if known is None:
            with self.db.transaction():
                self.db.execute("UPDATE course SET secret_digest = ?", digest_of(secret))
        return secret

    @cached_property
    def library(self) -> "Library":
        from bayeslab.pack import Library

        return Library.open(self.settings.packs)

    @cached_property
    def keyring(self) -> "Keyring":
        from bayeslab.keys import Keyring

        return Keyring(self.library, self.secret, self.private)

    def keyring_for(self, assignment: Assignment) -> "Keyring":
        """With that assignment's own numbers and questions, and one variant for each group."""
        from bayeslab.keys.keyring import AssignmentKeyring

        group_of = partial(self.gradebook.group_of, assignment.name)
        return AssignmentKeyring(self.keyring, self.draws.of(assignment), group_of)

    def assignment(self, name: str) -> Assignment:
        if name not in self.settings.assignments:
            raise UserError(
                f"This course has no assignment {name!r}. Add it to {SETTINGS_FILE}, "
                f"or choose from: {', '.join(self.settings.assignments) or 'none yet'}."
            )
        assignment, key = self.settings.assignments[name], f"assignments.{name}"
        for exercise in assignment.exercises:
            require_known(f"{key}.exercises", exercise, self.library.exercises, "exercise")
        for topic in assignment.quizzes:
            require_known(f"{key}.quizzes", topic, self.library.quizzes, "quiz")
        for item in assignment.items:
            for part in assignment.part_weights(item):
                parts = self.library.item(item).part_ids
                require_known(f"{key}.weights", part, parts, f"part of {item} called")
        for section in self.unknown_sections(assignment):
            key, known = f"{key}.sections", self.roster.sections()
            if not known:
                raise mistake(key, "the roster has none. Load one with a Section column.")
            require_known(key, section, known, "section on the roster called")
        return assignment

    def unknown_sections(self, assignment: Assignment) -> list[str]:
        """Those with dates that nobody is in, and whose dates nobody has kept."""
        if not assignment.sections:
            return []
        sql = "SELECT DISTINCT section FROM kept_sections WHERE assignment = ?"
        kept = [section for (section,) in self.db.rows(sql, assignment.name)]
        known = {section.casefold() for section in (*self.roster.sections(), *kept)}
        return [section for section in assignment.sections if section.casefold() not in known]

    def blank(self, name: str) -> ExerciseResult | None:
        """The result of handing nothing in, which gives each part's worth.

        It is kept in the gradebook, so reading grades needs no key. It is None only for an
        exercise whose grader has never worked.
        """
        if name not in self._blanks:
            self._blanks[name] = self._read_blank(name)
        return self._blanks[name]

    def _read_blank(self, name: str) -> ExerciseResult | None:
        item = self.library.item(name)
        stored = self.db.value("SELECT blank FROM outlines WHERE exercise = ?", name)
        kept = None
        with suppress(msgspec.DecodeError, TypeError, ValueError):
            kept = read_result(stored)
        if kept and kept.version == item.version:
            return kept
        try:
            outline = self.keyring.grading(name).outline
        except PackError:
            return kept
        parts = [
            PartResult(p.id, "not_attempted", 0, p.points, title=p.title, guessable=p.guessable)
            for p in outline
        ]
        blank = ExerciseResult(name, item.title, item.version, parts)
        with self.db.transaction():
            sql = "INSERT OR REPLACE INTO outlines VALUES (?, ?)"
            self.db.execute(sql, name, msgspec.json.encode(blank))
        return blank

    def task(self, work: StoredWork) -> "Task":
        """What the judge needs. The variant comes from the course, never from the file."""
        from bayeslab.judge.pool import Task

        book, submission = self.gradebook, work.submission
        variant, draw = work.variant, work.draw
        if variant is None:
            variant = self.keyring.variant_of(submission.student)
        if draw is None:
            draw = self.draws.of_stored(submission.assignment, work.exercise)
        data, helpers = book.data(work), book.helper_files(work)
        return Task(work.exercise, work.file_name, data, variant, work.id, draw, helpers)
