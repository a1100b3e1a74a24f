"""Pictures from across the library."""

from flask import Blueprint, abort, render_template

from app.web.current import current_library
from app.web.paging import Pager
from app.web.patrons.shelf import collections_to_offer, requested_books
from manuscripts.selection.similar import similar_pictures
from manuscripts.store.books import get_books, public_book
from manuscripts.store.pages import page_in_book
from manuscripts.store.selections import page_crop
from manuscripts.store.shelf.pictures import count_pictures, wall_pictures
from manuscripts.store.staff.decisions import decisions_on

PICTURES_PER_PAGE, SIMILAR_PICTURES = 60, 24

blueprint = Blueprint("wall", __name__)


@blueprint.get("/pictures")
def wall() -> str:
    wanted, _ = requested_books()
    with current_library().reading() as connection:
        collections = collections_to_offer(connection, wanted)
        pager = Pager.requested(count_pictures(connection, wanted), PICTURES_PER_PAGE)
        pictures = wall_pictures(connection, wanted, pager.offset, pager.size)
        books = {book.id: book for book in get_books(connection, [picture.book_id for picture in pictures])}
    return render_template(
        "wall.html", pictures=pictures, books=books, pager=pager, wanted=wanted, collections=collections
    )


@blueprint.get("/books/<book_id>/pages/<int:page_id>/similar")
def similar(book_id: str, page_id: int) -> str:
    with current_library().reading() as connection:
        book = public_book(connection, book_id) or abort(404)
        page = page_in_book(connection, book.id, page_id) or abort(404)
        box = decisions_on(connection, book.id).shown_box(page_id, (page.analysis or abort(404)).crop)
        original, pictures = page_crop(connection, page_id, box), similar_pictures(connection, page, SIMILAR_PICTURES)
        books = {one.id: one for one in get_books(connection, [picture.book_id for picture in pictures])}
    return render_template("similar.html", book=book, original=original, pictures=pictures, books=books)
