"""Work that is stored under a name which course.toml no longer has."""

from bayeslab.course.folder import Course
from bayeslab.course.settings import SETTINGS_FILE, Assignment
from bayeslab.errors import UserError

IN_USE = """SELECT assignment FROM submissions WHERE NOT withdrawn
    UNION SELECT assignment FROM marks UNION SELECT assignment FROM extensions"""


def orphans(course: Course) -> list[str]:
    return [name for (name,) in course.db.rows(IN_USE) if name not in course.settings.assignments]


def carry_over(course: Course, old: str, assignment: Assignment) -> None:
    db, new = course.db, assignment.name
    if old in course.settings.assignments:
        raise UserError(f"{SETTINGS_FILE} still has {old}. Rename it there first.")
    with db.transaction():
        draws = course.draws.stored(old)
        if not draws and old not in (known := orphans(course)):
            advice = f" Choose from: {', '.join(known)}." * bool(known)
            raise UserError(f"Nothing is stored under {old!r}.{advice}")
        for item, draw in course.draws.stored(new).items():
            if draws.get(item, draw) != draw and course.gradebook.has_work(new, item):
                raise UserError(
                    f"{new} has work of its own on {item}, done on other numbers than {old}'s, so "
                    "the two can't be joined. Withdraw that work first."
                )
        # A download that was graded under both names keeps its first time of storing.
        db.execute(
            """UPDATE submissions SET token = token || '/' || id WHERE assignment = ?1 AND EXISTS (
                SELECT 1 FROM submissions first WHERE first.assignment = ?2
                AND (first.student, first.token) = (submissions.student, submissions.token))""",
            *(new, old),
        )
        for table in db.columns_called("assignment"):
            db.execute(
                f"UPDATE OR REPLACE {table} SET assignment = ? WHERE assignment = ?", new, old
            )
        db.execute("INSERT OR REPLACE INTO former_names VALUES (?, ?)", old, new)
        course.gradebook.touch()
