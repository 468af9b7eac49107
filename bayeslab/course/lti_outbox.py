"""Where each grade stands on its way to the LMS."""

from collections import Counter, defaultdict
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from bayeslab.course.folder import Course

Progress = Literal["no_work", "held", "unsettled", "waiting", "refused", "sent"]
NOTHING, UNKNOWN = "", "?"  # for `delivered`


class Delivery(Struct, frozen=True):
    column: int
    student: str
    state: Progress = "no_work"
    score: float | None = None  # None takes back a grade that was sent
    maximum: float = 0
    delivered: str = NOTHING  # what the LMS holds, in the form of `wanted`
    attempts: int = 0
    due_at: float | None = None  # when to look at it again, though nothing has changed
    problem: str = ""

    @property
    def wanted(self) -> str:
        return NOTHING if self.score is None else f"{self.score:.4f}/{self.maximum:.4f}"


class Outbox:
    def __init__(self, course: Course) -> None:
        self.db = course.db

    def _where(self, condition: str, *values: object) -> list[Delivery]:
        rows = self.db.rows(f"SELECT * FROM lti_outbox WHERE {condition}", *values)
        return [Delivery(*row) for row in rows]

    def get(self, column: int, student: str) -> Delivery:
        found = self._where("grade_column = ? AND student = ?", column, student)
        return found[0] if found else Delivery(column, student)

    def due(self, now: float) -> list[Delivery]:
        return self._where("due_at <= ? ORDER BY due_at", now)

    def in_state(self, state: Progress, most: int) -> list[Delivery]:
        return self._where("state = ? ORDER BY grade_column, student LIMIT ?", state, most)

    def counts(self) -> dict[int, Counter[str]]:
        """By column and state."""
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        sql = "SELECT grade_column, state, count(*) FROM lti_outbox GROUP BY 1, 2"
        for column, state, count in self.db.rows(sql):
            counts[column][state] = count
        return counts

    def save(self, *deliveries: Delivery) -> None:
        """One whose column or student has been removed meanwhile is passed over."""
        with self.db.transaction():
            for delivery in deliveries:
                self.db.execute(
                    """INSERT OR REPLACE INTO lti_outbox SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9
                    FROM lti_columns c, students s WHERE c.id = ?1 AND s.id = ?2""",
                    *astuple(delivery),
                )

    def retry(self, *, sent_too: bool = False) -> None:
        """Make what is waiting or was refused due at once, and if asked all that was sent."""
        with self.db.transaction():
            self.db.execute(
                """UPDATE lti_outbox SET state = 'waiting', attempts = 0, due_at = 0, delivered = ?
                WHERE state IN ('waiting', 'refused') OR (? AND state = 'sent')""",
                *(UNKNOWN, sent_too),
            )
