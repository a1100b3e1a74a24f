"""Images. The staff's blueprint has the same views, and only there do they show what is hidden."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, abort, request
from werkzeug.http import generate_etag

from app.web.current import current_library, number_argument
from cropping.aspect import parse_aspect
from manuscripts.images import DISPLAY_SIDE, SMALLEST_SIDE
from manuscripts.publish.thumbnails import page_image, saliency_overlay, thumbnail
from manuscripts.store.books import get_book, public_book
from manuscripts.store.pages import any_page_of, page_in_book
from manuscripts.store.records import Page, PageCrop
from manuscripts.store.selections import chosen_pages, page_crop
from manuscripts.store.staff.decisions import decisions_on

blueprint = Blueprint("images", __name__)


def _for_staff() -> bool:
    return "staff" in request.blueprints


def _side() -> int:
    side = number_argument("size")
    if side is not None and not SMALLEST_SIDE <= side <= DISPLAY_SIDE:
        abort(400, f"The size is a whole number from {SMALLEST_SIDE} to {DISPLAY_SIDE}.")
    return side or DISPLAY_SIDE


def _aspect() -> float | None:
    try:
        return parse_aspect(request.args["aspect"]) if "aspect" in request.args else None
    except ValueError as error:
        abort(400, f"Not understood: {error}.")


def _jpeg(made_from: object, make: Callable[[], bytes]) -> Response:
    etag = generate_etag(repr(made_from).encode())
    if request.if_none_match.contains_weak(etag):
        response = Response(status=304)
    else:
        response = Response(make() or abort(404), mimetype="image/jpeg")
    response.set_etag(etag)
    if not _for_staff():
        response.access_control_allow_origin = "*"
    return response


def _book_id(connection: Any, book_id: str) -> str:
    return ((get_book if _for_staff() else public_book)(connection, book_id) or abort(404)).id


def _page(connection: Any, book_id: str, page_id: int) -> Page:
    return (any_page_of if _for_staff() else page_in_book)(connection, _book_id(connection, book_id), page_id) or abort(
        404
    )


def _crop(connection: Any, picture: PageCrop | None) -> Response:
    side, aspect, shown = _side(), _aspect(), picture or abort(404)
    return _jpeg((shown.look, side, aspect), lambda: thumbnail(connection, shown, side, aspect))


@blueprint.get("/books/<book_id>/thumbnail.jpg")
def cover(book_id: str) -> Response:
    with current_library().reading() as connection:
        return _crop(connection, next(iter(chosen_pages(connection, [_book_id(connection, book_id)])[book_id]), None))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/crop.jpg")
def crop(book_id: str, page_id: int) -> Response:
    with current_library().reading() as connection:
        analysis = _page(connection, book_id, page_id).analysis or abort(404)
        box = decisions_on(connection, book_id).shown_box(page_id, analysis.crop)
        return _crop(connection, page_crop(connection, page_id, box))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/page.jpg")
def whole(book_id: str, page_id: int) -> Response:
    with current_library().reading() as connection:
        image, side = _page(connection, book_id, page_id).image or abort(404), _side()
        return _jpeg((image.key, side), lambda: page_image(connection, page_id, side))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/saliency.jpg")
def saliency(book_id: str, page_id: int) -> Response:
    with current_library().reading() as connection:
        return _jpeg(_page(connection, book_id, page_id).analysis, lambda: saliency_overlay(connection, page_id))
