"""Grading stored work again, with the verdicts held aside until the instructor accepts them."""

from collections.abc import Iterator
from functools import cached_property

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bayeslab.course.attempts import outline
from bayeslab.course.canvas_order import in_known_order
from bayeslab.course.folder import Course
from bayeslab.course.gradebook import read_result
from bayeslab.course.judging import Judged, Progress, Verdicts, judge
from bayeslab.course.records import StoredWork, Student
from bayeslab.course.scores import Standing, standing
from bayeslab.course.settings import Assignment
from bayeslab.errors import UserError
from bayeslab.results import ExerciseResult
from bayeslab.work import read_work


class Change(Struct, frozen=True):
    student: str
    name: str
    before: float | str  # the total, or the state that leaves it unknown
    after: float | str
    parts: list[str]


class Edit(Struct, frozen=True):
    part: str  # EXERCISE.PART
    before: float | None  # its maximum, if it was there
    after: float | None


class Regrade:
    def __init__(
        self,
        course: Course,
        assignment: Assignment,
        student: Student | None = None,
        *,
        accept_numbers: bool = False,
    ) -> None:
        """With `accept_numbers`, typed answers are judged on the numbers in the student's files."""
        self.course, self.assignment, self.student = course, assignment, student
        self.variants = self._variants_used() if accept_numbers else {}
        # A temporary table belongs to this connection and spills to disk, so memory stays flat.
        course.db.execute("DROP TABLE IF EXISTS temp.held")
        course.db.execute("CREATE TEMP TABLE held (work INTEGER PRIMARY KEY, result BLOB)")

    @cached_property
    def queue(self) -> list[int]:
        items = self.assignment.items
        book, name = self.course.gradebook, self.assignment.name
        team = self.student and book.teammates(name, self.student.id)
        return [
            work
            for work, student, exercise, _ in book.versions(name)
            if exercise in items and (not team or student in team)
        ]

    def run(
        self, *, jobs: int | None = None, unconfined: bool = False, progress: Progress | None = None
    ) -> Judged:
        stored = filter(None, map(self.course.gradebook.work, self.queue))
        work = (replace(w, variant=self.variants.get(w.id, w.variant)) for w in stored)
        return judge(
            *(self.course, work, len(self.queue), self._hold),
            jobs=jobs,
            unconfined=unconfined,
            progress=progress,
        )

    def changes(self) -> Iterator[Change]:
        course, assignment = self.course, self.assignment
        students = course.roster.graded_in(assignment.name)
        if self.student:
            team = course.gradebook.teammates(assignment.name, self.student.id)
            students = list(filter(None, map(course.roster.get, team)))
        for student in students:
            old = course.gradebook.work_of(assignment.name, student.id)
            new = in_known_order(list(map(self._regraded, old)))
            before, after = (standing(course, assignment, student, work) for work in (old, new))
            was, now = _points(before), _points(after)
            parts = [part for part in was | now if was.get(part) != now.get(part)]
            if parts or _outcome(before) != _outcome(after):
                yield Change(student.id, student.name, _outcome(before), _outcome(after), parts)

    def edits(self) -> list[Edit]:
        """The parts whose worth is not what it was when some of this work was judged."""
        found: dict[Edit, None] = {}
        for work in filter(None, map(self.course.gradebook.work, self.queue)):
            blank = self.course.blank(work.exercise)
            if blank and work.result and work.result.max_score:
                was, now = outline(work.result), outline(blank)
                weights = self.assignment.part_weights(work.exercise)
                for part in was | now:
                    if was.get(part) != now.get(part) and weights.get(part, 1):
                        found[Edit(f"{work.exercise}.{part}", was.get(part), now.get(part))] = None
        return list(found)

    def apply(self) -> None:
        book = self.course.gradebook
        with self.course.db.transaction():
            for work, variant in self.variants.items():
                book.accept_variant(work, variant)
            book.record((work, result) for work in self.queue if (result := self._held(work)))

    def _hold(self, verdicts: Verdicts) -> None:
        for work, result in verdicts:
            sql = "INSERT OR REPLACE INTO held VALUES (?, ?)"
            self.course.db.execute(sql, work, msgspec.json.encode(result))

    def _regraded(self, work: StoredWork) -> StoredWork:
        held = self._held(work.id)
        return replace(work, result=held, old_rules=False) if held else work

    def _held(self, work: int) -> ExerciseResult | None:
        result = self.course.db.value("SELECT result FROM held WHERE work = ?", work)
        return read_result(result) if result else None

    def _variants_used(self) -> dict[int, int]:
        stored = filter(None, map(self.course.gradebook.work, self.queue))
        found = {w.id: variant for w in stored if (variant := self._other_variant(w)) is not None}
        if not found:
            raise UserError(
                "None of this work was done on another set of this course's numbers. "
                "Give a pending part its points with `bayeslab mark`."
            )
        return found

    def _other_variant(self, work: StoredWork) -> int | None:
        data, keyring = self.course.gradebook.data(work), self.course.keyring
        header = read_work(work.file_name, data).headers.get(work.exercise)
        own = keyring.variant_of(work.submission.student)
        if header is None or (work.variant is None and header.variant == own):
            return None
        return header.variant if header.variant in keyring.variants else None


def _outcome(standing: Standing) -> float | str:
    return standing.state if standing.total is None else standing.total


def _points(standing: Standing) -> dict[str, tuple[float, float, str]]:
    return {
        part.id: (part.points, part.max_points, part.status)
        for item in standing.items
        if (result := item.result or (item.work and item.work.result))  # which may be outdated
        for part in result.parts
    }
