"""Looking up books."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, or_, select

from manuscripts.domain.books import Access, Book
from manuscripts.domain.clock import now
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.pages import Progress
from manuscripts.domain.provenance.credentials import without_keys, without_user
from manuscripts.domain.provenance.descriptions import About
from manuscripts.domain.provenance.facts import tidy
from manuscripts.domain.selection import SelectionOptions
from manuscripts.domain.text import storable
from manuscripts.store.database.schema import book_sources, books, descriptions, pages
from manuscripts.store.visibility import is_public, page_is_hidden

# Queries that run for every book or page are built once: building one takes longer than running it.
BOOKS = select(books, descriptions.c.about, is_public().label("public")).join(descriptions)
BOOK = BOOKS.where(books.c.id == bindparam("book"))
STATUSES = select(pages.c.status, func.count()).where(pages.c.position.is_not(None)).group_by(pages.c.status)
STATUSES_OF_BOOK = STATUSES.where(pages.c.book_id == bindparam("book"))
PUBLIC_STATUSES_OF_BOOK = STATUSES_OF_BOOK.where(~page_is_hidden())


def _books(rows: Iterable[Row[Any]]) -> list[Book]:
    return [
        Book(
            row.id,
            row.source,
            row.manifest_id,
            row.label,
            About(**row.about),
            row.record_id,
            row.shelfmark,
            row.access_controlled,
            row.held,
            not row.public,
            frozenset(row.trusted_hosts),
            SelectionOptions(**row.selection_options),
            row.added_at,
            row.changed_at,
            row.page_count,
            row.scored_count,
            row.picture_count,
            row.cover_kind,
            row.certainty,
            row.outcome_digest,
            frozenset(map(tuple, row.secrets)),
            row.listing,
            Access(row.access),
            row.reviewed,
            row.hides_pages,
            row.withdrawn_at is not None,
            row.was_public,
            row.provisional,
        )
        for row in rows
    ]


def get_books(connection: Connection, book_ids: Sequence[str]) -> list[Book]:
    """In the order given."""
    found = {book.id: book for book in _books(connection.execute(BOOKS.where(books.c.id.in_(book_ids))))}
    return [found[book_id] for book_id in book_ids if book_id in found]


def each_book(connection: Connection, book_ids: Sequence[str]) -> Iterator[Book]:
    """As `get_books`, for any number of them."""
    for start in range(0, len(book_ids), 200):
        yield from get_books(connection, book_ids[start : start + 200])


def get_book(connection: Connection, book_id: str) -> Book | None:
    return next(iter(_books(connection.execute(BOOK, {"book": storable(book_id)}))), None)


def public_book(connection: Connection, book_id: str) -> Book | None:
    book = get_book(connection, book_id)
    return book if book and not book.hidden else None


def source_key(source: str) -> str:
    """A new password does not make another source."""
    return sha256(without_user(source).encode()).hexdigest()


def digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()


def id_key(manifest_id: str | None) -> str | None:
    """Servers echo in an id the scheme and the key by which they were asked."""
    return digest(re.sub("^https?://", "", without_keys(manifest_id)).rstrip("/")) if manifest_id else None


def has_source(source: str) -> ColumnElement[bool]:
    return books.c.id.in_(select(book_sources.c.book_id).where(book_sources.c.source_key == source_key(source)))


def is_tied_to(name: str) -> ColumnElement[bool]:
    return or_(books.c.record_id == tidy(name), books.c.shelfmark == tidy(name))


def public_books_tied_to(connection: Connection, name: str) -> list[Book]:
    return _books(
        connection.execute(BOOKS.where(is_tied_to(name), is_public()).order_by(books.c.sort_label, books.c.id))
    )


def book_at(connection: Connection, source: str) -> Book | None:
    return next(iter(_books(connection.execute(BOOKS.where(has_source(source))))), None)


def sources_of(connection: Connection, book_id: str) -> list[str]:
    return sorted(connection.scalars(select(book_sources.c.source).where(book_sources.c.book_id == book_id)))


def find_book(connection: Connection, name: str) -> Book:
    """The book that a person means by an id, a record id, a shelfmark or a source."""
    name = storable(name)
    other_names = or_(is_tied_to(name), has_source(name))
    found = get_books(connection, [name]) or _books(connection.execute(BOOKS.where(other_names)))
    if not found:
        raise FrontispieceError(f"No book has the id, record id or shelfmark {name!r}. `frontispiece list` shows them.")
    if len(found) > 1:
        ids = ", ".join(book.id for book in found[:10])
        raise FrontispieceError(f"{name!r} names {len(found)} books. Use one of their ids: {ids}.")
    return found[0]


def progress_of(connection: Connection, book_id: str | None = None, public: bool = False) -> Progress:
    """Pages by status, of one book or of all. `public` leaves a book's hidden pages out."""
    query = STATUSES if book_id is None else PUBLIC_STATUSES_OF_BOOK if public else STATUSES_OF_BOOK
    return Progress.of(connection.execute(query, {"book": book_id}))


def touch(connection: Connection, book_id: str) -> None:
    """Note that what the book's exports say has changed."""
    connection.execute(books.update().where(books.c.id == book_id).values(changed_at=now()))
