"""What an ingest would take, from its documents alone."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from manuscripts.domain.errors import ReadError
from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.domain.provenance.descriptions import BookDescription, PageImage
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.selection import SelectionOptions
from manuscripts.ingest.discovery import Discovery
from manuscripts.ingest.memory import LibraryMemory
from manuscripts.ingest.page_fetcher import LOCAL, queue_name, queues_for
from manuscripts.network.client import Client
from manuscripts.sources.reader import Contents, SourceReader
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.pages import stored_identities
from manuscripts.store.readings.book_saving import stored_id
from manuscripts.store.readings.page_lists import page_identities
from saliency.runtimes.interface import CORES

# Where these come from is in docs/ingest.md.
BYTES_PER_PAGE = 45_000
BYTES_PER_CROP = 200_000
ANALYSIS_SECONDS = 0.1 / CORES
REPLY_SECONDS = 0.5


@dataclass
class HostForecast:
    books: int = 0
    pages: int = 0
    new_pages: int = 0
    requests: int = 0
    bytes: int = 0
    seconds: float = 0


def requests_for(image: PageImage) -> int:
    """Two where info.json has to be read first."""
    told_enough = image.declared_size and max(image.declared_size) >= WORKING_SIDE and not image.region
    return 2 if image.service and (image.service.level == 0 or not told_enough) else 1


class Forecast:
    def __init__(self, client: Client, catalogue: Catalogue | None) -> None:
        self.client, self.catalogue = client, catalogue
        self.hosts: defaultdict[str, HostForecast] = defaultdict(HostForecast)
        self.books = self.failures = 0
        self.lock = threading.Lock()

    @property
    def seconds(self) -> float:
        """Hosts are asked side by side, but all pages pass through one model."""
        analysis = sum(host.new_pages for host in self.hosts.values()) * ANALYSIS_SECONDS
        return max([analysis, *(host.seconds for host in self.hosts.values())])

    def make(self, sources: Iterable[str], named_hosts: frozenset[str]) -> None:
        queues = queues_for(self.client)
        try:
            Discovery(
                SourceReader(self.client, LibraryMemory(self.catalogue) if self.catalogue else None), queues, self
            ).start(sources, named_hosts)
            queues.wait()
        finally:
            queues.close()
        for name, host in self.hosts.items():
            limits = self.client.policy.limits(name)
            pace = 0 if name == LOCAL else max(limits.interval, REPLY_SECONDS / limits.connections)
            host.seconds = max(host.requests * pace, host.new_pages * ANALYSIS_SECONDS)

    def _already_fetched(self, reference: Reference, book: BookDescription) -> set[tuple[str, int]]:
        if self.catalogue is None:
            return set()
        with self.catalogue.reading() as connection:
            return stored_identities(connection, stored_id(connection, reference, book) or "")

    def found_book(self, reference: Reference, book: BookDescription) -> None:
        fetched = self._already_fetched(reference, book)
        by_host = defaultdict(list)
        for page, identity in zip(book.pages, page_identities(book.pages), strict=True):
            if image := page.main_image:
                by_host[queue_name(image.address)].append((image, identity in fetched))
        with self.lock:
            self.books += 1
            for name, images in by_host.items():
                new = [image for image, is_fetched in images if not is_fetched]
                crops = min(len(new), SelectionOptions().count)
                host = self.hosts[name]
                host.books += 1
                host.pages += len(images)
                host.new_pages += len(new)
                host.requests += 0 if name == LOCAL else sum(map(requests_for, new)) + 2 * crops + 1
                host.bytes += len(new) * BYTES_PER_PAGE + crops * BYTES_PER_CROP

    def found_collection(self, reference: Reference, label: str, summary: str | None) -> int:
        return 0

    def read_well(self, reference: Reference, contents: Contents) -> None:
        """A dry run leaves recorded failures as they are."""

    def failed(self, source: str, error: ReadError, reference: Reference | None) -> None:
        self.failures += 1
        self.client.notify(f"{source}: {error}")
