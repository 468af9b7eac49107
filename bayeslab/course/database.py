"""The SQLite file behind the gradebook, shared by threads and by processes."""

import errno
import sqlite3
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NoReturn

from bayeslab.course.schema import MIGRATIONS
from bayeslab.errors import UserError

LOCK_WAIT_SECONDS = 60
DISK_FAULTS = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
)


class Connection(sqlite3.Connection):
    def __del__(self) -> None:
        self.close()  # when its thread ends


class Database:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self._local = threading.local()
        # Threads queue here, because SQLite's own waiting polls and so lets one starve.
        self._writer = threading.RLock()
        # To SQLite an empty file is a new database, and it would discard the log beside it.
        if not create and not (path.stat().st_size and self.value("PRAGMA user_version")):
            raise self.damaged("it is empty")
        self._migrate()

    def damaged(self, problem: object) -> UserError:
        return UserError(f"{self.path} is damaged: {problem}. Restore it from a backup.")

    @property
    def connection(self) -> sqlite3.Connection:
        """This thread's own connection."""
        connection: Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = sqlite3.connect(
                self.path,
                timeout=LOCK_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                factory=Connection,
            )
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
            self._local.connection = connection
        return connection

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        try:
            return self.connection.execute(sql, values)
        except sqlite3.DatabaseError as error:
            self._explain(error)

    def rows(self, sql: str, *values: Any) -> Sequence[Any]:
        try:
            return self.connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            self._explain(error)

    def value(self, sql: str, *values: Any) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block is on disk when it ends, or none of it. Inner blocks join the outer."""
        if self.connection.in_transaction:
            yield
            return
        try:
            with self._writer, self.connection:
                self.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.DatabaseError as error:
            self._explain(error)

    def copy_to(self, path: Path) -> None:
        """A consistent copy, even while others write."""
        path.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(path)) as copy:
                self.connection.backup(copy)
        except sqlite3.DatabaseError as error:
            self._explain(error, path)

    def check(self) -> str | None:
        """Read every page and close the file. Returns what is wrong with it, if anything."""
        with closing(self.connection):
            verdict = self.value("PRAGMA quick_check(1)")
        self._local.connection = None
        return None if verdict == "ok" else " ".join(verdict.split())

    def columns_called(self, name: str) -> list[str]:
        """The tables that have such a column."""
        sql = """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
            WHERE t.type = 'table' AND c.name = ?"""
        return [table for (table,) in self.rows(sql, name)]

    def _explain(self, error: sqlite3.DatabaseError, path: Path | None = None) -> NoReturn:
        """Name the cause where it is the file's or the disk's. Any other is a bug."""
        code, path = getattr(error, "sqlite_errorcode", 0) & 0xFF, path or self.path
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "decode" in str(error):
            raise self.damaged(error) from error
        if code == sqlite3.SQLITE_BUSY:
            raise UserError(f"{path} is locked by another program. Try again later.") from error
        if code in DISK_FAULTS:
            cause = _disk_fault(path) or f"{error}. Check the disk's free space and your rights."
            raise UserError(
                f"{path} can't be used: {cause} What was stored before is safe."
            ) from error
        raise error

    def _migrate(self) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise UserError(
                f"{self.path} has format {version}, and this bayeslab reads up to format "
                f"{len(MIGRATIONS)}. Upgrade bayeslab; nothing was changed."
            )
        if version == len(MIGRATIONS):
            return
        if version:
            self.copy_to(self.path.with_name(f"{self.path.name}.format-{version}"))
        self.rows("PRAGMA journal_mode = WAL")
        with self.transaction():
            for step in MIGRATIONS[self.value("PRAGMA user_version") :]:
                for statement in _statements(step):  # executescript would commit halfway
                    self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _disk_fault(path: Path) -> str | None:
    """SQLite doesn't pass on the system's reason, so write beside the file to learn it."""
    try:
        with path.open("r+b"), tempfile.TemporaryFile(dir=path.parent, buffering=0) as trial:
            for _ in range(16):
                trial.write(bytes(4096))
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        step = (
            "Free some space"
            if full
            else "Even to be read, it needs a folder that you can write to"
        )
        return f"{error.strerror}. {step}."
    return None


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
