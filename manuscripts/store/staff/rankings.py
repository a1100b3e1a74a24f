"""The options that each ranking replaced, so that it can be undone, and those that it leaves for later books."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from manuscripts.domain.analysis import Embedding
from manuscripts.domain.selection import SelectionOptions
from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import books, rank_steps, shared_rankings, taste_vectors

shared = shared_rankings.c


class Step(NamedTuple):
    book_id: str
    options: SelectionOptions


def new_ranking(connection: Connection) -> int:
    return 1 + max(connection.scalar(select(func.max(table.c.ranking))) or 0 for table in (rank_steps, shared_rankings))


def save_step(connection: Connection, ranking: int, step: Step) -> None:
    put(connection, rank_steps, ranking=ranking, book_id=step.book_id, options=asdict(step.options))


def last_ranking(connection: Connection, book_ids: Sequence[str], scopes: Collection[int | None]) -> int | None:
    """That changed any of these books, or the options of these collections. None among them stands for all."""
    wanted = set(book_ids)
    steps = connection.execute(select(*rank_steps.c["ranking", "book_id"]).order_by(rank_steps.c.ranking.desc()))
    with steps:
        found = [next((ranking for ranking, book_id in steps if book_id in wanted), 0)]
    rows = connection.execute(select(shared.ranking, shared.collection_id))
    return max(found + [ranking for ranking, scope in rows if scope in scopes or None in scopes]) or None


def steps_of(connection: Connection, ranking: int) -> list[Step]:
    rows = connection.execute(select(*rank_steps.c["book_id", "options"]).filter_by(ranking=ranking))
    return [Step(book_id, SelectionOptions(**options)) for book_id, options in rows]


def forget_step(connection: Connection, ranking: int, book_id: str) -> None:
    connection.execute(rank_steps.delete().filter_by(ranking=ranking, book_id=book_id))


def share(connection: Connection, ranking: int, collection_id: int | None, changes: Mapping[str, Any]) -> None:
    connection.execute(shared_rankings.insert().values(ranking=ranking, collection_id=collection_id, changes=changes))


def unshare(connection: Connection, ranking: int, scopes: Collection[int | None]) -> None:
    within = [] if None in scopes else [shared.collection_id.in_(scopes)]
    connection.execute(shared_rankings.delete().where(shared.ranking == ranking, *within))


def _shared_with(connection: Connection, collection_ids: Collection[int]) -> Sequence[Any]:
    reaches = shared.collection_id.is_(None) | shared.collection_id.in_(collection_ids)
    return connection.execute(select(shared_rankings).where(reaches).order_by(shared.ranking)).all()


def shared_options(connection: Connection, collection_id: int | None) -> SelectionOptions:
    """What a new book of this collection gets, or one of none."""
    options = SelectionOptions()
    for row in _shared_with(connection, [collection_id] if collection_id else []):
        options = replace(options, **row.changes)
    return options


def catch_up(connection: Connection, book_id: str, joined: Collection[int], is_new: bool = False) -> None:
    """Give a book the rankings that it missed, in their order. Undoing one then reaches this book too."""
    if not (missed := _shared_with(connection, joined)):
        return
    options = SelectionOptions(**connection.scalars(select(books.c.selection_options).filter_by(id=book_id)).one())
    names: set[str] = set()  # Of the library's rankings, an old book needs only what overrides the collection's.
    for ranking, collection_id, changes in missed:
        names.update(changes if is_new or collection_id else ())
        if (changed := replace(options, **{name: changes[name] for name in names & changes.keys()})) != options:
            save_step(connection, ranking, Step(book_id, options))
            options = changed
    connection.execute(books.update().filter_by(id=book_id).values(selection_options=asdict(options)))


def vectors_named(connection: Connection, names: Collection[str]) -> dict[str, Embedding]:
    rows = connection.execute(select(taste_vectors).where(taste_vectors.c.name.in_(names))).all() if names else []
    return {name: Embedding(model, vector) for name, model, vector in rows}


def save_vectors(connection: Connection, vectors: Mapping[str, Embedding]) -> None:
    for name, (model, vector) in vectors.items():
        put(connection, taste_vectors, name=name, model=model, vector=vector)
