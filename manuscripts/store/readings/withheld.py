"""Pages that are withheld because they might be a hidden one."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, select

from manuscripts.domain.pages import Doubt
from manuscripts.store.books import touch
from manuscripts.store.database.schema import pages

WITHHELD = select(pages.c.id, pages.c.withheld).where(
    pages.c.book_id == bindparam("book"), pages.c.withheld.is_not(None)
)


def withheld_pages(connection: Connection, book_id: str) -> dict[int, Doubt]:
    return {page_id: Doubt(doubt) for page_id, doubt in connection.execute(WITHHELD, {"book": book_id})}


def save_withheld(connection: Connection, book_id: str, doubts: Mapping[int, Doubt]) -> None:
    stored = withheld_pages(connection, book_id)
    if changed := [page_id for page_id in {*stored, *doubts} if stored.get(page_id) != doubts.get(page_id)]:
        values = [{"page": page_id, "withheld": doubts.get(page_id)} for page_id in changed]
        connection.execute(pages.update().where(pages.c.id == bindparam("page")), values)
        touch(connection, book_id)
