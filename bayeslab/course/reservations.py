"""Who is marking what, so that two markers are not given the same answer."""

import time
from collections.abc import Iterable

from bayeslab.course.folder import Course

RESERVED_SECONDS = 20 * 60


class Reservations:
    """`marker` tells apart even two people who share a name or a link. Each holds one thing."""

    def __init__(self, course: Course, assignment: str, marker: str) -> None:
        self._db, self._assignment, self._marker = course.db, assignment, marker

    def of_others(self, question: str) -> set[str]:
        """The students whose answers other markers have open."""
        sql = """SELECT student FROM reservations
            WHERE assignment = ? AND question = ? AND marker != ? AND until > ?"""
        rows = self._db.rows(sql, self._assignment, question, self._marker, time.time())
        return {student for (student,) in rows}

    def take(self, question: str, students: Iterable[str]) -> bool:
        """In place of what this marker held. False if another marker has one of them."""
        sql = """SELECT student FROM reservations
            WHERE assignment = ? AND question = ? AND marker = ? AND until > ?"""
        fresh = time.time() + RESERVED_SECONDS - 60
        held = self._db.rows(sql, self._assignment, question, self._marker, fresh)
        if (students := set(students)) and students == {student for (student,) in held}:
            return True  # taken a moment ago, so spare the disk
        with self._db.transaction():
            self.release()
            if not self.of_others(question).isdisjoint(students):
                return False
            for student in students:
                self._db.execute(
                    "INSERT OR REPLACE INTO reservations VALUES (?, ?, ?, ?, ?)",
                    *(self._assignment, question, student, self._marker),
                    time.time() + RESERVED_SECONDS,
                )
        return True

    def release(self) -> None:
        with self._db.transaction():
            sql = "DELETE FROM reservations WHERE assignment = ? AND marker = ?"
            self._db.execute(sql, self._assignment, self._marker)
