"""Saving what fetching and analysing a page yields."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, select

from manuscripts.domain.analysis import Analysis
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.pages import Recheck, Status
from manuscripts.domain.pictures import Finding, Origin
from manuscripts.domain.provenance.descriptions import Size
from manuscripts.domain.text import storable
from manuscripts.store.books import touch
from manuscripts.store.database.schema import (
    analyses,
    crops,
    maps,
    pages,
    selections,
    signatures,
    working_images,
)
from manuscripts.store.picture_records import records_of_pages, save_findings

PAGE_WITHOUT_IMAGE = (
    pages.update()
    .where(pages.c.id == bindparam("page"), ~exists().where(working_images.c.page_id == pages.c.id))
    .values(recheck=case((pages.c.recheck == Recheck.BLIND, Recheck.BLIND), else_=Recheck.DONE))
)


def _update(connection: Connection, page_id: int, *conditions: ColumnElement[bool], **values: Any) -> bool:
    """False if there is no such page: its book may be removed while it is being ingested."""
    return bool(connection.execute(pages.update().where(pages.c.id == page_id, *conditions).values(values)).rowcount)


def save_full_size(connection: Connection, page_id: int, full_size: Size | None) -> None:
    if full_size:
        _update(connection, page_id, full_size=full_size)


def save_working_image(connection: Connection, page_id: int, jpeg: bytes, size: Size, full_size: Size | None) -> None:
    """Unless the page has one: another ingest may have come first."""
    fetched = {"page": page_id, "status": Status.PENDING, "failure_cause": None, "failure": None, "refusals": 0}
    if connection.execute(PAGE_WITHOUT_IMAGE, fetched | ({"full_size": full_size} if full_size else {})).rowcount:
        connection.execute(
            working_images.insert(), {"page_id": page_id, "width": size[0], "height": size[1], "jpeg": jpeg}
        )


def save_failure(connection: Connection, page_id: int, error: ReadError, asked: bool) -> None:
    """`asked` is false for a page that failed only because its book or host had been given up."""
    failure = {"failure_cause": error.cause, "failure": storable(str(error)), "refusals": pages.c.refusals + int(asked)}
    status = case((pages.c.status == Status.SCORED, Status.SCORED), else_=Status.FAILED)
    _update(connection, page_id, status=status, **failure)


def _values(analysis: Analysis) -> dict[str, Any]:
    return asdict(analysis) | {"embedding": analysis.embedding.vector}


def save_analyses(connection: Connection, results: Mapping[int, tuple[Analysis, bytes]]) -> None:
    """By page id, each with its map. A few statements serve for any number."""
    scored = {"status": Status.SCORED, "failure_cause": None, "failure": None}
    page_ids = connection.scalars(
        pages.update().where(pages.c.id.in_(results)).values(scored).returning(pages.c.id)
    ).all()
    rows = {
        analyses: [{"page_id": page_id, **_values(results[page_id][0])} for page_id in page_ids],
        maps: [{"page_id": page_id, "png": results[page_id][1]} for page_id in page_ids],
    }
    for table in rows if page_ids else ():
        connection.execute(table.delete().where(table.c.page_id.in_(page_ids)))
        connection.execute(table.insert(), rows[table])
    save_findings(connection, {page_id: [] for page_id in page_ids if results[page_id][0].judged})


def save_judgement(connection: Connection, page_id: int, analysis: Analysis, findings: Sequence[Finding]) -> None:
    """Unless the page has been analysed again, or judged, meanwhile."""
    waiting = analyses.update().filter_by(page_id=page_id, model_version=analysis.model_version, judged=False)
    if connection.execute(waiting.values(_values(analysis))).rowcount:
        save_findings(connection, {page_id: findings})
        _update(connection, page_id, pages.c.failure_cause == Cause.UNEXPECTED, failure_cause=None, failure=None)


def hand_over(connection: Connection, successor_id: int, page_id: int) -> None:
    """Give a departed page the place and image of its successor, which ceases to be a page of its own."""
    successor = connection.execute(select(pages).where(pages.c.id == successor_id)).one()._asdict()
    for table in (working_images, signatures, analyses, maps, crops, selections):
        connection.execute(table.delete().where(table.c.page_id == page_id))
        connection.execute(table.update().where(table.c.page_id == successor_id).values(page_id=page_id))
    records = records_of_pages(connection, [successor_id])[successor_id]
    findings = [
        Finding(one.box, one.score, one.type, one.embedding)
        for one in records
        if one.origin == Origin.FOUND and one.embedding
    ]
    connection.execute(pages.delete().where(pages.c.id == successor_id))
    save_findings(connection, {page_id: findings})
    _update(connection, page_id, **(successor | {"id": page_id}))
    touch(connection, successor["book_id"])
