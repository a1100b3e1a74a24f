"""The review queue: covers that no librarian has fixed, the least certain first."""

from flask import Blueprint, render_template, request
from flask_login import current_user

from app.web.current import current_library, number_argument
from app.web.staff.sign_in import signed_in_at
from manuscripts.curation.notices import lapsed_cover, why_hidden
from manuscripts.curation.seen import Seen
from manuscripts.selection.explanation import cover_candidates
from manuscripts.store.books import get_book, get_books
from manuscripts.store.shelf.listing import BookFilter, book_ids, count_books
from manuscripts.store.staff.decisions import decisions_on, latest_pin

CANDIDATES = 8
UNREVIEWED = BookFilter(state="unreviewed")

blueprint = Blueprint("review", __name__)


@blueprint.get("/review")
def review() -> str:
    """`book` comes first if it still waits: it is the one whose pin was undone."""
    skipped = number_argument("skipped") or 0
    with current_library().reading() as connection:
        book = get_book(connection, request.args.get("book", ""))
        if book is None or book.reviewed or not book.cover_kind:
            book = next(iter(get_books(connection, book_ids(connection, UNREVIEWED, "doubt", skipped, 1))), None)
        shown = {
            "waiting": count_books(connection, UNREVIEWED),
            "last_pin": latest_pin(connection, current_user.name, signed_in_at()),
            "candidates": book and cover_candidates(connection, book, CANDIDATES),
            "seen": book and Seen.now(connection, book),
            "lapsed": book and lapsed_cover(connection, book),
            "why_hidden": book and why_hidden(connection, book),
            "decided": book and decisions_on(connection, book.id),
        }
    return render_template("staff/review.html", book=book, skipped=skipped, **shown)
