"""The JSON API's records, and IIIF. `base_url` is the site's own address."""

from sqlalchemy import Connection

from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.errors import found
from manuscripts.domain.pictures import Matches, PictureMatch
from manuscripts.domain.text import without_markup
from manuscripts.library.paging import Pager, listing_of
from manuscripts.library.patrons.finding import PictureQuery, some_pictures
from manuscripts.library.patrons.likeness import Original, like_crop, upload_screen
from manuscripts.library.patrons.pictures import books_of
from manuscripts.library.patrons.shelf import on_shelf
from manuscripts.library.searching import meaning_of
from manuscripts.library.workspace import Workspace, reads
from manuscripts.publish import versions
from manuscripts.publish.api import Record as Record
from manuscripts.publish.api import book_details, book_summary, picture_record
from manuscripts.publish.iiif.collections import collection
from manuscripts.publish.iiif.manifests import manifest
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.store.books import public_book
from manuscripts.store.collections import list_collections, shelf_collections
from manuscripts.store.shelf.listing import withdrawn_since
from manuscripts.store.shelf.pictures import public_picture

RECORDS_PER_PAGE = 100


@reads
def book_records(
    connection: Connection, wanted: BookFilter, order: str, page: int, base_url: str
) -> tuple[Record, Pager]:
    books, chosen, pager = listing_of(connection, on_shelf(wanted), order, page, RECORDS_PER_PAGE)
    records: Record = {"books": [book_summary(book, chosen[book.id], PublicUrls(base_url)) for book in books]}
    if wanted.changed_since:
        records["withdrawn"] = withdrawn_since(connection, wanted.changed_since) if page == 1 else []
    return records, pager


@reads
def one_book_record(connection: Connection, book_id: str, base_url: str) -> Record:
    return book_details(connection, found(public_book(connection, book_id)), PublicUrls(base_url))


def match_records(connection: Connection, matches: Matches, base_url: str) -> dict[str, list[Record]]:
    books = books_of(connection, [one.picture for one in matches.best + matches.weaker])

    def record(match: PictureMatch) -> Record:
        picture = picture_record(connection, match.picture, books[match.picture.book_id], PublicUrls(base_url))
        return picture | {"score": match.score, "relation": match.relation}

    return {"pictures": list(map(record, matches.best)), "weaker": list(map(record, matches.weaker))}


def picture_records(
    library: Workspace, query: PictureQuery, page: int, base_url: str
) -> tuple[dict[str, list[Record]], Pager]:
    meaning = meaning_of(library, query.words) if query.words else None
    with library.catalogue().reading() as connection:
        matches, pager = some_pictures(library, connection, query, meaning, page, RECORDS_PER_PAGE)
        return match_records(connection, matches, base_url), pager


@reads
def one_picture_record(connection: Connection, picture_id: int, base_url: str) -> Record:
    picture = found(public_picture(connection, picture_id))
    return picture_record(connection, picture, found(public_book(connection, picture.book_id)), PublicUrls(base_url))


def similar_records(library: Workspace, original: Original, query: PictureQuery, base_url: str) -> Record:
    with library.catalogue().reading() as connection:
        return match_records(connection, like_crop(library, connection, original(connection), query), base_url)


def upload_records(library: Workspace, upload: bytes, query: PictureQuery, base_url: str) -> Record:
    return reads(match_records)(library, upload_screen(library, upload, query)["matches"], base_url)


@reads
def collection_records(connection: Connection, base_url: str) -> list[Record]:
    urls = PublicUrls(base_url)
    return [
        {
            "id": one.id,
            "label": without_markup(one.label),
            "summary": one.summary and without_markup(one.summary),
            "book_count": one.books,
            "iiif_url": urls.collection(one.id),
        }
        for one in list_collections(connection, on_shelf=True)
    ]


def _with_manifest(connection: Connection, book_id: str) -> Book:
    book = found(public_book(connection, book_id))
    return found(book if book.cover_kind else None)


@reads
def manifest_version(connection: Connection, book_id: str) -> str:
    return versions.book_version(_with_manifest(connection, book_id))


@reads
def iiif_manifest(connection: Connection, book_id: str, base_url: str) -> str:
    return manifest(connection, _with_manifest(connection, book_id), PublicUrls(base_url))


shelf_version = reads(versions.shelf_version)


@reads
def iiif_collection(connection: Connection, collection_id: int | None, site_title: str, base_url: str) -> str:
    name = site_title if collection_id is None else found(shelf_collections(connection).get(collection_id))
    return collection(connection, collection_id, name, PublicUrls(base_url))
