"""Pictures from across the library."""

from collections.abc import Iterable

from sqlalchemy import Connection

from manuscripts.curation.shown import shown_crop
from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.errors import found
from manuscripts.domain.pictures import PageCrop
from manuscripts.library.paging import Pager
from manuscripts.library.patrons import Screen
from manuscripts.library.patrons.books import public_page
from manuscripts.library.patrons.shelf import collections_to_offer, on_shelf
from manuscripts.library.workspace import reads
from manuscripts.search.similar import similar_pictures
from manuscripts.store.books import get_books
from manuscripts.store.shelf.pictures import count_pictures, wall_pictures

PICTURES_PER_PAGE, SIMILAR_PICTURES = 60, 24


def books_of(connection: Connection, pictures: Iterable[PageCrop]) -> dict[str, Book]:
    return {book.id: book for book in get_books(connection, [picture.book_id for picture in pictures])}


@reads
def wall_screen(connection: Connection, wanted: BookFilter, page: int) -> Screen:
    collections, wanted = collections_to_offer(connection, wanted), on_shelf(wanted)
    pager = Pager(page, PICTURES_PER_PAGE, count_pictures(connection, wanted))
    pictures = wall_pictures(connection, wanted, pager.offset, pager.size)
    return {"pictures": pictures, "books": books_of(connection, pictures), "pager": pager, "collections": collections}


@reads
def similar_screen(connection: Connection, book_id: str, page_id: int) -> Screen:
    book, page = public_page(connection, book_id, page_id)
    original, pictures = shown_crop(connection, page), similar_pictures(connection, page, SIMILAR_PICTURES)
    found(page.analysis)
    return {"book": book, "original": original, "pictures": pictures, "books": books_of(connection, pictures)}
