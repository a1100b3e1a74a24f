"""Pages, with their working images and analyses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, or_, select

from cropping.boxes import Box
from manuscripts.analysis.results import Analysis, Parts, Region
from manuscripts.descriptions import LocalFile, PageImage, Size
from manuscripts.errors import ReadError
from manuscripts.kinds import Kind
from manuscripts.store.database.library import put
from manuscripts.store.database.schema import analyses, books, crops, maps, pages, selections, working_images
from manuscripts.store.records import Page, Status
from manuscripts.text import storable

IN_SOURCE = pages.c.position.is_not(None)


class UnfinishedPage(NamedTuple):
    id: int
    address: str | None
    has_working_image: bool
    refusals: int


def _size(saved: list[int] | None) -> Size | None:
    return (saved[0], saved[1]) if saved else None


def _page(row: Row[Any]) -> Page:
    analysis = None
    if row.model_version:
        regions = tuple(Region(Box(*region["box"]), region["score"]) for region in row.regions)
        analysis = Analysis(
            row.model_version, Kind(row.kind), Box(*row.crop), regions, Parts(**row.parts), row.embedding
        )
    return Page(
        row.id,
        row.position,
        row.left_after,
        row.label,
        row.canvas_id,
        _size(row.canvas_size),
        PageImage.from_json(row.image) if row.image else None,
        _size(row.full_size),
        Status(row.status),
        row.failure_cause,
        row.failure,
        analysis,
    )


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Page]:
    query = select(pages, analyses).outerjoin(analyses).where(*conditions).order_by(pages.c.position)
    return [_page(row) for row in connection.execute(query)]


def pages_of(connection: Connection, book_id: str) -> list[Page]:
    """In reading order."""
    return _where(connection, pages.c.book_id == book_id, IN_SOURCE)


def get_page(connection: Connection, page_id: int) -> Page | None:
    return next(iter(_where(connection, pages.c.id == page_id)), None)


def stored_identities(connection: Connection, book_id: str) -> set[tuple[str, int]]:
    """Of the pages that need no fetching."""
    query = select(pages.c.image_key, pages.c.occurrence).join(working_images).where(pages.c.book_id == book_id)
    return {(key, occurrence) for key, occurrence in connection.execute(query)}


def known_files(connection: Connection, source: str) -> dict[str, list[LocalFile]]:
    query = select(pages.c.image).join(books).where(books.c.source == source, IN_SOURCE).order_by(pages.c.position)
    files = defaultdict(list)
    for saved in connection.scalars(query):
        if saved and (file := PageImage.from_json(saved).file):
            files[file.path].append(file)
    return files


def unfinished_pages(connection: Connection, book_id: str, model_version: str) -> list[UnfinishedPage]:
    """Pages that this model has not scored; those never tried come before those that failed."""
    query = (
        select(pages.c.id, pages.c.image, working_images.c.page_id.is_not(None), pages.c.refusals)
        .select_from(pages.outerjoin(working_images).outerjoin(analyses))
        .where(pages.c.book_id == book_id, IN_SOURCE, pages.c.status != Status.NO_IMAGE)
        .where(or_(analyses.c.model_version.is_(None), analyses.c.model_version != model_version))
        .order_by(pages.c.refusals, pages.c.position)
    )
    return [UnfinishedPage(row[0], PageImage.from_json(row[1]).address, *row[2:]) for row in connection.execute(query)]


def working_image(connection: Connection, page_id: int) -> bytes | None:
    jpeg: bytes | None = connection.scalar(select(working_images.c.jpeg).where(working_images.c.page_id == page_id))
    return jpeg


def _update(connection: Connection, page_id: int, *conditions: ColumnElement[bool], **values: Any) -> bool:
    """False if there is no such page: its book may be removed while it is being ingested."""
    return bool(connection.execute(pages.update().where(pages.c.id == page_id, *conditions).values(values)).rowcount)


def save_full_size(connection: Connection, page_id: int, full_size: Size | None) -> None:
    if full_size:
        _update(connection, page_id, full_size=full_size)


def save_working_image(connection: Connection, page_id: int, jpeg: bytes, size: Size) -> None:
    unscored = pages.c.status != Status.SCORED
    if _update(connection, page_id, unscored, status=Status.PENDING, failure_cause=None, failure=None, refusals=0):
        put(connection, working_images, page_id=page_id, width=size[0], height=size[1], jpeg=jpeg)


def save_failure(connection: Connection, page_id: int, error: ReadError, asked: bool) -> None:
    """`asked` is false for a page that failed only because its book or host had been given up."""
    failure = {"failure_cause": error.cause, "failure": storable(str(error)), "refusals": pages.c.refusals + int(asked)}
    _update(connection, page_id, pages.c.status != Status.SCORED, status=Status.FAILED, **failure)


def save_analysis(connection: Connection, page_id: int, analysis: Analysis, map_png: bytes) -> None:
    if _update(connection, page_id, status=Status.SCORED, failure_cause=None, failure=None):
        put(connection, analyses, page_id=page_id, **asdict(analysis))
        put(connection, maps, page_id=page_id, png=map_png)


def hand_over(connection: Connection, successor_id: int, page_id: int) -> None:
    """Give a departed page the place and image of its successor, which ceases to be a page of its own."""
    successor = connection.execute(select(pages).where(pages.c.id == successor_id)).one()._asdict()
    for table in (working_images, analyses, maps, crops, selections):
        connection.execute(table.delete().where(table.c.page_id == page_id))
        connection.execute(table.update().where(table.c.page_id == successor_id).values(page_id=page_id))
    connection.execute(pages.delete().where(pages.c.id == successor_id))
    _update(connection, page_id, **(successor | {"id": page_id}))


def departed_pages(connection: Connection, page_ids: Sequence[int]) -> list[Page]:
    return _where(connection, pages.c.id.in_(page_ids), ~IN_SOURCE)
