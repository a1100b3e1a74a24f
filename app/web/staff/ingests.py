"""Adding books, and watching them come in."""

from flask import Blueprint, abort, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.web.current import current_library
from app.web.paging import Pager
from manuscripts.curation.notices import WITHHOLDING, books_withholding, kept_from_patrons
from manuscripts.errors import FrontispieceError, StoreError
from manuscripts.jobs.submissions import Submissions
from manuscripts.store.books import get_book, get_books
from manuscripts.store.failures import list_failures
from manuscripts.store.shelf.listing import count_books
from manuscripts.store.staff import ingests, jobs
from manuscripts.store.staff.jobs import State

INGESTS_PER_PAGE, JOBS_PER_PAGE, WITHHOLDING_SHOWN = 20, 100, 10

blueprint = Blueprint("ingests", __name__)


def _submissions() -> Submissions:
    submissions: Submissions = current_app.extensions["submissions"]
    return submissions


def _to_ingest(ingest_id: int) -> ResponseReturnValue:
    return redirect(url_for(".ingest", ingest_id=ingest_id), 303)


@blueprint.get("/")
def desk(problem: str | None = None) -> str:
    with current_library().reading() as connection:
        pager = Pager.requested(ingests.count_ingests(connection), INGESTS_PER_PAGE)
        shown = ingests.list_ingests(connection, offset=pager.offset, limit=pager.size)
        withholding = books_withholding(connection, WITHHOLDING_SHOWN), count_books(connection, WITHHOLDING)
    return render_template(
        "staff/desk.html",
        ingests=shown,
        withholding=withholding,
        pager=pager,
        problem=problem,
        hold=_submissions().hold,
    )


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
    with current_library().reading() as connection:
        [found] = ingests.list_ingests(connection, only=ingest_id) or abort(404)
        pager = Pager.requested(found.states.total(), JOBS_PER_PAGE)
        shown = jobs.jobs_of(connection, ingest_id, pager.offset, pager.size)
        progress = ingests.ingest_progress(connection, ingest_id)
        books = get_books(connection, [job.book_id for job in shown if job.book_id and job.state != State.WAITING])
        state = {
            "retryable": ingests.can_be_retried(connection, ingest_id),
            "paused_until": ingests.paused_until(connection, ingest_id),
            "failures": {book.id: list_failures(connection, book.id) for book in books},
            "notices": {book.id: kept_from_patrons(connection, book) for book in books},
        }
    return render_template("staff/ingest.html", ingest=found, jobs=shown, pager=pager, progress=progress, **state)


@blueprint.post("/ingests/<int:ingest_id>/cancel")
def cancel(ingest_id: int) -> ResponseReturnValue:
    with current_library().writing() as connection:
        stopped = ingests.cancel_ingest(connection, ingest_id)
    flash("Cancelled. The pages that were finished are kept." if stopped else "It had already finished.")
    return _to_ingest(ingest_id)


@blueprint.post("/ingests/<int:ingest_id>/retry")
def retry(ingest_id: int) -> ResponseReturnValue:
    with current_library().writing() as connection:
        ingests.retry_ingest(connection, ingest_id)
    _submissions().queue.wake_a_worker()
    return _to_ingest(ingest_id)


@blueprint.post("/books/<book_id>/retry")
def retry_book(book_id: str) -> ResponseReturnValue:
    with current_library().reading() as connection:
        book = get_book(connection, book_id) or abort(404)
    return _to_ingest(_submissions().add_stored_book(book, current_user.name))
