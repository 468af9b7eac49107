"""Storing and reading work, verdicts and corrections. Totals are derived elsewhere."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from typing import Any, TypeVar

import msgspec

from bayeslab.course.database import Database
from bayeslab.course.records import Extension, Mark, Submission, Work, WorkFile
from bayeslab.files import digest_of
from bayeslab.receipts import Unused
from bayeslab.results import ExerciseResult

Correction = TypeVar("Correction", Mark, Extension)
CORRECTIONS = {Mark: "marks", Extension: "extensions"}
SUBMISSION = """s.id, s.student, s.assignment, s.source, s.stored_at,
    coalesce(s.arrived_at, s.stated_at), s.late_flag, s.prefix, s.unused"""
WORK = "w.id, w.exercise, w.file_name, w.digest, w.sequence, w.variant"
JOINED = """submissions s JOIN work w ON w.submission = s.id
    LEFT JOIN verdicts v ON v.work = w.id"""
ACCEPTED_VARIANT = """SELECT max(w.variant) FROM submissions s JOIN work w ON w.submission = s.id
    WHERE s.assignment = ? AND s.student = ? AND w.exercise = ? AND w.digest = ?"""
# Of the assignment ?1 and the student ?2.
TEAM = """SELECT ?2 UNION SELECT student FROM group_members WHERE assignment = ?1
    AND name = (SELECT name FROM group_members WHERE assignment = ?1 AND student = ?2)"""
read_result = msgspec.json.Decoder(ExerciseResult).decode
read_unused = msgspec.json.Decoder(list[Unused]).decode


class Gradebook:
    def __init__(self, database: Database, zone: tzinfo) -> None:
        self.db = database
        self.zone = zone

    def store(
        self,
        student: str,
        assignment: str,
        files: Sequence[WorkFile],
        *,
        token: str,
        source: str,
        arrived_at: datetime | None = None,
        late_flag: bool | None = None,
        prefix: str = "",
        unused: Sequence[Unused] = (),
        stored_at: datetime | None = None,
        label: str = "",
    ) -> Submission:
        """Put a submission on disk. The same token again gives the first one and stores nothing."""
        with self.db.transaction():
            if earlier := self.with_token(student, assignment, token):
                return earlier
            submission = self.db.execute(
                """INSERT INTO submissions (student, assignment, token, source, stored_at,
                arrived_at, late_flag, prefix, unused, label)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                *(student, assignment, token, source),
                (stored_at or datetime.now(UTC)).isoformat(),
                arrived_at and arrived_at.isoformat(),
                *(late_flag, prefix, msgspec.json.encode(unused), label),
            ).lastrowid
            for file in files:
                digest = digest_of(file.data)
                self.db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", digest, file.data)
                for exercise in file.exercises:
                    self.db.execute(
                        f"INSERT INTO work VALUES (NULL, ?, ?, ?, ?, ?, ({ACCEPTED_VARIANT}), '')",
                        *(submission, exercise, file.name, digest, file.sequence),
                        *(assignment, student, exercise, digest),
                    )
            return self._submissions("id = ?", submission)[0]

    def with_token(self, student: str, assignment: str, token: str) -> Submission | None:
        found = self._submissions(
            "assignment = ? AND student = ? AND token = ?", assignment, student, token
        )
        return found[0] if found else None

    def submission(self, submission: int) -> Submission | None:
        return next(iter(self._submissions("id = ?", submission)), None)

    def submissions(self, assignment: str, student: str) -> list[Submission]:
        return self._submissions("assignment = ? AND student = ?", assignment, student)

    def data(self, work: Work) -> bytes:
        """The file exactly as it was handed in."""
        return bytes(self.db.value("SELECT data FROM files WHERE digest = ?", work.digest))

    def work(self, work: int) -> Work | None:
        return next(iter(self._work("w.id = ?", work)), None)

    def work_in(self, submission: int) -> list[Work]:
        return self._work("s.id = ?", submission)

    def work_of(self, assignment: str, student: str) -> list[Work]:
        return self._work("s.assignment = ? AND s.student = ?", assignment, student)

    def queue(self, assignment: str | None = None, *, faulty_too: bool = False) -> list[int]:
        """The ids of work with no verdict (or, if asked, with a grader error), oldest first."""
        rows = self.db.rows(
            f"""SELECT w.id FROM {JOINED} WHERE coalesce(s.assignment = ?, 1)
            AND (v.work IS NULL OR (? AND v.faulty)) ORDER BY w.id""",
            assignment,
            faulty_too,
        )
        return [work for (work,) in rows]

    def versions(self, assignment: str) -> Iterator[tuple[int, str, str, str | None]]:
        """Each work's id, student and exercise, and the version that graded it."""
        return self.db.execute(
            f"SELECT w.id, s.student, w.exercise, v.version FROM {JOINED} WHERE s.assignment = ?",
            assignment,
        )

    def record(self, verdicts: Iterable[tuple[int, ExerciseResult]]) -> None:
        """Keep the results of these work ids, in one commit."""
        with self.db.transaction():
            for work, result in verdicts:
                faulty = any(part.status == "grader_error" for part in result.parts)
                self.db.execute(
                    "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, 2, '')",
                    *(work, result.version, faulty, msgspec.json.encode(result)),
                )

    def in_zone(self, moment: datetime) -> datetime:
        """An LMS's stamp has no zone. It is kept so, since the course's zone may be set later."""
        return moment.replace(tzinfo=moment.tzinfo or self.zone).astimezone(UTC)

    def state_arrival(self, submission: int, moment: datetime) -> None:
        """Give a time to a submission. One that came with its own keeps that."""
        sql = "UPDATE submissions SET stated_at = ? WHERE id = ?"
        self.db.execute(sql, moment.isoformat(), submission)

    def accept_variant(self, work: int, variant: int | None) -> None:
        self.db.execute("UPDATE work SET variant = ? WHERE id = ?", variant, work)

    def matches(self, assignment: str) -> dict[str, str]:
        """Whose work the instructor has said that each label is."""
        sql = "SELECT label, student FROM matches WHERE assignment = ?"
        return dict(self.db.rows(sql, assignment))

    def match(self, assignment: str, label: str, student: str) -> None:
        """Give a label to a student, along with any work that is stored under it."""
        moved = "SELECT id FROM submissions WHERE assignment = ? AND label = ? AND student != ?"
        theirs = f"SELECT id FROM work WHERE submission IN ({moved})"
        with self.db.transaction():
            for sql in (
                "INSERT OR REPLACE INTO matches VALUES (?, ?, ?)",
                f"DELETE FROM verdicts WHERE work IN ({theirs})",  # they were on other numbers
            ):
                self.db.execute(sql, assignment, label, student)
            for (submission,) in self.db.rows(moved, assignment, label, student):
                # If the student has this very submission already, the token must not collide.
                self.db.execute(
                    """UPDATE submissions SET student = ?, token = token || (
                        SELECT coalesce(max(t.id), '') FROM submissions t WHERE t.student = ?
                        AND t.assignment = ? AND t.token = submissions.token) WHERE id = ?""",
                    *(student, student, assignment, submission),
                )

    def groups(self, assignment: str) -> dict[str, str]:
        """The name of each student's group, for those who are in one."""
        sql = "SELECT student, name FROM group_members WHERE assignment = ?"
        return dict(self.db.rows(sql, assignment))

    def set_groups(self, assignment: str, groups: Mapping[str, str]) -> None:
        with self.db.transaction():
            self.db.execute("DELETE FROM group_members WHERE assignment = ?", assignment)
            for member in groups.items():
                self.db.execute("INSERT INTO group_members VALUES (?, ?, ?)", assignment, *member)
            self.touch()

    def teammates(self, assignment: str, student: str) -> list[str]:
        """The members of the student's group, or else just the student."""
        return sorted(member for (member,) in self.db.rows(TEAM, assignment, student))

    def note_shown(self, assignment: str, student: str | None = None) -> None:
        """Verdicts have gone out, to one student or to the class: those guesses are now final."""
        with self.db.transaction():
            now = datetime.now(UTC).isoformat()
            self.db.execute("INSERT INTO showings VALUES (?, ?, ?)", assignment, student, now)

    def touch(self, student: str | None = None) -> None:
        """Note that a student's totals, or anyone's, may have changed."""
        with self.db.transaction():
            self.db.execute("INSERT OR REPLACE INTO changes VALUES (NULL, ?)", student or "")

    def add(self, correction: Mark | Extension) -> None:
        """Corrections are only ever added, so that they are their own audit trail."""
        values = msgspec.to_builtins(msgspec.structs.astuple(correction))
        with self.db.transaction():
            self.db.execute(
                f"INSERT INTO {CORRECTIONS[type(correction)]} VALUES (NULL{', ?' * len(values)})",
                *values,
            )

    def history(
        self, kind: type[Correction], assignment: str, student: str | None = None
    ) -> list[Correction]:
        """Every mark, or every extension, oldest first."""
        fields = kind.__struct_fields__
        rows = self.db.rows(
            f"""SELECT {", ".join(fields)} FROM {CORRECTIONS[kind]}
            WHERE assignment = ? AND {"? IS NULL" if student is None else "student = ?"}
            ORDER BY id""",
            assignment,
            student,
        )
        return [msgspec.convert(dict(zip(fields, row, strict=True)), kind) for row in rows]

    def _submissions(self, where: str, *values: Any) -> list[Submission]:
        sql = f"SELECT {SUBMISSION} FROM submissions s WHERE {where} ORDER BY id"
        return [self._submission(row) for row in self.db.rows(sql, *values)]

    def _submission(self, row: Sequence[Any]) -> Submission:
        number, student, assignment, source, stored, arrived, flag, prefix, unused = row
        return Submission(
            id=number,
            student=student,
            assignment=assignment,
            source=source,
            stored_at=self._moment(stored),
            arrived_at=self._moment(arrived) if arrived else None,
            late_flag=None if flag is None else bool(flag),
            prefix=prefix,
            unused=read_unused(unused),
        )

    def _moment(self, text: str) -> datetime:
        return self.in_zone(datetime.fromisoformat(text))

    def _work(self, where: str, *values: Any) -> list[Work]:
        sql = f"SELECT {WORK}, v.result, {SUBMISSION} FROM {JOINED} WHERE {where} ORDER BY w.id"
        found: list[Work] = []
        for number, exercise, name, digest, sequence, variant, verdict, *rest in self.db.rows(
            sql, *values
        ):
            same = found and found[-1].submission.id == rest[0]
            submission = found[-1].submission if same else self._submission(rest)
            result = read_result(verdict) if verdict else None
            found.append(
                Work(number, submission, exercise, name, digest, sequence, variant, result)
            )
        return found
