"""One picture, and pictures from across the library."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from manuscripts.curation.explaining import explain
from manuscripts.curation.shown import shown_crop
from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.errors import found
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import INITIAL, PageCrop, Picture, PictureFilter
from manuscripts.library.paging import Pager
from manuscripts.library.patrons import Screen
from manuscripts.library.patrons.books import public_page
from manuscripts.library.patrons.shelf import collections_to_offer
from manuscripts.library.workspace import reads
from manuscripts.publish.links import citation, holders_links
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.search.similar import similar_pictures
from manuscripts.store.books import get_books, public_book
from manuscripts.store.pages import get_page
from manuscripts.store.shelf.pictures import count_pictures, pictures_of, public_picture, wall_pictures

PICTURES_PER_PAGE, SIMILAR_PICTURES, NEIGHBOURS_EACH_WAY = 60, 24, 3


def books_of(connection: Connection, pictures: Iterable[PageCrop]) -> dict[str, Book]:
    return {book.id: book for book in get_books(connection, [picture.book_id for picture in pictures])}


def picture_in_context(connection: Connection, picture_id: int) -> tuple[Book, Page, Picture]:
    picture = found(public_picture(connection, picture_id))
    return found(public_book(connection, picture.book_id)), found(get_page(connection, picture.page_id)), picture


def some_pictures(
    connection: Connection, among: BookFilter, wanted: PictureFilter, page: int, size: int
) -> tuple[list[Picture], Pager]:
    if wanted.book_id is not None:
        wanted = replace(wanted, book_id=found(public_book(connection, wanted.book_id)).id)
    pager = Pager(page, size, count_pictures(connection, among, wanted))
    return wall_pictures(connection, among, wanted, pager.offset, pager.size), pager


@reads
def wall_screen(connection: Connection, among: BookFilter, wanted: PictureFilter, page: int) -> Screen:
    collections = collections_to_offer(connection, among)
    pictures, pager = some_pictures(connection, among, wanted, page, PICTURES_PER_PAGE)
    return {
        "pictures": pictures,
        "books": books_of(connection, pictures),
        "within": wanted.book_id and public_book(connection, wanted.book_id),
        "pager": pager,
        "collections": collections,
    }


@reads
def picture_screen(connection: Connection, picture_id: int, base_url: str) -> Screen:
    book, page, picture = picture_in_context(connection, picture_id)
    its_like = [one for one in pictures_of(connection, book.id) if (one.type == INITIAL) == (picture.type == INITIAL)]
    place = its_like.index(picture)
    may_explain = page.analysis is not None and not picture.page_hidden
    return {
        "book": book,
        "picture": picture,
        "place": place + 1,
        "count": len(its_like),
        "before": its_like[max(0, place - NEIGHBOURS_EACH_WAY) : place],
        "after": its_like[place + 1 : place + 1 + NEIGHBOURS_EACH_WAY],
        "citation": citation(book, picture, PublicUrls(base_url).picture(picture.id)),
        "region_url": holders_links(book, page, picture)[0],
        "explanation": may_explain and page.analysis and explain(connection, book, page.id, page.analysis),
    }


def _similar_screen(connection: Connection, book: Book, original: PageCrop) -> Screen:
    pictures = similar_pictures(connection, original.picture_id, SIMILAR_PICTURES)
    return {"book": book, "original": original, "pictures": pictures, "books": books_of(connection, pictures)}


@reads
def like_page_screen(connection: Connection, book_id: str, page_id: int) -> Screen:
    book, page = public_page(connection, book_id, page_id)
    return _similar_screen(connection, book, found(shown_crop(connection, page) if page.analysis else None))


@reads
def like_picture_screen(connection: Connection, picture_id: int) -> Screen:
    book, _, picture = picture_in_context(connection, picture_id)
    return _similar_screen(connection, book, picture)
