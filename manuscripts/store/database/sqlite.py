"""A catalogue in one file, for one machine."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event

from manuscripts.locks import FileLocks

CATALOGUE_FILE = "catalogue.sqlite"
LOCKS_FOLDER = "locks"
BUSY_SECONDS = 120


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # We begin transactions ourselves, so that writers can queue.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -8000")  # kB: enough for the rows of a large shelf


class Sqlite:
    begin_reading = "BEGIN"
    begin_writing = "BEGIN IMMEDIATE"

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, str(folder)
        url = URL.create("sqlite", database=str(folder.resolve() / CATALOGUE_FILE))
        self.engine = create_engine(
            url, connect_args={"timeout": BUSY_SECONDS}, pool_size=16, max_overflow=-1, hide_parameters=True
        )
        event.listen(self.engine, "connect", _configure)
        self.locks = FileLocks(folder / LOCKS_FOLDER)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def migrating(self, connection: Connection) -> Iterator[None]:
        with FileLock(self.folder / "migration.lock"):
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # Rebuilding a table with foreign keys on would cascade its deletes.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            yield
            connection.invalidate()
