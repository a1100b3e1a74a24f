"""The pictures that patrons find: a book's, and the wall."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, false, func, select

from manuscripts.domain.books import BookFilter
from manuscripts.domain.pictures import PICTURE, Picture, PictureFilter
from manuscripts.store.database.schema import books, listed_pictures, pages, pictures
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


def of_public_books(connection: Connection, among: BookFilter, wanted: PictureFilter) -> list[ColumnElement[bool]]:
    """Open rights are asked of the picture, not of its whole book."""
    conditions = [is_public(), *conditions_of(connection, replace(among, open_rights=False))]
    conditions += [books.c.id != wanted.not_book_id] * (wanted.not_book_id is not None)
    return conditions + [books.c.id == wanted.book_id] * (wanted.book_id is not None)


def _of_pictures(among: BookFilter, wanted: PictureFilter) -> list[ColumnElement[bool]]:
    of_type = listed.is_initial == false() if wanted.type in (None, PICTURE) else listed.type == wanted.type
    return [of_type, *[listed.open_rights] * among.open_rights]


def wall_pictures(
    connection: Connection, among: BookFilter, wanted: PictureFilter, offset: int, limit: int
) -> list[Picture]:
    in_a_book = select(books.c.id).where(books.c.id == listed.book_id, *of_public_books(connection, among, wanted))
    query = select(listed.picture_id).where(in_a_book.exists(), *_of_pictures(among, wanted))
    query = query.where(*[listed.book_id == wanted.book_id] * (wanted.book_id is not None))
    query = query.order_by(listed.place, listed.picture_id).offset(offset).limit(limit)
    return public_pictures(connection, list(connection.scalars(query)))


def count_pictures(connection: Connection, among: BookFilter, wanted: PictureFilter) -> int:
    of_books = of_public_books(connection, among, wanted)
    if wanted.type in (None, PICTURE):
        query = select(func.sum(books.c.open_picture_count if among.open_rights else books.c.picture_count))
        return connection.scalar(query.where(*of_books)) or 0
    in_books = listed.book_id.in_(select(books.c.id).where(*of_books))
    return connection.scalar(select(func.count()).where(in_books, *_of_pictures(among, wanted))) or 0


def public_pictures(connection: Connection, picture_ids: Sequence[int]) -> list[Picture]:
    """In the order given."""
    found = {picture.id: picture for picture in _public(connection, listed.picture_id.in_(picture_ids))}
    return [found[picture_id] for picture_id in picture_ids if picture_id in found]
