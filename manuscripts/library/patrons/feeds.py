"""The JSON API's records, and IIIF. `base_url` is the site's own address."""

from sqlalchemy import Connection

from manuscripts.curation.shown import shown_crop
from manuscripts.domain.books import BookFilter
from manuscripts.domain.errors import found
from manuscripts.domain.pictures import Picture, PictureFilter
from manuscripts.domain.text import without_markup
from manuscripts.library.paging import Pager, listing_of
from manuscripts.library.patrons.books import public_page
from manuscripts.library.patrons.pictures import SIMILAR_PICTURES, books_of, some_pictures
from manuscripts.library.patrons.shelf import on_shelf
from manuscripts.library.workspace import reads
from manuscripts.publish.api import Record as Record
from manuscripts.publish.api import book_details, book_summary, picture_record
from manuscripts.publish.iiif.collections import collection
from manuscripts.publish.iiif.manifests import manifest
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.search.similar import similar_pictures
from manuscripts.store.books import public_book
from manuscripts.store.collections import list_collections, shelf_collections
from manuscripts.store.shelf.pictures import public_picture

RECORDS_PER_PAGE = 100


@reads
def book_records(
    connection: Connection, wanted: BookFilter, order: str, page: int, base_url: str
) -> tuple[list[Record], Pager]:
    books, chosen, pager = listing_of(connection, on_shelf(wanted), order, page, RECORDS_PER_PAGE)
    return [book_summary(book, chosen[book.id], PublicUrls(base_url)) for book in books], pager


@reads
def one_book_record(connection: Connection, book_id: str, base_url: str) -> Record:
    return book_details(connection, found(public_book(connection, book_id)), PublicUrls(base_url))


def _records(connection: Connection, pictures: list[Picture], base_url: str) -> list[Record]:
    books = books_of(connection, pictures)
    return [picture_record(connection, one, books[one.book_id], PublicUrls(base_url)) for one in pictures]


@reads
def picture_records(
    connection: Connection, among: BookFilter, wanted: PictureFilter, page: int, base_url: str
) -> tuple[list[Record], Pager]:
    pictures, pager = some_pictures(connection, among, wanted, page, RECORDS_PER_PAGE)
    return _records(connection, pictures, base_url), pager


@reads
def one_picture_record(connection: Connection, picture_id: int, base_url: str) -> Record:
    return _records(connection, [found(public_picture(connection, picture_id))], base_url)[0]


@reads
def records_like_page(connection: Connection, book_id: str, page_id: int, base_url: str) -> list[Record]:
    crop = shown_crop(connection, public_page(connection, book_id, page_id)[1])
    return _records(
        connection, similar_pictures(connection, crop.picture_id if crop else None, SIMILAR_PICTURES), base_url
    )


@reads
def records_like_picture(connection: Connection, picture_id: int, base_url: str) -> list[Record]:
    picture = found(public_picture(connection, picture_id))
    return _records(connection, similar_pictures(connection, picture.id, SIMILAR_PICTURES), base_url)


@reads
def collection_records(connection: Connection, base_url: str) -> list[Record]:
    urls = PublicUrls(base_url)
    return [
        {"id": one.id, "label": without_markup(one.label), "book_count": one.books, "iiif_url": urls.collection(one.id)}
        for one in list_collections(connection, on_shelf=True)
    ]


@reads
def iiif_manifest(connection: Connection, book_id: str, base_url: str) -> str:
    book = found(public_book(connection, book_id))
    found(book.cover_kind)
    return manifest(connection, book, PublicUrls(base_url))


@reads
def iiif_collection(connection: Connection, collection_id: int | None, site_title: str, base_url: str) -> str:
    name = site_title if collection_id is None else found(shelf_collections(connection).get(collection_id))
    return collection(connection, collection_id, name, PublicUrls(base_url))
