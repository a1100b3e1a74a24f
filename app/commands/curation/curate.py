"""The curator's decisions."""

import re
from typing import TYPE_CHECKING

import click

from app.options import with_library
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Picture

if TYPE_CHECKING:
    from manuscripts.library.api import Library
    from manuscripts.library.curator import Curator, Report


book_argument = click.argument("name", metavar="BOOK")


def operator() -> str:
    from manuscripts.library.curator import local_user

    return local_user("command line")


def curator(library: "Library") -> "Curator":
    return library.curator(operator())


def page_of(library: "Library", book: str, page: str) -> Page:
    return library.page(library.book(book), page)


def subject_of(library: "Library", book: str, name: str) -> Page | Picture:
    """A page, or a picture if the name is like picture:17."""
    if not (number := re.fullmatch(r"picture:(\d{1,18})", name)):
        return page_of(library, book, name)
    picture, meant = library.picture(int(number[1])), library.book(book)
    if picture.book_id != meant.id:
        raise click.ClickException(f"Picture {picture.id} is in book {picture.book_id}, not in {meant.label}.")
    return picture


def tell(report: "Report") -> None:
    for decision in report.decisions:
        click.echo(f"Decision {decision.id}: {decision.summary}.")
    if not report.changed:
        click.echo("That was already so, and nothing was recorded.")
    click.echo(f"{report.book_label}: {report.standing}")


@click.command()
@book_argument
@click.argument("page")
@with_library()
def pin(library: "Library", name: str, page: str) -> None:
    """Make a page or a picture the cover, and publish the book if it was held for review.

    PAGE is its number from 1, its label, or a picture such as picture:17.

    \b
    frontispiece pin "MS 12" 41
    """
    tell(curator(library).pin(subject_of(library, name, page)))


@click.command()
@book_argument
@with_library()
def unpin(library: "Library", name: str) -> None:
    """Let the cover be chosen automatically again.

    \b
    frontispiece unpin "MS 12"
    """
    tell(curator(library).unpin(library.book(name)))


@click.command()
@book_argument
@click.argument("pages", metavar="[PAGE]...", nargs=-1)
@click.option("--reset", is_flag=True, help="Go back to the automatic order.")
@with_library()
def reorder(library: "Library", name: str, pages: tuple[str, ...], reset: bool) -> None:
    """Show these pages first, in this order. The first is the cover.

    \b
    frontispiece reorder "MS 12" 41 7 112
    """
    if reset == bool(pages):
        raise click.UsageError("Give either the pages in their order, or --reset.")
    tell(curator(library).reorder(library.book(name), [page_of(library, name, page) for page in pages]))


@click.command()
@book_argument
@click.argument("page")
@with_library()
def exclude(library: "Library", name: str, page: str) -> None:
    """Never choose this page. PAGE is its number from 1, or its label.

    \b
    frontispiece exclude "MS 12" 7v
    """
    tell(curator(library).exclude(page_of(library, name, page)))


@click.command()
@book_argument
@click.argument("page")
@with_library()
def include(library: "Library", name: str, page: str) -> None:
    """Let an excluded page be chosen again.

    \b
    frontispiece include "MS 12" 7v
    """
    tell(curator(library).include(page_of(library, name, page)))


@click.command()
@book_argument
@click.argument("page", required=False)
@with_library()
def hide(library: "Library", name: str, page: str | None) -> None:
    """Keep a book, a page or a picture off the site and out of public exports.

    Hiding a picture, such as picture:17, withholds its page's image too.

    \b
    frontispiece hide "MS 12" 7v
    """
    tell(curator(library).hide(library.book(name) if page is None else subject_of(library, name, page)))


@click.command()
@book_argument
@click.argument("page", required=False)
@click.option("--withheld", is_flag=True, help="Show the pages that are withheld in case one is a hidden page.")
@with_library()
def release(library: "Library", name: str, page: str | None, withheld: bool) -> None:
    """Show a hidden page or picture, or a book that is hidden, restricted by its source or held for review.

    \b
    frontispiece release "MS 12"
    """
    if withheld and page:
        raise click.UsageError("Give either a page or --withheld.")
    if withheld:
        tell(curator(library).release_withheld(library.book(name)))
    else:
        tell(curator(library).release(library.book(name) if page is None else subject_of(library, name, page)))
