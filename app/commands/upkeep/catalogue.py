"""Copying the catalogue, and taking books out of it."""

import shutil
from contextlib import closing
from pathlib import Path

import click

from app.commands.curate import book_argument
from app.commands.images import OUT_FOLDER
from app.settings import SETTINGS_FILE
from app.terminal import notify
from app.workspace import Workspace, with_workspace


@click.command()
@click.argument("folder", type=OUT_FOLDER)
@with_workspace()
def backup(workspace: Workspace, folder: Path) -> None:
    """Write a consistent copy of the library to a new folder, even while it is in use.

    The copy is a library of its own: open it with --library.

    \b
    frontispiece backup backups/2027-01-31
    """
    from manuscripts.store.database.copying import back_up

    library, settings = workspace.library(), workspace.folder / SETTINGS_FILE
    back_up(library, folder, notify)
    # Settings that name a server would lead the copy back to the live catalogue or queue.
    live = library.url or workspace.settings["queue_url"]
    target = folder / (f"{SETTINGS_FILE}.saved" if live else SETTINGS_FILE)
    if settings.is_file() and not target.exists():
        shutil.copy(settings, target)
    click.echo(f"Backed up to {folder}.")


@click.command("copy-to-postgresql")
@click.argument("url")
@with_workspace()
def copy_to_postgresql(workspace: Workspace, url: str) -> None:
    """Copy the library in a folder into an empty PostgreSQL database. The original is kept.

    \b
    frontispiece copy-to-postgresql postgresql://frontispiece@db.example.org/frontispiece
    """
    from manuscripts.store.database.copying import copy_catalogue
    from manuscripts.store.database.library import Library

    # The folder's own catalogue, even if catalogue_url has already been set for the move.
    with closing(Library(workspace.folder)) as source, closing(Library(workspace.folder, True, url or "-")) as target:
        copy_catalogue(source, target, notify)
    click.echo(f"Copied to {target.database.name}. Set catalogue_url to use it.")


@click.command()
@book_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@with_workspace()
def remove(workspace: Workspace, name: str, yes: bool) -> None:
    """Delete a book with its analyses and the decisions on it, after asking.

    \b
    frontispiece remove "MS 12"
    """
    from manuscripts.store.books import find_book
    from manuscripts.store.readings.removals import remove_book

    library = workspace.library()
    with library.reading() as connection:
        book = find_book(connection, name)
    if not yes:
        click.confirm(f"Remove {book.label} ({book.id}), with its analyses and decisions?", abort=True, err=True)
    with library.writing() as connection:
        had_hidden = remove_book(connection, book.id)
    click.echo(f"Removed {book.label}." + " If it is added again, what was hidden will be hidden again." * had_hidden)
