"""A book's pages as a list shows them, without their analyses."""

from sqlalchemy import Connection, bindparam, select

from manuscripts.domain.pages import Leaf
from manuscripts.store.database.schema import pages, working_images
from manuscripts.store.visibility import page_is_hidden

LEAVES = (
    select(
        pages.c.id,
        pages.c.position,
        pages.c.label,
        *working_images.c["width", "height"],
        pages.c.withheld,
    )
    .select_from(pages.outerjoin(working_images))
    .where(pages.c.book_id == bindparam("book"), pages.c.position.is_not(None))
)
PUBLIC_LEAVES = LEAVES.where(~page_is_hidden())


def leaves_of(connection: Connection, book_id: str, public: bool = True) -> list[Leaf]:
    query = (PUBLIC_LEAVES if public else LEAVES).order_by(pages.c.position)
    return [Leaf._make(row) for row in connection.execute(query, {"book": book_id})]


def neighbours(connection: Connection, book_id: str, position: int) -> list[Leaf | None]:
    """The public pages before and after."""
    queries = (
        PUBLIC_LEAVES.where(pages.c.position < position).order_by(pages.c.position.desc()),
        PUBLIC_LEAVES.where(pages.c.position > position).order_by(pages.c.position),
    )
    rows = [connection.execute(query.limit(1), {"book": book_id}).first() for query in queries]
    return [Leaf._make(row) if row else None for row in rows]
