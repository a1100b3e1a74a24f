"""A book."""

from flask import Blueprint, abort, render_template

from app.web.current import current_library
from app.web.paging import Pager
from manuscripts.store.books import progress_of, public_book
from manuscripts.store.collections import shelf_collections
from manuscripts.store.pages import terms_of_pages
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.leaves import leaves_of
from manuscripts.store.shelf.pictures import pictures_of
from manuscripts.store.staff.decisions import decisions_on

LEAVES_PER_PAGE = 500

blueprint = Blueprint("books", __name__)


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> str:
    with current_library().reading() as connection:
        found = public_book(connection, book_id) or abort(404)
        leaves = leaves_of(connection, found.id)
        shown = {
            "chosen": chosen_pages(connection, [found.id])[found.id],
            "pictures": pictures_of(connection, found.id),
            "excluded": decisions_on(connection, found.id).excluded,
            "own_terms": terms_of_pages(connection, found.id),
            "progress": progress_of(connection, found.id, public=True),
            "collections": shelf_collections(connection, found.id),
        }
    pager = Pager.requested(len(leaves), LEAVES_PER_PAGE)
    return render_template("book.html", book=found, leaves=leaves, pager=pager, **shown)
