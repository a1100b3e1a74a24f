"""A picture, and two side by side."""

import io

from flask import Blueprint, Response, render_template, send_file

from app.web.current import base_url, current_library
from manuscripts.library.patrons.images import picture_download
from manuscripts.library.patrons.pictures import comparison_screen, picture_screen

blueprint = Blueprint("pictures", __name__)


@blueprint.get("/pictures/<int:picture_id>")
def picture(picture_id: int) -> str:
    return render_template("picture.html", **picture_screen(current_library(), picture_id, base_url()))


@blueprint.get("/pictures/<int:picture_id>/download.jpg")
def download(picture_id: int) -> Response:
    name, jpeg = picture_download(current_library(), picture_id)
    return send_file(io.BytesIO(jpeg), "image/jpeg", as_attachment=True, download_name=name)


@blueprint.get("/pictures/<int:picture_id>/beside/<int:other_id>")
def beside(picture_id: int, other_id: int) -> str:
    return render_template("comparison.html", **comparison_screen(current_library(), (picture_id, other_id)))
