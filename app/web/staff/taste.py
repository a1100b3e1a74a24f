"""Ranking a collection, or the library, to its taste."""

from dataclasses import asdict
from functools import partial

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.web.current import current_library, number_argument
from manuscripts.domain.errors import FrontispieceError, StoreError
from manuscripts.domain.selection import LEARNED
from manuscripts.domain.text import counted
from manuscripts.library.settings import OPTION_TYPES
from manuscripts.library.staff.ranking import rank_from_form, taste_screen
from manuscripts.library.staff.reports import preview

blueprint = Blueprint("taste", __name__)


@blueprint.route("/taste", methods=["GET", "POST"])
def taste() -> ResponseReturnValue:
    library, collection_id, action = current_library(), number_argument("collection"), request.form.get("action")
    screen, collection = taste_screen(library, collection_id), str(collection_id) if collection_id else None
    stored = {name: str(value) for name, value in asdict(screen["options"]).items() if name in OPTION_TYPES}
    values = {name: request.form.get(name, value) for name, value in stored.items()}
    # Only what the librarian has changed, so that a book's other options stay its own.
    given = {name: value for name, value in values.items() if value != request.form.get(f"was_{name}", stored[name])}
    given |= {"method": LEARNED} if request.form.get("learn_again") and values["method"] == LEARNED else {}
    try:
        if action == "preview":
            g.inline_images = True
            screen |= rank_from_form(library, collection, given, dry_run=True) | {"preview": partial(preview, library)}
        elif action:
            flash(_undo(collection) if action == "undo" else _apply(collection, given))
            return redirect(url_for(".taste", collection=collection_id), 303)
    except StoreError:
        raise
    except FrontispieceError as error:
        screen["problem"] = str(error)
    return render_template("staff/taste.html", **screen, collection_id=collection_id, values=values, stored=stored)


def _apply(collection: str | None, given: dict[str, str]) -> str:
    done = rank_from_form(current_library(), collection, given, dry_run=False)
    return f"Ranked {counted(done['of_books'], 'book')}; {done['total']:,} changed. {done['report'] or ''}"


def _undo(collection: str | None) -> str:
    restored = current_library().undo_ranking(collection=collection)
    return f"Restored the earlier options of {counted(len(restored), 'book')}."
