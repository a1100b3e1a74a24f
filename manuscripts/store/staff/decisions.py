"""The curator's decisions. Rows are only added, and marked when undone, so the table is also their log."""

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from manuscripts.selection.decisions import Action, Decision, Decisions, standing
from manuscripts.store.books import touch
from manuscripts.store.database.library import now
from manuscripts.store.database.schema import books, decisions, pages
from manuscripts.store.visibility import page_is_hidden

ENTRIES = select(decisions, books.c.label, pages.c.position, pages.c.label).select_from(
    decisions.join(books).outerjoin(pages, pages.c.id == decisions.c.page_id)
)
OF_BOOK = ENTRIES.where(decisions.c.book_id == bindparam("book")).order_by(decisions.c.id)
STANDING = OF_BOOK.where(decisions.c.standing)


def _entries(connection: Connection, book_id: str) -> list[Decision]:
    return [Decision(*row) for row in connection.execute(OF_BOOK, {"book": book_id})]


def decisions_on(connection: Connection, book_id: str) -> Decisions:
    entries = [Decision(*row) for row in connection.execute(STANDING, {"book": book_id})]
    hidden: frozenset[int] = frozenset()
    if any(entry.action == Action.HIDE for entry in entries):
        hidden = frozenset(connection.scalars(select(pages.c.id).where(pages.c.book_id == book_id, page_is_hidden())))
    return Decisions(entries, hidden)


def pages_ever_decided(connection: Connection, book_id: str) -> set[int]:
    return {page_id for entry in _entries(connection, book_id) for page_id in entry.pages}


def _newest_first(
    connection: Connection, conditions: list[ColumnElement[bool]], offset: int = 0, limit: int | None = None
) -> list[Decision]:
    query = ENTRIES.where(*conditions).order_by(decisions.c.id.desc()).offset(offset).limit(limit)
    return [Decision(*row) for row in connection.execute(query)]


def log(
    connection: Connection, book_id: str | None = None, offset: int = 0, limit: int | None = None
) -> list[Decision]:
    return _newest_first(connection, [decisions.c.book_id == book_id] if book_id else [], offset, limit)


def count_decisions(connection: Connection, book_id: str | None) -> int:
    query = select(func.count()).select_from(decisions)
    return connection.scalar(query.filter_by(book_id=book_id) if book_id else query) or 0


def get_decision(connection: Connection, number: int) -> Decision | None:
    return next(iter(_newest_first(connection, [decisions.c.id == number])), None)


def record(
    connection: Connection, book_id: str, action: Action, curator: str, page_id: int | None = None, value: object = None
) -> Decision:
    made = {"action": action, "value": value, "made_by": curator, "made_at": now(), "standing": True}
    connection.execute(decisions.insert().values(book_id=book_id, page_id=page_id, **made))
    _settle(connection, book_id)
    return log(connection, book_id, limit=1)[0]


def mark_undone(connection: Connection, decision: Decision, curator: str) -> None:
    connection.execute(
        decisions.update().where(decisions.c.id == decision.id).values(undone_by=curator, undone_at=now())
    )
    _settle(connection, decision.book_id)


def _settle(connection: Connection, book_id: str) -> None:
    """`standing` lets SQL see which decisions hold."""
    entries = _entries(connection, book_id)
    holding = {entry.id for entry in standing(entries)}
    for entry in entries:
        if entry.standing != (entry.id in holding):
            connection.execute(decisions.update().where(decisions.c.id == entry.id).values(standing=not entry.standing))
    touch(connection, book_id)
