"""A page: its zoom viewer, and why it was chosen or not."""

from flask import Blueprint, g, render_template

from app.web.current import current_library, number_argument
from manuscripts.library.patrons.books import page_screen

blueprint = Blueprint("pages", __name__)


@blueprint.get("/books/<book_id>/pages/<int:page_id>")
def page(book_id: str, page_id: int) -> str:
    screen = page_screen(current_library(), book_id, page_id)
    opened = next((one for one in screen["pictures"] if one.id == number_argument("picture")), None)
    g.zoom_host = screen["zoom_host"]
    return render_template("page.html", **screen, opened=opened)
