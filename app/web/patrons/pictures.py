"""A picture, and pictures from across the library."""

import io

from flask import Blueprint, Response, render_template, request, send_file

from app.web.current import base_url, current_library, one_of_argument, page_number
from app.web.patrons.shelf import requested_books
from manuscripts.domain.pictures import INITIAL, PICTURE, PictureFilter
from manuscripts.library.patrons.images import picture_download
from manuscripts.library.patrons.pictures import like_page_screen, like_picture_screen, picture_screen, wall_screen

blueprint = Blueprint("pictures", __name__)


def requested_pictures() -> PictureFilter:
    return PictureFilter(request.args.get("book") or None, one_of_argument("type", [PICTURE, INITIAL]) == INITIAL)


@blueprint.get("/pictures")
def wall() -> str:
    (among, _), sought = requested_books(), requested_pictures()
    screen = wall_screen(current_library(), among, sought, page_number())
    return render_template("wall.html", **screen, wanted=among, sought=sought)


@blueprint.get("/pictures/<int:picture_id>")
def picture(picture_id: int) -> str:
    return render_template("picture.html", **picture_screen(current_library(), picture_id, base_url()))


@blueprint.get("/pictures/<int:picture_id>/download.jpg")
def download(picture_id: int) -> Response:
    name, jpeg = picture_download(current_library(), picture_id)
    return send_file(io.BytesIO(jpeg), "image/jpeg", as_attachment=True, download_name=name)


@blueprint.get("/pictures/<int:picture_id>/similar")
def like_picture(picture_id: int) -> str:
    return render_template("similar.html", **like_picture_screen(current_library(), picture_id))


@blueprint.get("/books/<book_id>/pages/<int:page_id>/similar")
def like_page(book_id: str, page_id: int) -> str:
    return render_template("similar.html", **like_page_screen(current_library(), book_id, page_id))
