from flask import Blueprint, Response, abort, request
from werkzeug.http import generate_etag

from app.web.current import current_library
from cropping.aspect import parse_aspect
from manuscripts.images import DISPLAY_SIDE
from manuscripts.publish.thumbnails import thumbnail
from manuscripts.store.books import public_book
from manuscripts.store.selections import chosen_pages

SMALLEST_SIDE = 16

blueprint = Blueprint("pictures", __name__)


def requested_shape() -> tuple[int, float | None]:
    side = request.args.get("size", 0, type=int) if "size" in request.args else DISPLAY_SIDE
    if not SMALLEST_SIDE <= side <= DISPLAY_SIDE:
        abort(400, f"The size is a whole number from {SMALLEST_SIDE} to {DISPLAY_SIDE}.")
    try:
        return side, parse_aspect(request.args["aspect"]) if "aspect" in request.args else None
    except ValueError as error:
        abort(400, f"Not understood: {error}.")


@blueprint.get("/books/<book_id>/thumbnail.jpg", endpoint="cover")
@blueprint.get("/books/<book_id>/pages/<int:page_id>/crop.jpg")
def crop(book_id: str, page_id: int | None = None) -> Response:
    side, aspect = requested_shape()
    with current_library().reading() as connection:
        book = public_book(connection, book_id) or abort(404)
        pages = chosen_pages(connection, [book.id])[book.id]
        chosen = next((page for page in pages if page_id in (None, page.page_id)), None) or abort(404)
        etag = generate_etag(repr((chosen, side, aspect)).encode())
        if request.if_none_match.contains_weak(etag):
            response = Response(status=304)
        else:
            response = Response(thumbnail(connection, chosen, side, aspect), mimetype="image/jpeg")
    response.set_etag(etag)
    # Always revalidated, so that a new cover shows, and a hidden book goes, at once.
    response.cache_control.no_cache = True
    return response
