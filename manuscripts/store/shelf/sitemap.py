"""Every book on the shelf, and then every picture but the initials."""

from datetime import datetime

from sqlalchemy import Connection, func, literal, select, union_all

from manuscripts.store.database.schema import books, listed_pictures
from manuscripts.store.shelf.listing import STATES

ON_SHELF = STATES["on shelf"]
EVERY = union_all(
    select(books.c.id, literal(0).label("picture"), books.c.changed_at).where(ON_SHELF),
    select(books.c.id, listed_pictures.c.picture_id, books.c.changed_at)
    .join(listed_pictures)
    .where(ON_SHELF, ~listed_pictures.c.is_initial),
).subquery()


def count_entries(connection: Connection) -> int:
    return connection.scalar(select(func.sum(books.c.picture_count + 1)).where(ON_SHELF)) or 0


def entries(connection: Connection, offset: int, limit: int) -> list[tuple[str, int, datetime]]:
    """A book's id, a picture's or 0, and when the book last changed."""
    query = select(EVERY).order_by(EVERY.c.picture, EVERY.c.id).offset(offset).limit(limit)
    return [(row.id, row.picture, row.changed_at) for row in connection.execute(query)]
