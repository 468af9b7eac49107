"""What ties the course to an LMS over LTI: registrations, connected classes, people and columns."""

import time
from collections.abc import Callable, Iterable

import msgspec
from msgspec import Struct

from bayeslab.course.folder import Course


class Registration(Struct, frozen=True):
    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str
    origins: list[str]  # where its services may be
    deployments: list[str] = []
    audience: str = ""  # of a request for an access token, if not the token URL


class Platform(Struct, frozen=True):
    id: int
    registration: Registration
    paused_until: float = 0
    problem: str = ""


class LmsClass(Struct, frozen=True):
    """A course in the LMS, which LTI calls a context."""

    id: int
    platform: int
    context: str
    title: str
    members_url: str
    columns_url: str
    columns_scope: str
    read_at: float | None
    read_again_at: float
    problem: str


class Member(Struct, frozen=True):
    subject: str  # the LMS's own id, which never changes
    name: str = ""
    email: str = ""
    number: str = ""  # the institution's
    login: str = ""


class Doubt(Struct, frozen=True):
    """A student in the LMS who may or may not be someone on the roster."""

    lms_class: int
    member: Member
    candidates: list[str]
    reason: str


class GradeColumn(Struct, frozen=True):
    """A column in the LMS's gradebook, which LTI calls a line item."""

    id: int
    lms_class: int
    assignment: str
    url: str


