"""Changing an assignment's groups once there is work.

A student's hand-in goes with them, one that an LMS filed under a group stays with that group, and
a mark stays with the work that it was made on.
"""

from collections import defaultdict
from collections.abc import Mapping

from bayeslab.course.folder import Course
from bayeslab.lms.people import joined_name


class Groups:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` has the group of each student who is in one."""
        self.names = names
        self.members: dict[str, list[str]] = defaultdict(list)
        for student, name in sorted(names.items()):
            self.members[name].append(student)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for name in self.members:
            self._spellings[joined_name(name)].append(name)

    def called(self, name: str) -> str | None:
        """The one group that an LMS could mean by this name."""
        alike = self._spellings.get(joined_name(name), [])
        return name if name in alike else alike[0] if len(alike) == 1 else None

    def team(self, student: str) -> list[str]:
        return self.members[self.names[student]] if student in self.names else [student]


class Regrouping:
    def __init__(self, course: Course, assignment: str, groups: Mapping[str, str]) -> None:
        self.course, self.assignment = course, assignment
        self.old, self.new = Groups(course.gradebook.groups(assignment)), Groups(groups)
        self.ownerless: list[int] = []  # the submissions of groups that are no more
        self._holders: dict[int, tuple[str, str]] = {}  # of each submission, before and after
        self._counted: list[int] = []
        sql = "SELECT id, student, group_name, withdrawn FROM submissions WHERE assignment = ?"
        for number, student, group, withdrawn in course.db.rows(sql, assignment):
            former = self.old.names.get(student, "")
            owner = group and (self.new.called(group) or self.new.called(former))
            members = self.new.members[owner] if owner else [student]
            self._holders[number] = student, student if student in members else members[0]
            self._counted += [number] * (not withdrawn)
            if group and former and not owner and not withdrawn:
                self.ownerless.append(number)

    @property
    def affected(self) -> list[str]:
        """The students who would gain or lose work that is already handed in."""
        found: set[str] = set()
        for before, after in map(self._holders.__getitem__, self._counted):
            found |= set(self.old.team(before)) ^ set(self.new.team(after))
        return sorted(found)

    def apply(self) -> None:
        with self.course.db.transaction():
            self._move_marks()
            self._move_submissions()
            self.course.gradebook.set_groups(self.assignment, self.new.names)

    def _move_marks(self) -> None:
        db, holders = self.course.db, defaultdict(list)
        sql = """SELECT s.id, w.digest || w.helpers FROM submissions s
            JOIN work w ON w.submission = s.id WHERE s.assignment = ?"""
        for number, content in db.rows(sql, self.assignment):
            holders[content].append(self._holders[number])
        sql = "SELECT id, student, digest FROM marks WHERE assignment = ?"
        for mark, student, content in db.rows(sql, self.assignment):
            heirs = [new for old, new in holders[content] if old in self.old.team(student)]
            if heirs and set(heirs).isdisjoint(self.new.team(student)):
                db.execute("UPDATE marks SET student = ? WHERE id = ?", heirs[0], mark)

    def _move_submissions(self) -> None:
        db, tokens = self.course.db, {}
        for number, (before, after) in self._holders.items():
            if before != after:
                tokens[number] = db.value("SELECT token FROM submissions WHERE id = ?", number)
                sql = "UPDATE work SET variant = coalesce(variant, ?) WHERE submission = ?"
                db.execute(sql, self.course.keyring.variant_of(before), number)
                # Two groups may have handed in the same files, so tokens wait until all have moved.
                sql = "UPDATE submissions SET student = ?, token = token || '/' || id WHERE id = ?"
                db.execute(sql, after, number)
        for number, token in tokens.items():
            db.execute("UPDATE OR IGNORE submissions SET token = ? WHERE id = ?", token, number)
