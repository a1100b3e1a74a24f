"""The options that each ranking replaced, so that it can be undone."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from manuscripts.domain.books import Book
from manuscripts.domain.selection import SelectionOptions
from manuscripts.store.database.schema import rank_steps


class Step(NamedTuple):
    ranking: int
    book_id: str
    options: SelectionOptions


def save_step(connection: Connection, ranking: int | None, book: Book) -> int:
    """The ranking's number, which is new if none is given."""
    ranking = ranking or (connection.scalar(select(func.max(rank_steps.c.ranking))) or 0) + 1
    connection.execute(rank_steps.insert(), {"ranking": ranking, "book_id": book.id, "options": asdict(book.options)})
    return ranking


def last_steps(connection: Connection, book_ids: Sequence[str]) -> list[Step]:
    wanted = set(book_ids)
    for ranking in connection.scalars(
        select(rank_steps.c.ranking).distinct().order_by(rank_steps.c.ranking.desc())
    ).all():
        rows = connection.execute(select(rank_steps).where(rank_steps.c.ranking == ranking))
        if steps := [
            Step(ranking, row.book_id, SelectionOptions(**row.options)) for row in rows if row.book_id in wanted
        ]:
            return steps
    return []


def forget_step(connection: Connection, step: Step) -> None:
    connection.execute(
        rank_steps.delete().where(rank_steps.c.ranking == step.ranking, rank_steps.c.book_id == step.book_id)
    )
