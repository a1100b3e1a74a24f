"""Copying the catalogue, and taking books out of it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import books_named, several_books
from app.commands.images import OUT_FOLDER
from app.options import with_library
from manuscripts.domain.text import counted

if TYPE_CHECKING:
    from manuscripts.library.api import Library


@click.command()
@click.argument("folder", type=OUT_FOLDER)
@with_library()
def backup(library: "Library", folder: Path) -> None:
    """Write a consistent copy of the library to a new folder, even while it is in use.

    The copy is a library of its own: open it with --library.

    \b
    frontispiece backup backups/2027-01-31
    """
    from manuscripts.library.staff import upkeep

    upkeep.back_up(library, folder)
    click.echo(f"Backed up to {folder}.")


@click.command("copy-to-postgresql")
@click.argument("url")
@with_library()
def copy_to_postgresql(library: "Library", url: str) -> None:
    """Copy the library in a folder into an empty PostgreSQL database. The original is kept.

    \b
    frontispiece copy-to-postgresql postgresql://frontispiece@db.example.org/frontispiece
    """
    from manuscripts.library.staff import upkeep

    click.echo(f"Copied to {upkeep.copy_to_postgresql(library, url)}. Set catalogue_url to use it.")


@click.command()
@several_books
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@with_library()
def remove(library: "Library", names: tuple[str, ...], collection: str | None, yes: bool) -> None:
    """Delete books with their analyses and the decisions on them, after asking. It cannot be undone.

    \b
    frontispiece remove "MS 12"
    """
    from manuscripts.library.staff import upkeep

    books = books_named(library, names, collection)
    which = f"{books[0].label} ({books[0].id})" if len(books) == 1 else counted(len(books), "book")
    if not yes:
        click.confirm(f"Remove {which}, with all analyses and decisions?", abort=True, err=True)
    had_hidden = upkeep.remove_books(library, [book.id for book in books])
    click.echo(f"Removed {which}." + " If it is added again, what was hidden will be hidden again." * had_hidden)
