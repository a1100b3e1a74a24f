"""Making, changing and deleting collections."""

from collections.abc import Sequence

from sqlalchemy import Connection

from manuscripts.curation.ranking import reselect
from manuscripts.domain.books import Collection
from manuscripts.domain.errors import FrontispieceError, found
from manuscripts.domain.provenance.facts import COLLECTION, checked_fact
from manuscripts.library.workspace import reads, writes
from manuscripts.store import collections
from manuscripts.store.books import get_book
from manuscripts.store.memberships import set_memberships

every_collection, named = reads(collections.list_collections), reads(collections.find_collection)


def _checked(name: str, text: str | None) -> str | None:
    try:
        return None if text is None else checked_fact(name, text)
    except FrontispieceError as error:
        raise FrontispieceError(f"Nothing was saved: {error}.") from error


def _put_books(connection: Connection, collection_id: int, book_ids: Sequence[str], inside: bool) -> None:
    for book_id in book_ids:
        found(get_book(connection, book_id), "One of the books has been removed. Nothing was changed.")
        set_memberships(connection, book_id, [collection_id], by_hand=inside)
        reselect(connection, book_id)


@writes
def make(connection: Connection, label: str, summary: str | None, book_ids: Sequence[str] = ()) -> int:
    made = collections.make_collection(connection, _checked(COLLECTION, label) or "", _checked("summary", summary))
    _put_books(connection, made, book_ids, inside=True)
    return made


@writes
def edit(
    connection: Connection,
    name: str,
    label: str | None = None,
    summary: str | None = None,
    add: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> Collection:
    before = collections.find_collection(connection, name)
    collections.edit_collection(connection, before.id, _checked(COLLECTION, label), _checked("summary", summary))
    _put_books(connection, before.id, add, inside=True)
    _put_books(connection, before.id, drop, inside=False)
    return next((one for one in collections.list_collections(connection) if one.id == before.id), before)


@writes
def delete(connection: Connection, name: str) -> Collection:
    collection = collections.find_collection(connection, name)
    collections.delete_collection(connection, collection.id)
    return collection
