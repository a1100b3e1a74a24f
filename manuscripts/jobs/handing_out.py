"""Reading sources down to their books, and making a job of each."""

import socket
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from sqlalchemy import Connection

from manuscripts.ingest.discovery import Discovery
from manuscripts.ingest.intake import Intake
from manuscripts.ingest.page_fetcher import lane_of, lanes_for
from manuscripts.ingest.tally import Tally, Watch
from manuscripts.jobs.queue import Queue
from manuscripts.network.client import Client
from manuscripts.publish.links import public_url
from manuscripts.store.database.library import Library
from manuscripts.store.pages import first_image
from manuscripts.store.staff.ingests import add_ingest
from manuscripts.store.staff.jobs import add_job
from manuscripts.text import counted

FILES = "files on "


def files_here() -> str:
    """The host of a book in a folder. Workers share no disk, so only those on this machine can take it."""
    return FILES + socket.gethostname()


def title_for(sources: Sequence[str]) -> str:
    return (public_url(sources[0]) or sources[0]) + (
        f" and {counted(len(sources) - 1, 'other')}" if sources[1:] else ""
    )


def add_book_job(connection: Connection, ingest_id: int, book_id: str) -> None:
    image = first_image(connection, book_id)
    host = files_here() if image and image.file else lane_of(image.address if image else None)
    add_job(connection, ingest_id, host, book_id=book_id)


def hand_out(
    library: Library,
    queue: Queue,
    client: Client,
    ingest_id: int,
    hold: bool,
    start: Callable[[Discovery], None],
    watch: Watch,
) -> Tally:
    """`start` gives discovery its sources. Workers begin on the first books while the rest are being read."""
    tally = Tally()

    def take_book(book_id: str) -> None:
        with library.writing() as connection:
            add_book_job(connection, ingest_id, book_id)
        tally.add(books=1)
        queue.wake_a_worker()

    with closing(lanes_for(client)) as lanes:
        intake = Intake(library, client, lanes, tally, take_book, hold)
        start(intake.discovery)
        while lanes.busy():
            watch(tally)
            time.sleep(0.05)
    intake.finish()
    return tally


def queue_sources(
    library: Library,
    queue: Queue,
    client: Client,
    sources: Sequence[str],
    named_hosts: frozenset[str],
    operator: str,
    hold: bool,
    watch: Watch,
) -> Tally:
    """The operator's sources are read here, so they may be local files that no worker can see."""
    with library.writing() as connection:
        ingest_id = add_ingest(connection, title_for(sources), operator, hold)
    return hand_out(library, queue, client, ingest_id, hold, lambda walk: walk.start(sources, named_hosts), watch)