class Links:
    def __init__(self, course: Course) -> None:
        self.db, self.book = course.db, course.gradebook

    def _write(self, sql: str, *values: object) -> int:
        with self.db.transaction():
            return self.db.execute(sql, *values).rowcount

    def private_key(self, generate: Callable[[], str]) -> str:
        if not self.db.value("SELECT 1 FROM lti_key"):
            sql = "INSERT INTO lti_key SELECT ? WHERE NOT EXISTS (SELECT 1 FROM lti_key)"
            self._write(sql, generate())
        return str(self.db.value("SELECT private_key FROM lti_key"))

    def spend(self, token: str, seconds: float) -> bool:
        """False if it was spent before. It is remembered for as long as it could be presented."""
        with self.db.transaction():
            self._write("DELETE FROM lti_spent WHERE expires_at < ?", time.time())
            sql = "INSERT OR IGNORE INTO lti_spent VALUES (?, ?)"
            return bool(self._write(sql, token, time.time() + seconds))

    def is_spent(self, token: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM lti_spent WHERE token = ?", token))

    def platforms(self) -> dict[int, Platform]:
        rows = self.db.rows("SELECT id, registration, paused_until, problem FROM lti_platforms")
        return {
            number: Platform(number, msgspec.json.decode(stored, type=Registration), *rest)
            for number, stored, *rest in rows
        }

    def register(self, registration: Registration) -> None:
        """The same issuer and client id again replace the rest, and keep what is connected."""
        self._write(
            """INSERT INTO lti_platforms (issuer, client_id, registration) VALUES (?1, ?2, ?3)
            ON CONFLICT (issuer, client_id) DO UPDATE SET registration = ?3""",
            *(registration.issuer, registration.client_id, msgspec.json.encode(registration)),
        )

    def unregister(self, platform: int) -> None:
        self._write("DELETE FROM lti_platforms WHERE id = ?", platform)

    def pause(self, platform: int, until: float, problem: str) -> None:
        sql = "UPDATE lti_platforms SET paused_until = ?, problem = ? WHERE id = ?"
        self._write(sql, until, problem, platform)

    def classes(self) -> dict[int, LmsClass]:
        return {row[0]: LmsClass(*row) for row in self.db.rows("SELECT * FROM lti_classes")}

    def lms_class(self, platform: int, context: str) -> LmsClass | None:
        sql = "SELECT * FROM lti_classes WHERE platform = ? AND context = ?"
        return next((LmsClass(*row) for row in self.db.rows(sql, platform, context)), None)

    def connect(self, platform: int, context: str, title: str) -> None:
        sql = "INSERT OR IGNORE INTO lti_classes (platform, context, title) VALUES (?, ?, ?)"
        self._write(sql, platform, context, title)

    def disconnect(self, lms_class: int) -> None:
        self._write("DELETE FROM lti_classes WHERE id = ?", lms_class)

    def set_services(self, lms_class: int, members: str, columns: str, scope: str) -> None:
        self._write(
            """UPDATE lti_classes SET (members_url, columns_url, columns_scope, read_again_at)
            = (?, ?, ?, 0) WHERE id = ?""",
            *(members, columns, scope, lms_class),
        )

    def read_at(self, lms_class: int, moment: float) -> None:
        """Have the class's roster and columns read again at this time."""
        self._write("UPDATE lti_classes SET read_again_at = ? WHERE id = ?", moment, lms_class)

    def note_reading(self, lms_class: int, problem: str) -> None:
        self._write(
            """UPDATE lti_classes SET problem = ?1, read_at = iif(?1 = '', ?2, read_at)
            WHERE id = ?3""",
            *(problem, time.time(), lms_class),
        )

    def accounts(self, platform: int) -> dict[str, str]:
        """The student of each subject."""
        sql = "SELECT subject, student FROM lti_accounts WHERE platform = ?"
        return dict(self.db.rows(sql, platform))

    def student_of(self, platform: int, subject: str) -> str | None:
        sql = "SELECT student FROM lti_accounts WHERE platform = ? AND subject = ?"
        return next((student for (student,) in self.db.rows(sql, platform, subject)), None)

    def subject_of(self, lms_class: int, student: str) -> str | None:
        """None unless they are in that class."""
        rows = self.db.rows(
            """SELECT subject FROM lti_members m JOIN lti_classes c ON c.id = m.class
            JOIN lti_accounts a ON a.platform = c.platform AND a.student = m.student
            WHERE m.class = ? AND m.student = ?""",
            *(lms_class, student),
        )
        return next((subject for (subject,) in rows), None)

    def tie(self, platform: int, subject: str, student: str) -> None:
        """In place of any tie that either had. The student's grades are then all sent anew."""
        ours = "SELECT id FROM lti_classes WHERE platform = ?"
        with self.db.transaction():
            self._write(
                "INSERT OR REPLACE INTO lti_accounts VALUES (?, ?, ?)", platform, subject, student
            )
            self._write(
                f"""DELETE FROM lti_outbox WHERE student = ?
                AND grade_column IN (SELECT id FROM lti_columns WHERE class IN ({ours}))""",
                *(student, platform),
            )
            self._write(
                f"DELETE FROM lti_doubts WHERE subject = ? AND class IN ({ours})", subject, platform
            )
            self.book.touch(student)

    def staff(self, platform: int) -> dict[str, str]:
        return dict(
            self.db.rows("SELECT subject, name FROM lti_staff WHERE platform = ?", platform)
        )

    def staff_name(self, platform: int, subject: str, name: str) -> str:
        """The name that their marks are recorded under: fixed, and nobody else's in the LMS."""
        sql, count = "INSERT OR IGNORE INTO lti_staff VALUES (?, ?, ?)", 1
        while subject not in (known := self.staff(platform)):
            self._write(sql, platform, subject, name if count == 1 else f"{name} ({count})")
            count += 1
        return known[subject]

    def forget_staff(self, platform: int, subject: str) -> None:
        self._write("DELETE FROM lti_staff WHERE platform = ? AND subject = ?", platform, subject)

    def members(self, lms_class: int) -> set[str]:
        sql = "SELECT student FROM lti_members WHERE class = ?"
        return {student for (student,) in self.db.rows(sql, lms_class)}

    def add_member(self, lms_class: int, student: str) -> None:
        with self.db.transaction():
            if self._write("INSERT OR IGNORE INTO lti_members VALUES (?, ?)", lms_class, student):
                self.book.touch(student)

    def remove_member(self, lms_class: int, student: str) -> bool:
        """True if they are now in no connected class."""
        with self.db.transaction():
            sql = "DELETE FROM lti_members WHERE class = ? AND student = ?"
            self._write(sql, lms_class, student)
            self.book.touch(student)
            return not self.db.value("SELECT 1 FROM lti_members WHERE student = ?", student)

    def doubts(self) -> list[Doubt]:
        rows = self.db.rows("SELECT doubt FROM lti_doubts ORDER BY class, subject")
        return [msgspec.json.decode(stored, type=Doubt) for (stored,) in rows]

    def add_doubts(self, doubts: Iterable[Doubt]) -> None:
        for doubt in doubts:
            self._write(
                "INSERT OR REPLACE INTO lti_doubts VALUES (?, ?, ?)",
                *(doubt.lms_class, doubt.member.subject, msgspec.json.encode(doubt)),
            )

    def clear_doubts(self, lms_class: int) -> None:
        self._write("DELETE FROM lti_doubts WHERE class = ?", lms_class)

    def columns(self) -> dict[int, GradeColumn]:
        return {row[0]: GradeColumn(*row) for row in self.db.rows("SELECT * FROM lti_columns")}

    def set_column(self, lms_class: int, assignment: str, url: str) -> None:
        with self.db.transaction():
            if self._write(
                """INSERT INTO lti_columns VALUES (NULL, ?1, ?2, ?3) ON CONFLICT (class, url)
                DO UPDATE SET assignment = ?2 WHERE assignment != ?2""",
                *(lms_class, assignment, url),
            ):
                self.book.touch()

    def remove_column(self, column: int) -> None:
        self._write("DELETE FROM lti_columns WHERE id = ?", column)
