"""One page's editor. It is one form, so that any of its buttons saves all that was drawn and typed."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from app.web.current import current_library
from app.web.staff.decisions import go_back, submit, take_action
from cropping.boxes import WHOLE, Box
from manuscripts.curation.curating import LONGEST_ALT_TEXT, SMALLEST_CROP, Curation
from manuscripts.curation.seen import Seen
from manuscripts.errors import FrontispieceError, StoreError
from manuscripts.store.books import get_book
from manuscripts.store.pages import page_in_book
from manuscripts.store.selections import chosen_pages, page_crop
from manuscripts.store.staff.decisions import decisions_on

EDGES = ("left", "top", "right", "bottom")

blueprint = Blueprint("editor", __name__)


def _edits() -> dict[str, str]:
    """The fields that differ from what the form was first given. The rest must not undo a colleague's work."""
    form = request.form
    edits: dict[str, str] = {}
    for names in (EDGES, ("alt_text",)):
        if any(form.get(name, "").split() != form.get(f"was_{name}", "").split() for name in names):
            edits |= {name: form.get(name, "") for name in names}
    return edits


def _drawn_box(edits: dict[str, str]) -> Box:
    try:
        return Box(*(float(edits[edge]) / 100 for edge in EDGES))
    except ValueError as error:
        raise FrontispieceError("Each edge of the crop is a number from 0 to 100.") from error


@blueprint.get("/books/<book_id>/pages/<int:page_id>")
def page(book_id: str, page_id: int, problem: str | None = None) -> str:
    with current_library().reading() as connection:
        book = get_book(connection, book_id) or abort(404)
        found = page_in_book(connection, book.id, page_id, public=False)
        decided, chosen = decisions_on(connection, book.id), chosen_pages(connection, [book.id])[book.id]
        if found is None:
            typed = f" Your alt text was: {text}" if (text := _edits().get("alt_text")) else ""
            abort(404, f"The book has no such page now.{typed}")
        box = decided.shown_box(page_id, found.analysis.crop) if found.analysis else WHOLE
        shown = {"picture": page_crop(connection, page_id, box), "seen": Seen.now(connection, book)}
    stored = {edge: f"{round(value * 100, 2):g}" for edge, value in zip(EDGES, box, strict=True)}
    stored["alt_text"] = decided.alt_texts.get(page_id, "")
    return render_template(
        "staff/page.html",
        **shown,
        book=book,
        page=found,
        decided=decided,
        chosen_ids=[one.page_id for one in chosen],
        stored=stored,
        values=stored | _edits(),
        problem=problem,
        smallest_crop=SMALLEST_CROP,
        longest_alt_text=LONGEST_ALT_TEXT,
    )


@blueprint.post("/books/<book_id>/pages/<int:page_id>")
def save(book_id: str, page_id: int) -> ResponseReturnValue:
    action, edits = request.form.get("action", "save"), _edits()

    def work(curation: Curation) -> None:
        edited = curation.page_with_id(page_id)
        if action == "reset-crop":
            curation.redraw(edited, None)
        elif "left" in edits:
            curation.redraw(edited, _drawn_box(edits))
        if "alt_text" in edits:
            curation.describe(edited, edits["alt_text"])
        if action not in ("save", "reset-crop"):
            take_action(curation, page_id)

    try:
        submit(book_id, work)
    except StoreError:
        raise
    except FrontispieceError as error:
        kept = " What you entered is still in the form." if edits else ""
        return page(book_id, page_id, f"{error}{kept}"), 409
    return go_back()
