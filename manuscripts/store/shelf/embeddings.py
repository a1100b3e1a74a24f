"""What the index of pictures is made from. It is read in blocks of books, so that a change costs one block."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, String, bindparam, cast, func, literal_column, select

from manuscripts.domain.analysis import Embedding
from manuscripts.domain.books import BookFilter
from manuscripts.domain.pictures import PictureFilter
from manuscripts.store.database.schema import books, listed_pictures, pictures
from manuscripts.store.shelf.pictures import of_public_books

BOOKS_PER_BLOCK = 32
BLOCK = books.c.number // literal_column(str(BOOKS_PER_BLOCK), books.c.number.type)
STAMPS = select(BLOCK, func.sum(books.c.pictures_stamp)).where(books.c.pictures_stamp != 0).group_by(BLOCK)
ROWS = (
    select(
        books.c.number,
        *listed_pictures.c["picture_id", "type", "open_rights", "alt_text"],
        *pictures.c["embedded_by", "embedding"],
    )
    .select_from(books.join(listed_pictures).join(pictures))
    .where(books.c.number.between(bindparam("first"), bindparam("last")))
)


def block_stamps(connection: Connection) -> dict[int, int]:
    return {block: int(stamp) for block, stamp in connection.execute(STAMPS).all()}


def block_rows(connection: Connection, block: int) -> Sequence[Row[Any]]:
    """Those of hidden books too: whether a book is public is asked at each search."""
    first = block * BOOKS_PER_BLOCK
    return connection.execute(ROWS, {"first": first, "last": first + BOOKS_PER_BLOCK - 1}).all()


def public_book_numbers(connection: Connection, among: BookFilter, wanted: PictureFilter) -> str:
    """Between spaces: one text is ten times as quick to fetch as a row for each."""
    query = select(func.aggregate_strings(cast(books.c.number, String), " "))
    return connection.scalar(query.where(*of_public_books(connection, among, wanted))) or ""


def embedding_of(connection: Connection, picture_id: int) -> Embedding | None:
    row = connection.execute(select(*pictures.c["embedded_by", "embedding"]).filter_by(id=picture_id)).first()
    return Embedding(*row) if row and row.embedding else None


def sketches_of(connection: Connection, picture_ids: Collection[int]) -> dict[int, bytes]:
    query = select(*pictures.c["id", "sketch"]).where(pictures.c.id.in_(picture_ids))
    return {picture_id: sketch or b"" for picture_id, sketch in connection.execute(query)}
