"""Storing what discovery finds."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection

from manuscripts.curation.refresh import refresh
from manuscripts.domain.errors import ReadError
from manuscripts.domain.provenance.descriptions import BookDescription, LocalFile
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.tally import Tally
from manuscripts.ingest.discovery import Discovery
from manuscripts.ingest.host_queues import HostQueues
from manuscripts.network.client import Client
from manuscripts.sources.reader import SourceReader
from manuscripts.store import failures
from manuscripts.store.collections import save_collection
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.pages import known_files
from manuscripts.store.readings.book_saving import add_operators_facts, save_book


def store_book(
    connection: Connection, reference: Reference, book: BookDescription, hold: bool, into: str | None = None
) -> str:
    """A queued book can wait long for a worker, so what is in doubt is withheld, and its cover chosen, at once."""
    book_id = save_book(connection, reference, book, into, hold)
    refresh(connection, book_id)
    return book_id


class Recorder:
    """Each book's id goes on to `take_book`. With `hold`, new books wait for review."""

    def __init__(
        self,
        catalogue: Catalogue,
        client: Client,
        queues: HostQueues,
        tally: Tally,
        take_book: Callable[[str], None],
        hold: bool,
        take_failure: Callable[[str, ReadError, Reference | None], None] = lambda *failure: None,
    ) -> None:
        self.take_failure = take_failure
        self.catalogue, self.client, self.tally, self.take_book, self.hold = catalogue, client, tally, take_book, hold
        self.discovery = Discovery(SourceReader(client, self._known_files), queues, self)
        self.book_ids: dict[str | Path, str] = {}

    def _known_files(self, source: str) -> dict[str, list[LocalFile]]:
        with self.catalogue.reading() as connection:
            return known_files(connection, source)

    def found_book(self, reference: Reference, book: BookDescription) -> None:
        with self.catalogue.writing() as connection:
            book_id = self.book_ids[reference.location] = store_book(connection, reference, book, self.hold)
        self.take_book(book_id)

    def found_collection(self, reference: Reference, label: str) -> int:
        with self.catalogue.writing() as connection:
            return save_collection(connection, reference.source, label)

    def read_well(self, reference: Reference) -> None:
        with self.catalogue.writing() as connection:
            failures.forget_source_failures(connection, reference.source)

    def failed(self, source: str, error: ReadError, reference: Reference | None) -> None:
        self.tally.add_failure(error, failed_sources=1)
        self.client.notify(f"{source}: {error}")
        if reference:
            with self.catalogue.writing() as connection:
                failures.save_source_failure(connection, reference, error)
        self.take_failure(source, error, reference)

    def finish(self) -> None:
        with self.catalogue.writing() as connection:
            for reference in self.discovery.late_facts():
                if book_id := self.book_ids.get(reference.location):
                    add_operators_facts(connection, book_id, reference)
                    refresh(connection, book_id)  # Another collection may bring other options.
