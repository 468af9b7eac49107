"""Storing and reading work, verdicts and corrections. Totals are derived elsewhere."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from typing import Any, Literal

import msgspec

from bayeslab.course.canvas_order import in_known_order
from bayeslab.course.database import Database
from bayeslab.course.records import Extension, StoredWork, Submission, WorkFile
from bayeslab.files import digest_of
from bayeslab.receipts import Unused
from bayeslab.results import ExerciseResult

# Where the work came without a time: the instructor's, its own worksheet's, or another's.
Arrival = Literal["stated_at", "listed_at", "presumed_at"]
SUBMISSION = """s.id, s.student, s.assignment, s.source, s.stored_at,
    coalesce(s.arrived_at, s.stated_at, s.listed_at, s.presumed_at), s.late_flag, s.prefix,
    s.unused, s.withdrawn, s.label, s.group_name, s.listed_at"""
WORK = """w.id, w.exercise, w.file_name, w.digest, w.sequence, w.variant, v.result,
    w.helpers, w.draw, w.as_is, v.format"""
JOINED = """submissions s JOIN work w ON w.submission = s.id
    LEFT JOIN verdicts v ON v.work = w.id"""
# These two are of the assignment ?1 and the student ?2.
TEAM = """SELECT ?2 UNION SELECT student FROM group_members WHERE assignment = ?1
    AND name = (SELECT name FROM group_members WHERE assignment = ?1 AND student = ?2)"""
THEIRS = f"s.assignment = ?1 AND s.student IN ({TEAM}) AND NOT s.withdrawn"
# Above those of erased rows too.
NEXT_ID = "(SELECT max(highest_id, coalesce((SELECT max(id) FROM {}), 0)) + 1 FROM course)"
TOUCH = "INSERT OR REPLACE INTO changes VALUES (NULL, ?)"
VERDICT_FORMAT = 2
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
        download: str = "",
    ) -> Submission:
        """Put a submission on disk. The same token again gives the first one and stores nothing."""
        with self.db.transaction():
            if earlier := self.with_token(student, assignment, token):
                return earlier
            submission = self.db.execute(
                f"""INSERT INTO submissions (id, student, assignment, token, source, stored_at,
                arrived_at, late_flag, prefix, unused, label, download)
                VALUES ({NEXT_ID.format("submissions")}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                *(student, assignment, token, source),
                (stored_at or datetime.now(UTC)).isoformat(),
                arrived_at and arrived_at.isoformat(),
                *(late_flag, prefix, msgspec.json.encode(unused), label, download),
            ).lastrowid
            [stored] = self._submissions("id = ?", submission)
            self.add_work(stored, files)
            return stored

    def add_work(self, submission: Submission, files: Sequence[WorkFile]) -> None:
        accepted = f"""SELECT max(w.variant) FROM {JOINED}
            WHERE {THEIRS} AND w.exercise = ?3 AND w.digest = ?4"""
        draw = "SELECT draw FROM draws WHERE assignment = ?10 AND exercise = ?3"
        with self.db.transaction():
            for file in files:
                digest = self._keep(file.data)
                helpers = {path: self._keep(data) for path, data in file.helpers.items()}
                for exercise in file.exercises:
                    work = self.db.execute(
                        f"""INSERT INTO work (id, exercise, digest, submission, file_name, sequence,
                        helpers, variant, draw)
                        VALUES ({NEXT_ID.format("work")}, ?3, ?4, ?5, ?6, ?7, ?8,
                        coalesce(({accepted}), ?9), ({draw}))""",
                        *(submission.assignment, submission.student, exercise, digest),
                        *(submission.id, file.name, file.sequence, file.helpers_digest),
                        *(file.variant, file.made_for),
                    ).lastrowid
                    for helper in helpers.items():
                        self.db.execute("INSERT INTO helper_files VALUES (?, ?, ?)", work, *helper)
            self.touch(submission.student)

    def searched_for(self, submission: int) -> list[str]:
        """The items that its files were searched for."""
        text = self.db.value("SELECT searched_for FROM submissions WHERE id = ?", submission)
        return msgspec.json.decode(text, type=list[str])

    def note_search(self, submission: int, items: Iterable[str], unused: Sequence[Unused]) -> None:
        self.db.execute(
            "UPDATE submissions SET searched_for = ?, unused = ? WHERE id = ?",
            *(msgspec.json.encode(sorted(items)), msgspec.json.encode(unused), submission),
        )

    def stored_sizes(self, assignment: str, student: str) -> dict[str, int]:
        """The bytes in each distinct file that is kept for them, by digest."""
        theirs = f"SELECT w.id, w.digest FROM {JOINED} WHERE {THEIRS}"
        sql = f"""WITH theirs AS ({theirs}) SELECT digest, length(data) FROM files WHERE digest IN (
            SELECT digest FROM theirs UNION
            SELECT h.digest FROM helper_files h JOIN theirs ON h.work = theirs.id)"""
        return dict(self.db.rows(sql, assignment, student))

    def with_token(self, student: str, assignment: str, token: str) -> Submission | None:
        found = self._submissions(
            "assignment = ? AND student = ? AND token = ?", assignment, student, token
        )
        return found[0] if found else None

    def copies(self, student: str, assignment: str, token: str) -> list[Submission]:
        """Those whose tokens begin with this one."""
        where = "assignment = ? AND student = ? AND instr(token, ?) = 1"
        return self._submissions(where, assignment, student, token)

    def submission(self, submission: int) -> Submission | None:
        return next(iter(self._submissions("id = ?", submission)), None)

    def submissions(self, assignment: str, student: str) -> list[Submission]:
        """Theirs and their group's, but for any that were withdrawn."""
        return self._submissions(THEIRS, assignment, student)

    def data(self, work: StoredWork) -> bytes:
        """The file exactly as it was handed in."""
        return self._file(work.digest)

    def helper_files(self, work: StoredWork) -> dict[str, bytes]:
        sql = "SELECT path, digest FROM helper_files WHERE work = ?"
        return {path: self._file(digest) for path, digest in self.db.rows(sql, work.id)}

    def work(self, work: int) -> StoredWork | None:
        return next(iter(self._work("w.id = ?", work)), None)

    def work_in(self, submission: int) -> list[StoredWork]:
        return self._work("s.id = ?", submission)

    def work_of(self, assignment: str, student: str) -> list[StoredWork]:
        """Theirs and their group's, but for any that was withdrawn."""
        return in_known_order(self._work(THEIRS, assignment, student))

    def has_work(self, assignment: str, exercise: str | None = None) -> bool:
        sql = f"""SELECT 1 FROM {JOINED} WHERE s.assignment = ? AND NOT s.withdrawn
            AND coalesce(w.exercise = ?, 1) LIMIT 1"""
        return bool(self.db.value(sql, assignment, exercise))

    def queue(self, assignment: str | None = None, *, faulty_too: bool = False) -> list[int]:
        """The ids of work with no verdict (or, if asked, with a grader error), oldest first."""
        rows = self.db.rows(
            f"""SELECT w.id FROM {JOINED} WHERE coalesce(s.assignment = ?, 1) AND NOT s.withdrawn
            AND (v.work IS NULL OR (? AND v.faulty)) ORDER BY w.id""",
            assignment,
            faulty_too,
        )
        return [work for (work,) in rows]

    def versions(self, assignment: str) -> Sequence[tuple[int, str, str, str | None]]:
        """Each work's id, student and exercise, and the version that graded it."""
        return self.db.rows(
            f"""SELECT w.id, s.student, w.exercise, v.version FROM {JOINED}
            WHERE s.assignment = ? AND NOT s.withdrawn""",
            assignment,
        )

    def lacking_libraries(self, assignment: str) -> dict[int, list[str]]:
        """The libraries that were missing when each work was judged, unless that was accepted."""
        sql = f"""SELECT w.id, v.libraries FROM {JOINED}
            WHERE s.assignment = ? AND v.libraries != '' AND NOT w.as_is AND NOT s.withdrawn"""
        return {work: names.split() for work, names in self.db.rows(sql, assignment)}

    def accept_as_is(self, works: Iterable[int]) -> None:
        with self.db.transaction():
            for work in works:
                self.db.execute("UPDATE work SET as_is = 1 WHERE id = ?", work)
            self.touch()

    def record(self, verdicts: Iterable[tuple[int, ExerciseResult]]) -> None:
        """Keep the results of these work ids, in one commit."""
        owner = f"SELECT s.student FROM {JOINED} WHERE w.id = ?"
        with self.db.transaction():
            for work, result in verdicts:
                if student := self.db.value(owner, work):  # else erased while it was being judged
                    faulty = any(part.status == "grader_error" for part in result.parts)
                    self.db.execute(
                        "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?)",
                        *(work, result.version, faulty, msgspec.json.encode(result)),
                        *(VERDICT_FORMAT, " ".join(result.missing_libraries)),
                    )
                    self.touch(student)

    def in_zone(self, moment: datetime) -> datetime:
        """An LMS's stamp has no zone. It is kept so, since the course's zone may be set later."""
        return moment.replace(tzinfo=moment.tzinfo or self.zone).astimezone(UTC)

    def note_arrival(self, submission: int, kind: Arrival, moment: datetime) -> None:
        """Give a time to a submission. One that came with its own keeps that."""
        sql = f"UPDATE submissions SET {kind} = ?1 WHERE id = ?2 AND {kind} IS NOT ?1"
        if self.db.execute(sql, moment.isoformat(), submission).rowcount:
            self.touch(self.db.value("SELECT student FROM submissions WHERE id = ?", submission))

    def accept_variant(self, work: int, variant: int | None) -> None:
        self.db.execute("UPDATE work SET variant = ? WHERE id = ?", variant, work)

    def forget_verdict(self, work: int) -> None:
        self.db.execute("DELETE FROM verdicts WHERE work = ?", work)
        self.touch()

    def matches(self, assignment: str) -> dict[str, str]:
        """Whose work the instructor has said that each label is."""
        sql = "SELECT label, student FROM matches WHERE assignment = ?"
        return dict(self.db.rows(sql, assignment))

    def match(self, assignment: str, label: str, student: str) -> None:
        """Give a label to a student, along with any work that is stored under it."""
        with self.db.transaction():
            sql = "INSERT OR REPLACE INTO matches VALUES (?, ?, ?)"
            self.db.execute(sql, assignment, label, student)
            self.reassign(assignment, label, student)

    def reassign(self, assignment: str, label: str, student: str) -> None:
        moved = "SELECT id FROM submissions WHERE assignment = ? AND label = ? AND student != ?"
        theirs = f"SELECT id FROM work WHERE submission IN ({moved})"
        with self.db.transaction():
            for sql in (
                f"DELETE FROM verdicts WHERE work IN ({theirs})",  # they were on other numbers
                f"UPDATE work SET variant = NULL WHERE id IN ({theirs})",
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
                self.touch()

    def groups(self, assignment: str) -> dict[str, str]:
        """The name of each student's group, for those who are in one."""
        sql = "SELECT student, name FROM group_members WHERE assignment = ?"
        return dict(self.db.rows(sql, assignment))

    def group_of(self, assignment: str, student: str) -> str | None:
        sql = "SELECT name FROM group_members WHERE assignment = ? AND student = ?"
        name: str | None = self.db.value(sql, assignment, student)
        return name

    def set_groups(self, assignment: str, groups: Mapping[str, str]) -> None:
        with self.db.transaction():
            self.db.execute("DELETE FROM group_members WHERE assignment = ?", assignment)
            for member in groups.items():
                self.db.execute("INSERT INTO group_members VALUES (?, ?, ?)", assignment, *member)
            self.touch()

    def file_under_group(self, submission: int, group: str) -> None:
        self.db.execute("UPDATE submissions SET group_name = ? WHERE id = ?", group, submission)

    def filed_under_groups(self, assignment: str, group: str | None = None) -> list[Submission]:
        """Withdrawn or not."""
        where = "assignment = ? AND group_name != '' AND coalesce(group_name = ?, 1)"
        return self._submissions(where, assignment, group)

    def teammates(self, assignment: str, student: str) -> list[str]:
        """The members of the student's group, or else just the student."""
        return sorted(member for (member,) in self.db.rows(TEAM, assignment, student))

    def note_shown(
        self, assignment: str, student: str | None = None, at: datetime | None = None
    ) -> None:
        """Verdicts have gone out, to one student or to the class: those guesses are now final."""
        with self.db.transaction():
            now = (at or datetime.now(UTC)).isoformat()
            self.db.execute("INSERT INTO showings VALUES (?, ?, ?)", assignment, student, now)

    def touch(self, student: str | None = None) -> None:
        """Note that a student's totals, or anyone's, may have changed."""
        with self.db.transaction():
            self.db.execute(TOUCH, student or "")

    def add_extension(self, extension: Extension) -> None:
        """They are only ever added, so that they are their own audit trail."""
        values = msgspec.to_builtins(msgspec.structs.astuple(extension))
        with self.db.transaction():
            self.db.execute("INSERT INTO extensions VALUES (NULL, ?, ?, ?, ?, ?, ?)", *values)
            self.touch(extension.student)

    def extensions(self, assignment: str, student: str | None = None) -> list[Extension]:
        """Oldest first."""
        rows = self.db.rows(
            f"""SELECT student, assignment, due, comment, author, made_at FROM extensions
            WHERE assignment = ? AND {"? IS NULL" if student is None else "student = ?"}
            ORDER BY id""",
            *(assignment, student),
        )
        fields = Extension.__struct_fields__
        return [msgspec.convert(dict(zip(fields, row, strict=True)), Extension) for row in rows]

    def _keep(self, data: bytes) -> str:
        digest = digest_of(data)
        self.db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", digest, data)
        return digest

    def _file(self, digest: str) -> bytes:
        data = self.db.value("SELECT data FROM files WHERE digest = ?", digest)
        if not isinstance(data, bytes) or digest_of(data) != digest:
            raise self.db.damaged("a stored file is not as it was handed in")
        return data

    def _submissions(self, where: str, *values: Any) -> list[Submission]:
        sql = f"SELECT {SUBMISSION} FROM submissions s WHERE {where} ORDER BY id"
        return [self._submission(row) for row in self.db.rows(sql, *values)]

    def _submission(self, row: Sequence[Any]) -> Submission:
        number, student, assignment, source, stored, arrived, flag, prefix, *rest = row
        unused, withdrawn, label, group, listed = rest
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
            withdrawn=bool(withdrawn),
            label=label,
            group=group,
            listed_at=self._moment(listed) if listed else None,
        )

    def _moment(self, text: str) -> datetime:
        return self.in_zone(datetime.fromisoformat(text))

    def _work(self, where: str, *values: Any) -> list[StoredWork]:
        sql = f"SELECT {SUBMISSION}, {WORK} FROM {JOINED} WHERE {where} ORDER BY w.id"
        found: list[StoredWork] = []
        try:
            for *head, verdict, helpers, draw, as_is, verdict_format in self.db.rows(sql, *values):
                *own, number, exercise, name, digest, sequence, variant = head
                same = found and found[-1].submission.id == own[0]
                submission = found[-1].submission if same else self._submission(own)
                result = read_result(verdict) if verdict else None
                found.append(
                    StoredWork(
                        *(number, submission, exercise, name, digest, sequence, variant, result),
                        *(helpers, draw, bool(as_is), verdict_format == 1),
                    )
                )
        except (msgspec.DecodeError, ValueError, TypeError) as error:
            raise self.db.damaged(error) from error
        return found
