"""The curator's decisions."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from app.workspace import Workspace, with_workspace

if TYPE_CHECKING:
    from manuscripts.selection.curation import Curation

book_argument = click.argument("name", metavar="BOOK")


def curator() -> str:
    try:
        return f"{getpass.getuser()} (command line)"
    except (KeyError, OSError):  # a container's user may have no name
        return "command line"


@contextmanager
def deciding(workspace: Workspace, name: str) -> Iterator["Curation"]:
    """A transaction on the named book; afterwards, say how the book stands."""
    from manuscripts.selection.curation import Curation
    from manuscripts.store.books import find_book
    from manuscripts.store.selections import chosen_pages
    from manuscripts.store.staff.decisions import log

    with workspace.library().writing() as connection:
        book = find_book(connection, name)
        yield Curation(connection, book, curator())
        book, chosen = find_book(connection, book.id), chosen_pages(connection, [book.id])[book.id]
        [decision] = log(connection, book.id, limit=1)
    cover = f"the cover is page {chosen[0].index + 1}" if chosen else "there is no cover"
    click.echo(f"Decision {decision.id}: {decision.description}.")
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
    with deciding(workspace, name) as curation:
        curation.pin(curation.find_page(page))


@click.command()
@book_argument
@with_workspace()
def unpin(workspace: Workspace, name: str) -> None:
    """Let the cover be chosen automatically again.

    \b
    frontispiece unpin "MS 12"
    """
    with deciding(workspace, name) as curation:
        curation.unpin()


@click.command()
@book_argument
@click.argument("pages", metavar="[PAGE]...", nargs=-1)
@click.option("--reset", is_flag=True, help="Go back to the automatic order.")
@with_workspace()
def reorder(workspace: Workspace, name: str, pages: tuple[str, ...], reset: bool) -> None:
    """Show these pages first, in this order. The first is the cover.

    \b
    frontispiece reorder "MS 12" 41 7 112
    """
    if reset == bool(pages):
        raise click.UsageError("Give either the pages in their order, or --reset.")
    with deciding(workspace, name) as curation:
        curation.reorder([curation.find_page(page) for page in pages])


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def exclude(workspace: Workspace, name: str, page: str) -> None:
    """Never choose this page. PAGE is its number from 1, or its label.

    \b
    frontispiece exclude "MS 12" 7v
    """
    with deciding(workspace, name) as curation:
        curation.exclude(curation.find_page(page))


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def include(workspace: Workspace, name: str, page: str) -> None:
    """Let an excluded page be chosen again.

    \b
    frontispiece include "MS 12" 7v
    """
    with deciding(workspace, name) as curation:
        curation.include(curation.find_page(page))


@click.command()
@book_argument
@click.argument("page", required=False)
@with_workspace()
def hide(workspace: Workspace, name: str, page: str | None) -> None:
    """Keep a book, or one of its pages, off the site and out of public exports.

    \b
    frontispiece hide "MS 12" 7v
    """
    with deciding(workspace, name) as curation:
        curation.hide(None if page is None else curation.find_page(page))


@click.command()
@book_argument
@click.argument("page", required=False)
@with_workspace()
def release(workspace: Workspace, name: str, page: str | None) -> None:
    """Show a hidden page, or a book that is hidden, restricted by its source or held for review.

    \b
    frontispiece release "MS 12"
    """
    with deciding(workspace, name) as curation:
        curation.release(None if page is None else curation.find_page(page))
