"""Every book and page, hidden or not, with the forms that curate them."""

from flask import Blueprint, abort, render_template, request

from app.web.current import current_library, page_number
from manuscripts.domain.books import BookFilter
from manuscripts.library.staff.curating import books_screen, staff_book_screen

STATES = {
    "": "Every book",
    "hidden": "Hidden",
    "unreviewed": "Not reviewed",
    "unfinished": "Partly scored",
    "withholding": "Withheld in doubt",
}

blueprint = Blueprint("books", __name__)


@blueprint.get("/books")
def books() -> str:
    state = request.args.get("state", "")
    wanted = BookFilter(request.args.get("q", ""), state=state or None) if state in STATES else abort(404)
    screen = books_screen(current_library(), wanted, page_number())
    return render_template("staff/books.html", **screen, filter=wanted, states=STATES)


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> str:
    return render_template("staff/book.html", **staff_book_screen(current_library(), book_id, page_number()))
