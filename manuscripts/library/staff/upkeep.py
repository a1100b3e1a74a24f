"""Copying a library, and taking things out of it."""

import shutil
from contextlib import closing
from pathlib import Path

from manuscripts.library.settings import SETTINGS_FILE
from manuscripts.library.upgrade import open_catalogue
from manuscripts.library.workspace import Workspace, writes
from manuscripts.store import failures
from manuscripts.store.database import copying
from manuscripts.store.readings import removals

remove_book, forget_source_failures = writes(removals.remove_book), writes(failures.forget_source_failures)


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
