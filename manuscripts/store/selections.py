"""Each book's representative pages, and their crops at display size."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, and_, exists, select

from cropping.boxes import Box
from manuscripts.errors import ReadError
from manuscripts.store.database.library import put
from manuscripts.store.database.schema import crops, pages, selections, working_images
from manuscripts.store.records import Chosen
from manuscripts.text import storable

# A stored crop counts only while it shows the box that is chosen now.
CURRENT_CROP = and_(crops.c.page_id == selections.c.page_id, crops.c.box == selections.c.box)
SHARP = exists().where(CURRENT_CROP, crops.c.failure.is_(None))


class MissingCrop(NamedTuple):
    book_id: str
    page_id: int
    box: Box


def box_text(box: Box) -> str:
    return ",".join(f"{edge:.4f}" for edge in box)


def _box(text: str) -> Box:
    return Box(*map(float, text.split(",")))


def save_selection(connection: Connection, book_id: str, chosen: Sequence[tuple[int, Box]]) -> None:
    connection.execute(selections.delete().where(selections.c.book_id == book_id))
    for rank, (page_id, box) in enumerate(chosen):
        connection.execute(selections.insert().values(book_id=book_id, rank=rank, page_id=page_id, box=box_text(box)))


def chosen_pages(connection: Connection, book_ids: Sequence[str]) -> defaultdict[str, list[Chosen]]:
    """By book, the cover first."""
    size = working_images.c.width, working_images.c.height
    query = (
        select(selections, pages.c.position, pages.c.label, *size, SHARP.label("sharp"))
        .select_from(selections.join(pages).join(working_images))
        .where(selections.c.book_id.in_(book_ids), pages.c.position.is_not(None))
        .order_by(selections.c.rank)
    )
    chosen = defaultdict(list)
    for row in connection.execute(query):
        page = Chosen(
            row.book_id, row.page_id, row.position, row.label, _box(row.box), (row.width, row.height), row.sharp
        )
        chosen[row.book_id].append(page)
    return chosen


def missing_crops(connection: Connection, book_id: str | None = None, untried_only: bool = False) -> list[MissingCrop]:
    """The queue of display-size fetches. It is derived, so no crash can lose an entry."""
    query = select(selections).where(~exists().where(CURRENT_CROP) if untried_only else ~SHARP)
    query = query if book_id is None else query.where(selections.c.book_id == book_id)
    rows = connection.execute(query.order_by(selections.c.rank))
    return [MissingCrop(row.book_id, row.page_id, _box(row.box)) for row in rows]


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
    elif display_crop(connection, wanted.page_id, wanted.box) is None:
        put(connection, crops, **key, jpeg=None, failure_cause=outcome.cause, failure=storable(str(outcome)))
