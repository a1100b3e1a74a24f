"""IIIF Presentation 3."""

from flask import Blueprint, Response, abort, current_app

from app.web.current import addresses, current_library
from manuscripts.publish.iiif import collections, manifests
from manuscripts.store.books import public_book
from manuscripts.store.collections import shelf_collections

MEDIA_TYPE = 'application/ld+json;profile="http://iiif.io/api/presentation/3/context.json"'

blueprint = Blueprint("iiif", __name__)


@blueprint.get("/books/<book_id>/manifest.json")
def manifest(book_id: str) -> Response:
    with current_library().reading() as connection:
        book = public_book(connection, book_id)
        if not (book and book.cover_kind):
            abort(404)
        return Response(manifests.manifest(connection, book, addresses()), content_type=MEDIA_TYPE)


@blueprint.get("/collection.json")
@blueprint.get("/collections/<int:collection_id>/collection.json")
def collection(collection_id: int | None = None) -> Response:
    with current_library().reading() as connection:
        name = current_app.config["SITE_TITLE"]
        if collection_id is not None:
            name = shelf_collections(connection).get(collection_id) or abort(404)
        return Response(collections.collection(connection, collection_id, name, addresses()), content_type=MEDIA_TYPE)
