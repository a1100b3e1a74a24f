"""The read-only JSON API."""

from dataclasses import replace

from flask import Blueprint, abort, request

from app.web.current import addresses, current_library, this_url
from app.web.paging import requested_listing
from app.web.patrons.shelf import requested_books
from app.web.patrons.wall import SIMILAR_PICTURES
from manuscripts.publish.api import Record, book_details, book_summary, picture_record
from manuscripts.publish.links import parse_moment
from manuscripts.selection.similar import similar_pictures
from manuscripts.store.books import get_books, public_book
from manuscripts.store.collections import list_collections
from manuscripts.store.pages import page_in_book
from manuscripts.text import without_markup

BOOKS_PER_PAGE = 100

blueprint = Blueprint("api", __name__)


@blueprint.get("/books")
def books() -> Record:
    wanted, order = requested_books()
    try:
        since = request.args.get("changed_since")
        wanted = replace(wanted, changed_since=parse_moment(since) if since else None)
    except ValueError as error:
        abort(400, f"{error}.")
    with current_library().reading() as connection:
        (found, chosen, pager), base = requested_listing(connection, wanted, order, BOOKS_PER_PAGE), addresses()
    records = [book_summary(book, chosen[book.id], base) for book in found]
    following = this_url(page=pager.number + 1, _external=True) if pager.number < pager.last else None
    return {"total": pager.total, "next": following, "books": records}


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> Record:
    with current_library().reading() as connection:
        return book_details(connection, public_book(connection, book_id) or abort(404), addresses())


@blueprint.get("/books/<book_id>/pages/<int:page_id>/similar")
def similar(book_id: str, page_id: int) -> Record:
    with current_library().reading() as connection:
        page = page_in_book(connection, (public_book(connection, book_id) or abort(404)).id, page_id) or abort(404)
        pictures = similar_pictures(connection, page, SIMILAR_PICTURES)
        books = {one.id: one for one in get_books(connection, [picture.book_id for picture in pictures])}
    return {"pictures": [picture_record(one, books[one.book_id], addresses()) for one in pictures]}


@blueprint.get("/collections")
def collections() -> Record:
    with current_library().reading() as connection:
        every, base = list_collections(connection, on_shelf=True), addresses()
    records = [
        {"id": one.id, "label": without_markup(one.label), "book_count": one.books, "iiif_url": base.collection(one.id)}
        for one in every
    ]
    return {"collections": records}
