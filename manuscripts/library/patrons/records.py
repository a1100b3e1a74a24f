"""What catalogues and search engines ask for: a book by its record, a strip to embed, and the sitemap."""

from datetime import datetime

from sqlalchemy import Connection

from manuscripts.domain.errors import Ambiguous, found
from manuscripts.domain.text import without_markup
from manuscripts.library.paging import Pager
from manuscripts.library.patrons import Screen
from manuscripts.library.workspace import reads
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.store.books import public_book, public_books_tied_to
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.sitemap import count_entries, entries

URLS_PER_SITEMAP = 20_000


@reads
def book_of_record(connection: Connection, name: str) -> str:
    """The id of the public book that has this record id or shelfmark."""
    books = public_books_tied_to(connection, name)
    if books[1:]:
        message = f"{len(books)} books have that record id or shelfmark."
        raise Ambiguous(message, {book.id: without_markup(book.label) for book in books})
    return found(next(iter(books), None), "No book here has that record id or shelfmark.").id


@reads
def highlights_screen(connection: Connection, book_id: str) -> Screen:
    book = found(public_book(connection, book_id))
    return {"book": book, "chosen": found(chosen_pages(connection, [book.id])[book.id] or None)}


@reads
def sitemap(connection: Connection, page: int | None, base_url: str) -> tuple[list[tuple[str, datetime]], Pager]:
    """Each address with its last change. None without a `page`, if there are too many for one file."""
    pager, urls = Pager(page or 1, URLS_PER_SITEMAP, count_entries(connection)), PublicUrls(base_url)
    rows = entries(connection, pager.offset, pager.size) if page or pager.last == 1 else []
    return [(urls.picture(picture) if picture else urls.book(book), moment) for book, picture, moment in rows], pager
