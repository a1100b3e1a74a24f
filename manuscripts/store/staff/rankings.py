"""The options that each run of `rank` replaced, so that it can be undone."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from manuscripts.domain.books import Book
from manuscripts.domain.selection import SelectionOptions
from manuscripts.store.database.schema import rank_steps


class Step(NamedTuple):
    run: int
    book_id: str
    options: SelectionOptions


def save_step(connection: Connection, run: int | None, book: Book) -> int:
    """The run's number, which is new if none is given."""
    run = run or (connection.scalar(select(func.max(rank_steps.c.run))) or 0) + 1
    connection.execute(rank_steps.insert(), {"run": run, "book_id": book.id, "options": asdict(book.options)})
    return run


def last_steps(connection: Connection, book_ids: Sequence[str]) -> list[Step]:
    wanted = set(book_ids)
    for run in connection.scalars(select(rank_steps.c.run).distinct().order_by(rank_steps.c.run.desc())).all():
        rows = connection.execute(select(rank_steps).where(rank_steps.c.run == run))
        if steps := [Step(run, row.book_id, SelectionOptions(**row.options)) for row in rows if row.book_id in wanted]:
            return steps
    return []


def forget_step(connection: Connection, step: Step) -> None:
    connection.execute(rank_steps.delete().where(rank_steps.c.run == step.run, rank_steps.c.book_id == step.book_id))
