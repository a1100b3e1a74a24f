"""Getting each unfinished page's working image into the catalogue, from where analysis takes it."""

import queue
from collections import defaultdict, deque
from contextlib import suppress
from functools import partial
from itertools import count
from typing import NamedTuple

from cropping.boxes import WHOLE
from manuscripts.errors import ReadError
from manuscripts.images import WORKING_QUALITY, WORKING_SIDE, to_jpeg
from manuscripts.ingest.lanes import Lanes, Urgency
from manuscripts.ingest.page_fetcher import LOCAL, PageFetcher, lane_of
from manuscripts.network.client import HostStopped
from manuscripts.network.gate import Cancelled
from manuscripts.store import pages
from manuscripts.store.database.library import Library
from manuscripts.store.page_results import save_failure, save_working_image
from manuscripts.store.pages import UnfinishedPage
from manuscripts.store.records import Book

# Downloads wait when analysis is this far behind, so that covers appear as the run goes.
MOST_AHEAD = 64

Place = tuple[Urgency, int]


class Arrival(NamedTuple):
    book_id: str
    page_id: int | None  # None for a book with nothing to fetch
    error: ReadError | None = None


class Downloads:
    """A page is committed as soon as it is fetched, so a crash loses only the requests in flight."""

    def __init__(self, library: Library, fetcher: PageFetcher, lanes: Lanes) -> None:
        self.library, self.fetcher, self.lanes = library, fetcher, lanes
        self.arrivals: queue.Queue[Arrival] = queue.Queue(MOST_AHEAD)
        self.book_numbers = count()

    def start(self, book: Book, unfinished: list[UnfinishedPage]) -> None:
        by_lane: defaultdict[str, deque[int]] = defaultdict(deque)
        for page in unfinished:
            by_lane[LOCAL if page.has_working_image else lane_of(page.address)].append(page.id)
        place = Urgency.PAGE, next(self.book_numbers)
        if refusals := sum(page.refusals for page in unfinished):
            # Last, and taking turns: closed books must not keep their host's other books waiting for ever.
            place = Urgency.FAILED_BEFORE, refusals
        for lane, waiting in by_lane.items():
            for _ in range(self.lanes.width(lane)):
                self._queue(book.id, book.trusted_hosts, waiting, lane, place)
        if not unfinished:
            self.lanes.submit(LOCAL, Urgency.PAGE, partial(self._announce, Arrival(book.id, None)))

    def take(self, most: int) -> list[Arrival]:
        """What has arrived, after a short wait if nothing has."""
        taken = []
        with suppress(queue.Empty):
            taken.append(self.arrivals.get(timeout=0.05))
            while len(taken) < most:
                taken.append(self.arrivals.get_nowait())
        return taken

    def _queue(self, book_id: str, trusted: frozenset[str], waiting: deque[int], lane: str, place: Place) -> None:
        self.lanes.submit(lane, place[0], partial(self._next_page, book_id, trusted, waiting, lane, place), place[1])

    def _next_page(self, book_id: str, trusted: frozenset[str], waiting: deque[int], lane: str, place: Place) -> None:
        try:
            page_id = waiting.popleft()
        except IndexError:
            return
        error = None
        try:
            self._fetch(book_id, page_id, trusted)
        except ReadError as failure:
            error = failure
            with self.library.writing() as connection:
                save_failure(connection, page_id, error, asked=not isinstance(error, HostStopped))
            # Bad pages come in runs. Going on elsewhere keeps one run from passing for a host that shuts us out.
            waiting.rotate(-round(len(waiting) * 0.38))
        self._announce(Arrival(book_id, page_id, error))
        self._queue(book_id, trusted, waiting, lane, place)

    def _fetch(self, book_id: str, page_id: int, trusted: frozenset[str]) -> None:
        with self.library.reading() as connection:
            page = pages.get_page(connection, page_id)
            if page is None or page.image is None or pages.working_image(connection, page_id):
                return
        image, full_size = self.fetcher.fetch(book_id, page.image, WHOLE, WORKING_SIDE, trusted)
        jpeg = to_jpeg(image, WORKING_QUALITY)
        with self.library.writing() as connection:
            save_working_image(connection, page_id, jpeg, image.size, full_size)

    def _announce(self, arrival: Arrival) -> None:
        while not self.lanes.closed:
            with suppress(queue.Full):
                return self.arrivals.put(arrival, timeout=0.2)
        raise Cancelled
