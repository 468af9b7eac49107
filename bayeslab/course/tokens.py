"""Private links and sign-ins. Only a hash of each token is kept, so one is shown only once."""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from bayeslab.course.folder import Course
from bayeslab.course.records import Student
from bayeslab.course.staff import Staff, assistant

Role = Literal["student", "assistant", "instructor"]
# A link lasts until it is replaced. A sign-in comes from an LMS, and a ticket carries one, once,
# from a frame in the LMS's page to a tab of its own.
TokenKind = Literal["link", "sign-in", "ticket"]
LIFETIMES = {"sign-in": timedelta(hours=12), "ticket": timedelta(minutes=10)}
HELD_BY = "role = ? AND coalesce(student, label) = ?"


class Holder(NamedTuple):
    role: Role
    id: str  # a roster id, or the name under which a member of staff's marks are recorded


class Visitor(NamedTuple):
    holder: Holder
    student: Student | None = None
    staff: Staff | None = None
    kind: TokenKind = "link"

    @property
    def name(self) -> str:
        return (self.student and self.student.name) or self.holder.id


def _hash(token: str) -> str:
    # A token has 160 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def issue(course: Course, holder: Holder, kind: TokenKind = "link") -> str:
    """A new token. A link takes the place of every token that they had."""
    token, now = secrets.token_hex(20), datetime.now(UTC)
    student, label = (holder.id, "") if holder.role == "student" else (None, holder.id)
    with course.db.transaction():
        if kind == "link":
            revoke(course, holder)
        else:  # their first is kept, since it tells when they could first see their feedback
            course.db.execute(
                f"""DELETE FROM tokens WHERE {HELD_BY} AND expires_at < ?
                AND rowid > (SELECT min(rowid) FROM tokens WHERE {HELD_BY})""",
                *(*holder, now.isoformat(), *holder),
            )
        course.db.execute(
            """INSERT INTO tokens (hash, role, student, label, kind, expires_at)
            VALUES (?, ?, ?, ?, ?, ?)""",
            *(_hash(token), holder.role, student, label),
            kind,
            (now + LIFETIMES[kind]).isoformat() if kind in LIFETIMES else None,
        )
    return token


def revoke(course: Course, holder: Holder) -> bool:
    """False if they had no working token."""
    with course.db.transaction():
        sql = f"UPDATE tokens SET revoked = 1 WHERE {HELD_BY} AND NOT revoked"
        return course.db.execute(sql, *holder).rowcount > 0


def spend(course: Course, token: str) -> bool:
    """End a ticket or a sign-in. False if it was a link, or had been spent already."""
    with course.db.transaction():
        sql = "UPDATE tokens SET revoked = 1 WHERE hash = ? AND kind != 'link' AND NOT revoked"
        return course.db.execute(sql, _hash(token)).rowcount > 0


def holders(course: Course) -> dict[Holder, bool]:
    """Everyone who ever had a link, and whether they have one that works."""
    sql = """SELECT role, coalesce(student, label), min(revoked) FROM tokens
        WHERE kind = 'link' GROUP BY 1, 2"""
    return {Holder(role, name): not revoked for role, name, revoked in course.db.rows(sql)}


def visitor_with(course: Course, token: str) -> Visitor | None:
    """None for a token that is unknown, revoked or expired, or whose holder has left the course."""
    sql = """SELECT role, coalesce(student, label), kind FROM tokens
        WHERE hash = ? AND NOT revoked AND coalesce(expires_at > ?, 1)"""
    for role, name, kind in course.db.rows(sql, _hash(token), datetime.now(UTC).isoformat()):
        if role == "student":
            if (student := course.roster.get(name)) and student.enrolled:
                return Visitor(Holder(role, name), student, None, kind)
        elif staff := Staff(name) if role == "instructor" else assistant(course, name):
            return Visitor(Holder(role, name), None, staff, kind)
    return None
