"""The shelf and its collections."""

from dataclasses import replace

from sqlalchemy import Connection

from manuscripts.domain.books import BookFilter
from manuscripts.domain.errors import found
from manuscripts.library.paging import Pager, listing_of
from manuscripts.library.patrons import Screen
from manuscripts.library.workspace import reads
from manuscripts.store.books import get_books
from manuscripts.store.collections import list_collections, shelf_collections, summary_of
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.listing import book_ids

BOOKS_PER_PAGE, COLLECTIONS_PER_PAGE = 40, 24


def collections_to_offer(connection: Connection, wanted: BookFilter) -> dict[int, str]:
    """For the filter. Asking for one that patrons cannot see is asking for nothing that exists."""
    collections = shelf_collections(connection)
    return found(collections if wanted.collection in (None, *collections) else None)


def on_shelf(wanted: BookFilter) -> BookFilter:
    return replace(wanted, state="on shelf")


@reads
def shelf_screen(connection: Connection, wanted: BookFilter, order: str, page: int) -> Screen:
    collections = collections_to_offer(connection, wanted)
    return listing_of(connection, on_shelf(wanted), order, page, BOOKS_PER_PAGE)._asdict() | {
        "collections": collections,
        "summary": summary_of(connection, wanted.collection),
    }


@reads
def collections_screen(connection: Connection, page: int) -> Screen:
    every, shown = list_collections(connection, on_shelf=True), []
    pager = Pager(page, COLLECTIONS_PER_PAGE, len(every))
    for collection in every[pager.offset : pager.offset + pager.size]:
        ids = book_ids(connection, on_shelf(BookFilter(collection=collection.id)), "illustrated", limit=5)
        chosen = chosen_pages(connection, ids)
        covers = [(book, cover) for book in get_books(connection, ids) for cover in chosen[book.id][:1]]
        shown.append((collection, covers))
    return {"collections": shown, "pager": pager}
