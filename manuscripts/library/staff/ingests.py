"""Ingests that librarians start on the site, and how they are going."""

from sqlalchemy import Connection

from manuscripts.curation.notices import WITHHOLDING, books_withholding, kept_from_patrons
from manuscripts.domain.errors import found
from manuscripts.jobs.queue import Queue
from manuscripts.jobs.submissions import Submissions as Submissions
from manuscripts.library.paging import Pager
from manuscripts.library.patrons import Screen
from manuscripts.library.workspace import Workspace, reads, writes
from manuscripts.network.addresses import hostnames
from manuscripts.store.books import get_books
from manuscripts.store.failures import list_failures
from manuscripts.store.shelf.listing import count_books
from manuscripts.store.staff import ingests, jobs

INGESTS_PER_PAGE, JOBS_PER_PAGE, WITHHOLDING_SHOWN = 20, 100, 10

cancel_ingest = writes(ingests.cancel_ingest)


def open_submissions(library: Workspace) -> Submissions:
    catalogue, settings = library.catalogue(), library.settings
    queue = Queue(catalogue, settings["queue_url"])
    return Submissions(catalogue, queue, hostnames(settings["allow_hosts"]), settings["hold_for_review"])


@reads
def desk_screen(connection: Connection, page: int) -> Screen:
    pager = Pager(page, INGESTS_PER_PAGE, ingests.count_ingests(connection))
    return {
        "ingests": ingests.list_ingests(connection, offset=pager.offset, limit=pager.size),
        "withholding": (books_withholding(connection, WITHHOLDING_SHOWN), count_books(connection, WITHHOLDING)),
        "pager": pager,
    }


@reads
def ingest_screen(connection: Connection, ingest_id: int, page: int) -> Screen:
    ingest = found(next(iter(ingests.list_ingests(connection, only=ingest_id)), None))
    pager = Pager(page, JOBS_PER_PAGE, ingest.states.total())
    shown = jobs.jobs_of(connection, ingest_id, pager.offset, pager.size)
    books = get_books(connection, [job.book_id for job in shown if job.book_id and job.state != jobs.State.WAITING])
    return {
        "ingest": ingest,
        "jobs": shown,
        "pager": pager,
        "progress": ingests.ingest_progress(connection, ingest_id),
        "retryable": ingests.can_be_retried(connection, ingest_id),
        "paused_until": ingests.paused_until(connection, ingest_id),
        "failures": {book.id: list_failures(connection, book.id) for book in books},
        "notices": {book.id: kept_from_patrons(connection, book) for book in books},
    }
