"""A book, and one of its pages."""

from sqlalchemy import Connection

from manuscripts.curation.explaining import explain
from manuscripts.curation.shown import shown_crop
from manuscripts.domain.books import Book
from manuscripts.domain.errors import found
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import INITIAL
from manuscripts.library.paging import Pager
from manuscripts.library.patrons import Screen
from manuscripts.library.workspace import reads
from manuscripts.publish.links import holders_manifest, public_about, zoom_service
from manuscripts.publish.links import public_url as public_url
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.structured_data import book_data, record_link
from manuscripts.sources.folders import is_unchanged
from manuscripts.store.books import progress_of, public_book
from manuscripts.store.collections import shelf_collections
from manuscripts.store.pages import page_in_book, terms_of_pages
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.leaves import leaves_of, neighbours
from manuscripts.store.shelf.pictures import pictures_of, public_picture

LEAVES_PER_PAGE = 500


@reads
def length_of_book(connection: Connection, book_id: str | None, picture_id: int | None) -> int:
    """The one named, or else the picture's. 0 if it is not public."""
    picture = public_picture(connection, picture_id) if picture_id else None
    book = public_book(connection, picture.book_id if picture else book_id or "")
    return book.page_count if book else 0


@reads
def book_screen(connection: Connection, book_id: str, page: int, base_url: str, record_url: str | None) -> Screen:
    book = found(public_book(connection, book_id))
    leaves, pictures = leaves_of(connection, book.id), pictures_of(connection, book.id)
    chosen = chosen_pages(connection, [book.id])[book.id]
    return {
        "book": book,
        "data": book_data(book, next(iter(chosen), None), PublicUrls(base_url)),
        "record_link": record_link(book, record_url),
        "about": public_about(book),
        "original": holders_manifest(book),
        "leaves": leaves,
        "pager": Pager(page, LEAVES_PER_PAGE, len(leaves)),
        "chosen": chosen,
        "pictures": [picture for picture in pictures if picture.type != INITIAL],
        "initials": [picture for picture in pictures if picture.type == INITIAL],
        "last_index": max([leaf.position for leaf in leaves[-1:]] + [one.index for one in pictures[-1:]], default=0),
        "own_terms": terms_of_pages(connection, book.id),
        "progress": progress_of(connection, book.id, public=True),
        "collections": shelf_collections(connection, book.id),
    }


def public_page(connection: Connection, book_id: str, page_id: int) -> tuple[Book, Page]:
    book = found(public_book(connection, book_id))
    return book, found(page_in_book(connection, book.id, page_id))


@reads
def page_screen(connection: Connection, book_id: str, page_id: int) -> Screen:
    book, page = public_page(connection, book_id, page_id)
    previous, following = neighbours(connection, book.id, page.index or 0)
    info_url, zoom_host = zoom_service(page.image) or (None, None)
    return {
        "book": book,
        "page": page,
        "crop": shown_crop(connection, page),
        "pictures": pictures_of(connection, book.id, page.id),
        "has_scan": bool(page.image and page.image.file and is_unchanged(page.image.file)),
        "explanation": page.analysis and explain(connection, book, page_id, page.analysis),
        "previous": previous,
        "following": following,
        "info_url": info_url,
        "zoom_host": zoom_host,
    }
