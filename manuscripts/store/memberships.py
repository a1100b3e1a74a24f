"""Which books are in which collections: by a source's listing, by a list's column, or by a librarian's hand."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from manuscripts.store.books import touch
from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import book_sources, collection_books, collections, memberships
from manuscripts.store.staff.rankings import catch_up


class Membership(NamedTuple):
    listed: bool | None = None
    in_list: bool | None = None
    by_hand: bool | None = None

    @property
    def holds(self) -> bool:
        return bool(self.listed or self.in_list if self.by_hand is None else self.by_hand)


def memberships_of(connection: Connection, book_id: str) -> dict[int, Membership]:
    query = select(*memberships.c["collection_id", *Membership._fields]).filter_by(book_id=book_id)
    return {collection_id: Membership(*why) for collection_id, *why in connection.execute(query)}


def set_memberships(connection: Connection, book_id: str, collection_ids: Collection[int], **why: bool) -> None:
    """A book that joins a collection takes the options that it was ranked with."""
    if not collection_ids:
        return
    stored, joined = memberships_of(connection, book_id), []
    deleted: dict[int, bool] = dict(
        connection.execute(select(*collections.c["id", "deleted"]).where(collections.c.id.in_(collection_ids))).all()
    )
    for collection_id in deleted:  # A dry run has not kept its new ones.
        before = stored.get(collection_id, Membership())
        key, after = {"collection_id": collection_id, "book_id": book_id}, before._replace(**why)
        if after != before:
            put(connection, memberships, **key, **after._asdict())
        if after.holds != before.holds and not deleted[collection_id]:
            connection.execute(
                collection_books.insert().values(key) if after.holds else collection_books.delete().filter_by(**key)
            )
            joined += [collection_id] * after.holds
            touch(connection, book_id)
    if joined:
        catch_up(connection, book_id, joined)


def ever_listed(connection: Connection, collection_id: int) -> dict[str, tuple[bool, set[str]]]:
    """For each book that its source has listed: whether it still did, and the keys of the book's sources."""
    query = select(*memberships.c["book_id", "listed"], book_sources.c.source_key).where(
        memberships.c.collection_id == collection_id,
        memberships.c.listed.is_not(None),
        book_sources.c.book_id == memberships.c.book_id,
    )
    keys: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for row in connection.execute(query):
        keys[row.book_id, row.listed].add(row.source_key)
    return {book_id: (listed, found) for (book_id, listed), found in keys.items()}
