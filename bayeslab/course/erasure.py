"""Removing every trace of a student from a course folder."""

import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from bayeslab.course.folder import GRADEBOOK, Course
from bayeslab.course.policy import terms_for
from bayeslab.course.records import Extension, Student
from bayeslab.course.settings import SETTINGS_FILE
from bayeslab.course.traces import Traces
from bayeslab.errors import UserError

THEIR_SUBMISSIONS = "SELECT id FROM submissions WHERE student = ?"
THEIR_WORK = f"SELECT id FROM work WHERE submission IN ({THEIR_SUBMISSIONS})"
FILES_IN_USE = "SELECT digest FROM work UNION SELECT digest FROM helper_files"
# Not what they only hold for a group.
OWN = """SELECT id FROM submissions s WHERE student = ?1 AND NOT (group_name != '' AND EXISTS (
    SELECT 1 FROM group_members own JOIN group_members others USING (assignment, name)
    WHERE own.assignment = s.assignment AND own.student = ?1 AND others.student != ?1))"""
ONLY_THEIRS = f"SELECT digest FROM work GROUP BY digest HAVING min(submission IN ({OWN}))"
IF_IMPERSONAL = "CASE WHEN source = 'moodle' AND group_name != '' THEN {} ELSE '' END"
# What a group keeps when one of its members goes.
HANDED_ON = {
    "submissions": "".join(
        f", {name} = {IF_IMPERSONAL.format(name)}" for name in ("label", "prefix")
    ),
    "marks": "",
    "showings": "",
    "extensions": ", comment = ''",
}


class Erasure:
    """`deleted` and `edited` say beforehand what `apply` will do outside the gradebook."""

    def __init__(self, course: Course, student: Student) -> None:
        self.course, self.student, db = course, student, course.db
        digests = {digest for (digest,) in db.rows(ONLY_THEIRS, student.id)}
        sql = (
            f"SELECT prefix FROM submissions GROUP BY 1 HAVING prefix != '' AND min(id IN ({OWN}))"
        )
        prefixes = [prefix for (prefix,) in db.rows(sql, student.id)]
        self.traces = Traces(course, student, digests, prefixes)
        # Pages quote answers with no name beside them, so all go. They can be written again.
        written = (course.folder / "reports", course.private / "cache" / "figures")
        self.deleted = [path for path in written if path.is_dir()]
        self.deleted += course.private.glob(f"{GRADEBOOK}.format-*")
        self.edited: list[Path] = []
        for path in self._files(course.folder):
            exported = path.is_relative_to(course.folder / "exports")
            theirs = self.traces.names_them(path.relative_to(course.folder).as_posix())
            if theirs or (exported and self.traces.mentioned_in(path)):
                self.deleted.append(path)
            elif self.traces.shares(path):
                (self.deleted if exported else self.edited).append(path)

    def apply(self) -> list[Path]:
        """The files first, so that an interrupted run can be repeated. Returns what is left."""
        for path in self.edited:
            self.traces.take_out_of(path)
        for path in self.deleted:
            self._delete(path)
        db = self.course.db
        db.rows("PRAGMA secure_delete = ON")
        with db.transaction():
            self._erase_rows()
        db.execute("VACUUM")
        if db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise UserError(
                f"{self.student.id} is erased, but another program is reading the gradebook, so "
                "its log still holds old pages. They go when that program ends."
            )
        left = (db.path, *self._files(self.course.folder))
        return [path for path in left if self.traces.mentioned_in(path)]

    def _files(self, folder: Path) -> Iterator[Path]:
        course = self.course
        skipped = {course.private, course.folder / SETTINGS_FILE, *course.settings.packs}
        for path in sorted(folder.iterdir()):
            hidden = path.name.startswith(".") and folder == course.folder
            if hidden or path in skipped or path in self.deleted or path.is_symlink():
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and not (path / "pyvenv.cfg").exists():
                yield from self._files(path)

    def _delete(self, path: Path) -> None:
        if path.is_dir():
            shutil.rmtree(path)
            return
        path.unlink(missing_ok=True)
        for folder in path.parents:  # an empty folder may bear their name
            if folder == self.course.folder or any(folder.iterdir()):
                break
            folder.rmdir()

    def _hand_on(self, name: str, heir: str) -> None:
        """The group keeps its work, the numbers that it was judged on, and its due time."""
        course, book, student = self.course, self.course.gradebook, self.student.id
        assignment = course.settings.assignments.get(name)
        due = terms_for(course, assignment, heir).due if assignment else None
        for work in book.work_of(name, student):
            if work.submission.student == student and work.variant is None:
                book.accept_variant(work.id, course.keyring.variant_of(student))
        for table, cleared in HANDED_ON.items():
            course.db.execute(
                f"""UPDATE OR IGNORE {table} SET student = ? {cleared}
                WHERE student = ? AND assignment = ?""",
                *(heir, student, name),
            )
        sql = "DELETE FROM group_members WHERE assignment = ? AND student = ?"
        course.db.execute(sql, name, student)
        if assignment and terms_for(course, assignment, heir).due != due:
            why = "The group's due time."
            book.add_extension(Extension(heir, name, due, why, "bayeslab", datetime.now(UTC)))

    def _erase_rows(self) -> None:
        db, book, student = self.course.db, self.course.gradebook, self.student.id
        for number, lms, name, data in db.rows("SELECT id, lms, file_name, data FROM rosters"):
            kept = self.traces.table_without(name, data, lms)
            if kept is None:
                db.execute("DELETE FROM rosters WHERE id = ?", number)
            elif kept != data:
                db.execute("UPDATE rosters SET data = ? WHERE id = ?", kept, number)
        for (paths,) in db.rows("SELECT DISTINCT download FROM submissions"):
            others = "\n".join(p for p in paths.splitlines() if not self.traces.names_them(p))
            if others != paths:
                sql = "UPDATE submissions SET download = ? WHERE download = ?"
                db.execute(sql, others or "erased", paths)
        sql = "SELECT assignment FROM group_members WHERE student = ?"
        for (assignment,) in db.rows(sql, student):
            if team := [one for one in book.teammates(assignment, student) if one != student]:
                self._hand_on(assignment, team[0])
        # A running server must never meet a number again on other work.
        db.execute(
            """UPDATE course SET highest_id = (SELECT max(id) FROM (
            SELECT highest_id AS id FROM course
            UNION SELECT id FROM work UNION SELECT id FROM submissions))"""
        )
        db.execute("PRAGMA defer_foreign_keys = ON")
        db.execute(f"DELETE FROM verdicts WHERE work IN ({THEIR_WORK})", student)
        db.execute(f"DELETE FROM work WHERE id IN ({THEIR_WORK})", student)
        for table in db.columns_called("student"):
            db.execute(f"DELETE FROM {table} WHERE student = ?", student)
        for row, doubt in db.rows("SELECT rowid, doubt FROM lti_doubts"):
            if self.traces.mentioned_by(doubt):
                db.execute("DELETE FROM lti_doubts WHERE rowid = ?", row)
        db.execute("DELETE FROM students WHERE id = ?", student)
        db.execute(f"DELETE FROM files WHERE digest NOT IN ({FILES_IN_USE})")
        book.touch()
