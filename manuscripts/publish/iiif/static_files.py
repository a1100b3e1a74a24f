"""IIIF in a folder, for any web server to serve."""

from functools import partial

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.publish.cover_files import put_cover
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.iiif.canvases import holders_image
from manuscripts.publish.iiif.collections import collection, collections_with
from manuscripts.publish.iiif.manifests import manifest
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.scope import Scope
from manuscripts.publish.thumbnails import page_image
from manuscripts.publish.versions import book_version, shelf_version
from manuscripts.store.pages import pages_of
from manuscripts.store.shelf.leaves import leaves_of

PATHS = PublicUrls()


def _put_book(connection: Connection, out: ExportFolder, book: Book, urls: PublicUrls) -> None:
    put_cover(connection, out, PATHS.thumbnail(book.id), book)
    stored = {leaf.id for leaf in leaves_of(connection, book.id) if leaf.width}
    for page in pages_of(connection, book.id):
        if page.id in stored and page.image and not holders_image(page):
            make = partial(page_image, connection, page.id)
            out.put_image(PATHS.page_image(book.id, page.id), page.image.key, make, book.terms_of(page))
    out.put_text(PATHS.manifest(book.id), manifest(connection, book, urls))


def export_iiif(connection: Connection, out: ExportFolder, scope: Scope, base_url: str, title: str) -> None:
    urls, written = PublicUrls(base_url), set[str]()

    def put_collections() -> None:
        for number, name in [*collections_with(connection, written).items(), (None, title)]:
            out.put_text(PATHS.collection(number), collection(connection, number, name, urls, written))

    for book in scope.books(connection, "on shelf", lambda book: out.holds(PATHS.book(book.id))):
        written.add(book.id)
        out.put_group(book.id, (book_version(book), base_url), partial(_put_book, connection, out, book, urls))
    out.put_group("collections", (shelf_version(connection), sorted(written), base_url, title), put_collections)
    out.finish()
