"""IIIF Presentation 3."""

from flask import Blueprint, Response, current_app

from app.web.current import base_url, current_library
from manuscripts.library.patrons.feeds import iiif_collection, iiif_manifest

MEDIA_TYPE = 'application/ld+json;profile="http://iiif.io/api/presentation/3/context.json"'

blueprint = Blueprint("iiif", __name__)


@blueprint.get("/books/<book_id>/manifest.json")
def manifest(book_id: str) -> Response:
    return Response(iiif_manifest(current_library(), book_id, base_url()), content_type=MEDIA_TYPE)


@blueprint.get("/collection.json")
@blueprint.get("/collections/<int:collection_id>/collection.json")
def collection(collection_id: int | None = None) -> Response:
    document = iiif_collection(current_library(), collection_id, current_app.config["SITE_TITLE"], base_url())
    return Response(document, content_type=MEDIA_TYPE)
