"""The pictures that patrons find: a book's, the wall, and what "more like this" searches."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, func, select

from manuscripts.domain.analysis import Embedding
from manuscripts.domain.books import BookFilter
from manuscripts.domain.pictures import Picture, PictureFilter
from manuscripts.store.database.schema import binary_embeddings, books, listed_pictures, pages, pictures
from manuscripts.store.selections import crop_values, crops_in
from manuscripts.store.shelf.listing import conditions_of
from manuscripts.store.visibility import is_public

listed = listed_pictures.c
PUBLIC_PICTURES = (
    crops_in(listed_pictures, wholly=True)
    .add_columns(listed.picture_id.label("id"), listed.type, pictures.c.score)
    .join(pictures, pictures.c.id == listed.picture_id)
    .join(books, books.c.id == pages.c.book_id)
    .where(is_public())
)


def _public(connection: Connection, *conditions: ColumnElement[bool]) -> list[Picture]:
    rows = connection.execute(PUBLIC_PICTURES.where(*conditions))
    return [Picture(*(*crop_values(row[:-3]), *row[-3:])) for row in rows]


def public_picture(connection: Connection, picture_id: int) -> Picture | None:
    return next(iter(_public(connection, listed.picture_id == picture_id)), None)


def pictures_of(connection: Connection, book_id: str, page_id: int | None = None) -> list[Picture]:
    """Initials too, in reading order."""
    found = _public(connection, listed.book_id == book_id if page_id is None else listed.page_id == page_id)
    return sorted(found, key=lambda picture: picture.reading_order)


def _conditions(connection: Connection, among: BookFilter, wanted: PictureFilter) -> list[ColumnElement[bool]]:
    """Open rights are asked of the picture, not of its whole book."""
    of_books = conditions_of(connection, replace(among, open_rights=False))
    return [
        select(books.c.id).where(books.c.id == listed.book_id, is_public(), *of_books).exists(),
        listed.is_initial == wanted.initials,
        *[listed.open_rights] * among.open_rights,
        *[listed.book_id == wanted.book_id] * (wanted.book_id is not None),
    ]


def wall_pictures(
    connection: Connection, among: BookFilter, wanted: PictureFilter, offset: int, limit: int
) -> list[Picture]:
    query = select(listed.picture_id).where(*_conditions(connection, among, wanted))
    ids = list(connection.scalars(query.order_by(listed.place, listed.picture_id).offset(offset).limit(limit)))
    return sorted(_public(connection, listed.picture_id.in_(ids)), key=lambda picture: ids.index(picture.id))


def count_pictures(connection: Connection, among: BookFilter, wanted: PictureFilter) -> int:
    of_books = [is_public(), *conditions_of(connection, replace(among, open_rights=False))]
    of_books += [books.c.id == wanted.book_id] * (wanted.book_id is not None)
    if wanted.initials:
        in_books = listed.book_id.in_(select(books.c.id).where(*of_books))
        query = select(func.count()).where(listed.is_initial, in_books, *[listed.open_rights] * among.open_rights)
    else:
        query = select(func.sum(books.c.open_picture_count if among.open_rights else books.c.picture_count))
        query = query.where(*of_books)
    return connection.scalar(query) or 0


def public_binary_embeddings(connection: Connection) -> Iterable[bytes]:
    return connection.scalars(select(binary_embeddings.c.packed).join(books).where(is_public()))


def embeddings_of(connection: Connection, picture_ids: Collection[int]) -> dict[int, Embedding]:
    query = select(*pictures.c["id", "embedded_by", "embedding"]).where(pictures.c.id.in_(picture_ids))
    return {number: Embedding(model, vector) for number, model, vector in connection.execute(query) if vector}


def public_pictures(connection: Connection, picture_ids: Collection[int]) -> list[Picture]:
    return _public(connection, listed.picture_id.in_(picture_ids))
