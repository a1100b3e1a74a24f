"""Pictures and the chosen pages' crops, at display size."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, and_, exists, select

from cropping.boxes import Box
from manuscripts.domain.errors import ReadError
from manuscripts.domain.text import storable
from manuscripts.store.books import touch
from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import crops, jobs, listed_pictures, pages, selections
from manuscripts.store.staff.jobs import UNFINISHED


class MissingCrop(NamedTuple):
    book_id: str
    page_id: int
    box: Box
    chosen: bool


SHOWN = selections, listed_pictures


def is_current(table: Table) -> ColumnElement[bool]:
    """A stored crop counts only while it shows the box that the table has now."""
    return and_(crops.c.page_id == table.c.page_id, crops.c.box == table.c.box)


def is_sharp(table: Table) -> ColumnElement[bool]:
    return exists().where(is_current(table), crops.c.failure_cause.is_(None))


def box_text(box: Box) -> str:
    return ",".join(f"{edge:.4f}" for edge in box)


def parse_box(text: str) -> Box:
    return Box(*map(float, text.split(",")))


def missing_crops(
    connection: Connection, book_id: str | None = None, untried_only: bool = False, settled_only: bool = False
) -> list[MissingCrop]:
    """The queue of display-size fetches. It is derived, so no crash can lose an entry.

    `settled_only` leaves out the books that workers are still to score: their choice will change.
    """
    missing: dict[tuple[int, str], MissingCrop] = {}
    for table, order in zip(SHOWN, (selections.c.rank, listed_pictures.c.place), strict=True):
        query = select(*table.c["book_id", "page_id", "box"])
        query = query.where(~exists().where(is_current(table)) if untried_only else ~is_sharp(table))
        query = query if book_id is None else query.where(table.c.book_id == book_id)
        if settled_only:
            query = query.where(~exists().where(jobs.c.book_id == table.c.book_id, UNFINISHED))
        for book, page_id, box in connection.execute(query.order_by(order)):
            missing.setdefault((page_id, box), MissingCrop(book, page_id, parse_box(box), table is selections))
    return list(missing.values())


def display_crop(connection: Connection, page_id: int, box: Box) -> bytes | None:
    query = select(crops.c.jpeg).where(crops.c.page_id == page_id, crops.c.box == box_text(box))
    jpeg: bytes | None = connection.scalar(query)
    return jpeg


def save_crop(connection: Connection, wanted: MissingCrop, outcome: bytes | ReadError) -> None:
    if not connection.scalar(select(exists().where(pages.c.id == wanted.page_id))):
        return
    key = {"page_id": wanted.page_id, "box": box_text(wanted.box)}
    if isinstance(outcome, bytes):
        put(connection, crops, **key, jpeg=outcome, failure_cause=None, failure=None)
        # A page keeps its crops while it is not shown, so that undoing needs no network, but not beside newer ones.
        unused = (~exists().where(is_current(table)) for table in SHOWN)
        connection.execute(crops.delete().filter_by(page_id=wanted.page_id).where(crops.c.box != key["box"], *unused))
        touch(connection, wanted.book_id)
    elif display_crop(connection, wanted.page_id, wanted.box) is None:
        put(connection, crops, **key, jpeg=None, failure_cause=outcome.cause, failure=storable(str(outcome)))
