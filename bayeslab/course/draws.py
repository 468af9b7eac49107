"""Which table of numbers and questions each assignment uses. Once chosen, it is kept."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from bayeslab.course.settings import Assignment, mistake

if TYPE_CHECKING:
    from bayeslab.course.folder import Course


class Draws:
    def __init__(self, course: "Course") -> None:
        self.course, self.db = course, course.db

    def of(self, assignment: Assignment) -> dict[str, str]:
        """The draw of each item."""
        chosen = self.stored(assignment.name)
        if model := assignment.same_numbers_as:
            shared = self.of(self.course.settings.assignments[model])
            for item in assignment.items:
                if item in shared and shared[item] != chosen.get(item):
                    self._share(assignment, item, shared[item])
                    chosen[item] = shared[item]
        if chosen.keys() >= set(assignment.items):
            return chosen
        with self.db.transaction():
            chosen = self.stored(assignment.name) or self._inherited(assignment)
            chosen = {item: self._fresh(item) for item in assignment.items} | chosen
            self.fix(assignment.name, chosen)
        return chosen

    def of_stored(self, name: str, item: str) -> str:
        """For work that is stored under that name, which course.toml may no longer have."""
        assignment = self.course.settings.assignments.get(name)
        return (self.of(assignment) if assignment else self.stored(name)).get(item, "")

    def stored(self, assignment: str) -> dict[str, str]:
        sql = "SELECT exercise, draw FROM draws WHERE assignment = ?"
        return dict(self.db.rows(sql, assignment))

    def fix(self, assignment: str, draws: Mapping[str, str]) -> None:
        with self.db.transaction():
            for item in draws.items():
                self.db.execute("INSERT OR REPLACE INTO draws VALUES (?, ?, ?)", assignment, *item)

    def keep_shared(self) -> None:
        """Format 1 had one table for each item, which any assignment may have handed out."""
        self.db.execute(
            """INSERT OR IGNORE INTO draws SELECT s.assignment, w.exercise, ''
            FROM submissions s JOIN work w ON w.submission = s.id"""
        )
        dealt = {path.stem for path in (self.course.private / "variants").glob("*.json")}
        for name, assignment in self.course.settings.assignments.items():
            self.fix(name, dict.fromkeys(dealt.intersection(assignment.items), ""))

    def _share(self, assignment: Assignment, item: str, draw: str) -> None:
        name = assignment.name
        if item in self.stored(name) and self.course.gradebook.has_work(name, item):
            raise mistake(
                f"assignments.{assignment.name}.same_numbers_as",
                f"work on {item} has been handed in on other numbers. Remove this line.",
            )
        self.fix(assignment.name, {item: draw})

    def _inherited(self, assignment: Assignment) -> dict[str, str]:
        """One that has only been renamed keeps the numbers that students already have."""
        current = self.course.settings.assignments
        held = {pair for name in current for pair in self.stored(name).items()}
        for (name,) in self.db.rows("SELECT DISTINCT assignment FROM draws"):
            draws = self.stored(name)
            if draws.keys() == set(assignment.items) and held.isdisjoint(draws.items()):
                return draws
        return {}

    def _fresh(self, item: str) -> str:
        rows = self.db.rows("SELECT draw FROM draws WHERE exercise = ?", item)
        return str(max(int(draw or 1) for (draw,) in rows) + 1) if rows else ""
