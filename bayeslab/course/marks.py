"""A person's marks: how they are kept, and which work each holds for.

A mark on a written answer holds for that text. Any other stays until a person changes it, unless
it raised the score and new work earns more.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct, convert
from msgspec.structs import asdict, replace

from bayeslab.course.behaviour_comments import behaviour_comments
from bayeslab.course.folder import Course
from bayeslab.course.gradebook import TEAM
from bayeslab.course.points import rescaled
from bayeslab.course.records import StoredWork
from bayeslab.course.rubrics import RubricLine, lines_by_id
from bayeslab.course.settings import Assignment
from bayeslab.results import UNJUDGED, ExerciseResult, PartResult


class Mark(Struct, frozen=True):
    student: str
    assignment: str
    exercise: str
    part: str
    points: float | None  # besides the items'. None withdraws the marks before it
    comment: str
    author: str
    made_at: datetime
    through: int  # the id of the student's newest work at the time
    digest: str | None  # of the file that was marked, and of its helper files
    answer: str | None  # the written answer that was marked
    out_of: float = 0  # the part's maximum at the time
    replaced: float = 0  # the grader's points at the time
    shown: str = ""  # a digest of the answer's text and figures
    shared: bool = False  # it was given to an answer, and so to everyone who wrote that
    lapsed: bool = False  # new work set it aside, in a gradebook of format 1
    items: tuple[RubricLine, ...] = ()
    id: int = 0

    @property
    def question(self) -> str:
        return f"{self.exercise}.{self.part}"

    def content(self, most: float) -> tuple[float | None, set[int], str]:
        """Equal for two marks that say the same of a part with this maximum."""
        points = None if self.points is None else self.own_points(most)
        return points, {line.id for line in self.items}, self.comment

    def own_points(self, most: float) -> float:
        return rescaled(self.points or 0, self.out_of, most)

    def worth(self, most: float) -> float:
        total = round(self.own_points(most) + sum(line.worth(most) for line in self.items), 9)
        return max(min(total, most) if most else total, 0)

    def items_in_words(self, most: float) -> str:
        return "".join(f"\n{line.worth(most):+g}  {line.comment}" for line in self.items)

    def covers(self, work: StoredWork | None) -> bool:
        """Whether the marker could have seen this work."""
        return work is None or work.id <= self.through or work.content == self.digest


class Marks(NamedTuple):
    """All that people have said of one student's assignment."""

    made: list[Mark]
    comments: dict[tuple[str, str], str]  # on wrong work, by question and behaviour


class Marked(NamedTuple):
    result: ExerciseResult
    in_force: dict[str, Mark]  # by part
    overtaken: bool  # the work has changed under a mark


FIELDS = Mark.__struct_fields__
COLUMNS = ", ".join(FIELDS)


def history(course: Course, assignment: str, student: str) -> list[Mark]:
    """Every mark of a student or their group, oldest first."""
    sql = f"SELECT {COLUMNS} FROM marks WHERE assignment = ?1 AND student IN ({TEAM}) ORDER BY id"
    rows = [dict(zip(FIELDS, row, strict=True)) for row in course.db.rows(sql, assignment, student)]
    lines = lines_by_id(course, assignment) if any(row["items"] for row in rows) else {}
    for row in rows:
        row["items"] = [lines[item] for item in map(int, row["items"].split()) if item in lines]
    return convert(rows, list[Mark], strict=False)


def keep_marks(course: Course, marks: Iterable[Mark]) -> None:
    """Marks are only ever added, so that they are their own audit trail."""
    sql = f"INSERT INTO marks ({COLUMNS}) VALUES ({', '.join('?' * len(FIELDS))})"
    with course.db.transaction():
        for mark in marks:
            items = " ".join(str(line.id) for line in mark.items)
            row = asdict(mark) | {"made_at": mark.made_at.isoformat(), "items": items, "id": None}
            course.db.execute(sql, *row.values())
            course.gradebook.touch(mark.student)


def pass_marks_on(course: Course, assignment: str, student: str, heir: str) -> None:
    sql = "UPDATE marks SET student = ? WHERE assignment = ? AND student = ?"
    course.db.execute(sql, heir, assignment, student)


def marks_of(course: Course, assignment: Assignment, student: str) -> Marks:
    return Marks(history(course, assignment.name, student), behaviour_comments(course, assignment))


def apply_marks(marks: Marks, work: StoredWork | None, result: ExerciseResult) -> Marked:
    """`work` is one of the student's attempts at an exercise, or None if they made none."""
    made = [mark for mark in marks.made if mark.exercise == result.exercise]
    if not made and not marks.comments:
        return Marked(result, {}, False)
    parts, in_force, changed = [], {}, False
    for part in result.parts:
        own = [mark for mark in made if mark.part == part.id]
        if mark := mark_for(part, work, own):
            in_force[part.id] = mark
        changed = changed or changed_under(own, mark, part, work)
        comment = marks.comments.get((f"{result.exercise}.{part.id}", part.behaviour or ""))
        parts.append(_with_comment(_marked(part, mark) if mark else part, comment))
    return Marked(replace(result, parts=parts), in_force, changed)


def plain(text: str | None) -> str:
    """Two answers are the same if only their spacing differs."""
    return " ".join((text or "").split())


def mark_for(part: PartResult, work: StoredWork | None, marks: Sequence[Mark]) -> Mark | None:
    """Which of a part's marks holds for this work."""
    for mark in reversed(marks):
        same_text = mark.answer is not None and plain(mark.answer) == plain(part.answer)
        if mark.points is None:
            if same_text or not mark.shown:
                return None
        elif mark.answer is not None:
            if same_text:
                return mark
        elif mark.covers(work):
            return mark
        elif not mark.lapsed and not (part.written and part.answer):
            return None if _outdone(mark, part) else mark
    return None


def changed_under(
    marks: Sequence[Mark], in_force: Mark | None, part: PartResult, work: StoredWork | None
) -> bool:
    """Whether a person should look at this part again. New text waits for its own mark anyway."""
    if in_force:
        return in_force.answer is None and not in_force.covers(work)
    newest = marks[-1] if marks else None
    if newest is None or newest.points is None or part.status == "pending":
        return False
    return newest.lapsed or newest.answer is not None


def _outdone(mark: Mark, part: PartResult) -> bool:
    most = part.max_points
    raised = mark.worth(most) > rescaled(mark.replaced, mark.out_of, most)
    could_earn = most if part.status in UNJUDGED else part.points
    return raised and (could_earn > mark.worth(most) or part.status == "passed")


def _marked(part: PartResult, mark: Mark) -> PartResult:
    most = part.max_points
    points = mark.worth(most)
    full = points >= most
    said = f"Marked by hand: {mark.comment}" if mark.comment else "Marked by hand."
    return replace(
        part,
        status="passed" if full else "failed",
        points=points,
        message=said + mark.items_in_words(most),
        mistake=None if full else part.mistake,
        example=None if full else part.example,
        location=None if full else part.location,
    )


def _with_comment(part: PartResult, comment: str | None) -> PartResult:
    if not comment or part.status == "passed":
        return part
    return replace(part, message=f"{part.message}\nFrom your instructor: {comment}".strip())
