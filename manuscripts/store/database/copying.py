"""Consistent copies of a catalogue, made while it is in use."""

import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Table, func, select, text

from manuscripts.errors import StoreError
from manuscripts.store.database.library import Library
from manuscripts.store.database.schema import accounts, books, identity, ingests, metadata, timers
from manuscripts.store.database.sqlite import CATALOGUE_FILE

ROWS_AT_ONCE = 200

Report = Callable[[str], None]


def back_up(library: Library, folder: Path, report: Report) -> None:
    """Make `folder` a library of its own, on SQLite. The catalogue appears there only when it is whole."""
    target = folder / CATALOGUE_FILE
    if target.exists():
        raise StoreError(f"{folder} already holds a library, which is never overwritten. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="unfinished-", dir=folder) as scratch:
        partial = Path(scratch, CATALOGUE_FILE)
        if library.url:
            with closing(Library(partial.parent, create=True)) as copy:
                copy_catalogue(library, copy, report)
        else:
            with library.connection() as connection:
                connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
            with closing(Library(partial.parent)) as copy, copy.connection() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        partial.rename(target)


def copy_catalogue(source: Library, target: Library, report: Report) -> None:
    """Every row with its id, all or nothing, from either kind of database into an empty one of the other."""
    with source.reading() as old, target.writing() as new:
        if any(new.scalar(select(func.count()).select_from(table)) for table in (books, accounts, ingests)):
            raise StoreError(f"{target.database.name} already holds a library. Copy into an empty database.")
        for table in (identity, timers):
            new.execute(table.delete())
        for table in metadata.sorted_tables:
            count = 0
            for rows in old.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE)).mappings().partitions():
                new.execute(table.insert(), [dict(row) for row in rows])
                count += len(rows)
            if table.dialect_options["sqlite"]["autoincrement"] and (last := _last_id(old, table)):
                _set_last_id(new, table, last)
            report(f"Copied {table.name}: {count:,}")
        if target.url:
            new.exec_driver_sql("ANALYZE")


def _names(table: Table) -> dict[str, object]:
    return {"name": table.name, "key": table.primary_key.columns[0].name}


def _last_id(connection: Connection, table: Table) -> int | None:
    """It may belong to a removed row, and must still never be given out again."""
    if connection.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, :key))"
    last: int | None = connection.scalar(text(query), _names(table))
    return last


def _set_last_id(connection: Connection, table: Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        queries = [
            "DELETE FROM sqlite_sequence WHERE name = :name",
            "INSERT INTO sqlite_sequence VALUES (:name, :last)",
        ]
    else:
        queries = ["SELECT setval(pg_get_serial_sequence(:name, :key), :last)"]
    for query in queries:
        connection.execute(text(query), _names(table) | {"last": last})
