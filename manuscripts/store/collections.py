"""Collections: those of sources, and those that lists and librarians name."""

from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, func, select, true

from manuscripts.domain.books import Collection
from manuscripts.domain.clock import now
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.provenance.credentials import masked, secrets_in
from manuscripts.domain.provenance.references import Reference
from manuscripts.store.books import source_key
from manuscripts.store.database.schema import books, collection_books, collections, memberships, shared_rankings
from manuscripts.store.readings.sources import location_of
from manuscripts.store.shelf.listing import STATES

OUR_OWN = "name:"  # begins the source of one that has none


def _insert(connection: Connection, source: str, **values: object) -> int:
    row = {"source": source, "source_key": source_key(source)} | values
    return int(connection.scalars(collections.insert().values(row).returning(collections.c.id)).one())


def save_collection(connection: Connection, reference: Reference, label: str, summary: str | None = None) -> int:
    query = select(collections).filter_by(source_key=source_key(reference.source)).order_by(collections.c.id)
    stored, is_named = connection.execute(query).first(), not reference.collections
    values = {"label": label, "summary": summary, "reference": reference.to_json()}
    if stored is None:
        return _insert(connection, reference.source, named=is_named, **values)
    values = {name: value for name, value in values.items() if name not in stored.edited}
    query_of_row = collections.update().filter_by(id=stored.id)
    connection.execute(query_of_row.values(source=reference.source, named=bool(stored.named or is_named), **values))
    return int(stored.id)


def collection_called(connection: Connection, name: str) -> int:
    """For a list's column: the one of that name, or the one that had it before it was renamed or deleted."""
    for condition in (
        (collections.c.label == name) & ~collections.c.deleted,
        collections.c.source_key == source_key(OUR_OWN + name),
    ):
        if found := connection.scalar(select(func.min(collections.c.id)).where(condition)):
            return int(found)
    return _insert(connection, OUR_OWN + name, label=name)


def _check_name(connection: Connection, label: str, own_id: int = 0) -> None:
    taken = collections.c.label == label, ~collections.c.deleted, collections.c.id != own_id
    if not label or connection.scalar(select(collections.c.id).where(*taken).limit(1)):
        raise FrontispieceError(
            f"There is already a collection called {label!r}." if label else "A collection needs a name."
        )


def make_collection(connection: Connection, label: str, summary: str | None) -> int:
    _check_name(connection, label)
    return _insert(connection, OUR_OWN + label, label=label, summary=summary)


def _touch_members(connection: Connection, collection_id: int) -> None:
    members = select(collection_books.c.book_id).filter_by(collection_id=collection_id)
    connection.execute(books.update().where(books.c.id.in_(members)).values(changed_at=now()))


def edit_collection(connection: Connection, collection_id: int, label: str | None, summary: str | None) -> None:
    """What is None stays as it is. The rest outlives an ingest."""
    stored = connection.execute(select(collections).filter_by(id=collection_id)).one()
    given = {"label": label, "summary": summary}
    changes = {name: value for name, value in given.items() if value not in (None, getattr(stored, name) or "")}
    if "label" in changes:
        _check_name(connection, label or "", collection_id)
        _touch_members(connection, collection_id)
    connection.execute(
        collections.update().filter_by(id=collection_id).values(edited=sorted({*stored.edited, *changes}), **changes)
    )


def delete_collection(connection: Connection, collection_id: int) -> None:
    _touch_members(connection, collection_id)
    for table in (collection_books, shared_rankings):
        connection.execute(table.delete().filter_by(collection_id=collection_id))
    connection.execute(collections.update().filter_by(id=collection_id).values(deleted=True))


def named_collections(connection: Connection) -> list[Reference]:
    """Those that `sync` starts from, parents before their children."""
    found = []
    wanted = collections.c.named.is_not(False), ~collections.c.deleted
    for row in connection.execute(select(collections).where(*wanted).order_by(collections.c.id)).all():
        if row.reference and location_of(row.source):
            found.append(replace(Reference.from_json(row.source, row.reference), collections=()))
        elif location := location_of(row.source):  # An older format kept hosts and secrets only with its books.
            query = select(*books.c["trusted_hosts", "secrets"]).join(memberships).filter_by(collection_id=row.id)
            hosts, secrets = connection.execute(query.limit(1)).first() or ((), ())
            found.append(
                Reference(location, frozenset(hosts), secrets=secrets_in(row.source).union(map(tuple, secrets)))
            )
    return found


def nested_collections(connection: Connection) -> dict[int, set[int]]:
    """Each that was only ever reached through others, with their ids."""
    rows = connection.execute(select(*collections.c["id", "reference"]).where(collections.c.named.is_(False)))
    return {collection_id: set(reference["collections"]) for collection_id, reference in rows}


def list_collections(connection: Connection, on_shelf: bool = False, holding: str | None = None) -> list[Collection]:
    """`on_shelf` counts only the books that patrons see, and leaves out a collection that has none."""
    conditions: list[ColumnElement[bool]] = [STATES["on shelf"]] * on_shelf + [books.c.id == holding] * bool(holding)
    has_had_books = select(memberships).where(memberships.c.collection_id == collections.c.id).exists()
    query = (
        select(*collections.c["id", "source", "label"], func.count(books.c.id).label("books"), collections.c.summary)
        .select_from(collections.outerjoin(collection_books).outerjoin(books))
        .where(~collections.c.deleted, *conditions)
        .group_by(collections.c.id)
        .having((func.count(books.c.id) > 0) | collections.c.source.startswith(OUR_OWN) | has_had_books)
        .order_by(collections.c.label, collections.c.id)
    )
    return [
        Collection(
            row.id,
            "" if row.source.startswith(OUR_OWN) else masked(row.source),
            row.label,
            row.books,
            row.summary or None,
        )
        for row in connection.execute(query)
    ]


def summary_of(connection: Connection, collection_id: int | None) -> str | None:
    return connection.scalar(select(collections.c.summary).filter_by(id=collection_id or 0)) or None


def find_collection(connection: Connection, name: str) -> Collection:
    every = list_collections(connection)
    found = [one for one in every if name == str(one.id)] or [
        one for one in every if name == one.label or (name and masked(name) == one.source)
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
