"""One page's editor. It is one form, so that any of its buttons saves all that was drawn and typed."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from app.web.current import current_library
from app.web.staff.decisions import go_back, submit, take_action
from cropping.boxes import WHOLE, Box
from manuscripts.domain.errors import FrontispieceError, NotFound, StoreError
from manuscripts.library.curator import Curation
from manuscripts.library.staff.curating import editor_screen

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
    try:
        screen = editor_screen(current_library(), book_id, page_id)
    except NotFound as error:
        abort(404, f"{error} Your alt text was: {text}" if (text := _edits().get("alt_text")) else str(error) or None)
    box = screen["picture"].box if screen["picture"] else WHOLE
    stored = {edge: f"{round(value * 100, 2):g}" for edge, value in zip(EDGES, box, strict=True)}
    stored["alt_text"] = screen["decided"].alt_texts.get(page_id, "")
    return render_template("staff/page.html", **screen, stored=stored, values=stored | _edits(), problem=problem)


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
            curation.set_alt_text(edited, edits["alt_text"])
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
