"""Opening a library, and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Table, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError

from manuscripts.errors import FrontispieceError
from manuscripts.store.database.schema import REVISION

CATALOGUE_FILE = "catalogue.sqlite"
BUSY_SECONDS = 120


class StoreError(FrontispieceError):
    pass


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def put(connection: Connection, table: Table, **values: Any) -> None:
    """Insert a row, or replace the values of the one with its primary key."""
    same_key = [column == values[column.name] for column in table.primary_key]
    if not connection.execute(table.update().where(*same_key).values(values)).rowcount:
        connection.execute(table.insert().values(values))


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # We begin transactions ourselves, so that writers can queue.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")


class Library:
    """A folder holding the catalogue. Safe to share between threads, and to open from several processes."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder = folder
        if not create and not folder.is_dir():
            raise StoreError(
                f"There is no library at {folder}. Ingest a book to make one, or name yours with --library."
            )
        url = URL.create("sqlite", database=str(folder.resolve() / CATALOGUE_FILE))
        self.engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1, hide_parameters=True)
        event.listen(self.engine, "connect", _configure)
        self._one_writer = threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if self._revision() != REVISION:
                with FileLock(folder / "migration.lock"):
                    self._migrate()
        except OSError as error:
            raise StoreError(f"The library at {folder} cannot be opened: {error.strerror}.") from error

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, whatever is written meanwhile."""
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing."""
        with self._one_writer, self._connection() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            full = any(words in str(error.orig) for words in ("disk is full", "disk I/O error"))
            advice = " If the disk is full, make room and run the command again: finished work is kept." if full else ""
            raise StoreError(f"The catalogue in {self.folder} cannot be used: {error.orig}.{advice}") from error

    def _revision(self) -> str | None:
        with self.reading() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        if (self._revision() or "") > REVISION:
            raise StoreError(f"The library at {self.folder} was made by a newer Frontispiece. Upgrade to open it.")
        with self._connection() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # Rebuilding a table with foreign keys on would cascade its deletes.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "manuscripts.store.database:migrations")
            command.upgrade(config, "head")
            connection.commit()
            connection.invalidate()
