"""A book."""

from flask import Blueprint, render_template

from app.web.current import base_url, current_library, page_number
from manuscripts.library.patrons.books import book_screen

blueprint = Blueprint("books", __name__)


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> str:
    library = current_library()
    screen = book_screen(library, book_id, page_number(), base_url(), library.settings["record_url"])
    return render_template("book.html", **screen)
