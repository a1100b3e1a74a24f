"""Bringing a library to today's format: all or nothing, and after a backup."""

import logging
import shutil
from pathlib import Path

from sqlalchemy import Connection

from manuscripts.curation.refresh import refresh
from manuscripts.domain.clock import now
from manuscripts.domain.errors import StoreError
from manuscripts.store.database.catalogue import Catalogue, migrate, revision_of
from manuscripts.store.database.copying import back_up
from manuscripts.store.database.schema import REVISION
from manuscripts.store.readings.restating import restate_book, restate_collections
from manuscripts.store.shelf.listing import book_ids

BACKUPS_FOLDER = "backups"

log = logging.getLogger(__name__)


def open_catalogue(folder: Path, create: bool = False, url: str | None = None) -> Catalogue:
    catalogue = Catalogue(folder, create, url)
    try:
        if catalogue.revision != REVISION:
            _upgrade(catalogue)
    except BaseException:
        catalogue.close()
        raise
    return catalogue


def _upgrade(catalogue: Catalogue) -> None:
    database, revision = catalogue.database, catalogue.revision
    if (revision or "") > REVISION:
        raise StoreError(f"The library at {database.name} was made by a newer Frontispiece. Upgrade to open it.")
    if revision and (obstacle := database.obstacle()):
        raise StoreError(f"The library is in format {int(revision)} and must be migrated, but {obstacle}.")
    with catalogue.connection() as connection, database.migrating(connection):
        connection.exec_driver_sql(database.begin_migrating)
        if (revision := revision_of(connection)) == REVISION:  # Another process came first.
            return
        backup = _back_up(catalogue, revision) if revision else None
        try:
            migrate(connection, "head")
            _derive_again(connection)
        except BaseException:
            if backup:  # The catalogue is unchanged, and a restarting service must not fill the disk with copies.
                shutil.rmtree(backup)
            raise
        connection.commit()


def _back_up(catalogue: Catalogue, revision: str) -> Path:
    folder = catalogue.folder / BACKUPS_FOLDER / f"format-{int(revision)}-{now():%Y%m%dT%H%M%S}"
    log.warning("Migrating the library from format %d, after a backup to %s.", int(revision), folder)
    back_up(catalogue, folder, lambda message: None)
    return folder


def _derive_again(connection: Connection) -> None:
    restate_collections(connection)
    for book_id in book_ids(connection):
        restate_book(connection, book_id)
        refresh(connection, book_id)
