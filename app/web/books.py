from flask import Blueprint, abort, render_template

from app.web.current import current_library
from manuscripts.store.books import progress_of, public_book
from manuscripts.store.selections import chosen_pages

blueprint = Blueprint("books", __name__)


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> str:
    with current_library().reading() as connection:
        found = public_book(connection, book_id) or abort(404)
        chosen, progress = chosen_pages(connection, [found.id])[found.id], progress_of(connection, found.id)
    return render_template("book.html", book=found, chosen=chosen, progress=progress)
