"""Grades as plain CSV. A cell is empty, never 0, for what has not been judged."""

from collections.abc import Iterable, Iterator

from bayeslab.course.scores import Standing
from bayeslab.course.settings import Assignment
from bayeslab.lms.table_writing import Cell, write_table
from bayeslab.reports.insight import Insight
from bayeslab.results import UNJUDGED


def grades_csv(assignment: Assignment, insight: Insight) -> bytes:
    """A row for each student. Exercise scores are before weights and penalties."""
    header = ["id", "name", "email", "state", "total", "max_total", "lateness", *assignment.items]
    rows: list[list[Cell]] = [
        [
            *(row.student.id, row.student.name, row.student.email),
            *(row.state, row.total, insight.max_total, row.note, *row.scores),
        ]
        for row in insight.students
    ]
    return write_table([header, *rows])


def parts_csv(standings: Iterable[Standing]) -> bytes:
    """A row for each student and part, or one for an exercise that has no result."""

    def rows() -> Iterator[list[Cell]]:
        yield ["id", "name", "exercise", "part", "status", "points", "max_points", "mistake"]
        for standing in standings:
            for item in standing.items:
                whose = (standing.student.id, standing.student.name, item.name)
                if not item.result or not item.result.parts:
                    yield [*whose, None, item.state, None, item.max_score, None]
                    continue
                for part in item.result.parts:
                    points = None if part.status in UNJUDGED else part.points
                    yield [*whose, part.id, part.status, points, part.max_points, part.mistake]

    return write_table(rows())
