"""Pictures from across the library: by words, by subject and by likeness."""

from dataclasses import replace

from flask import Blueprint, abort, g, render_template, request

from app.web.current import current_library, one_of_argument, page_number
from app.web.patrons.shelf import requested_books
from cropping.boxes import Box
from manuscripts.domain.limits import UPLOAD_BYTES
from manuscripts.domain.pictures import PICTURE_TYPES, PictureFilter
from manuscripts.library.patrons import likeness
from manuscripts.library.patrons.finding import PictureQuery, subjects_screen, wall_screen

EDGES = {"left": "30", "top": "30", "right": "70", "bottom": "60"}  # in per cent, before a patron has drawn any
FORM_OVERHEAD = 10_000

blueprint = Blueprint("finding", __name__)


def requested_pictures() -> PictureQuery:
    among, given = requested_books()[0], request.args
    wanted = PictureFilter(given.get("book") or None, one_of_argument("type", PICTURE_TYPES))
    books, others = replace(among, words=given.get("book_words", "")), one_of_argument("other_books", ["1"])
    return PictureQuery(books, wanted, among.words, given.get("subject"), bool(others))


def uploaded_image() -> bytes:
    request.max_content_length = UPLOAD_BYTES + FORM_OVERHEAD
    file = request.files.get("image")
    content: bytes = file.read() if file else b""
    return content or abort(400, "Choose an image, and send it as the form's field “image”.")


@blueprint.get("/pictures")
def wall() -> str:
    query = requested_pictures()
    screen = wall_screen(current_library(), query, page_number())
    return render_template("wall.html", **screen, query=query, wanted=query.among, types=PICTURE_TYPES)


@blueprint.get("/subjects")
def subjects() -> str:
    among = requested_pictures().among
    return render_template("subjects.html", **subjects_screen(current_library(), among), wanted=among)


def _similar(original: likeness.Original) -> str:
    query = requested_pictures()
    return render_template("similar.html", **likeness.similar_screen(current_library(), original, query), query=query)


@blueprint.get("/pictures/<int:picture_id>/similar")
def like_picture(picture_id: int) -> str:
    return _similar(likeness.picture_with_id(picture_id))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/similar")
def like_page(book_id: str, page_id: int) -> str:
    return _similar(likeness.picture_of_page(book_id, page_id))


@blueprint.route("/pictures/by-image", methods=["GET", "POST"])
def by_image() -> str:
    g.inline_images = sent = request.method == "POST"
    screen = likeness.upload_screen(current_library(), uploaded_image(), requested_pictures()) if sent else {}
    return render_template("by_image.html", **screen, megabytes=UPLOAD_BYTES // 10**6)


@blueprint.get("/books/<book_id>/pages/<int:page_id>/region")
def by_region(book_id: str, page_id: int) -> str:
    values = {edge: request.args.get(edge, default) for edge, default in EDGES.items()}
    try:
        box = Box(*(float(value) / 100 for value in values.values())) if "left" in request.args else None
    except ValueError:
        abort(400, "The region's left, top, right and bottom are numbers from 0 to 100.")
    screen = likeness.region_screen(current_library(), book_id, page_id, box, requested_pictures())
    return render_template("region.html", **screen, values=values)
