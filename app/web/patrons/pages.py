"""A page: its zoom viewer, and why it was chosen or not."""

from flask import Blueprint, abort, g, render_template

from app.web.current import current_library
from cropping.boxes import WHOLE
from manuscripts.publish.links import zoom_service
from manuscripts.selection.explanation import explain
from manuscripts.store.books import public_book
from manuscripts.store.pages import page_in_book
from manuscripts.store.selections import page_crop
from manuscripts.store.shelf.leaves import neighbours
from manuscripts.store.staff.decisions import decisions_on

blueprint = Blueprint("pages", __name__)


@blueprint.get("/books/<book_id>/pages/<int:page_id>")
def page(book_id: str, page_id: int) -> str:
    with current_library().reading() as connection:
        book = public_book(connection, book_id) or abort(404)
        found = page_in_book(connection, book.id, page_id) or abort(404)
        analysis = found.analysis
        box = decisions_on(connection, book.id).shown_box(page_id, analysis.crop) if analysis else WHOLE
        picture = page_crop(connection, page_id, box)
        explanation = analysis and explain(connection, book, page_id, analysis)
        previous, following = neighbours(connection, book.id, found.index or 0)
    info_url = None
    if service := zoom_service(found.image):
        info_url, g.zoom_host = service
    shown = {"picture": picture, "explanation": explanation, "previous": previous, "following": following}
    return render_template("page.html", book=book, page=found, info_url=info_url, **shown)
