"""Storing what discovery finds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from manuscripts.curation.refresh import refresh
from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.clock import now
from manuscripts.domain.errors import Cause, Missing, ReadError, found
from manuscripts.domain.provenance.descriptions import BookDescription
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.tally import Change, Confirm, Tally
from manuscripts.domain.text import storable
from manuscripts.ingest.departures import Departures, are_too_many
from manuscripts.ingest.discovery import Discovery, Location
from manuscripts.ingest.host_queues import HostQueues
from manuscripts.ingest.memory import LibraryMemory
from manuscripts.network.client import Client
from manuscripts.sources.reader import Contents, SourceReader
from manuscripts.store import failures
from manuscripts.store.books import book_at, each_book, get_book
from manuscripts.store.collections import save_collection
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.memberships import set_memberships
from manuscripts.store.readings.book_saving import add_operators_facts, save_book, stored_id
from manuscripts.store.readings.sources import reference_to, save_document, save_list, was_removed, withdraw
from manuscripts.store.shelf.listing import count_books


def store_book(
    connection: Connection, reference: Reference, book: BookDescription, hold: bool, into: str | None = None
) -> str:
    """A queued book can wait long for a worker, so what is in doubt is withheld, and its cover chosen, at once."""
    book_id = save_book(connection, reference, book, into, hold)
    refresh(connection, book_id)
    return book_id


@dataclass(frozen=True)
class WalkOptions:
    hold: bool = False  # new books wait for review
    dry_run: bool = False
    syncing: bool = False  # Nobody has named these sources just now, so what was removed stays away.
    confirm: Confirm = lambda count, books: False


class Recorder:
    """Each book's id goes on to `take_book`."""

    def __init__(
        self,
        catalogue: Catalogue,
        client: Client,
        queues: HostQueues,
        tally: Tally,
        take_book: Callable[[str], None],
        options: WalkOptions,
        take_failure: Callable[[str, ReadError, Reference | None], None] = lambda *failure: None,
    ) -> None:
        self.catalogue, self.client, self.tally, self.options = catalogue, client, tally, options
        self.take_book, self.take_failure = take_book, take_failure
        self.writing = partial(catalogue.writing, keep=not options.dry_run)
        self.discovery = Discovery(SourceReader(client, LibraryMemory(catalogue)), queues, self)
        self.book_ids: dict[Location, str] = {}
        self.saved_copies: set[Location] = set()  # A download's path may hold another book by now.
        self.missing: dict[Location, Missing] = {}  # of stored books: the rest of the walk says what it means

    def _is_unwanted(self, connection: Connection, reference: Reference, book: BookDescription) -> bool:
        is_another = reference.location in self.saved_copies and not stored_id(connection, reference, book)
        return is_another or (self.options.syncing and was_removed(connection, reference.source))

    def found_book(self, reference: Reference, book: BookDescription) -> None:
        with self.writing() as connection:
            if self._is_unwanted(connection, reference, book):
                return
            began, before = now(), book_at(connection, reference.source)
            book_id = save_book(connection, reference, book, hold=self.options.hold)
            self._note(found(get_book(connection, book_id)), began, before)
            refresh(connection, book_id)
        self.book_ids[reference.location] = book_id
        self.take_book(book_id)

    def _note(self, book: Book, began: datetime, before: Book | None) -> None:
        change = Change.ADDED if book.added_at >= began else Change.CHANGED
        change = Change.RETURNED if before and before.withdrawn else change
        if book.changed_at >= began and book.id not in self.tally.changes[Change.ADDED]:
            self.tally.changes[change][book.id] = book.label

    def found_collection(self, reference: Reference, label: str, summary: str | None) -> int:
        with self.writing() as connection:
            return save_collection(connection, reference, label, summary)

    def read_well(self, reference: Reference, contents: Contents) -> None:
        with self.writing() as connection:
            failures.forget_source_failures(connection, reference.source)
            if contents.raw and not (contents.book and self._is_unwanted(connection, reference, contents.book)):
                save_document(connection, reference.source, contents.raw)
            if contents.is_list:
                save_list(connection, reference)

    def failed(self, source: str, error: ReadError, reference: Reference | None) -> None:
        if reference and isinstance(error, Missing):
            with self.catalogue.reading() as connection:
                if book_at(connection, source):
                    self.missing[reference.location] = error
                    return
        self._fail(source, error, reference)

    def _fail(self, source: str, error: ReadError, reference: Reference | None) -> None:
        self.tally.add_failure(error, failed_sources=1)
        self.client.notify(f"{source}: {error}")
        if reference:
            with self.writing() as connection:
                failures.save_source_failure(connection, reference, error)
        self.take_failure(source, error, reference)

    def read_again(self, book_ids: Iterable[str], named_hosts: frozenset[str] = frozenset()) -> None:
        """Those that this walk has not met."""
        with self.catalogue.reading() as connection:
            unmet = sorted(set(book_ids) - set(self.book_ids.values()))
            references = list(filter(None, map(reference_to, each_book(connection, unmet))))
        for reference in references:
            if (location := reference.location) in self.discovery.references:
                continue
            if isinstance(location, Path) and not self.discovery.reader.memory.files(reference.source):
                if not location.is_file():
                    continue
                self.saved_copies.add(location)
            self.discovery.visit(replace(reference, trusted=reference.trusted | named_hosts))

    def finish(self, wait: Callable[[], None]) -> None:
        """`wait` returns when all that has been asked for is read."""
        wait()
        with self.catalogue.reading() as connection:
            departures = Departures(connection, self.discovery)
        self.read_again(departures.unlisted)
        wait()
        with self.writing() as connection:
            for reference in self.discovery.late_facts():
                if (book_id := self.book_ids.get(reference.location)) and (before := get_book(connection, book_id)):
                    began = now()
                    add_operators_facts(connection, book_id, reference)
                    self._note(found(get_book(connection, book_id)), began, before)
                    refresh(connection, book_id)
        self._let_go(departures)

    def _let_go(self, departures: Departures) -> None:
        with self.catalogue.reading() as connection:
            stored = {location: book_at(connection, storable(str(location))) for location in self.missing}
            gone = {
                location: book
                for location, book in stored.items()
                if book and departures.is_gone(connection, book, location, self.missing[location])
            }
            total = count_books(connection) - count_books(connection, BookFilter(state="withdrawn"))
        for location in self.missing.keys() - gone.keys():
            reference = self.discovery.references[location]
            self._fail(reference.source, self.missing[location], reference)
        newly = [book for book in gone.values() if not book.withdrawn]
        if are_too_many(len(newly), total) and not (self.options.dry_run or self.options.confirm(len(newly), total)):
            self.tally.add(not_withdrawn=len(newly))
            message = f"the sources of {len(newly):,} of its {total:,} books are gone, and none was withdrawn"
            advice = "if they are gone for good, run `frontispiece sync --yes`"
            return self._fail("The library", ReadError(Cause.NOT_FOUND, f"{message}; {advice}"), None)
        with self.writing() as connection:
            for collection_id, book_id in departures.dropped:
                set_memberships(connection, book_id, [collection_id], listed=False)
                if dropped := get_book(connection, book_id):
                    self.tally.changes[Change.DROPPED][book_id] = dropped.label
            for book in gone.values():
                failures.forget_source_failures(connection, book.source)
            for book in newly:
                withdraw(connection, book.id)
                self.tally.changes[Change.WITHDRAWN][book.id] = book.label
        return None
