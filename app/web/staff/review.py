"""The review queue: covers that no librarian has fixed, the least certain first."""

from flask import Blueprint, render_template

from app.web.current import current_library, number_argument
from manuscripts.selection.explanation import cover_candidates
from manuscripts.store.books import get_books
from manuscripts.store.shelf.listing import BookFilter, book_ids, count_books

CANDIDATES = 8
UNREVIEWED = BookFilter(state="unreviewed")

blueprint = Blueprint("review", __name__)


@blueprint.get("/review")
def review() -> str:
    skipped = number_argument("skipped") or 0
    with current_library().reading() as connection:
        waiting = count_books(connection, UNREVIEWED)
        book = next(iter(get_books(connection, book_ids(connection, UNREVIEWED, "doubt", skipped, 1))), None)
        candidates = cover_candidates(connection, book, CANDIDATES) if book else []
    return render_template("staff/review.html", book=book, candidates=candidates, waiting=waiting, skipped=skipped)
