"""Consistent copies of a catalogue, made while it is in use."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import JSON, Connection, MetaData, Table, event, func, select, text
from sqlalchemy.exc import DBAPIError

from manuscripts.domain.errors import StoreError
from manuscripts.store.database.catalogue import Catalogue, migrate, revision_of
from manuscripts.store.database.schema import accounts, books, ingests, metadata
from manuscripts.store.database.sqlite import CATALOGUE_FILE, Sqlite

ROWS_AT_ONCE = 200
SCRATCH_PREFIX, SCRATCH_LOCK = "unfinished-", "backup.lock"

Report = Callable[[str], None]


def back_up(catalogue: Catalogue, folder: Path, report: Report) -> None:
    """Make `folder` a library of its own, on SQLite, in the same format. The catalogue appears only when whole."""
    target = folder / CATALOGUE_FILE
    if target.exists():
        raise StoreError(f"{folder} already holds a library, which is never overwritten. Name a new folder.")
    with _scratch_folder(folder) as scratch, closing(Sqlite(scratch)) as copy, catalogue.connection() as old:
        try:
            if not catalogue.url:
                old.exec_driver_sql("VACUUM INTO ?", (str(copy.path),))
            with copy.engine.connect() as new, copy.migrating(new):
                if catalogue.url:
                    old.exec_driver_sql(catalogue.database.begin_reading)
                    _rebuild(old, new, report)
        except DBAPIError as error:
            if "disk is full" not in str(error.orig):
                raise
            raise StoreError(
                f"The disk that holds {folder} has no room for the backup. The library is whole."
            ) from error
        copy.path.rename(target)


@contextmanager
def _scratch_folder(folder: Path) -> Iterator[Path]:
    """It also clears what killed backups have left, here and in the folders of earlier days beside this one."""
    folder.mkdir(parents=True, exist_ok=True)
    for left in folder.resolve().parent.glob(f"*/{SCRATCH_PREFIX}????????"):
        with suppress(OSError):  # A backup that is still running holds its lock.
            names = [path.name for path in left.iterdir()]
            if names and all(name.startswith((CATALOGUE_FILE, SCRATCH_LOCK, "migration.lock")) for name in names):
                with FileLock(left / SCRATCH_LOCK, blocking=False):
                    shutil.rmtree(left)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as name, FileLock(Path(name, SCRATCH_LOCK)):
        yield Path(name)


def reflected_tables(connection: Connection) -> list[Table]:
    """As a SQLite catalogue of any format has them."""
    found = MetaData()

    @event.listens_for(found, "column_reflect")
    def keep_nulls(inspector: object, table: Table, column: dict[str, Any]) -> None:
        if isinstance(column["type"], JSON):
            column["type"] = JSON(none_as_null=True)

    found.reflect(connection, only=lambda name, _: not name.startswith(("search_index", "alembic_")))
    return found.sorted_tables


def _rebuild(old: Connection, new: Connection, report: Report) -> None:
    """In the same format, since a catalogue is also backed up before it is migrated."""
    new.exec_driver_sql("BEGIN")
    migrate(new, revision_of(old) or "head")
    _copy_rows(reflected_tables(new), old, new, report)
    new.commit()


def copy_catalogue(source: Catalogue, target: Catalogue, report: Report) -> None:
    """Every row with its id, all or nothing, into an empty PostgreSQL database."""
    with source.reading() as old, target.writing() as new:
        if any(new.scalar(select(func.count()).select_from(table)) for table in (books, accounts, ingests)):
            raise StoreError(f"{target.database.name} already holds a library. Copy into an empty database.")
        _copy_rows(metadata.sorted_tables, old, new, report)
        new.exec_driver_sql("ANALYZE")


def _copy_rows(tables: Iterable[Table], old: Connection, new: Connection, report: Report) -> None:
    numbered = {table.name for table in metadata.sorted_tables if table.dialect_options["sqlite"]["autoincrement"]}
    for table in tables:
        new.execute(table.delete())
        count = 0
        for rows in old.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE)).mappings().partitions():
            new.execute(table.insert(), [dict(row) for row in rows])
            count += len(rows)
        if table.name in numbered and (last := _last_id(old, table)):
            _set_last_id(new, table, last)
        report(f"Copied {table.name}: {count:,}")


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
