"""What a librarian sends through the site. It can name no local file, and no private host but those in the settings."""

import socket
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from manuscripts import limits
from manuscripts.descriptions import BookDescription, CollectionDescription
from manuscripts.errors import FrontispieceError, ReadError
from manuscripts.iiif.documents import parse_json, read_document
from manuscripts.iiif.values import id_of
from manuscripts.ingest.intake import store_book
from manuscripts.ingest.page_fetcher import lane_of
from manuscripts.jobs.handing_out import add_book_job, title_for
from manuscripts.jobs.queue import Queue
from manuscripts.network.addresses import hostname_of, public_addresses
from manuscripts.sources.references import Reference, is_url, named_by_operator
from manuscripts.store.collections import save_collection
from manuscripts.store.database.library import Library
from manuscripts.store.records import Book
from manuscripts.store.staff.ingests import add_ingest
from manuscripts.store.staff.jobs import add_job
from manuscripts.text import storable, without_markup

MOST_URLS = 1000
READING = "documents on "  # a host apart, so that a worker scores books while it walks their collection


@dataclass(frozen=True)
class Submissions:
    """Each method returns the number of the new ingest. Nothing is stored when one raises."""

    library: Library
    queue: Queue
    allowed_hosts: frozenset[str]
    hold: bool

    def _check_hosts(self, urls: list[str]) -> None:
        """For a prompt answer. The guard proper is in the transport, at each connection."""
        for hostname in {hostname_of(url) for url in urls} - self.allowed_hosts:
            with suppress(socket.gaierror, UnicodeError):
                public_addresses(hostname)

    def _started(self, ingest_id: int) -> int:
        self.queue.wake_a_worker()
        return ingest_id

    def add_urls(self, text: str, librarian: str) -> int:
        lines = [storable(line).strip(' \t\ufeff\u200b\u00a0"<>') for line in text.splitlines()]
        lines = [line for line in lines if line and not line.startswith("#")]
        if not 0 < len(lines) <= MOST_URLS:
            raise FrontispieceError(f"Give from 1 to {MOST_URLS:,} URLs, one a line, or choose a manifest to upload.")
        if wrong := next((line for line in lines if not is_url(line) or " http" in line), None):
            raise FrontispieceError(
                f"“{wrong[:200]}” is not one URL that starts with http:// or https://. "
                "Files and folders on the server are ingested on the command line."
            )
        urls = list(dict.fromkeys(named_by_operator(line).source for line in lines))
        self._check_hosts(urls)
        with self.library.writing() as connection:
            ingest_id = add_ingest(connection, title_for(urls), librarian, self.hold)
            for url in urls:
                add_job(connection, ingest_id, READING + lane_of(url), url=url)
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
        # Not the file's name, which is nearly always manifest.json. A later version of one document has this too.
        origin = repr((id_of(raw), document.label)).encode() if id_of(raw) else content
        source, title = f"upload:{sha256(origin).hexdigest()[:24]}", document.label or "Untitled"
        if isinstance(document, BookDescription):
            images = [page.main_image for page in document.pages]
            urls = [image.address for image in images if image and image.address and is_url(image.address)]
        else:
            urls = [url for url in (*(member.id for member in document.members), document.next_page) if url]
        if not urls:
            raise FrontispieceError("The file lists no page images and no manifests.")
        self._check_hosts(urls[:1])
        with self.library.writing() as connection:
            ingest_id = add_ingest(connection, f"Upload: {without_markup(title)[:200]}", librarian, self.hold)
            if isinstance(document, BookDescription):
                add_book_job(connection, ingest_id, store_book(connection, Reference(source), document, self.hold))
            else:
                collection_id = save_collection(connection, source, title)
                for url in urls:
                    add_job(connection, ingest_id, READING + lane_of(url), url=url, collection_id=collection_id)
        return self._started(ingest_id)

    def add_stored_book(self, book: Book, librarian: str) -> int:
        """For its pages that failed or are still pending."""
        with self.library.writing() as connection:
            ingest_id = add_ingest(connection, f"Retry: {without_markup(book.label)[:200]}", librarian, self.hold)
            add_book_job(connection, ingest_id, book.id)
        return self._started(ingest_id)
