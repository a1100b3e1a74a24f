"""Every public picture as a file, with a CSV that says where each comes from and on what terms."""

from functools import partial

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.domain.pictures import INITIAL, Picture
from manuscripts.domain.text import without_markup
from manuscripts.publish.api import Record, picture_record
from manuscripts.publish.csv_export import csv_line
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.scope import Scope
from manuscripts.publish.thumbnails import thumbnail
from manuscripts.publish.versions import book_version
from manuscripts.store.books import each_book
from manuscripts.store.display_crops import box_text
from manuscripts.store.shelf.pictures import pictures_of

TABLE_FILE = "pictures.csv"
PICTURE_COLUMNS = (
    "id",
    "file",
    "book_id",
    "book",
    "shelfmark",
    "record_id",
    "page",
    "folio",
    "box",
    "rotation",
    "type",
    "score",
    "alt_text",
    "region_url",
    "on_canvas",
    "credit",
    "rights",
    "licence",
    "url",
)


def _file_of(picture: Picture) -> str:
    return f"{picture.book_id}/{picture.id}.jpg"


def _row(connection: Connection, book: Book, picture: Picture, base_url: str | None) -> Record:
    record = picture_record(connection, picture, book, PublicUrls(base_url or ""))
    return record | {
        "file": _file_of(picture),
        "book": without_markup(book.label),
        "shelfmark": book.shelfmark,
        "record_id": book.record_id,
        "page": picture.index + 1,
        "folio": record["label"],
        "box": box_text(picture.box),
        "url": base_url and record["url"],
    }


def export_pictures(
    connection: Connection, out: ExportFolder, scope: Scope, side: int, base_url: str | None, initials: bool
) -> None:
    def wanted(book: Book) -> list[Picture]:
        return [picture for picture in pictures_of(connection, book.id) if initials or picture.type != INITIAL]

    def put_images(book: Book) -> None:
        for picture in wanted(book):
            make = partial(thumbnail, connection, picture, side)
            out.put_image(_file_of(picture), (picture.look, side), make, book.terms_of(picture))

    def put_table() -> None:
        rows = (
            _row(connection, book, one, base_url)
            for book in each_book(connection, list(versions))
            for one in wanted(book)
        )
        lines = (csv_line(map(row.get, PICTURE_COLUMNS)) for row in rows)
        out.put_text(TABLE_FILE, "".join([",".join(PICTURE_COLUMNS) + "\r\n", *lines]))

    versions = {}
    for book in scope.books(connection, "public", lambda book: out.holds(book.id)):
        if initials or book.picture_count:
            versions[book.id] = book_version(book)
            out.put_group(book.id, (versions[book.id], side, initials), partial(put_images, book))
    out.put_group(TABLE_FILE, (versions, base_url, initials), put_table)
    out.finish()
