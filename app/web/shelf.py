import math

from flask import Blueprint, abort, render_template, request

from app.web.current import current_library
from manuscripts.store.books import BookFilter, book_ids, count_books, get_books
from manuscripts.store.selections import chosen_pages

BOOKS_PER_PAGE = 48

blueprint = Blueprint("shelf", __name__)


@blueprint.get("/")
def shelf() -> str:
    wanted = BookFilter(request.args.get("q", "").strip(), on_shelf=True)
    page = request.args.get("page", 1, type=int)
    with current_library().reading() as connection:
        total = count_books(connection, wanted)
        last_page = max(1, math.ceil(total / BOOKS_PER_PAGE))
        if not 1 <= page <= last_page:
            abort(404)
        ids = book_ids(connection, wanted, (page - 1) * BOOKS_PER_PAGE, BOOKS_PER_PAGE)
        books, chosen = get_books(connection, ids), chosen_pages(connection, ids)
    return render_template(
        "shelf.html", books=books, chosen=chosen, total=total, query=wanted.words, page=page, last_page=last_page
    )
