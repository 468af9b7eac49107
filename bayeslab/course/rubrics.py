"""A question's rubric. A mark names its items, so changing one changes everyone who got it.

A question is a part of an assignment, named EXERCISE.PART.
"""

from collections.abc import Sequence

from msgspec import Struct

from bayeslab.course.folder import Course
from bayeslab.course.points import require_within, rescaled
from bayeslab.course.settings import Assignment
from bayeslab.course.staff import Staff
from bayeslab.errors import UserError

MOST_ITEMS = 50
LONGEST_COMMENT = 5_000
FROM_THE_PACK = ""  # the author of an item that no marker has touched
COLUMNS = "id, number, points, out_of, comment, author"
HOLDERS = """SELECT student FROM marks WHERE id IN (
        SELECT max(id) FROM marks WHERE assignment = ? AND exercise || '.' || part = ?
        GROUP BY student, answer
    ) AND instr(' ' || items || ' ', ?)"""


class RubricLine(Struct, frozen=True):
    """An item, as the course keeps it."""

    id: int
    number: int  # what markers type; it stays the same when another item is removed
    points: float
    out_of: float
    comment: str
    author: str

    def worth(self, most: float) -> float:
        return rescaled(self.points, self.out_of, most)


def lines_by_id(course: Course, assignment: str) -> dict[int, RubricLine]:
    sql = f"SELECT {COLUMNS} FROM rubric_items WHERE assignment = ? AND NOT removed"
    return {row[0]: RubricLine(*row) for row in course.db.rows(sql, assignment)}


def checked_comment(comment: str) -> str:
    if len(comment) > LONGEST_COMMENT:
        raise UserError(f"A comment may have {LONGEST_COMMENT:,} characters at most.")
    return comment.replace("\r\n", "\n").strip()


class Rubric:
    def __init__(self, course: Course, assignment: Assignment, question: str, most: float) -> None:
        self.course, self.question, self.most = course, question, most
        self._key = assignment.name, question

    def lines(self) -> list[RubricLine]:
        sql = f"""SELECT {COLUMNS} FROM rubric_items
            WHERE assignment = ? AND question = ? AND NOT removed ORDER BY number"""
        return [RubricLine(*row) for row in self.course.db.rows(sql, *self._key)]

    def line(self, number: int) -> RubricLine:
        for line in self.lines():
            if line.number == number:
                return line
        raise UserError(f"The rubric of {self.question} has no item {number}, or no longer has.")

    @property
    def start(self) -> float:
        """A rubric that only takes points away starts from full marks."""
        points = [line.points for line in self.lines()]
        return self.most if points and min(points) < 0 and max(points) <= 0 else 0

    def follow(self, authored: Sequence[tuple[float, str]]) -> None:
        """Take the pack's items, until one is given or edited: a pack's edit moves no grade."""
        if [(line.worth(self.most), line.comment) for line in self.lines()] == list(authored):
            return
        db, where = self.course.db, "WHERE assignment = ? AND question = ?"
        in_use = f"""SELECT EXISTS (SELECT 1 FROM rubric_items {where} AND author != '') OR EXISTS (
            SELECT 1 FROM marks WHERE assignment = ?1 AND exercise || '.' || part = ?2
            AND items != '')"""
        with db.transaction():
            if not db.value(in_use, *self._key):
                db.execute(f"DELETE FROM rubric_items {where}", *self._key)
                for points, comment in authored:
                    self._insert(points, comment, FROM_THE_PACK)

    def add(self, points: float, comment: str, staff: Staff) -> RubricLine:
        comment = self._checked(points, comment)
        with self.course.db.transaction():
            lines = self.lines()
            for line in lines:
                if (line.worth(self.most), line.comment) == (points, comment):
                    return line  # a second click
            if len(lines) >= MOST_ITEMS:
                raise UserError(f"A rubric may have {MOST_ITEMS} items at most.")
            self._insert(points, comment, staff.name)
            return self.lines()[-1]

    def change(self, number: int, points: float, comment: str, staff: Staff) -> int:
        """Returns how many marks have the item."""
        values = points, self.most, self._checked(points, comment)
        return self._edit(number, staff, "points = ?, out_of = ?, comment = ?", *values)

    def remove(self, number: int, staff: Staff) -> int:
        return self._edit(number, staff, "removed = 1")

    def holders(self, line: RubricLine) -> list[str]:
        """The ids of the students whose marks have this item."""
        return [student for (student,) in self.course.db.rows(HOLDERS, *self._key, f" {line.id} ")]

    def _edit(self, number: int, staff: Staff, assignments: str, *values: object) -> int:
        with self.course.db.transaction():
            line = self.line(number)
            holders = self.holders(line)
            students = filter(None, map(self.course.roster.get, holders))
            if staff.sections and not all(map(staff.sees, students)):
                raise UserError(
                    f"Students outside your sections have item {number}, so only an instructor"
                    " can change it. You can add an item of your own."
                )
            sql = f"UPDATE rubric_items SET author = ?, {assignments} WHERE id = ?"
            self.course.db.execute(sql, staff.name, *values, line.id)
            for student in holders:
                self.course.gradebook.touch(student)
        return len(holders)

    def _checked(self, points: float, comment: str) -> str:
        require_within("An item", points, -self.most, self.most)
        if not (comment := checked_comment(comment)):
            raise UserError("An item needs a comment, which the students who get it will see.")
        return comment

    def _insert(self, points: float, comment: str, author: str) -> None:
        self.course.db.execute(
            """INSERT INTO rubric_items
            (assignment, question, number, points, out_of, comment, author)
            SELECT ?1, ?2, coalesce(max(number), 0) + 1, ?3, ?4, ?5, ?6 FROM rubric_items
            WHERE assignment = ?1 AND question = ?2""",
            *(*self._key, points, self.most, comment, author),
        )
