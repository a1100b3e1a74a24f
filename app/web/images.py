"""Images. The staff's blueprint has the same views, and only there do they show what is hidden."""

from flask import Blueprint, Response, abort, request

from app.web.current import current_library, number_argument
from cropping.aspect import parse_aspect
from manuscripts.domain.limits import DISPLAY_SIDE, SMALLEST_SIDE
from manuscripts.library.patrons.images import (
    ImageQuery,
    Jpeg,
    cover_jpeg,
    crop_jpeg,
    page_jpeg,
    picture_jpeg,
    saliency_jpeg,
    scan_jpeg,
)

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


def _query() -> ImageQuery:
    return ImageQuery(_side(), _aspect(), _for_staff(), request.if_none_match.contains_weak)


def _answer(jpeg: Jpeg) -> Response:
    response = Response(jpeg.content, mimetype="image/jpeg") if jpeg.content else Response(status=304)
    response.set_etag(jpeg.tag)
    if not _for_staff():
        response.access_control_allow_origin = "*"
    return response


@blueprint.get("/books/<book_id>/thumbnail.jpg")
def cover(book_id: str) -> Response:
    return _answer(cover_jpeg(current_library(), _query(), book_id))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/crop.jpg")
def crop(book_id: str, page_id: int) -> Response:
    return _answer(crop_jpeg(current_library(), _query(), book_id, page_id))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/page.jpg")
def whole(book_id: str, page_id: int) -> Response:
    return _answer(page_jpeg(current_library(), _query(), book_id, page_id))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/saliency.jpg")
def saliency(book_id: str, page_id: int) -> Response:
    return _answer(saliency_jpeg(current_library(), _query(), book_id, page_id))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/scan.jpg")
def scan(book_id: str, page_id: int) -> Response:
    return _answer(scan_jpeg(current_library(), _query(), book_id, page_id))


@blueprint.get("/pictures/<int:picture_id>/image.jpg")
def picture(picture_id: int) -> Response:
    return _answer(picture_jpeg(current_library(), _query(), picture_id))
