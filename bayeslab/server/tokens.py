"""Private links. Only a hash of each token is kept, so one is shown once, when it is issued."""

import hashlib
import secrets
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from bayeslab.course.folder import Course
from bayeslab.course.records import Student
from bayeslab.errors import UserError
from bayeslab.files import write_atomically

Role = Literal["student", "instructor"]
DEFAULT_PORT = 8000
ADDRESS_FILE = "address"
HELD_BY = "role = ? AND coalesce(student, label) = ?"


class Holder(NamedTuple):
    role: Role
    id: str  # a roster id, or the name under which an instructor's marks are recorded


class Visitor(NamedTuple):
    holder: Holder
    student: Student | None

    @property
    def name(self) -> str:
        return (self.student and self.student.name) or self.holder.id


def _hash(token: str) -> str:
    # A token has 160 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def issue(course: Course, holder: Holder) -> str:
    """A new token, in place of any that they had."""
    token = secrets.token_hex(20)
    student, label = (holder.id, "") if holder.role == "student" else (None, holder.id)
    with course.db.transaction():
        revoke(course, holder)
        course.db.execute(
            "INSERT INTO tokens (hash, role, student, label) VALUES (?, ?, ?, ?)",
            *(_hash(token), holder.role, student, label),
        )
    return token


def revoke(course: Course, holder: Holder) -> bool:
    """False if they had no working token."""
    with course.db.transaction():
        sql = f"UPDATE tokens SET revoked = 1 WHERE {HELD_BY} AND NOT revoked"
        return course.db.execute(sql, *holder).rowcount > 0


def holders(course: Course) -> dict[Holder, bool]:
    """Everyone who ever had a token, and whether they have one that works."""
    sql = "SELECT role, coalesce(student, label), min(revoked) FROM tokens GROUP BY 1, 2"
    return {Holder(role, name): not revoked for role, name, revoked in course.db.rows(sql)}


def visitor_with(course: Course, token: str) -> Visitor | None:
    """None for a token that is unknown or revoked, or whose student has been dropped."""
    sql = "SELECT role, coalesce(student, label) FROM tokens WHERE hash = ? AND NOT revoked"
    for row in course.db.rows(sql, _hash(token)):
        holder = Holder(*row)
        if holder.role == "instructor":
            return Visitor(holder, None)
        if (student := course.roster.get(holder.id)) and student.enrolled:
            return Visitor(holder, student)
    return None


def link(address: str, token: str) -> str:
    """Browsers never send what follows the #, so the token is in nobody's access log."""
    return f"{address}/join#{token}"


def checked_address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")
    except ValueError:
        pass
    raise UserError(f"{url!r} is not a web address. Write one such as https://bayes.example.edu.")


def remember_address(course: Course, address: str) -> None:
    write_atomically(course.private / ADDRESS_FILE, address.encode())


def last_address(course: Course) -> str:
    """Where the course was last served."""
    path = course.private / ADDRESS_FILE
    return path.read_text("utf-8") if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
