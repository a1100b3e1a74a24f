"""The curator's decisions."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from app.options import Command, with_library
from manuscripts.domain.books import Book
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Picture

if TYPE_CHECKING:
    from manuscripts.library.api import Library
    from manuscripts.library.curator import BatchReport, Curator, Report


book_argument = click.argument("name", metavar="BOOK")


def several_books(command: Command) -> Command:
    command = click.option("--collection", metavar="NAME", help="The books of this one: its id, label or source.")(
        command
    )
    return click.argument("names", metavar="[BOOK]...", nargs=-1)(command)


def books_named(library: "Library", names: Sequence[str], collection: str | None) -> list[Book]:
    if not names and collection is None:
        raise click.UsageError("Give a BOOK, several, or --collection.")
    members = [] if collection is None else library.books(collection=collection, hidden=True)
    return list({book.id: book for book in (*map(library.book, names), *members)}.values())


def tell_of_all(report: "BatchReport") -> None:
    for book, why in report.spared:
        click.echo(f"{book.id}  {book.label}: {why}.")
    undoing = f" `frontispiece undo {report.decisions[0].id}` undoes it." if report.decisions else ""
    click.echo(report.summary + undoing)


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
