"""Wrong work that no known mistake explains, grouped by how it behaves."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from bayeslab.course.records import StoredWork, Student
from bayeslab.files import digest_of
from bayeslab.results import PartResult


@dataclass
class BehaviourGroup:
    """The work and the verdict are those of its first student."""

    work: StoredWork
    verdict: PartResult
    students: list[Student] = field(default_factory=list)

    @property
    def question(self) -> str:
        return f"{self.work.exercise}.{self.verdict.id}"

    @property
    def behaviour(self) -> str:
        return self.verdict.behaviour or ""

    @property
    def name(self) -> str:
        """Short enough to type, and the same however the class changes."""
        return digest_of(f"{self.question} {self.behaviour}".encode())[:6]


class BehaviourGroups:
    def __init__(self) -> None:
        self._groups: dict[tuple[str, str, str], BehaviourGroup] = {}

    def add(self, student: Student, work: StoredWork, verdict: PartResult) -> None:
        """`verdict` is the grader's own, so that nobody's personal comment is in it."""
        if verdict.behaviour and not verdict.mistake and not verdict.carried_from:
            key = work.exercise, verdict.id, verdict.behaviour
            if key not in self._groups:
                self._groups[key] = BehaviourGroup(replace(work, result=None), verdict)
            self._groups[key].students.append(student)

    def largest_first(self, fewest: int = 2) -> list[BehaviourGroup]:
        groups = (group for group in self._groups.values() if len(group.students) >= fewest)
        return sorted(groups, key=lambda group: -len(group.students))
