"""The SQLite file behind the gradebook, shared by threads and by processes."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from bayeslab.course.schema import MIGRATIONS
from bayeslab.errors import UserError

LOCK_WAIT_SECONDS = 60


class Connection(sqlite3.Connection):
    def __del__(self) -> None:
        self.close()  # when its thread ends


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        # Threads queue here, because SQLite's own waiting polls and so lets one starve.
        self._writer = threading.RLock()
        try:
            self._migrate()
        except sqlite3.DatabaseError as error:
            raise UserError(
                f"{path} can't be opened: {error}. Restore it from a backup."
            ) from error

    @property
    def connection(self) -> sqlite3.Connection:
        """This thread's own connection."""
        connection: Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            connection = self._local.connection = sqlite3.connect(
                self.path,
                timeout=LOCK_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                factory=Connection,
            )
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
        return connection

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.connection.execute(sql, values)

    def rows(self, sql: str, *values: Any) -> Sequence[Any]:
        return self.execute(sql, *values).fetchall()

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
        except sqlite3.OperationalError as error:
            raise UserError(
                f"{self.path} can't be written: {error}. What was stored before is safe."
            ) from error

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
            backup = self.path.with_name(f"{self.path.name}.format-{version}")
            backup.touch(mode=0o600)
            with closing(sqlite3.connect(backup)) as copy:
                self.connection.backup(copy)
        self.rows("PRAGMA journal_mode = WAL")
        with self.transaction():
            for step in MIGRATIONS[self.value("PRAGMA user_version") :]:
                for statement in _statements(step):  # executescript would commit halfway
                    self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
