"""The curator's decisions. A decision is withdrawn, never overwritten, so the table is also their log."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection, select

from manuscripts.store.database.library import now
from manuscripts.store.database.schema import decisions

STANDING = decisions.c.withdrawn_at.is_(None)


class Action(StrEnum):
    PIN = "pin"
    EXCLUDE = "exclude"
    HIDE = "hide"
    RELEASE = "release"


@dataclass(frozen=True)
class Decisions:
    pinned: int | None
    excluded: frozenset[int]

    @property
    def pages(self) -> list[int]:
        return sorted(self.excluded | ({self.pinned} if self.pinned else set()))


def decisions_on(connection: Connection, book_id: str) -> Decisions:
    rows = connection.execute(select(decisions).where(decisions.c.book_id == book_id, STANDING)).all()
    return Decisions(
        next((row.page_id for row in rows if row.action == Action.PIN), None),
        frozenset(row.page_id for row in rows if row.action == Action.EXCLUDE),
    )


def pages_ever_decided(connection: Connection, book_id: str) -> set[int]:
    return set(connection.scalars(select(decisions.c.page_id).where(decisions.c.book_id == book_id))) - {None}


def record(connection: Connection, book_id: str, action: Action, curator: str, page_id: int | None = None) -> None:
    withdraw(connection, book_id, action, curator, page_id)
    values = {"book_id": book_id, "page_id": page_id, "action": action, "made_by": curator, "made_at": now()}
    connection.execute(decisions.insert().values(values))


def withdraw(connection: Connection, book_id: str, action: Action, curator: str, page_id: int | None = None) -> bool:
    """Whether there was such a decision. Without a page, every one of that action on the book goes."""
    query = decisions.update().where(decisions.c.book_id == book_id, decisions.c.action == action, STANDING)
    query = query if page_id is None else query.where(decisions.c.page_id == page_id)
    return bool(connection.execute(query.values(withdrawn_by=curator, withdrawn_at=now())).rowcount)
