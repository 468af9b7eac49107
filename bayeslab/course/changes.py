"""Noticing cheaply whose totals may have changed."""

from bayeslab.course.folder import Course
from bayeslab.files import digest_of

GROUPED = """SELECT others.student FROM group_members own
    JOIN group_members others USING (assignment, name) WHERE own.student = ?"""


def changed_since(course: Course, stamp: str) -> tuple[str, list[str]]:
    """A stamp for the next call, and those students. An empty stamp gives everyone."""
    items = {name for each in course.settings.assignments.values() for name in each.items}
    versions = [item.version for name, item in course.library.items.items() if name in items]
    policy = digest_of(repr((course.settings, versions)).encode())[:16]
    old_policy, _, old_revision = stamp.partition("/")
    since = int(old_revision) if old_policy == policy else 0
    touched = dict(
        course.db.rows("SELECT student, revision FROM changes WHERE revision > ?", since)
    )
    stamp = f"{policy}/{max(touched.values(), default=since)}"
    if old_policy != policy or "" in touched:
        return stamp, [student.id for student in course.roster]
    teammates = {member for student in touched for (member,) in course.db.rows(GROUPED, student)}
    return stamp, sorted(teammates | touched.keys())
