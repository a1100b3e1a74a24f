"""Collections. A book belongs to every collection that it was reached through."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, select, true

from manuscripts.domain.books import Collection
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.provenance.credentials import masked
from manuscripts.store.books import source_key
from manuscripts.store.database.schema import books, collection_books, collections
from manuscripts.store.shelf.listing import STATES
from manuscripts.store.staff.rankings import catch_up


def save_collection(connection: Connection, source: str, label: str) -> int:
    values = {"source": source, "source_key": source_key(source), "label": label}
    found = connection.scalar(select(func.min(collections.c.id)).filter_by(source_key=values["source_key"]))
    if found is None:
        return int(connection.scalars(collections.insert().values(values).returning(collections.c.id)).one())
    connection.execute(collections.update().filter_by(id=found).values(values))
    return int(found)


def add_to_collections(connection: Connection, book_id: str, collection_ids: Iterable[int]) -> None:
    """The book takes the options that the collections were ranked with."""
    earlier = connection.scalars(select(collection_books.c.collection_id).filter_by(book_id=book_id))
    if joined := set(collection_ids).difference(earlier.all()):
        connection.execute(collection_books.insert(), [{"collection_id": one, "book_id": book_id} for one in joined])
        catch_up(connection, book_id, joined)


def list_collections(connection: Connection, on_shelf: bool = False, holding: str | None = None) -> list[Collection]:
    """Those with at least one book; `on_shelf` counts only the books that patrons see."""
    query = (
        select(collections.c.id, collections.c.source, collections.c.label, func.count())
        .select_from(collections.join(collection_books).join(books))
        .where(*([STATES["on shelf"]] if on_shelf else []), *([books.c.id == holding] if holding else []))
        .group_by(collections.c.id)
        .order_by(collections.c.label, collections.c.id)
    )
    return [
        Collection(number, masked(source), label, count) for number, source, label, count in connection.execute(query)
    ]


def find_collection(connection: Connection, name: str) -> Collection:
    every = list_collections(connection)
    found = [one for one in every if name == str(one.id)] or [
        one for one in every if name == one.label or masked(name) == one.source
    ]
    if len(found) != 1:
        problem = f"{len(found)} collections are" if found else "No collection is"
        raise FrontispieceError(f"{problem} called {name!r}. `frontispiece list --collections` shows their ids.")
    return found[0]


def shelf_collections(connection: Connection, holding: str | None = None) -> dict[int, str]:
    """The labels of those that patrons can see, by id. Quicker than counting their books."""
    members = (
        select(books.c.id)
        .select_from(collection_books.join(books))
        .where(collection_books.c.collection_id == collections.c.id)
    )
    shown = members.where(books.c.id == holding if holding else true(), STATES["on shelf"]).exists()
    query = select(collections.c.id, collections.c.label).where(shown).order_by(collections.c.label, collections.c.id)
    return dict(connection.execute(query).all())
