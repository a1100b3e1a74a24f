"""What a librarian sends through the site. It can name no local file, and no private host but those in the settings."""

import socket
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256

from manuscripts.domain import limits
from manuscripts.domain.errors import FrontispieceError, ReadError, found
from manuscripts.domain.provenance.credentials import Redaction, keys_in, masked
from manuscripts.domain.provenance.descriptions import BookDescription, CollectionDescription, RawDocument
from manuscripts.domain.provenance.references import Reference, is_url
from manuscripts.domain.text import without_markup
from manuscripts.iiif.documents import parse_json, read_document
from manuscripts.iiif.values import id_of
from manuscripts.ingest.recorder import store_book
from manuscripts.jobs.dispatch import add_book_job, add_fault, add_reading_job, title_for
from manuscripts.jobs.queue import Queue
from manuscripts.network.addresses import hostname_of, public_addresses
from manuscripts.sources.lists.reading import listed_sources, pasted_list
from manuscripts.store.books import get_book
from manuscripts.store.collections import save_collection
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.readings.sources import save_document
from manuscripts.store.staff.ingests import add_ingest, retry_ingest

MOST_URLS = 1000


@dataclass(frozen=True)
class Submissions:
    """Each method returns the number of the new ingest. Nothing is stored when one raises."""

    catalogue: Catalogue
    queue: Queue
    allowed_hosts: frozenset[str]
    hold: bool

    def _check_host(self, hostname: str) -> None:
        """For a prompt answer. The guard proper is in the transport, at each connection."""
        if hostname not in self.allowed_hosts:
            with suppress(socket.gaierror, UnicodeError):
                public_addresses(hostname)

    def _started(self, ingest_id: int) -> int:
        self.queue.wake_a_worker()
        return ingest_id

    def add_urls(self, text: str, librarian: str) -> int:
        """The text is read as a list file is: its bad lines are named, and do not hold up the others."""
        entries = pasted_list(text).entries
        if not 0 < len(entries) <= MOST_URLS:
            raise FrontispieceError(f"Give from 1 to {MOST_URLS:,} URLs, one a line, or choose a manifest to upload.")
        check_host = cache(self._check_host)
        members, faults = listed_sources(entries, None, lambda url: check_host(hostname_of(url)))
        if not members:
            lines = [masked(f"Line {line}: {error}.") for line, error in faults]
            hint = ["Files and folders on the server are ingested on the command line."]
            raise FrontispieceError("\n".join(lines + hint * any(not is_url(entry.source) for entry in entries)))
        sources = {member.source: replace(member, trusted=frozenset()) for member in members}
        with self.catalogue.writing() as connection:
            ingest_id = add_ingest(connection, title_for(list(sources)), librarian, self.hold)
            for source in sources.values():
                add_reading_job(connection, ingest_id, source)
            for line, error in faults:
                add_fault(connection, ingest_id, f"Line {line}", error)
        return self._started(ingest_id)

    def add_upload(self, content: bytes, librarian: str) -> int:
        if len(content) > limits.DOCUMENT_BYTES:
            raise FrontispieceError(f"The file is larger than the limit of {limits.DOCUMENT_BYTES:,} bytes.")
        try:
            raw = parse_json(content)
            document = read_document(raw)
        except ReadError as error:
            raise FrontispieceError(f"The file cannot be used: {error}.") from error
        if not isinstance(document, BookDescription | CollectionDescription):
            raise FrontispieceError("The file describes a single image; it is not a manifest.")
        # Not the file's name, which is nearly always manifest.json. A book is then known by what it holds.
        is_named = isinstance(document, CollectionDescription) and id_of(raw)
        origin = repr((id_of(raw), document.label)).encode() if is_named else content
        source = Reference(f"upload:{sha256(origin).hexdigest()[:24]}", secrets=keys_in(id_of(raw)))
        title = Redaction(source.secrets).text(document.label or "Untitled")
        if isinstance(document, BookDescription):
            images = [page.main_image for page in document.pages]
            urls = [image.address for image in images if image and image.address and is_url(image.address)]
        else:
            urls = [url for url in (*(member.id for member in document.members), document.next_page) if url]
        if not urls:
            raise FrontispieceError("The file lists no page images and no manifests.")
        self._check_host(hostname_of(urls[0]))
        with self.catalogue.writing() as connection:
            ingest_id = add_ingest(connection, f"Upload: {without_markup(title)[:200]}", librarian, self.hold)
            if isinstance(document, BookDescription):
                book_id = store_book(connection, source, document, self.hold)
                save_document(connection, source.source, RawDocument(content))
                add_book_job(connection, ingest_id, book_id)
            else:
                within = () if document.is_pointer else (save_collection(connection, source, title),)
                for url in urls:
                    add_reading_job(connection, ingest_id, replace(source.leading_to(url), collections=within))
        return self._started(ingest_id)

    def add_stored_book(self, book_id: str, librarian: str) -> int:
        """For its pages that failed or are still pending."""
        with self.catalogue.writing() as connection:
            book = found(get_book(connection, book_id))
            ingest_id = add_ingest(connection, f"Retry: {without_markup(book.label)[:200]}", librarian, self.hold)
            add_book_job(connection, ingest_id, book.id)
        return self._started(ingest_id)

    def retry(self, ingest_id: int) -> int:
        with self.catalogue.writing() as connection:
            retry_ingest(connection, ingest_id)
        return self._started(ingest_id)
