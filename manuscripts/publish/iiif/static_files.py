"""IIIF in a folder, for any web server to serve."""

from functools import partial

from sqlalchemy import Connection

from manuscripts.publish.cover_files import put_cover
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.iiif.canvases import holders_image
from manuscripts.publish.iiif.collections import collection, collections_with
from manuscripts.publish.iiif.manifests import manifest
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.scope import Scope
from manuscripts.publish.thumbnails import page_image
from manuscripts.store.pages import pages_of
from manuscripts.store.shelf.leaves import leaves_of


def export_iiif(connection: Connection, out: ExportFolder, scope: Scope, base_url: str, title: str) -> None:
    urls, paths, written = PublicUrls(base_url), PublicUrls(), set()
    for book in scope.books(connection, "on shelf", lambda book: out.holds(paths.book(book.id))):
        written.add(book.id)
        put_cover(connection, out, paths.thumbnail(book.id), book)
        stored = {leaf.id for leaf in leaves_of(connection, book.id) if leaf.width}
        for page in pages_of(connection, book.id):
            if page.id in stored and page.image and not holders_image(page):
                make = partial(page_image, connection, page.id)
                out.put_image(paths.page_image(book.id, page.id), page.image.key, make, book.terms_of(page))
        out.put_text(paths.manifest(book.id), manifest(connection, book, urls))
    for collection_id, name in [*collections_with(connection, written).items(), (None, title)]:
        out.put_text(paths.collection(collection_id), collection(connection, collection_id, name, urls, written))
    out.finish()
