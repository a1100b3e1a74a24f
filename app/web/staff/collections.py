"""Making, renaming and deleting collections."""

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from app.web.current import current_library, page_number
from app.web.staff.decisions import attempt
from manuscripts.domain.errors import FrontispieceError
from manuscripts.library.paging import Pager
from manuscripts.library.staff import collections as library_collections

PER_PAGE = 50

blueprint = Blueprint("collections", __name__)


@blueprint.get("/collections")
def collections() -> str:
    every = library_collections.every_collection(current_library())
    pager = Pager(page_number(), PER_PAGE, len(every))
    return render_template("staff/collections.html", collections=every[pager.offset :][:PER_PAGE], pager=pager)


@blueprint.post("/collections")
def make() -> ResponseReturnValue:
    def change() -> None:
        library_collections.make(current_library(), request.form.get("label", ""), request.form.get("summary"))
        flash("Made. Under Curate, tick the books that belong in it.")

    return attempt(change)


@blueprint.post("/collections/<int:collection_id>")
def edit(collection_id: int) -> ResponseReturnValue:
    form = request.form

    def change() -> None:
        if form.get("action") != "delete":
            changed = (
                form.get(name) if form.get(name) != form.get(f"was_{name}") else None for name in ("label", "summary")
            )
            library_collections.edit(current_library(), str(collection_id), next(changed), next(changed))
            flash("Saved.")
        elif form.get("sure"):
            library_collections.delete(current_library(), str(collection_id))
            flash("Deleted. Its books are still in the library.")
        else:
            raise FrontispieceError("Nothing was deleted: tick the box first. It cannot be undone.")

    return attempt(change)
