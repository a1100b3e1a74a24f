"""Exports to a folder: cover files, and IIIF for any web server to serve."""

from datetime import datetime
from functools import partial

from sqlalchemy import Connection

from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.limits import DISPLAY_SIDE
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.iiif.canvases import holders_image
from manuscripts.publish.iiif.collections import collection
from manuscripts.publish.iiif.manifests import manifest
from manuscripts.publish.links import cover_file
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.thumbnails import page_image, thumbnail
from manuscripts.store.books import each_book
from manuscripts.store.collections import shelf_collections
from manuscripts.store.pages import pages_of
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.leaves import leaves_of
from manuscripts.store.shelf.listing import book_ids

ON_SHELF = BookFilter(state="on shelf")


def _put_cover(
    connection: Connection,
    out: ExportFolder,
    name: str,
    book: Book,
    side: int = DISPLAY_SIDE,
    aspect: float | None = None,
) -> None:
    for cover in chosen_pages(connection, [book.id])[book.id][:1]:
        make = partial(thumbnail, connection, cover, side, aspect)
        out.put_image(name, (cover.look, side, aspect), make, book.terms_of(cover))


def export_covers(
    connection: Connection, out: ExportFolder, side: int, aspect: float | None, changed_since: datetime | None
) -> None:
    """Covers that are already in the folder are kept current whatever their date: one may show a page now hidden."""
    changed = set(book_ids(connection, BookFilter(changed_since=changed_since)))
    for book in each_book(connection, book_ids(connection, ON_SHELF)):
        if book.id in changed or cover_file(book.id) in out.earlier:
            _put_cover(connection, out, cover_file(book.id), book, side, aspect)
    out.finish()


def export_iiif(connection: Connection, out: ExportFolder, base_url: str, title: str) -> None:
    urls, paths = PublicUrls(base_url), PublicUrls()
    for book in each_book(connection, book_ids(connection, ON_SHELF)):
        _put_cover(connection, out, paths.thumbnail(book.id), book)
        stored = {leaf.id for leaf in leaves_of(connection, book.id) if leaf.width}
        for page in pages_of(connection, book.id):
            if page.id in stored and page.image and not holders_image(page):
                make = partial(page_image, connection, page.id)
                out.put_image(paths.page_image(book.id, page.id), page.image.key, make, book.terms_of(page))
        out.put_text(paths.manifest(book.id), manifest(connection, book, urls))
    for collection_id, name in [*shelf_collections(connection).items(), (None, title)]:
        out.put_text(paths.collection(collection_id), collection(connection, collection_id, name, urls))
    out.finish()
