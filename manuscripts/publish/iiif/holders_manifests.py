"""A holder's own manifest, unchanged but for its thumbnail and where it starts."""

import json
from functools import partial

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.domain.pictures import PageCrop
from manuscripts.domain.provenance.credentials import Redaction
from manuscripts.iiif.documents import canvases_in, parse_json
from manuscripts.iiif.values import Node, id_of, walk
from manuscripts.publish.cover_files import put_cover
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.links import image_region_url
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.scope import Scope
from manuscripts.publish.versions import book_version
from manuscripts.store.pages import get_page
from manuscripts.store.readings.sources import latest_manifest, manifest_read_at
from manuscripts.store.selections import chosen_pages


def _holds_a_secret(document: Node, book: Book) -> bool:
    redaction = Redaction(book.secrets)
    values = (value for node, _ in walk(document) for value in (node.values() if isinstance(node, dict) else node))
    return any(isinstance(value, str) and redaction.text(value) != value for value in values)


def _with_cover(document: Node, cover: PageCrop, thumbnail: str) -> Node:
    sequence, canvases = canvases_in(document)
    start = id_of(canvases[cover.index])
    if "sequences" in document:
        sequence |= {"startCanvas": start} if start else {}
        return document | {"thumbnail": {"@id": thumbnail, "@type": "dctypes:Image", "format": "image/jpeg"}}
    image = {"id": thumbnail, "type": "Image", "format": "image/jpeg"}
    return document | {"thumbnail": [image]} | ({"start": {"id": start, "type": "Canvas"}} if start else {})


def _put(connection: Connection, out: ExportFolder, book: Book, base_url: str | None) -> str | None:
    """Why it could not be, if so."""
    paths, [cover, *_] = PublicUrls(), chosen_pages(connection, [book.id])[book.id]
    page, raw = get_page(connection, cover.page_id), latest_manifest(connection, book.id)
    if page is None or not page.is_remote:
        return None
    if book.hides_pages:
        return "its manifest would show a page that is hidden here"
    if raw is None or len(canvases_in(document := parse_json(raw.body))[1]) != book.page_count:
        return "its manifest is not stored; `frontispiece sync` reads it"
    if _holds_a_secret(document, book):
        return "its manifest holds a password or a key"
    if base_url:
        put_cover(connection, out, paths.thumbnail(book.id), book)
    thumbnail = (
        PublicUrls(base_url).thumbnail(book.id) if base_url else image_region_url(page, cover.box, cover.rotation)
    )
    if thumbnail is None:
        return "its holder's server does not cut the cover; give --base-url, and the export will hold it"
    text = json.dumps(_with_cover(document, cover, thumbnail), ensure_ascii=False, indent=2)
    out.put(paths.manifest(book.id), text, lambda: text.encode("utf-8", "backslashreplace"))
    return None


def export_manifests(connection: Connection, out: ExportFolder, scope: Scope, base_url: str | None) -> None:
    """A book from files has none."""

    def put(book: Book) -> None:
        if why := _put(connection, out, book, base_url):
            out.left_out[book.id] = why

    for book in scope.books(connection, "on shelf", lambda book: out.holds(PublicUrls().book(book.id))):
        made_from = book_version(book), manifest_read_at(connection, book.id), base_url
        out.put_group(book.id, made_from, partial(put, book))
    out.finish()
