"""The curator's decisions. Rows are only added, and marked when undone, so the table is also their log."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from manuscripts.domain.clock import now
from manuscripts.domain.decisions import Action, Decision, Decisions, standing
from manuscripts.domain.text import page_name
from manuscripts.store.books import touch
from manuscripts.store.database.schema import books, collection_books, decisions, pages
from manuscripts.store.visibility import page_is_hidden

# In the order of Decision's fields.
COLUMNS: list[Any] = [column for column in decisions.c if column.name not in ("context", "picture_id", "batch")]
COLUMNS += [books.c.label, pages.c.position, pages.c.label, *decisions.c["context", "picture_id", "batch"]]
ENTRIES = select(*COLUMNS).select_from(decisions.join(books).outerjoin(pages, pages.c.id == decisions.c.page_id))
OF_BOOK = ENTRIES.where(decisions.c.book_id == bindparam("book")).order_by(decisions.c.id)
STANDING = OF_BOOK.where(decisions.c.standing)


def all_decisions(connection: Connection, book_id: str) -> list[Decision]:
    return [Decision(*row) for row in connection.execute(OF_BOOK, {"book": book_id})]


def standing_decisions(connection: Connection, book_id: str) -> list[Decision]:
    return [Decision(*row) for row in connection.execute(STANDING, {"book": book_id})]


def hidings_of_pages(connection: Connection, book_id: str) -> list[Decision]:
    return [entry for entry in standing_decisions(connection, book_id) if entry.action == Action.HIDE and entry.page_id]


def decisions_on(connection: Connection, book_id: str) -> Decisions:
    entries = standing_decisions(connection, book_id)
    if not any(entry.action == Action.HIDE for entry in entries):
        return Decisions(entries, frozenset())
    listed = pages.c.book_id == book_id, pages.c.position.is_not(None), page_is_hidden()
    hidden = dict(connection.execute(select(pages.c.id, page_is_hidden(wholly=True)).where(*listed)).all())
    return Decisions(entries, frozenset(hidden), frozenset(page_id for page_id, wholly in hidden.items() if wholly))


def books_with_picks(connection: Connection, collection_id: int | None) -> list[str]:
    """Those decided on last come first."""
    picks = decisions.c.action.in_([Action.PIN, Action.ORDER, Action.EXCLUDE, Action.REJECT])
    query = select(decisions.c.book_id).where(picks, decisions.c.standing).group_by(decisions.c.book_id)
    if collection_id:
        members = select(collection_books.c.book_id).filter_by(collection_id=collection_id)
        query = query.where(decisions.c.book_id.in_(members))
    return list(connection.scalars(query.order_by(func.max(decisions.c.id).desc())))


def pages_ever_decided(connection: Connection, book_id: str) -> set[int]:
    return {page_id for entry in all_decisions(connection, book_id) for page_id in entry.pages}


def _with_order(connection: Connection, entry: Decision) -> Decision:
    if entry.page_id or not entry.pages:
        return entry
    rows = connection.execute(select(*pages.c["id", "label", "position"]).where(pages.c.id.in_(entry.pages)))
    names = {page_id: page_name(label, position) for page_id, label, position in rows}
    return replace(entry, order=tuple(names[page_id] for page_id in entry.pages))


def _newest_first(
    connection: Connection, conditions: list[ColumnElement[bool]], offset: int = 0, limit: int | None = None
) -> list[Decision]:
    query = ENTRIES.where(*conditions).order_by(decisions.c.id.desc()).offset(offset).limit(limit)
    return [_with_order(connection, Decision(*row)) for row in connection.execute(query).all()]


def log(
    connection: Connection, book_id: str | None = None, offset: int = 0, limit: int | None = None
) -> list[Decision]:
    return _newest_first(connection, [decisions.c.book_id == book_id] if book_id else [], offset, limit)


def count_decisions(connection: Connection, book_id: str | None) -> int:
    query = select(func.count()).select_from(decisions)
    return connection.scalar(query.filter_by(book_id=book_id) if book_id else query) or 0


def get_decision(connection: Connection, number: int) -> Decision | None:
    return next(iter(_newest_first(connection, [decisions.c.id == number])), None)


def latest_pin(connection: Connection, curator: str, since: datetime) -> Decision | None:
    theirs = [decisions.c.made_by == curator, decisions.c.made_at >= since]
    return next(
        iter(_newest_first(connection, [decisions.c.action == Action.PIN, decisions.c.standing, *theirs], limit=1)),
        None,
    )


def record(
    connection: Connection,
    book_id: str,
    action: Action,
    curator: str,
    page_id: int | None = None,
    value: object = None,
    context: object = None,
    picture_id: int | None = None,
) -> Decision:
    made = {"action": action, "value": value, "made_by": curator, "made_at": now(), "standing": True}
    subject = {"book_id": book_id, "page_id": page_id, "picture_id": picture_id}
    connection.execute(decisions.insert().values(subject | made | {"context": context}))
    _settle(connection, book_id)
    return log(connection, book_id, limit=1)[0]


def mark_as_batch(connection: Connection, numbers: Sequence[int]) -> None:
    connection.execute(
        decisions.update().where(decisions.c.id == bindparam("number")).values(batch=numbers[0]),
        [{"number": number} for number in numbers],
    )


def batch_of(connection: Connection, decision: Decision) -> list[Decision]:
    """Those made with it that have not been undone."""
    return _newest_first(connection, [decisions.c.batch == decision.batch, decisions.c.undone_at.is_(None)])


def mark_undone(connection: Connection, decision: Decision, curator: str) -> None:
    connection.execute(
        decisions.update().where(decisions.c.id == decision.id).values(undone_by=curator, undone_at=now())
    )
    _settle(connection, decision.book_id)


def _settle(connection: Connection, book_id: str) -> None:
    """`standing` lets SQL see which decisions hold."""
    entries = all_decisions(connection, book_id)
    holding = {entry.id for entry in standing(entries)}
    for entry in entries:
        if entry.standing != (entry.id in holding):
            connection.execute(decisions.update().where(decisions.c.id == entry.id).values(standing=not entry.standing))
    touch(connection, book_id)
