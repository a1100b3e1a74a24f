"""Taking a librarian's decisions, listing them, and undoing them."""

from collections.abc import Callable
from textwrap import shorten

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.web.current import as_number, current_library, number_argument
from app.web.paging import Pager
from cropping.boxes import Box
from manuscripts.errors import FrontispieceError, StoreError
from manuscripts.selection import curation
from manuscripts.selection.curation import Curation
from manuscripts.selection.decisions import Decision
from manuscripts.store.books import get_book
from manuscripts.store.staff import decisions
from manuscripts.text import storable, without_markup

ENTRIES_PER_PAGE = 100
EDGES = ("left", "top", "right", "bottom")

blueprint = Blueprint("decisions", __name__)


def _drawn_box() -> Box:
    try:
        return Box(*(float(request.form.get(edge, "")) / 100 for edge in EDGES))
    except ValueError as error:
        raise FrontispieceError("Each edge of the crop is a number from 0 to 100.") from error


def _decide(work: Curation) -> Decision:
    page_id = number_argument("page")
    page = None if page_id is None else work.page_with_id(page_id)
    match request.form.get("action"), page:
        case "hide", _:
            return work.hide(page)
        case "release", _:
            return work.release(page)
        case "unpin", _:
            return work.unpin()
        case "reorder", _:
            return work.reorder(
                [work.page_with_id(as_number(one, "order")) for one in request.form.get("order", "").split()]
            )
        case "uncrop" | "recrop" as action, _:
            return work.uncrop(action == "uncrop")
        case "pin", page if page:
            return work.pin(page)
        case "exclude", page if page:
            return work.exclude(page)
        case "include", page if page:
            return work.include(page)
        case "redraw" | "reset-crop" as action, page if page:
            return work.redraw(page, _drawn_box() if action == "redraw" else None)
        case "describe", page if page:
            return work.describe(page, request.form.get("alt_text", ""))
    return abort(400, "That is no decision that can be taken. Go back, and reload the page.")


def _report_and_go_back(change: Callable[[], tuple[str, Decision]], undoable: bool) -> ResponseReturnValue:
    try:
        preamble, decision = change()
        title = shorten(without_markup(decision.book_label), 60, placeholder="…")
        flash(f"{preamble}{decision.description[:120]}: {title}", f"undo-{decision.id}" if undoable else "message")
    except StoreError:
        raise
    except FrontispieceError as error:
        flash(str(error)[:300], "problem")
    back = request.form.get("back", "")
    ours = back.startswith("/staff/") and back.isascii() and back.isprintable()
    return redirect(request.script_root + back if ours else url_for("staff.books.books"), 303)


@blueprint.post("/books/<book_id>/decisions")
def decide(book_id: str) -> ResponseReturnValue:
    def change() -> tuple[str, Decision]:
        with current_library().writing() as connection:
            return "", _decide(Curation(connection, get_book(connection, book_id) or abort(404), current_user.name))

    return _report_and_go_back(change, undoable=True)


@blueprint.post("/decisions/<int:number>/undo")
def undo(number: int) -> ResponseReturnValue:
    def change() -> tuple[str, Decision]:
        with current_library().writing() as connection:
            return "Undone. ", curation.undo(connection, number, current_user.name)

    return _report_and_go_back(change, undoable=False)


@blueprint.get("/log")
@blueprint.get("/books/<book_id>/log")
def log(book_id: str | None = None) -> str:
    book_id = book_id and storable(book_id)
    with current_library().reading() as connection:
        pager = Pager.requested(decisions.count_decisions(connection, book_id), ENTRIES_PER_PAGE)
        entries = decisions.log(connection, book_id, pager.offset, pager.size)
    return render_template("staff/log.html", entries=entries, pager=pager)
