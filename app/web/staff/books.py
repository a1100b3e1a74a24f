"""Every book and page, hidden or not, with the forms that curate them."""

from flask import Blueprint, abort, render_template, request

from app.web.current import current_library
from app.web.paging import Pager, requested_listing
from app.web.patrons.books import LEAVES_PER_PAGE
from manuscripts.curation.notices import lapsed_cover, missing_hidden_pages, why_hidden, withheld_notices
from manuscripts.curation.seen import Seen
from manuscripts.store.books import get_book, progress_of
from manuscripts.store.failures import list_failures
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.leaves import leaves_of
from manuscripts.store.shelf.listing import BookFilter
from manuscripts.store.staff.decisions import decisions_on, log

BOOKS_PER_PAGE, RECENT_DECISIONS = 50, 10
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
    with current_library().reading() as connection:
        shown = requested_listing(connection, wanted, "title", BOOKS_PER_PAGE)._asdict()
    return render_template("staff/books.html", **shown, filter=wanted, states=STATES)


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> str:
    with current_library().reading() as connection:
        found = get_book(connection, book_id) or abort(404)
        leaves = leaves_of(connection, found.id, public=False)
        shown = {
            "chosen": chosen_pages(connection, [found.id])[found.id],
            "decided": decisions_on(connection, found.id),
            "progress": progress_of(connection, found.id),
            "failures": list_failures(connection, found.id),
            "seen": Seen.now(connection, found),
            "why_hidden": why_hidden(connection, found),
            "withheld": withheld_notices(connection, found),
            "missing": missing_hidden_pages(connection, found),
            "lapsed": lapsed_cover(connection, found),
            "entries": log(connection, found.id, limit=RECENT_DECISIONS),
        }
    pager = Pager.requested(len(leaves), LEAVES_PER_PAGE)
    return render_template("staff/book.html", book=found, leaves=leaves, pager=pager, **shown)
