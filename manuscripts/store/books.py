"""Looking up and removing books."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, func, or_, select

from manuscripts.descriptions import About
from manuscripts.errors import FrontispieceError
from manuscripts.selection.options import SelectionOptions
from manuscripts.store.database.schema import books, collection_books, decisions, pages, selections, source_failures
from manuscripts.store.records import Book, Progress
from manuscripts.store.search import matches
from manuscripts.store.visibility import is_public
from manuscripts.text import storable


@dataclass(frozen=True)
class BookFilter:
    words: str = ""
    collection: int | None = None
    on_shelf: bool = False  # public, and with a cover

    def conditions(self) -> list[ColumnElement[bool]]:
        conditions = [matches(self.words)]
        if self.collection is not None:
            members = select(collection_books.c.book_id).where(collection_books.c.collection_id == self.collection)
            conditions.append(books.c.id.in_(members))
        if self.on_shelf:
            conditions += [is_public(), exists().where(selections.c.book_id == books.c.id)]
        return conditions


EVERY_BOOK = BookFilter()


def _book(row: Row[Any]) -> Book:
    return Book(
        row.id,
        row.source,
        row.manifest_id,
        row.label,
        About(**row.about),
        row.record_id,
        row.shelfmark,
        row.access_controlled,
        not row.public,
        frozenset(row.trusted_hosts),
        SelectionOptions(**row.selection_options),
    )


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Book]:
    query = select(books, is_public().label("public")).where(*conditions).order_by(books.c.sort_label, books.c.id)
    return [_book(row) for row in connection.execute(query)]


def get_books(connection: Connection, book_ids: Sequence[str]) -> list[Book]:
    return _where(connection, books.c.id.in_(book_ids))


def get_book(connection: Connection, book_id: str) -> Book | None:
    return next(iter(get_books(connection, [book_id])), None)


def public_book(connection: Connection, book_id: str) -> Book | None:
    return next(iter(_where(connection, books.c.id == storable(book_id), is_public())), None)


def book_from(connection: Connection, source: str) -> Book | None:
    return next(iter(_where(connection, books.c.source == source)), None)


def find_book(connection: Connection, name: str) -> Book:
    """The book that a person means by an id, a record id, a shelfmark or a source."""
    name = storable(name)
    other_names = or_(books.c.record_id == name, books.c.shelfmark == name, books.c.source == name)
    found = get_books(connection, [name]) or _where(connection, other_names)
    if not found:
        raise FrontispieceError(f"No book has the id, record id or shelfmark {name!r}. `frontispiece list` shows them.")
    if len(found) > 1:
        ids = ", ".join(book.id for book in found[:10])
        raise FrontispieceError(f"{name!r} names {len(found)} books. Use one of their ids: {ids}.")
    return found[0]


def book_ids(
    connection: Connection, wanted: BookFilter = EVERY_BOOK, offset: int = 0, limit: int | None = None
) -> list[str]:
    """In the order of their titles."""
    query = select(books.c.id).where(*wanted.conditions()).order_by(books.c.sort_label, books.c.id)
    return list(connection.scalars(query.offset(offset).limit(limit)))


def count_books(connection: Connection, wanted: BookFilter = EVERY_BOOK) -> int:
    return connection.scalar(select(func.count()).select_from(books).where(*wanted.conditions())) or 0


def progress_of(connection: Connection, book_id: str | None = None) -> Progress:
    """Pages by status, of one book or of all."""
    query = select(pages.c.status, func.count()).where(pages.c.position.is_not(None)).group_by(pages.c.status)
    counts = connection.execute(query if book_id is None else query.where(pages.c.book_id == book_id))
    return Progress(**{status.replace(" ", "_"): count for status, count in counts})


def set_options(connection: Connection, book_id: str, options: SelectionOptions) -> None:
    connection.execute(books.update().where(books.c.id == book_id).values(selection_options=asdict(options)))


def remove_book(connection: Connection, book: Book) -> None:
    connection.execute(decisions.delete().where(decisions.c.book_id == book.id))
    connection.execute(books.delete().where(books.c.id == book.id))
    connection.execute(source_failures.delete().where(source_failures.c.source == book.source))
