"""Who teaches a course, and what each role may do."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from bayeslab.course.folder import Course
from bayeslab.course.records import Student
from bayeslab.errors import UserError

Action = Literal[
    "see_work", "mark",
    "extend", "export", "policy", "tokens", "withdraw", "similarity", "class_report",
]  # fmt: skip
ASSISTANTS_MAY: tuple[Action, ...] = ("see_work", "mark")


class Staff(Struct, frozen=True):
    name: str
    role: Literal["instructor", "assistant"] = "instructor"
    sections: list[str] = []  # none means the whole class

    def may(self, action: Action) -> bool:
        return self.role == "instructor" or action in ASSISTANTS_MAY

    def sees(self, student: Student) -> bool:
        return not self.sections or any(section in self.sections for section in student.sections)


def appoint(course: Course, name: str, sections: Sequence[str] = ()) -> Staff:
    """Make someone a teaching assistant, or change their sections."""
    known = {section.casefold(): section for section in course.roster.sections()}
    for section in sections:
        if section.casefold() not in known:
            choices = ", ".join(known.values()) or "none, as the roster has no Section column"
            raise UserError(f"Nobody is in a section called {section!r}. Sections: {choices}.")
    theirs = sorted({known[section.casefold()] for section in sections})
    with course.db.transaction():
        sql = "INSERT OR REPLACE INTO assistants VALUES (?, ?)"
        course.db.execute(sql, name, msgspec.json.encode(theirs))
    return Staff(name, "assistant", theirs)


def dismiss(course: Course, name: str) -> None:
    with course.db.transaction():
        course.db.execute("DELETE FROM assistants WHERE name = ?", name)


def assistants(course: Course) -> list[Staff]:
    rows = course.db.rows("SELECT name, sections FROM assistants ORDER BY name")
    return [Staff(name, "assistant", msgspec.json.decode(sections)) for name, sections in rows]


def assistant(course: Course, name: str) -> Staff | None:
    return next((one for one in assistants(course) if one.name == name), None)
