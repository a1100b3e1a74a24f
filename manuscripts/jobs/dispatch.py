"""Reading sources down to their books, and making a job of each."""

import socket
from collections.abc import Callable, Sequence
from contextlib import closing

from sqlalchemy import Connection

from manuscripts.domain.errors import ReadError
from manuscripts.domain.provenance.credentials import masked
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.tally import Tally, Watch
from manuscripts.domain.text import counted
from manuscripts.ingest.discovery import Discovery
from manuscripts.ingest.page_fetcher import queue_name, queues_for
from manuscripts.ingest.recorder import Recorder, WalkOptions
from manuscripts.jobs.queue import Queue
from manuscripts.network.client import Client
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.pages import first_image
from manuscripts.store.staff.ingests import add_ingest
from manuscripts.store.staff.jobs import add_failed_job, add_job

FILES = "files on "
READING = "documents on "  # a host apart, so that a worker scores books while it walks their collection


def files_here() -> str:
    """The host of a book in a folder. Workers share no disk, so only those on this machine can take it."""
    return FILES + socket.gethostname()


def title_for(sources: Sequence[str]) -> str:
    return masked(sources[0]) + (f" and {counted(len(sources) - 1, 'other')}" if sources[1:] else "")


def add_book_job(connection: Connection, ingest_id: int, book_id: str) -> None:
    image = first_image(connection, book_id)
    host = files_here() if image and image.file else queue_name(image.address if image else None)
    add_job(connection, ingest_id, host, book_id=book_id)


def add_reading_job(connection: Connection, ingest_id: int, source: Reference, error: ReadError | None = None) -> None:
    host, what = READING + queue_name(source.source), {"url": source.source, "reference": source.to_json()}
    if error:
        add_failed_job(connection, ingest_id, host, masked(str(error)), **what)
    else:
        add_job(connection, ingest_id, host, **what)


def add_fault(connection: Connection, ingest_id: int, where: str, error: ReadError) -> None:
    """Of something that names no source that a worker could try again."""
    add_failed_job(connection, ingest_id, "", masked(f"{where}: {error}"))


def dispatch(
    catalogue: Catalogue,
    queue: Queue,
    client: Client,
    ingest_id: int,
    hold: bool,
    start: Callable[[Discovery], None],
    watch: Watch,
    own_source: str | None = None,
) -> Tally:
    """`start` gives discovery its sources. Workers begin on the first books while the rest are being read.

    Each source that fails is listed as a job of its own, but for `own_source`, whose error is raised.
    """
    tally, own_errors = Tally(), []

    def take_failure(source: str, error: ReadError, reference: Reference | None) -> None:
        if source == own_source:
            own_errors.append(error)
            return
        with catalogue.writing() as connection:
            if reference and isinstance(reference.location, str):
                add_reading_job(connection, ingest_id, reference, error)
            else:
                add_fault(connection, ingest_id, source, error)

    def take_book(book_id: str) -> None:
        with catalogue.writing() as connection:
            add_book_job(connection, ingest_id, book_id)
        tally.add(books=1)
        queue.wake_a_worker()

    with closing(queues_for(client)) as queues:
        recorder = Recorder(catalogue, client, queues, tally, take_book, WalkOptions(hold), take_failure)
        start(recorder.discovery)
        recorder.finish(lambda: queues.wait(lambda: watch(tally)))
    if own_errors:
        raise own_errors[0]
    return tally


def queue_sources(
    catalogue: Catalogue,
    queue: Queue,
    client: Client,
    sources: Sequence[str],
    named_hosts: frozenset[str],
    operator: str,
    hold: bool,
    watch: Watch,
) -> Tally:
    """The operator's sources are read here, so they may be local files that no worker can see."""
    with catalogue.writing() as connection:
        ingest_id = add_ingest(connection, title_for(sources), operator, hold)
    return dispatch(catalogue, queue, client, ingest_id, hold, lambda walk: walk.start(sources, named_hosts), watch)
