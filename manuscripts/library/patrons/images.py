"""The site's images. Only a request from staff is answered for what is hidden."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection

from manuscripts.curation.shown import any_picture, shown_crop
from manuscripts.domain.books import Book
from manuscripts.domain.errors import ReadError, found
from manuscripts.domain.limits import DISPLAY_SIDE
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PageCrop
from manuscripts.domain.text import without_markup
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.library.patrons.pictures import picture_in_context
from manuscripts.library.workspace import Workspace, reads
from manuscripts.publish.embedded_terms import with_terms
from manuscripts.publish.thumbnails import page_image, saliency_overlay, thumbnail
from manuscripts.sources.folders import is_unchanged, read_scan
from manuscripts.store.books import get_book, public_book
from manuscripts.store.pages import any_page_of, page_in_book
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.pictures import public_picture

SCAN_SIDE = 5000


@dataclass(frozen=True)
class ImageQuery:
    side: int
    aspect: float | None
    for_staff: bool
    is_cached: Callable[[str], bool]  # whether the browser has the image with this tag


class Jpeg(NamedTuple):
    tag: str
    content: bytes | None  # None if the browser has it


def _jpeg(query: ImageQuery, made_from: object, make: Callable[[], bytes]) -> Jpeg:
    tag = sha256(repr((made_from, query.side, query.aspect)).encode()).hexdigest()[:32]
    return Jpeg(tag, None if query.is_cached(tag) else found(make() or None))


def _book(connection: Connection, query: ImageQuery, book_id: str) -> Book:
    return found((get_book if query.for_staff else public_book)(connection, book_id))


def _page(connection: Connection, query: ImageQuery, book_id: str, page_id: int) -> Page:
    book = _book(connection, query, book_id)
    return found((any_page_of if query.for_staff else page_in_book)(connection, book.id, page_id))


def _cropped(connection: Connection, query: ImageQuery, crop: PageCrop) -> Jpeg:
    return _jpeg(query, crop.look, lambda: thumbnail(connection, crop, query.side, query.aspect))


@reads
def cover_jpeg(connection: Connection, query: ImageQuery, book_id: str) -> Jpeg:
    book = _book(connection, query, book_id)
    return _cropped(connection, query, found(next(iter(chosen_pages(connection, [book.id])[book.id]), None)))


@reads
def crop_jpeg(connection: Connection, query: ImageQuery, book_id: str, page_id: int) -> Jpeg:
    page = _page(connection, query, book_id, page_id)
    return _cropped(connection, query, found(shown_crop(connection, page) if page.analysis else None))


@reads
def page_jpeg(connection: Connection, query: ImageQuery, book_id: str, page_id: int) -> Jpeg:
    image = found(_page(connection, query, book_id, page_id).image)
    return _jpeg(query, image.key, lambda: page_image(connection, page_id, query.side))


@reads
def saliency_jpeg(connection: Connection, query: ImageQuery, book_id: str, page_id: int) -> Jpeg:
    page = _page(connection, query, book_id, page_id)
    return _jpeg(query, page.analysis, lambda: saliency_overlay(connection, page_id))


@reads
def picture_jpeg(connection: Connection, query: ImageQuery, picture_id: int) -> Jpeg:
    picture = (any_picture if query.for_staff else public_picture)(connection, picture_id)
    return _cropped(connection, query, found(picture))


@reads
def picture_download(connection: Connection, picture_id: int) -> tuple[str, bytes]:
    """A file's name, and the picture with its credit and rights inside."""
    book, _, picture = picture_in_context(connection, picture_id)
    words = re.findall(r"\w+", f"{book.shelfmark or without_markup(book.label)[:60]} {picture.name[:30]}")
    name = "-".join([*words[:20], str(picture.id)])
    return f"{name}.jpg", with_terms(thumbnail(connection, picture, DISPLAY_SIDE), book.terms_of(picture))


def scan_jpeg(library: Workspace, query: ImageQuery, book_id: str, page_id: int) -> Jpeg:
    """A folder book's page from its own file, for zooming."""
    image = found(reads(_page)(library, query, book_id, page_id).image)
    file = found(image.file if image.file and is_unchanged(image.file) else None)

    def make() -> bytes:
        try:
            return to_jpeg(read_scan(file, SCAN_SIDE)[0])
        except ReadError:
            return b""

    return _jpeg(query, (image.key, SCAN_SIDE), make)
