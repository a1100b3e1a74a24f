"""Each book's representative pages, with all else that selection derives."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Select, Table, bindparam, select

from cropping.boxes import Box
from manuscripts.domain.books import Book
from manuscripts.domain.clock import now
from manuscripts.domain.pictures import PageCrop
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.selection import Outcome, SelectionOptions
from manuscripts.store.database.schema import (
    books,
    crops,
    decisions,
    pages,
    pictures,
    selections,
    sketches,
    working_images,
)
from manuscripts.store.display_crops import box_text, is_sharp, parse_box
from manuscripts.store.pages import own_terms
from manuscripts.store.visibility import page_is_hidden

TERMS = pages.c["stated_terms", "served_terms"]
ALT_TEXT = (
    select(decisions.c.value)
    .where(decisions.c.page_id == pages.c.id, decisions.c.action == "alt text", decisions.c.standing)
    .correlate(pages)
    .scalar_subquery()
)


def crops_in(table: Table) -> Select[Any]:
    """The rows of a table of pages and boxes, for `page_crops`."""
    page = pages.c["book_id", "id", "position", "label", "image_key"]
    return (
        select(table.c.box, *working_images.c["width", "height"], *page, is_sharp(table), ALT_TEXT, *TERMS)
        .select_from(table.join(pages, pages.c.id == table.c.page_id).join(working_images))
        .where(pages.c.position.is_not(None), ~page_is_hidden())
    )


def page_crops(rows: Iterable[Any]) -> list[PageCrop]:
    return [
        PageCrop(
            parse_box(box),
            (width, height),
            book_id,
            page_id,
            index,
            label,
            key,
            sharp,
            alt_text,
            own_terms(stated, served),
        )
        for box, width, height, book_id, page_id, index, label, key, sharp, alt_text, stated, served in rows
    ]


CHOSEN = crops_in(selections).where(selections.c.book_id.in_(bindparam("books"))).order_by(selections.c.rank)
SELECTION = select(*selections.c["page_id", "box"]).where(selections.c.book_id == bindparam("book")).order_by("rank")
DERIVED = {
    table: (
        select(*(column for column in table.c if column.name != "book_id")).filter_by(book_id=bindparam("book")),
        table.delete().where(table.c.book_id == bindparam("book"), table.c[key] == bindparam("old")),
    )
    for table, key in ((selections, "rank"), (pictures, "page_id"), (sketches, "sketches"))
}
SUMMARISE = books.update().where(books.c.id == bindparam("book"))


def chosen_pages(connection: Connection, book_ids: Sequence[str]) -> defaultdict[str, list[PageCrop]]:
    """By book, the cover first."""
    chosen = defaultdict(list)
    for page in page_crops(connection.execute(CHOSEN, {"books": list(book_ids)})):
        chosen[page.book_id].append(page)
    return chosen


def own_terms_of_covers(connection: Connection) -> dict[str, Terms]:
    query = select(pages.c.book_id, *TERMS).select_from(selections.join(pages, pages.c.id == selections.c.page_id))
    rows = connection.execute(query.where(selections.c.rank == 0))
    return {book_id: own_terms(stated, served) for book_id, stated, served in rows}


def page_crop(connection: Connection, page_id: int, box: Box) -> PageCrop | None:
    """Any box of any page that has an image, hidden or not."""
    sharp = select(crops.c.page_id).where(crops.c.page_id == page_id, crops.c.box == box_text(box)).exists()
    page = pages.c["book_id", "id", "position", "label", "image_key"]
    query = select(
        *working_images.c["width", "height"], *page, sharp.where(crops.c.failure_cause.is_(None)), ALT_TEXT, *TERMS
    )
    row = connection.execute(query.select_from(pages.join(working_images)).where(pages.c.id == page_id)).first()
    return page_crops([(box_text(box), *row)])[0] if row else None


def stored_selection(connection: Connection, book_id: str) -> list[tuple[int, Box]]:
    return [(page_id, parse_box(box)) for page_id, box in connection.execute(SELECTION, {"book": book_id})]


def _replace_rows(connection: Connection, table: Table, book_id: str, rows: set[tuple[Any, ...]]) -> bool:
    """Writes only the differences, and says whether there were any. A row's first value is its key within the book."""
    query, delete = DERIVED[table]
    stored = set(map(tuple, connection.execute(query, {"book": book_id}).all()))
    if gone := stored - rows:
        connection.execute(delete, [{"book": book_id, "old": row[0]} for row in gone])
    if new := rows - stored:
        names = query.selected_columns.keys()
        connection.execute(table.insert(), [dict(zip(names, row, strict=True), book_id=book_id) for row in new])
    return stored != rows


def save_outcome(connection: Connection, book: Book, options: SelectionOptions, outcome: Outcome) -> None:
    chosen = {(rank, page_id, box_text(box)) for rank, (page_id, box) in enumerate(outcome.chosen)}
    changed = _replace_rows(connection, selections, book.id, chosen)
    _replace_rows(
        connection,
        pictures,
        book.id,
        {(one.page_id, box_text(one.box), one.place, one.open_rights) for one in outcome.pictures},
    )
    _replace_rows(connection, sketches, book.id, {(outcome.sketches,)} if outcome.sketches else set())
    counts = {"page_count": outcome.progress.total, "scored_count": outcome.progress.scored}
    changed |= (outcome.cover_kind, *counts.values()) != (book.cover_kind, book.page_count, book.scored_count)
    summary = {
        "selection_options": asdict(options),
        "picture_count": len(outcome.pictures),
        "open_picture_count": sum(picture.open_rights for picture in outcome.pictures),
        "open_rights": outcome.open_rights,
        "reviewed": outcome.reviewed,
        "hides_pages": outcome.hides_pages,
        "cover_kind": outcome.cover_kind,
        "certainty": outcome.certainty,
        "outcome_digest": outcome.digest,
        "changed_at": now() if changed else book.changed_at,
    }
    connection.execute(SUMMARISE, {"book": book.id} | counts | summary)
