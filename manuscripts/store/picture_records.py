"""The permanent records of pictures. A new analysis of a page is matched to them by box."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select

from cropping.boxes import Box
from manuscripts.domain.analysis import Embedding
from manuscripts.domain.pictures import PICTURE, Finding, Origin, PictureRecord, matched
from manuscripts.store.database.schema import pages, pictures
from manuscripts.store.display_crops import box_text, parse_box

RECORDS = select(pictures).order_by(pictures.c.rank, pictures.c.id)
OF_BOOK = RECORDS.join(pages).where(pages.c.book_id == bindparam("book"))
OF_PAGES = RECORDS.where(pictures.c.page_id.in_(bindparam("pages")))
LAST_RANK = 100  # A drawn picture comes after the model's.

Records = defaultdict[int, list[PictureRecord]]  # by page id


def _by_page(rows: Iterable[Any]) -> Records:
    records: Records = defaultdict(list)
    for number, page_id, box, score, kind, rank, origin, model, vector in rows:
        embedding = Embedding(model, vector) if vector else None
        records[page_id].append(
            PictureRecord(number, page_id, parse_box(box), score, kind, rank, Origin(origin), embedding)
        )
    return records


def records_of_book(connection: Connection, book_id: str) -> Records:
    return _by_page(connection.execute(OF_BOOK, {"book": book_id}).all())


def records_of_pages(connection: Connection, page_ids: Collection[int]) -> Records:
    return _by_page(connection.execute(OF_PAGES, {"pages": list(page_ids)}))


def page_of_picture(connection: Connection, picture_id: int) -> int | None:
    page_id: int | None = connection.scalar(select(pictures.c.page_id).filter_by(id=picture_id))
    return page_id


def save_findings(connection: Connection, found: Mapping[int, Sequence[Finding]]) -> None:
    """By page id. A record that no finding matches is kept, as lost."""
    stored, new, again = records_of_pages(connection, found), [], []
    for page_id, findings in found.items():
        ids = matched(stored[page_id], findings)
        for rank, (box, score, kind, (model, vector)) in enumerate(findings):
            row = {"box": box_text(box), "score": score, "type": kind, "rank": rank, "origin": Origin.FOUND}
            row |= {"embedded_by": model, "embedding": vector}
            if rank in ids:
                again.append(row | {"picture": ids[rank]})
            else:
                new.append(row | {"page_id": page_id})
    if any(stored.values()):
        earlier = pictures.c.page_id.in_(found), pictures.c.origin == Origin.FOUND
        connection.execute(pictures.update().where(*earlier).values(origin=Origin.LOST))
    if again:
        connection.execute(pictures.update().where(pictures.c.id == bindparam("picture")), again)
    if new:
        connection.execute(pictures.insert(), new)


def add_drawn_picture(connection: Connection, page_id: int, box: Box) -> int:
    row = {"page_id": page_id, "box": box_text(box), "score": 1, "type": PICTURE, "rank": LAST_RANK}
    return int(connection.scalars(pictures.insert().values(origin=Origin.DRAWN, **row).returning(pictures.c.id)).one())


def departed_pages_with_pictures(connection: Connection, book_id: str) -> list[int]:
    query = select(pictures.c.page_id).join(pages).where(pages.c.book_id == book_id, pages.c.position.is_(None))
    return list(connection.scalars(query.distinct()))
