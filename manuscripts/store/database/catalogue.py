"""Connecting to a catalogue, and its transactions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, inspect, select, text
from sqlalchemy.exc import DBAPIError, IntegrityError

from manuscripts.domain.errors import NoLibrary, StoreError
from manuscripts.domain.locks import Locks
from manuscripts.store.database.postgresql import Postgresql
from manuscripts.store.database.schema import identity
from manuscripts.store.database.sqlite import CATALOGUE_FILE, Sqlite


def put(connection: Connection, table: Table, **values: Any) -> None:
    """Insert a row, or replace the values of the one with its primary key."""
    same_key = [column == values[column.name] for column in table.primary_key]
    if not connection.execute(table.update().where(*same_key), values).rowcount:
        connection.execute(table.insert(), values)


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def migrate(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "manuscripts.store.database:migrations")
    command.upgrade(config, revision)


class Catalogue:
    """In a library's folder or at `url`, in whichever format it lies. Threads and processes can share it."""

    def __init__(self, folder: Path, create: bool = False, url: str | None = None) -> None:
        self.folder, self.url = folder, url
        self._one_writer = threading.Lock()
        try:
            # An unmounted disk leaves an empty folder, which must not pass for a library without books.
            if not (create or url or (folder / CATALOGUE_FILE).is_file()):
                raise NoLibrary(folder)
            if not url:
                folder.mkdir(parents=True, exist_ok=True)
            self.database = Postgresql(url) if url else Sqlite(folder)
            self.locks: Locks = self.database.locks
            with self.reading() as connection:
                self.revision = revision_of(connection)
            if not (self.revision or create):
                self.close()
                raise NoLibrary(self.database.name)
        except OSError as error:
            raise StoreError(f"The library at {folder} cannot be opened: {error.strerror}.") from error

    def close(self) -> None:
        self.database.close()

    @cached_property
    def id(self) -> str:
        """Tells this library from others; its copies share it."""
        with self.reading() as connection:
            return str(connection.scalars(select(identity.c.id)).one())

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, whatever is written meanwhile."""
        with self.connection() as connection:
            connection.exec_driver_sql(self.database.begin_reading)
            yield connection

    @contextmanager
    def writing(self, only_book: str | None = None, keep: bool = True) -> Iterator[Connection]:
        """All or nothing. A dry run does the same work, and does not `keep` it.

        Writers take turns, but on PostgreSQL those that each read and change `only_book` of their own go side by side.
        """
        with nullcontext() if only_book and self.url else self._one_writer, self.connection() as connection:
            connection.exec_driver_sql(self.database.begin_writing(only_book))
            yield connection
            if keep:
                connection.commit()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        try:
            with self.database.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            reason = str(error.orig).partition("\n")[0]
            if obstacle := self.database.obstacle():
                reason = f"{obstacle} ({reason})"
            full = any(words in reason for words in ("is full", "disk I/O error", "No space left"))
            advice = " If the disk is full, make room and run the command again: finished work is kept." if full else ""
            raise StoreError(f"The catalogue in {self.database.name} cannot be used: {reason}.{advice}") from error
