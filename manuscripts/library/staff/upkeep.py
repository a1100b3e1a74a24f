"""Copying a library, and taking things out of it."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from manuscripts.library.settings import SETTINGS_FILE
from manuscripts.library.upgrade import open_catalogue
from manuscripts.library.workspace import Workspace, writes
from manuscripts.store import failures
from manuscripts.store.database import copying
from manuscripts.store.readings import removals
from manuscripts.store.readings.sources import forget_list, stored_lists


def remove_books(library: Workspace, book_ids: Sequence[str]) -> bool:
    """Whether anything in them was hidden."""
    with library.catalogue().writing() as connection:
        hidden = [removals.remove_book(connection, book_id) for book_id in book_ids]
    library.catalogue().database.give_back_space()
    return any(hidden)


@writes
def forget_source_failures(connection: Connection) -> None:
    """And the lists that are no longer there."""
    failures.forget_source_failures(connection)
    for reference in stored_lists(connection):
        if not Path(reference.location).exists():
            forget_list(connection, reference.source)


def back_up(library: Workspace, folder: Path) -> None:
    copying.back_up(library.catalogue(), folder, library.notify)
    # Settings that name a server would lead the copy back to the live catalogue or queue.
    live = library.settings["catalogue_url"] or library.settings["queue_url"]
    settings, target = library.folder / SETTINGS_FILE, folder / (f"{SETTINGS_FILE}.saved" if live else SETTINGS_FILE)
    if settings.is_file() and not target.exists():
        shutil.copy(settings, target)


def copy_to_postgresql(library: Workspace, url: str) -> str:
    """The folder's own catalogue, even if catalogue_url has already been set for the move. Gives the copy's name."""
    with (
        closing(open_catalogue(library.folder)) as source,
        closing(open_catalogue(library.folder, True, url or "-")) as target,
    ):
        copying.copy_catalogue(source, target, library.notify)
    return target.database.name
