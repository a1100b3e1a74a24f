"""IIIF Presentation 3."""

from flask import Blueprint, Response, current_app

from app.web.current import base_url, current_library
from app.web.documents import kept_document
from manuscripts.library.patrons.feeds import iiif_collection, iiif_manifest, manifest_version, shelf_version

MEDIA_TYPE = 'application/ld+json;profile="http://iiif.io/api/presentation/3/context.json"'

blueprint = Blueprint("iiif", __name__)


@blueprint.get("/books/<book_id>/manifest.json")
def manifest(book_id: str) -> Response:
    library = current_library()
    return kept_document(
        lambda: manifest_version(library, book_id), lambda: iiif_manifest(library, book_id, base_url()), MEDIA_TYPE
    )


@blueprint.get("/collection.json")
@blueprint.get("/collections/<int:collection_id>/collection.json")
def collection(collection_id: int | None = None) -> Response:
    library, title = current_library(), current_app.config["SITE_TITLE"]
    return kept_document(
        lambda: (shelf_version(library), title),
        lambda: iiif_collection(library, collection_id, title, base_url()),
        MEDIA_TYPE,
    )
