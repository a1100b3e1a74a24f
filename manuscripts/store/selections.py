"""Each book's representative pages, with all else that selection derives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Select, Table, bindparam, exists, false, select

from manuscripts.domain.books import Book
from manuscripts.domain.clock import now
from manuscripts.domain.pictures import INITIAL, Framing, PageCrop
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.selection import Outcome, SelectionOptions
from manuscripts.store.database.schema import (
    books,
    crops,
    listed_pictures,
    pages,
    selections,
    working_images,
)
from manuscripts.store.display_crops import box_text, is_sharp, parse_box
from manuscripts.store.pages import own_terms
from manuscripts.store.visibility import page_is_hidden

TERMS = pages.c["stated_terms", "served_terms"]
FRAMING = "page_id", "box", "rotation", "alt_text", "picture_id"
OF_PAGE = *pages.c["book_id", "position", "label", "image_key"], *working_images.c["width", "height"], *TERMS


def crops_in(table: Table, wholly: bool = False) -> Select[Any]:
    """The rows of a table of framings, for `crop_values`, but for those on hidden or `wholly` hidden pages."""
    return (
        select(*table.c[FRAMING], *OF_PAGE, is_sharp(table), page_is_hidden() if wholly else false())
        .select_from(table.join(pages, pages.c.id == table.c.page_id).join(working_images))
        .where(pages.c.position.is_not(None), ~page_is_hidden(wholly))
    )


def crop_values(row: Sequence[Any]) -> tuple[Any, ...]:
    """In the order of PageCrop's fields."""
    page_id, box, *named, width, height, stated, served, sharp, page_hidden = row
    return page_id, parse_box(box), *named, (width, height), own_terms(stated, served), bool(sharp), bool(page_hidden)


CHOSEN = crops_in(selections).where(selections.c.book_id.in_(bindparam("books"))).order_by(selections.c.rank)
SELECTION = select(*selections.c[FRAMING]).where(selections.c.book_id == bindparam("book")).order_by("rank")
DERIVED = {
    table: (
        select(*table.c[key, *others]).filter_by(book_id=bindparam("book")),
        table.delete().where(table.c.book_id == bindparam("book"), table.c[key] == bindparam("old")),
    )
    for table, key, others in (
        (selections, "rank", FRAMING),
        (listed_pictures, "picture_id", (*FRAMING[:-1], "type", "is_initial", "place", "open_rights")),
    )
}
SUMMARISE = books.update().where(books.c.id == bindparam("book"))


def chosen_pages(connection: Connection, book_ids: Sequence[str]) -> defaultdict[str, list[PageCrop]]:
    """By book, the cover first."""
    chosen = defaultdict(list)
    for row in connection.execute(CHOSEN, {"books": list(book_ids)}):
        page = PageCrop(*crop_values(row))
        chosen[page.book_id].append(page)
    return chosen


def own_terms_of_covers(connection: Connection) -> dict[str, Terms]:
    query = select(pages.c.book_id, *TERMS).select_from(selections.join(pages, pages.c.id == selections.c.page_id))
    rows = connection.execute(query.where(selections.c.rank == 0))
    return {book_id: own_terms(stated, served) for book_id, stated, served in rows}


def _stored(framing: Framing) -> tuple[Any, ...]:
    return framing.page_id, box_text(framing.box), *framing[2:]


def page_crop(connection: Connection, framing: Framing) -> PageCrop | None:
    """Any part of any page that has an image, hidden or not."""
    stored = crops.c.page_id == pages.c.id, crops.c.box == box_text(framing.box), crops.c.failure_cause.is_(None)
    query = select(*OF_PAGE, exists().where(*stored), page_is_hidden()).select_from(pages.join(working_images))
    row = connection.execute(query.where(pages.c.id == framing.page_id)).first()
    return PageCrop(*crop_values((*_stored(framing), *row))) if row else None


def stored_selection(connection: Connection, book_id: str) -> list[Framing]:
    rows = connection.execute(SELECTION, {"book": book_id})
    return [Framing(page_id, parse_box(box), *rest) for page_id, box, *rest in rows]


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
    chosen = {(rank, *_stored(framing)) for rank, framing in enumerate(outcome.chosen)}
    listed = {
        (one.framing.picture_id, *_stored(one.framing)[:-1], one.type, one.type == INITIAL, one.place, one.open_rights)
        for one in outcome.pictures
    }
    changed = _replace_rows(connection, selections, book.id, chosen)
    changed |= _replace_rows(connection, listed_pictures, book.id, listed)
    on_wall = [one for one in outcome.pictures if one.type != INITIAL]
    counts = {"page_count": outcome.progress.total, "scored_count": outcome.progress.scored}
    changed |= (outcome.cover_kind, *counts.values()) != (book.cover_kind, book.page_count, book.scored_count)
    changed |= outcome.provisional != book.provisional
    summary = {
        "provisional": outcome.provisional,
        "selection_options": asdict(options),
        "picture_count": len(on_wall),
        "open_picture_count": sum(picture.open_rights for picture in on_wall),
        "open_rights": outcome.open_rights,
        "reviewed": outcome.reviewed,
        "hides_pages": outcome.hides_pages,
        "cover_kind": outcome.cover_kind,
        "certainty": outcome.certainty,
        "outcome_digest": outcome.digest,
        "was_public": book.was_public or not book.hidden,
        "pictures_stamp": outcome.pictures_stamp,
        "changed_at": now() if changed else book.changed_at,
    }
    connection.execute(SUMMARISE, {"book": book.id} | counts | summary)
