"""The site's images. Only a request from staff is answered for what is hidden."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection

from manuscripts.curation.shown import shown_crop
from manuscripts.domain.books import Book
from manuscripts.domain.errors import found
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PageCrop
from manuscripts.library.workspace import reads
from manuscripts.publish.thumbnails import page_image, saliency_overlay, thumbnail
from manuscripts.store.books import get_book, public_book
from manuscripts.store.pages import any_page_of, page_in_book
from manuscripts.store.selections import chosen_pages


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
