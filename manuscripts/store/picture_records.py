"""The permanent records of pictures. A new analysis of a page is matched to them by box."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, String, bindparam, cast, func, select

from cropping.boxes import Box
from manuscripts.domain.analysis import Embedding
from manuscripts.domain.pictures import PICTURE, Finding, Origin, PictureRecord, matched
from manuscripts.store.database.schema import decisions, listed_pictures, pages, pictures
from manuscripts.store.display_crops import box_text, parse_box

RECORDS = select(*(column for column in pictures.c if column.name != "embedded_view")).order_by(
    pictures.c.rank, pictures.c.id
)
OF_BOOK = RECORDS.join(pages).where(pages.c.book_id == bindparam("book"))
OF_PAGES = RECORDS.where(pictures.c.page_id.in_(bindparam("pages")))
LAST_RANK = 100  # A drawn picture comes after the model's.

Records = defaultdict[int, list[PictureRecord]]  # by page id


def _by_page(rows: Iterable[Any]) -> Records:
    records: Records = defaultdict(list)
    for number, page_id, box, score, kind, rank, origin, model, vector, sketch in rows:
        embedding = Embedding(model, vector) if vector else None
        records[page_id].append(
            PictureRecord(number, page_id, parse_box(box), score, kind, rank, Origin(origin), embedding, sketch or b"")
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
        for rank, (box, score, kind, (model, vector), sketch) in enumerate(findings):
            row = {"box": box_text(box), "score": score, "type": kind, "rank": rank, "origin": Origin.FOUND}
            row |= {"embedded_by": model, "embedding": vector, "sketch": sketch, "embedded_view": None}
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


class View(NamedTuple):
    picture_id: int
    book_id: str
    page_id: int
    box: Box
    rotation: int


def unembedded_views(connection: Connection) -> list[View]:
    """Of the pictures that a curator has drawn, redrawn or turned since the model saw them."""
    listed = listed_pictures.c
    seen = func.coalesce(pictures.c.embedded_view, pictures.c.box + " 0")
    query = select(*listed["picture_id", "book_id", "page_id", "box", "rotation"]).join(pictures)
    query = query.where(
        listed.page_id.in_(select(decisions.c.page_id)),
        pictures.c.embedding.is_(None) | (seen != listed.box + " " + cast(listed.rotation, String)),
    )
    return [View._make([*ids, parse_box(box), rotation]) for *ids, box, rotation in connection.execute(query)]


def save_view(connection: Connection, view: View, embedding: Embedding, sketch: bytes) -> None:
    values = {"embedded_by": embedding.model, "embedding": embedding.vector, "sketch": sketch}
    seen = f"{box_text(view.box)} {view.rotation}"
    connection.execute(pictures.update().filter_by(id=view.picture_id).values(embedded_view=seen, **values))
