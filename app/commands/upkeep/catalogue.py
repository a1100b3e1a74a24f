"""Copying the catalogue, and taking books out of it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import book_argument
from app.commands.images import OUT_FOLDER
from app.options import with_library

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
@book_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@with_library()
def remove(library: "Library", name: str, yes: bool) -> None:
    """Delete a book with its analyses and the decisions on it, after asking.

    \b
    frontispiece remove "MS 12"
    """
    from manuscripts.library.staff import upkeep

    book = library.book(name)
    if not yes:
        click.confirm(f"Remove {book.label} ({book.id}), with its analyses and decisions?", abort=True, err=True)
    had_hidden = upkeep.remove_book(library, book.id)
    click.echo(f"Removed {book.label}." + " If it is added again, what was hidden will be hidden again." * had_hidden)
