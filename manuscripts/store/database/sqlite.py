"""A catalogue in one file, for one machine."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from manuscripts.domain.errors import StoreError
from manuscripts.store.database.file_locks import FileLocks

CATALOGUE_FILE = "catalogue.sqlite"
LOCKS_FOLDER = "locks"
BUSY_SECONDS = 120
OLDEST_SQLITE = (3, 35)  # for RETURNING
LEAST_FREE_BYTES = 200_000
PAGES_PER_STEP = 5000
INCREMENTAL = 2  # of the pragma auto_vacuum


def obstacle_to_writing(folder: Path, *files: Path) -> str | None:
    if not all(os.access(path, os.W_OK) for path in (folder, *files) if path.exists()):
        return f"{folder} is read-only, or belongs to another user"
    if folder.exists() and shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        return f"the disk that holds {folder} is full"
    return None


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # We begin transactions ourselves, so that writers can queue.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -8000")  # kB: enough for the rows of a large shelf
    connection.execute("PRAGMA journal_size_limit = 8000000")  # The log grows while a slow reader holds it back.


class Sqlite:
    begin_reading = "BEGIN"
    begin_migrating = "BEGIN IMMEDIATE"

    def __init__(self, folder: Path) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            needed = ".".join(map(str, OLDEST_SQLITE))
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Frontispiece needs {needed} or later. "
                "Use a newer Python, or set catalogue_url to a PostgreSQL database."
            )
        self.folder, self.name, self.path = folder, str(folder), folder.resolve() / CATALOGUE_FILE
        url = URL.create("sqlite", database=str(self.path))
        if self._must_be_read_as_it_lies():
            url = URL.create("sqlite", database=self.path.as_uri(), query={"uri": "true", "immutable": "1"})
        self.engine = create_engine(
            url, connect_args={"timeout": BUSY_SECONDS}, pool_size=16, max_overflow=-1, hide_parameters=True
        )
        event.listen(self.engine, "connect", _configure)
        self.locks = FileLocks(folder / LOCKS_FOLDER)

    def _must_be_read_as_it_lies(self) -> bool:
        """Even a reader makes files beside the catalogue. Where it cannot, it does without, if no log has changes."""
        log = self.path.with_name(f"{CATALOGUE_FILE}-wal")
        return self.path.exists() and not (log.exists() and log.stat().st_size) and bool(self.obstacle())

    def obstacle(self) -> str | None:
        """What keeps us from writing here, if anything does."""
        return obstacle_to_writing(self.folder, self.path)

    def begin_writing(self, only_book: str | None) -> str:
        return "BEGIN IMMEDIATE"

    def give_back_space(self) -> None:
        """In steps, so that other writers get their turns."""
        with (
            closing(sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None)) as connection,
            suppress(sqlite3.Error),
        ):
            for _ in range(0, connection.execute("PRAGMA freelist_count").fetchone()[0], PAGES_PER_STEP):
                connection.executescript(f"PRAGMA incremental_vacuum({PAGES_PER_STEP})")
            connection.executescript("PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def migrating(self, connection: Connection) -> Iterator[None]:
        with FileLock(self.folder / "migration.lock"):
            if connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() != INCREMENTAL:
                with suppress(DBAPIError):  # Without room for this, the library only reuses the space of removed books.
                    connection.exec_driver_sql(f"PRAGMA auto_vacuum = {INCREMENTAL}")
                    connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # Rebuilding a table with foreign keys on would cascade its deletes.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            yield
            connection.invalidate()
