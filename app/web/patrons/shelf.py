"""The shelf and its collections."""

from typing import Any

from flask import Blueprint, abort, render_template, request

from app.web.current import current_library, number_argument
from app.web.paging import Pager, requested_listing
from manuscripts.store.books import get_books
from manuscripts.store.collections import list_collections, shelf_collections
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.listing import CONTENTS, BookFilter, book_ids

BOOKS_PER_PAGE, COLLECTIONS_PER_PAGE = 40, 24
SORTS = {"match": "Best match", "title": "Title", "newest": "Newest", "illustrated": "Most illustrated"}

blueprint = Blueprint("shelf", __name__)


def _one_of(name: str, choices: list[str]) -> str | None:
    value = request.args.get(name) or None
    return value if value in (None, *choices) else abort(400, f"“{name}” is one of: {', '.join(choices)}.")


def requested_books() -> tuple[BookFilter, str]:
    """The filter and the order, for the shelf, the wall and the API."""
    words, content = request.args.get("q", "").strip(), _one_of("has", list(CONTENTS))
    wanted = BookFilter(words, number_argument("collection"), "on shelf", content, bool(_one_of("rights", ["open"])))
    order = _one_of("sort", list(SORTS)) or "match"
    return wanted, "title" if order == "match" and not words else order


def collections_to_offer(connection: Any, wanted: BookFilter) -> dict[int, str]:
    """For the filter. Asking for one that patrons cannot see is asking for nothing that exists."""
    collections = shelf_collections(connection)
    return collections if wanted.collection in (None, *collections) else abort(404)


@blueprint.get("/")
def shelf() -> str:
    wanted, order = requested_books()
    with current_library().reading() as connection:
        collections = collections_to_offer(connection, wanted)
        shown = requested_listing(connection, wanted, order, BOOKS_PER_PAGE)._asdict()
    sorts = {name: words for name, words in SORTS.items() if name != "match" or wanted.words}
    narrowed = wanted != BookFilter(state="on shelf")
    return render_template(
        "shelf.html",
        **shown,
        wanted=wanted,
        narrowed=narrowed,
        order=order,
        sorts=sorts,
        collections=collections,
    )


@blueprint.get("/collections")
def collections() -> str:
    with current_library().reading() as connection:
        every, shown = list_collections(connection, on_shelf=True), []
        pager = Pager.requested(len(every), COLLECTIONS_PER_PAGE)
        for collection in every[pager.offset : pager.offset + pager.size]:
            wanted = BookFilter(collection=collection.id, state="on shelf")
            ids = book_ids(connection, wanted, "illustrated", limit=5)
            chosen = chosen_pages(connection, ids)
            shown.append(
                (collection, [(book, cover) for book in get_books(connection, ids) for cover in chosen[book.id][:1]])
            )
    return render_template("collections.html", collections=shown, pager=pager)
