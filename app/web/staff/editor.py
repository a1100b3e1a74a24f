"""One page's editor. It is one form, so that any of its buttons saves all that was drawn and typed."""

from collections.abc import Mapping

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from app.web.current import as_number, current_library, number_argument
from app.web.staff.decisions import go_back, submit, take_action
from cropping.boxes import Box
from manuscripts.domain.errors import FrontispieceError, NotFound, StoreError
from manuscripts.library.curator import Curation
from manuscripts.library.patrons import Screen
from manuscripts.library.staff.curating import editor_screen

EDGES = ("left", "top", "right", "bottom")
NEW, NEW_BOX = "new", Box(0.3, 0.3, 0.7, 0.7)

blueprint = Blueprint("editor", __name__)


def _edits() -> dict[str, str]:
    """The fields that differ from what the form was first given. The rest must not undo a colleague's work."""
    form = request.form
    edits: dict[str, str] = {}
    for names in (EDGES, ("alt_text",), ("rotation",), ("type",), ("kind",)):
        if names[0] in form and any(
            form.get(name, "").split() != form.get(f"was_{name}", "").split() for name in names
        ):
            edits |= {name: form.get(name, "") for name in names}
    return edits


def _drawn_box(fields: Mapping[str, str]) -> Box:
    try:
        return Box(*(float(fields[edge]) / 100 for edge in EDGES))
    except ValueError as error:
        raise FrontispieceError("Each edge of the crop is a number from 0 to 100.") from error


def _is_adding() -> bool:
    return request.values.get("picture") == NEW


def _picture_id() -> int | None:
    return None if _is_adding() else number_argument("picture")


def _stored_fields(screen: Screen) -> dict[str, str]:
    crop, picture = (None, None) if _is_adding() else (screen["crop"], screen["picture"])
    box = crop.box if crop else NEW_BOX
    return {edge: f"{round(value * 100, 2):g}" for edge, value in zip(EDGES, box, strict=True)} | {
        "alt_text": (crop and crop.alt_text) or "",
        "rotation": str(picture.rotation if picture else 0),
        "type": picture.type if picture else screen["types"][0],
        "kind": screen["corrected_kind"],
    }


@blueprint.get("/books/<book_id>/pages/<int:page_id>")
def page(book_id: str, page_id: int, problem: str | None = None) -> str:
    try:
        screen = editor_screen(current_library(), book_id, page_id, _picture_id())
    except NotFound as error:
        abort(404, f"{error} Your alt text was: {text}" if (text := _edits().get("alt_text")) else str(error) or None)
    stored = _stored_fields(screen)
    form = {"stored": stored, "values": stored | _edits(), "adding": _is_adding(), "problem": problem}
    return render_template("staff/page.html", **screen, **form)


@blueprint.post("/books/<book_id>/pages/<int:page_id>")
def save(book_id: str, page_id: int) -> ResponseReturnValue:
    action, edits, picture_id = request.form.get("action", "save"), _edits(), _picture_id()

    def work(curation: Curation) -> None:
        nonlocal picture_id
        edited = curation.page_with_id(page_id)
        picture = curation.picture_with_id(edited, picture_id) if picture_id else None
        if _is_adding():
            picture = curation.add_picture(edited, _drawn_box(request.form))
            picture_id = picture.id
        elif action == "reset-crop":
            curation.redraw(edited, picture, None)
        elif "left" in edits:
            curation.redraw(edited, picture, _drawn_box(edits))
        if "alt_text" in edits:
            curation.set_alt_text(edited, picture, edits["alt_text"])
        if "rotation" in edits:
            curation.turn(edited, picture, as_number(edits["rotation"], "rotation"))
        if picture and "type" in edits:
            curation.set_kind(edited, picture, edits["type"])
        if "kind" in edits:
            curation.set_kind(edited, None, edits["kind"] or None)
        if action not in ("save", "reset-crop"):
            take_action(curation, page_id, picture)

    try:
        submit(book_id, work)
    except StoreError:
        raise
    except FrontispieceError as error:
        kept = " What you entered is still in the form." if edits else ""
        return page(book_id, page_id, f"{error}{kept}"), 409
    return go_back(f"{request.path}?picture={picture_id}" if picture_id else request.path)
