"""Pictures from across the library."""

from flask import Blueprint, render_template

from app.web.current import current_library, page_number
from app.web.patrons.shelf import requested_books
from manuscripts.library.patrons.pictures import similar_screen, wall_screen

blueprint = Blueprint("wall", __name__)


@blueprint.get("/pictures")
def wall() -> str:
    wanted, _ = requested_books()
    return render_template("wall.html", **wall_screen(current_library(), wanted, page_number()), wanted=wanted)


@blueprint.get("/books/<book_id>/pages/<int:page_id>/similar")
def similar(book_id: str, page_id: int) -> str:
    return render_template("similar.html", **similar_screen(current_library(), book_id, page_id))
