"""The read-only JSON API."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, request

from app.web.current import base_url, current_library, page_number, this_url
from app.web.patrons.finding import requested_pictures, uploaded_image
from app.web.patrons.shelf import requested_books
from manuscripts.domain.clock import in_utc, parse_moment
from manuscripts.library.paging import Pager
from manuscripts.library.patrons import feeds
from manuscripts.library.patrons.feeds import Record
from manuscripts.library.patrons.likeness import picture_of_page, picture_with_id

OF_BOOKS = "q", "collection", "has", "rights", "sort", "page"
EXACT = "record_id", "shelfmark", "manifest"

blueprint = Blueprint("api", __name__)


def _refuse_all_but(*known: str) -> None:
    """A misspelt filter that was ignored would give every book, and the caller would take the first."""
    if unknown := request.args.keys() - set(known):
        abort(400, f"“{min(unknown)}” is not an argument here. There are: {', '.join(known)}.")
    if repeated := [name for name, values in request.args.lists() if values[1:]]:
        abort(400, f"“{repeated[0]}” is given more than once.")


def _paged(lists: Record, pager: Pager) -> Record:
    following = this_url(page=pager.number + 1, _external=True) if pager.number < pager.last else None
    return {"total": pager.total, "next": following} | lists


@blueprint.get("/books")
def books() -> Record:
    _refuse_all_but(*OF_BOOKS, *EXACT, "changed_since")
    wanted, order = requested_books()
    exact: dict[str, Any] = {name: request.args.get(name) for name in EXACT}
    try:
        since = request.args.get("changed_since")
        wanted = replace(wanted, changed_since=in_utc(parse_moment(since)) if since else None, **exact)
    except ValueError as error:
        abort(400, f"{error}.")
    return _paged(*feeds.book_records(current_library(), wanted, order, page_number(), base_url()))


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> Record:
    return feeds.one_book_record(current_library(), book_id, base_url())


@blueprint.get("/books/<book_id>/pages/<int:page_id>/similar")
def like_page(book_id: str, page_id: int) -> Record:
    return feeds.similar_records(current_library(), picture_of_page(book_id, page_id), requested_pictures(), base_url())


@blueprint.get("/pictures")
def pictures() -> Record:
    _refuse_all_but(*OF_BOOKS, "book", "book_words", "type", "subject")
    return _paged(*feeds.picture_records(current_library(), requested_pictures(), page_number(), base_url()))


@blueprint.get("/pictures/<int:picture_id>")
def picture(picture_id: int) -> Record:
    return feeds.one_picture_record(current_library(), picture_id, base_url())


@blueprint.get("/pictures/<int:picture_id>/similar")
def like_picture(picture_id: int) -> Record:
    return feeds.similar_records(current_library(), picture_with_id(picture_id), requested_pictures(), base_url())


@blueprint.post("/pictures/by-image")
def by_image() -> Record:
    return feeds.upload_records(current_library(), uploaded_image(), requested_pictures(), base_url())


@blueprint.get("/collections")
def collections() -> Record:
    return {"collections": feeds.collection_records(current_library(), base_url())}
