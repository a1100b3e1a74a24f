"""Adding books, and watching them come in."""

from flask import Blueprint, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.web.current import current_library, page_number
from manuscripts.domain.errors import FrontispieceError, StoreError
from manuscripts.domain.time_left import TimeLeft, in_words
from manuscripts.library.staff.ingests import Submissions, cancel_ingest, desk_screen, ingest_screen

blueprint = Blueprint("ingests", __name__)


def _submissions() -> Submissions:
    submissions: Submissions = current_app.extensions["submissions"]
    return submissions


def _to_ingest(ingest_id: int) -> ResponseReturnValue:
    return redirect(url_for(".ingest", ingest_id=ingest_id), 303)


@blueprint.get("/")
def desk(problem: str | None = None) -> str:
    screen = desk_screen(current_library(), page_number())
    return render_template("staff/desk.html", **screen, problem=problem, hold=_submissions().hold)


@blueprint.post("/")
def add() -> ResponseReturnValue:
    upload, urls = request.files.get("manifest"), request.form.get("urls", "")
    try:
        if upload and urls.strip():
            raise FrontispieceError("Send either URLs or a file, not both at once.")
        if upload:
            return _to_ingest(_submissions().add_upload(upload.read(), current_user.name))
        return _to_ingest(_submissions().add_urls(urls, current_user.name))
    except StoreError:
        raise
    except FrontispieceError as error:
        return desk(f"Nothing was added.\n{error}"), 400


@blueprint.get("/ingests/<int:ingest_id>")
def ingest(ingest_id: int) -> str:
    screen = ingest_screen(current_library(), ingest_id, page_number())
    clocks: dict[int, TimeLeft] = current_app.extensions.setdefault("time left", {})
    progress, seconds = screen["progress"], None
    if screen["ingest"].active:
        seconds = clocks.setdefault(ingest_id, TimeLeft()).seconds(progress.scored + progress.failed, progress.pending)
    else:
        clocks.pop(ingest_id, None)
    return render_template("staff/ingest.html", **screen, time_left=seconds and in_words(seconds))


@blueprint.post("/ingests/<int:ingest_id>/cancel")
def cancel(ingest_id: int) -> ResponseReturnValue:
    stopped = cancel_ingest(current_library(), ingest_id)
    flash("Cancelled. The pages that were finished are kept." if stopped else "It had already finished.")
    return _to_ingest(ingest_id)


@blueprint.post("/ingests/<int:ingest_id>/retry")
def retry(ingest_id: int) -> ResponseReturnValue:
    return _to_ingest(_submissions().retry(ingest_id))


@blueprint.post("/books/<book_id>/retry")
def retry_book(book_id: str) -> ResponseReturnValue:
    return _to_ingest(_submissions().add_stored_book(book_id, current_user.name))
