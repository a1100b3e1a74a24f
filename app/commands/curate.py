"""The curator's decisions."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from app.workspace import Workspace, with_workspace

if TYPE_CHECKING:
    from manuscripts.store.records import Book

book_argument = click.argument("name", metavar="BOOK")


def curator() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "command line"


@contextmanager
def deciding(workspace: Workspace, name: str) -> Iterator[tuple[Any, "Book"]]:
    """A transaction on the named book; afterwards, say how the book stands."""
    from manuscripts.store.books import find_book
    from manuscripts.store.selections import chosen_pages

    with workspace.library().writing() as connection:
        book = find_book(connection, name)
        yield connection, book
        book, chosen = find_book(connection, book.id), chosen_pages(connection, [book.id])[book.id]
    cover = f"the cover is page {chosen[0].index + 1}" if chosen else "there is no cover"
    click.echo(f"{book.label}: {'hidden' if book.hidden else 'public'}; {cover}.")


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def pin(workspace: Workspace, name: str, page: str) -> None:
    """Make a page the cover. PAGE is its number from 1, or its label.

    \b
    frontispiece pin "MS 12" 41
    """
    from manuscripts.selection import curation

    with deciding(workspace, name) as (connection, book):
        curation.pin(connection, book, curation.find_page(connection, book, page), curator())


@click.command()
@book_argument
@with_workspace()
def unpin(workspace: Workspace, name: str) -> None:
    """Let the cover be chosen automatically again.

    \b
    frontispiece unpin "MS 12"
    """
    from manuscripts.selection import curation

    with deciding(workspace, name) as (connection, book):
        curation.unpin(connection, book, curator())


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def exclude(workspace: Workspace, name: str, page: str) -> None:
    """Never choose this page. PAGE is its number from 1, or its label.

    \b
    frontispiece exclude "MS 12" 7v
    """
    from manuscripts.selection import curation

    with deciding(workspace, name) as (connection, book):
        curation.exclude(connection, book, curation.find_page(connection, book, page), curator())


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def include(workspace: Workspace, name: str, page: str) -> None:
    """Let an excluded page be chosen again.

    \b
    frontispiece include "MS 12" 7v
    """
    from manuscripts.selection import curation

    with deciding(workspace, name) as (connection, book):
        curation.include(connection, book, curation.find_page(connection, book, page), curator())


@click.command()
@book_argument
@with_workspace()
def hide(workspace: Workspace, name: str) -> None:
    """Keep a book off the site and out of public exports.

    \b
    frontispiece hide "MS 12"
    """
    from manuscripts.selection import curation

    with deciding(workspace, name) as (connection, book):
        curation.hide(connection, book, curator())


@click.command()
@book_argument
@with_workspace()
def release(workspace: Workspace, name: str) -> None:
    """Show a book that was hidden, or held back because its source restricts access.

    \b
    frontispiece release "MS 12"
    """
    from manuscripts.selection import curation

    with deciding(workspace, name) as (connection, book):
        curation.release(connection, book, curator())


@click.command()
@book_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@with_workspace()
def remove(workspace: Workspace, name: str, yes: bool) -> None:
    """Delete a book with its analyses and the decisions on it, after asking.

    \b
    frontispiece remove "MS 12"
    """
    from manuscripts.store.books import find_book, remove_book

    library = workspace.library()
    with library.reading() as connection:
        book = find_book(connection, name)
    if not yes:
        click.confirm(f"Remove {book.label} ({book.id}), with its analyses and decisions?", abort=True, err=True)
    with library.writing() as connection:
        remove_book(connection, book)
    click.echo(f"Removed {book.label}.")
