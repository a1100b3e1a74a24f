"""Pictures across the library: the wall, and what "more like this" searches."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlalchemy import Connection, func, select

from manuscripts.domain.books import BookFilter
from manuscripts.domain.pictures import PageCrop
from manuscripts.store.database.schema import analyses, books, pictures, sketches
from manuscripts.store.selections import crops_in, page_crops
from manuscripts.store.shelf.listing import conditions_of
from manuscripts.store.visibility import is_public

PICTURES = crops_in(pictures)


def _in_order(connection: Connection, page_ids: list[int]) -> list[PageCrop]:
    found = {
        one.page_id: one for one in page_crops(connection.execute(PICTURES.where(pictures.c.page_id.in_(page_ids))))
    }
    return [found[page_id] for page_id in page_ids if page_id in found]


def wall_pictures(connection: Connection, wanted: BookFilter, offset: int, limit: int) -> list[PageCrop]:
    conditions = conditions_of(connection, replace(wanted, open_rights=False))
    in_wanted_book = select(books.c.id).where(books.c.id == pictures.c.book_id, *conditions).exists()
    query = select(pictures.c.page_id).where(in_wanted_book, *[pictures.c.open_rights] * wanted.open_rights)
    query = query.order_by(pictures.c.place, pictures.c.page_id)
    return _in_order(connection, list(connection.scalars(query.offset(offset).limit(limit))))


def count_pictures(connection: Connection, wanted: BookFilter) -> int:
    count = books.c.open_picture_count if wanted.open_rights else books.c.picture_count
    conditions = conditions_of(connection, replace(wanted, open_rights=False))
    return connection.scalar(select(func.sum(count)).where(*conditions)) or 0


def pictures_of(connection: Connection, book_id: str) -> list[PageCrop]:
    """In reading order."""
    found = page_crops(connection.execute(PICTURES.where(pictures.c.book_id == book_id)))
    return sorted(found, key=lambda picture: picture.index)


def public_binary_embeddings(connection: Connection) -> Iterable[bytes]:
    return connection.scalars(select(sketches.c.sketches).join(books).where(is_public()))


def with_embeddings(connection: Connection, page_ids: Collection[int]) -> list[tuple[PageCrop, bytes]]:
    query = select(analyses.c.page_id, analyses.c.embedding).where(analyses.c.page_id.in_(page_ids))
    embeddings = dict(connection.execute(query).all())
    return [(picture, embeddings[picture.page_id]) for picture in _in_order(connection, list(embeddings))]
