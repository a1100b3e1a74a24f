"""One picture, and two side by side."""

from collections.abc import Iterable

from sqlalchemy import Connection

from manuscripts.curation.explaining import explain
from manuscripts.domain.books import Book
from manuscripts.domain.errors import found
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import INITIAL, PHOTOGRAPH, PageCrop, Picture
from manuscripts.library.patrons import Screen
from manuscripts.library.workspace import reads
from manuscripts.publish.links import citation, holders_links
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.structured_data import picture_data
from manuscripts.selection.sketches import relation_of
from manuscripts.store.books import get_books, public_book
from manuscripts.store.pages import get_page
from manuscripts.store.shelf.embeddings import sketches_of
from manuscripts.store.shelf.pictures import pictures_of, public_picture

NEIGHBOURS_EACH_WAY = 3


def books_of(connection: Connection, pictures: Iterable[PageCrop]) -> dict[str, Book]:
    return {book.id: book for book in get_books(connection, [picture.book_id for picture in pictures])}


def picture_in_context(connection: Connection, picture_id: int) -> tuple[Book, Page, Picture]:
    picture = found(public_picture(connection, picture_id))
    return found(public_book(connection, picture.book_id)), found(get_page(connection, picture.page_id)), picture


@reads
def picture_screen(connection: Connection, picture_id: int, base_url: str) -> Screen:
    book, page, picture = picture_in_context(connection, picture_id)
    its_like = [one for one in pictures_of(connection, book.id) if (one.type == INITIAL) == (picture.type == INITIAL)]
    place = its_like.index(picture)
    may_explain = page.analysis is not None and not picture.page_hidden
    return {
        "book": book,
        "picture": picture,
        "data": picture_data(book, picture, PublicUrls(base_url)),
        "place": place + 1,
        "count": len(its_like),
        "before": its_like[max(0, place - NEIGHBOURS_EACH_WAY) : place],
        "after": its_like[place + 1 : place + 1 + NEIGHBOURS_EACH_WAY],
        "citation": citation(book, picture, PublicUrls(base_url).picture(picture.id)),
        "region_url": holders_links(book, page, picture)[0],
        "explanation": may_explain and page.analysis and explain(connection, book, page.id, page.analysis),
    }


@reads
def comparison_screen(connection: Connection, picture_ids: tuple[int, int]) -> Screen:
    pair = [found(public_picture(connection, one)) for one in picture_ids]
    sketches = sketches_of(connection, picture_ids)
    relation = relation_of(sketches[pair[0].id], sketches[pair[1].id], pair[1].type == PHOTOGRAPH)
    return {"pair": pair, "books": books_of(connection, pair), "relation": relation}
