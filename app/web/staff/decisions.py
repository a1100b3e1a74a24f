"""Taking a librarian's decisions, listing them, and undoing them."""

from collections.abc import Callable
from textwrap import shorten

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.web.current import as_number, current_library, number_argument, page_number
from manuscripts.domain.errors import FrontispieceError, StoreError
from manuscripts.domain.pictures import PictureRecord
from manuscripts.domain.provenance.facts import FIELDS, tidy
from manuscripts.domain.text import counted, without_markup
from manuscripts.library.curator import Curation, Report
from manuscripts.library.staff.curating import log_screen

LONGEST_MESSAGE = 900  # It travels in the session's cookie.

blueprint = Blueprint("decisions", __name__)


def _numbers(name: str) -> list[int]:
    return [as_number(one, name) for one in request.form.get(name, "").split()]


def _edits() -> dict[str, str | None]:
    """Only what was changed, so that the other fields go on following the source."""
    form = request.form
    changed = {name: form[name] for name in FIELDS if name in form and tidy(form[name]) != form.get(f"was_{name}")}
    return changed | dict.fromkeys(form.getlist("reset"))


def take_action(work: Curation, page_id: int | None, picture: PictureRecord | None = None) -> None:
    """That of the button that was pressed."""
    page = None if page_id is None else work.page_with_id(page_id)
    match request.form.get("action"), page:
        case "hide", _:
            work.hide(page)
        case "release", _:
            work.release(page)
        case "release-withheld", _:
            work.release_withheld()
        case "unpin", _:
            work.unpin()
        case "reorder", _:
            work.reorder([work.page_with_id(one) for one in _numbers("order")], keep_cover_free=True)
        case "uncrop" | "recrop" as action, _:
            work.uncrop(action == "uncrop")
        case "edit", _:
            work.edit(_edits())
        case "pin", page if page:
            work.pin(page, None, _numbers("shown") or None)
        case "pin-picture", page if page and picture:
            work.pin(page, picture)
        case "hide-picture", page if picture:
            work.hide(page, picture)
        case "release-picture", page if picture:
            work.release(page, picture)
        case "reject", page if page and picture:
            work.reject(page, picture)
        case "restore", page if page and picture:
            work.restore(page, picture)
        case "exclude", page if page:
            work.exclude(page)
        case "include", page if page:
            work.include(page)
        case _:
            abort(400, "That is no decision that can be taken. Go back, and reload the page.")


def submit(book_id: str, work: Callable[[Curation], None]) -> None:
    report = current_library().curator(current_user.name).decide(book_id, work, request.form.get("seen"))
    numbers = " ".join(str(decision.id) for decision in report.decisions)
    flash(_message(report, "" if numbers else "Nothing needed changing. "), f"undo {numbers}" if numbers else "message")


def _message(report: Report, opening: str) -> str:
    title = shorten(without_markup(report.book_label), 60, placeholder="…")
    done = "".join(f"{decision.summary[:160]}. " for decision in report.decisions[-3:])
    return f"{opening}{done}{title}: {report.standing}"[:LONGEST_MESSAGE]


def go_back(back: str | None = None) -> ResponseReturnValue:
    back = back or request.form.get("back", "")
    ours = back.startswith("/staff/") and back.isascii() and back.isprintable()
    return redirect(request.script_root + back if ours else url_for("staff.books.books"), 303)


def attempt(change: Callable[[], None]) -> ResponseReturnValue:
    try:
        change()
    except StoreError:
        raise
    except FrontispieceError as error:
        flash(str(error)[:LONGEST_MESSAGE], "problem")
    return go_back()


@blueprint.post("/books/<book_id>/decisions")
def decide(book_id: str) -> ResponseReturnValue:
    return attempt(lambda: submit(book_id, lambda work: take_action(work, number_argument("page"))))


@blueprint.post("/decisions/<int:number>/undo")
def undo(number: int) -> ResponseReturnValue:
    def change() -> None:
        curator = current_library().curator(current_user.name)
        if request.form.get("batch") and (undone := curator.undo_all(number)):
            flash(f"Undone, in {counted(len(undone), 'book')}.")
            return
        report = curator.undo(number, *_numbers("with"))
        flash(
            _message(report, "Undone. " if report.changed else "Undone, but other decisions leave the book as it was. ")
        )

    return attempt(change)


@blueprint.get("/log")
@blueprint.get("/books/<book_id>/log")
def log(book_id: str | None = None) -> str:
    return render_template("staff/log.html", **log_screen(current_library(), book_id, page_number()))
