"""The shelf and its collections."""

from flask import Blueprint, render_template, request

from app.web.current import current_library, number_argument, one_of_argument, page_number
from manuscripts.domain.books import CONTENT_KINDS, BookFilter
from manuscripts.library.patrons.finding import beside_books
from manuscripts.library.patrons.shelf import collections_screen, shelf_screen

SORTS = {"match": "Best match", "title": "Title", "newest": "Newest", "illustrated": "Most illustrated"}

blueprint = Blueprint("shelf", __name__)


def requested_books() -> tuple[BookFilter, str]:
    """The filter and the order, for the shelf, the wall and the API."""
    words, content = request.args.get("q", "").strip(), one_of_argument("has", list(CONTENT_KINDS))
    wanted = BookFilter(words, number_argument("collection"), None, content, bool(one_of_argument("rights", ["open"])))
    order = one_of_argument("sort", list(SORTS)) or "match"
    return wanted, "title" if order == "match" and not words else order


@blueprint.get("/")
def shelf() -> str:
    wanted, order = requested_books()
    screen = shelf_screen(current_library(), wanted, order, page_number())
    sorts = {name: words for name, words in SORTS.items() if name != "match" or wanted.words}
    pictures = beside_books(current_library(), wanted) if wanted.words and page_number() == 1 else None
    return render_template(
        "shelf.html",
        **screen,
        pictures=pictures,
        wanted=wanted,
        narrowed=wanted != BookFilter(),
        order=order,
        sorts=sorts,
    )


@blueprint.get("/collections")
def collections() -> str:
    return render_template("collections.html", **collections_screen(current_library(), page_number()))
