"""Which books to list, and in what order."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, and_, cast, exists, false, func, or_, select

from manuscripts.domain.analysis import Kind
from manuscripts.domain.books import Access, BookFilter
from manuscripts.domain.pages import Recheck
from manuscripts.domain.provenance.facts import tidy
from manuscripts.domain.provenance.references import is_url
from manuscripts.store.books import has_source, id_key
from manuscripts.store.database.schema import books, collection_books, collections, decisions, pages, removals
from manuscripts.store.shelf.search import closeness, matches
from manuscripts.store.visibility import is_public


def _has_pages(*statuses: str) -> ColumnElement[bool]:
    found = exists().where(pages.c.book_id == books.c.id, pages.c.position.is_not(None), pages.c.status.in_(statuses))
    return and_(books.c.scored_count < books.c.page_count, found)


STILL_COMING_IN = _has_pages("pending")  # Such a book's cover is doubtful, but too early to review.
ORDERS: dict[str, tuple[ColumnElement[Any], ...]] = {
    "title": (books.c.sort_label, books.c.id),
    "newest": (books.c.added_at.desc(), books.c.id),
    "illustrated": (books.c.picture_count.desc(), books.c.sort_label, books.c.id),
    "doubt": (STILL_COMING_IN, books.c.certainty, books.c.id),
}
CONTENTS = {
    "pictures": books.c.picture_count > 0,
    "decoration": and_(books.c.picture_count == 0, books.c.cover_kind == Kind.DECORATED),
    "text": and_(books.c.picture_count == 0, books.c.cover_kind != Kind.DECORATED),
}
HAS_COVER = books.c.cover_kind.is_not(None)
HIDDEN_BY_A_CURATOR = exists().where(
    decisions.c.book_id == books.c.id,
    decisions.c.standing,
    decisions.c.action == "hide",
    decisions.c.page_id.is_(None),
)
STATES = {
    "public": is_public(),
    "on shelf": and_(HAS_COVER, is_public()),
    "hidden": ~is_public(),
    "withdrawn": books.c.withdrawn_at.is_not(None),
    "unfinished": _has_pages("pending", "failed"),
    "unreviewed": and_(HAS_COVER, ~books.c.reviewed, ~HIDDEN_BY_A_CURATOR),
    "unchecked": or_(
        books.c.access != Access.CHECKED,
        and_(
            books.c.hides_pages,
            exists().where(
                pages.c.book_id == books.c.id, pages.c.recheck == Recheck.WANTED, pages.c.position.is_not(None)
            ),
        ),
    ),
    "withholding": or_(
        books.c.id.in_(select(pages.c.book_id).where(pages.c.withheld.is_not(None))),
        and_(books.c.access_failure.is_not(None), ~is_public()),
    ),
}


def conditions_of(connection: Connection, wanted: BookFilter) -> list[ColumnElement[bool]]:
    conditions = [matches(connection, wanted.words)] if wanted.words.strip() else []
    if wanted.collection is not None:
        members = select(collection_books.c.book_id).where(collection_books.c.collection_id == wanted.collection)
        conditions.append(books.c.id.in_(members))
    if wanted.content:
        conditions.append(CONTENTS[wanted.content])
    if wanted.open_rights:
        conditions.append(books.c.open_rights)
    if wanted.changed_since:
        conditions.append(books.c.changed_at >= wanted.changed_since)
    ties = {books.c.record_id: wanted.record_id, books.c.shelfmark: wanted.shelfmark}
    conditions += [column == tidy(value) for column, value in ties.items() if value is not None]
    if (manifest := wanted.manifest) is not None:  # A path would let anyone probe for folders.
        conditions.append(has_source(manifest) | (books.c.id_key == id_key(manifest)) if is_url(manifest) else false())
    return conditions + ([STATES[wanted.state]] if wanted.state else [])


EVERY_BOOK = BookFilter()


def _listed(connection: Connection, wanted: BookFilter, order: str, offset: int, limit: int | None) -> Select[Any]:
    """The order "match" puts the closest first, and then goes by title."""
    keys = (closeness(wanted.words), *ORDERS["title"]) if order == "match" else ORDERS[order]
    return select(books.c.id).where(*conditions_of(connection, wanted)).order_by(*keys).offset(offset).limit(limit)


def book_ids(
    connection: Connection,
    wanted: BookFilter = EVERY_BOOK,
    order: str = "title",
    offset: int = 0,
    limit: int | None = None,
) -> list[str]:
    return list(connection.scalars(_listed(connection, wanted, order, offset, limit)))


def some_books(
    connection: Connection, wanted: BookFilter, order: str, offset: int, limit: int
) -> tuple[list[str], int]:
    """A stretch of the list, and its whole length."""
    if not wanted.words:
        return book_ids(connection, wanted, order, offset, limit), count_books(connection, wanted)
    # Counted in the same query, since searching is most of the cost.
    rows = connection.execute(_listed(connection, wanted, order, offset, limit).add_columns(func.count().over())).all()
    return [row[0] for row in rows], rows[0][1] if rows else count_books(connection, wanted)


def count_books(connection: Connection, wanted: BookFilter = EVERY_BOOK) -> int:
    return connection.scalar(select(func.count()).select_from(books).where(*conditions_of(connection, wanted))) or 0


def withdrawn_since(connection: Connection, moment: datetime) -> list[str]:
    """The ids of books that were public, and have since been hidden, withdrawn or removed."""
    hidden = select(books.c.id).where(books.c.was_public, ~is_public(), books.c.changed_at >= moment)
    return sorted(connection.scalars(hidden.union(select(removals.c.book_id).where(removals.c.at >= moment))))


DATED_BOOKS = select(func.aggregate_strings(books.c.id + cast(books.c.changed_at, Text), ",")).where(STATES["on shelf"])


def shelf_state(connection: Connection) -> tuple[object, ...]:
    """It differs after any change to a book on the shelf, or to a collection."""
    described = connection.execute(select(*collections.c["id", "label", "summary"]).order_by(collections.c.id))
    return connection.scalar(DATED_BOOKS), *map(tuple, described)
