"""Hiding and releasing: a page, a picture, a book or many."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import books_named, curator, several_books, subject_of, tell, tell_of_all
from app.options import with_library
from app.terminal import notify
from manuscripts.domain.books import Book
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Picture

if TYPE_CHECKING:
    from manuscripts.library.api import Library

books_option = click.option("--books", is_flag=True, help="Take two names for two books, not for a book and its page.")


def _one_subject(library: "Library", names: tuple[str, ...], only_books: bool) -> Book | Page | Picture | None:
    """None where several books are meant. Of two names, the second is a page if the first book has such a one."""
    if len(names) == 1:
        return library.book(names[0])
    if len(names) != 2 or only_books:
        return None
    other = None
    with suppress(FrontispieceError):
        other = library.book(names[1])
    try:
        subject = subject_of(library, *names)
    except FrontispieceError:
        if other:
            return None
        raise
    if other:
        notify(f"{names[1]!r} was taken for a page. It also names the book {other.label}; --books takes it so.")
    return subject


@click.command()
@several_books
@books_option
@with_library()
def hide(library: "Library", names: tuple[str, ...], collection: str | None, books: bool) -> None:
    """Keep books, or BOOK's PAGE or picture, off the site and out of public exports.

    Hiding a picture, such as picture:17, withholds its page's image too.

    \b
    frontispiece hide "MS 12" 7v
    frontispiece hide --collection Loans
    """
    if collection is None and (subject := _one_subject(library, names, books)):
        tell(curator(library).hide(subject))
    else:
        tell_of_all(curator(library).on_all("hide", books_named(library, names, collection)))


@click.command()
@several_books
@books_option
@click.option("--withheld", is_flag=True, help="Show the pages that are withheld in case one is a hidden page.")
@with_library()
def release(library: "Library", names: tuple[str, ...], collection: str | None, books: bool, withheld: bool) -> None:
    """Show BOOK's hidden PAGE or picture, or books that are hidden or held for review.

    A book whose source restricts access is released only when it is named alone.

    \b
    frontispiece release "MS 12"
    """
    if withheld and (len(names) != 1 or collection is not None):
        raise click.UsageError("--withheld takes one book, and no page.")
    if withheld:
        tell(curator(library).release_withheld(library.book(names[0])))
    elif collection is None and (subject := _one_subject(library, names, books)):
        tell(curator(library).release(subject))
    else:
        tell_of_all(curator(library).on_all("release", books_named(library, names, collection)))
