"""Every book and page, hidden or not, with the forms that curate them."""

from typing import Any

from flask import Blueprint, Response, abort, flash, make_response, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.web.current import current_library, number_argument, page_number
from app.web.staff.decisions import attempt
from manuscripts.domain.books import BookFilter
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.text import counted, without_markup
from manuscripts.library.staff import collections
from manuscripts.library.staff.curating import books_screen, books_with_ids, listed_ids, staff_book_screen
from manuscripts.library.staff.upkeep import remove_books

STATES = {
    "": "Every book",
    "hidden": "Hidden",
    "withdrawn": "Withdrawn by their source",
    "unreviewed": "Not reviewed",
    "unfinished": "Partly scored",
    "withholding": "Withheld in doubt",
}

blueprint = Blueprint("books", __name__)


def _requested() -> BookFilter:
    state = request.args.get("state", "")
    return (
        BookFilter(request.args.get("q", ""), number_argument("collection"), state or None)
        if state in STATES
        else abort(404)
    )


@blueprint.get("/books")
def books() -> str:
    screen = books_screen(current_library(), wanted := _requested(), page_number())
    return render_template("staff/books.html", **screen, filter=wanted, states=STATES)


def _ticked() -> list[str]:
    """Or all that the list held, if it still holds just those."""
    if "all" not in request.form:
        return request.form.getlist("book")
    ids, stamp = listed_ids(current_library(), _requested())
    if stamp != request.form["all"]:
        raise FrontispieceError("Nothing was changed: the list has other books now. Look at it again.")
    return ids


@blueprint.post("/books")
def act_on_many() -> ResponseReturnValue:
    library, action, answer = current_library(), request.form.get("action", ""), []

    def act() -> None:
        if not (ids := _ticked()):
            raise FrontispieceError("Tick at least one book first.")
        if action in ("json", "csv"):
            answer.append(_download(action, ids))
        elif action == "remove":
            answer.append(make_response(render_template("staff/remove.html", books=books_with_ids(library, ids))))
        elif action == "really-remove":
            remove_books(library, ids)
            flash(f"Removed {counted(len(ids), 'book')}.")
        elif action in ("add", "drop"):
            added, dropped = (ids, []) if action == "add" else ([], ids)
            changed = collections.edit(library, request.form.get("into", ""), add=added, drop=dropped)
            flash(f"{without_markup(changed.label)[:200]} now has {counted(changed.books, 'book')}.")
        else:
            report = library.curator(current_user.name).on_all(action, ids)
            flash(report.summary, f"batch {report.decisions[0].id}" if report.decisions else "message")

    back = attempt(act)
    return answer[0] if answer else back


def _download(form: Any, ids: list[str]) -> Response:
    pieces = current_library().export(form, books=books_with_ids(current_library(), ids))
    headers = {"Content-Disposition": f"attachment; filename=books.{form}"}
    return Response(pieces, mimetype="text/csv" if form == "csv" else "application/json", headers=headers)


@blueprint.get("/books/<book_id>")
def book(book_id: str) -> str:
    return render_template("staff/book.html", **staff_book_screen(current_library(), book_id, page_number()))
