"""Getting each unfinished page's working image into the catalogue, from where analysis takes it."""

import queue
from collections import defaultdict, deque
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cropping.boxes import WHOLE
from manuscripts.domain.books import Book
from manuscripts.domain.errors import Cancelled, ReadError, contained
from manuscripts.domain.limits import WORKING_QUALITY, WORKING_SIDE
from manuscripts.domain.pages import Recheck
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.ingest.checks.access import check_access
from manuscripts.ingest.checks.rechecks import recheck
from manuscripts.ingest.host_queues import HostQueues, Urgency
from manuscripts.ingest.page_fetcher import LOCAL, PageFetcher, queue_name
from manuscripts.network.client import HostStopped
from manuscripts.store import pages
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.page_results import save_failure, save_working_image
from manuscripts.store.pages import UnfinishedPage
from manuscripts.store.readings.rechecks import note_late_arrival, skip_routine_recheck
from manuscripts.store.readings.services import save_info

# Downloads wait when analysis is this far behind, so that covers appear as the ingest goes.
MOST_AHEAD = 64

Place = tuple[Urgency, int]


class Arrival(NamedTuple):
    book_id: str
    to_analyse: int | None = None  # a page's id
    failure: tuple[int, ReadError] | None = None  # with the page's id


class Downloads:
    """A page is committed as soon as it is fetched, so a crash loses only the requests in flight."""

    def __init__(self, catalogue: Catalogue, fetcher: PageFetcher, queues: HostQueues) -> None:
        self.catalogue, self.fetcher, self.queues = catalogue, fetcher, queues
        self.arrivals: queue.Queue[Arrival] = queue.Queue(MOST_AHEAD)

    def start(self, book: Book, unfinished: list[UnfinishedPage], place: Place, access_queue: str | None) -> None:
        """Each page gives an arrival, and the book one more. With `access_queue`, an info.json is read first."""
        if refusals := sum(page.refusals for page in unfinished):
            # Last, and taking turns: closed books must not keep their host's other books waiting for ever.
            place = Urgency.FAILED_BEFORE, refusals
        if access_queue:
            self.queues.submit(access_queue, place[0], partial(self._after_access, book, unfinished, place), place[1])
        else:  # at once, or a host's thread would go on to the next book meanwhile
            self._queue_pages(book, unfinished, place)
            self.queues.submit(LOCAL, Urgency.SPREAD, partial(self._announce, Arrival(book.id)))

    def take(self, most: int) -> list[Arrival]:
        """What has arrived, after a short wait if nothing has."""
        taken = []
        with suppress(queue.Empty):
            taken.append(self.arrivals.get(timeout=0.05))
            while len(taken) < most:
                taken.append(self.arrivals.get_nowait())
        return taken

    def _after_access(self, book: Book, unfinished: list[UnfinishedPage], place: Place) -> None:
        check_access(self.catalogue, self.fetcher, book)
        self._queue_pages(book, unfinished, place)
        self._announce(Arrival(book.id))

    def _queue_pages(self, book: Book, unfinished: list[UnfinishedPage], place: Place) -> None:
        by_queue: defaultdict[str, deque[UnfinishedPage]] = defaultdict(deque)
        for page in unfinished:
            by_queue[queue_name(page.address) if page.needs_host else LOCAL].append(page)
        for queue_key, waiting in by_queue.items():
            for _ in range(self.queues.width(queue_key)):
                self._queue(book, waiting, queue_key, place)

    def _queue(self, book: Book, waiting: deque[UnfinishedPage], queue_key: str, place: Place) -> None:
        self.queues.submit(queue_key, place[0], partial(self._next_page, book, waiting, queue_key, place), place[1])

    def _next_page(self, book: Book, waiting: deque[UnfinishedPage], queue_key: str, place: Place) -> None:
        try:
            page = waiting.popleft()
        except IndexError:
            return
        try:
            with contained():
                if page.needs_host:
                    self._fetch(book, page.id)
            arrival = Arrival(book.id, page.id if page.needs_analysis else None)
        except ReadError as error:
            arrival = Arrival(book.id, failure=(page.id, error))
            with self.catalogue.writing(book.id) as connection:
                save_failure(connection, page.id, error, asked=not isinstance(error, HostStopped))
            # Bad pages come in runs. Going on elsewhere keeps one run from passing for a host that shuts us out.
            waiting.rotate(-round(len(waiting) * 0.38))
        self._announce(arrival)
        self._queue(book, waiting, queue_key, place)

    def _fetch(self, book: Book, page_id: int) -> None:
        with self.catalogue.reading() as connection:
            page, stored = pages.get_page(connection, page_id), pages.working_image(connection, page_id)
        if page is None or page.image is None:
            return
        if page.info_due:
            info = self.fetcher.info(page.image, book.trusted_hosts)
            with self.catalogue.writing(book.id) as connection:
                save_info(connection, book.id, page_id, info)
        if not stored:
            image, full_size, info = self.fetcher.fetch(book.id, page.image, WHOLE, WORKING_SIDE, book.trusted_hosts)
            jpeg = to_jpeg(image, WORKING_QUALITY)
            with self.catalogue.writing(book.id) as connection:
                save_working_image(connection, page_id, jpeg, image.size, full_size)
                if page.is_remote:
                    note_late_arrival(connection, book.id, page)
                if info and not page.info_due:
                    save_info(connection, book.id, page_id, info)
        elif page.recheck in (Recheck.WANTED, Recheck.ROUTINE):
            try:
                recheck(self.catalogue, self.fetcher, book, page_id, page.image, stored)
            except ReadError:
                if page.recheck == Recheck.WANTED:
                    raise
                with self.catalogue.writing(book.id) as connection:  # A holder may well refuse the page that we hide.
                    skip_routine_recheck(connection, page_id)

    def _announce(self, arrival: Arrival) -> None:
        while not self.queues.closed:
            with suppress(queue.Full):
                return self.arrivals.put(arrival, timeout=0.2)
        raise Cancelled
