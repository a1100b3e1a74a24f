"""A book."""

from flask import Blueprint, render_template

from app.web.current import current_library, page_number
from manuscripts.library.patrons.books import book_screen

blueprint = Blueprint("books", __name__)


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> str:
    return render_template("book.html", **book_screen(current_library(), book_id, page_number()))
