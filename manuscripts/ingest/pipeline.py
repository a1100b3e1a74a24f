"""Taking stored books through fetch, analyse and select. Lanes download while the model's threads analyse."""

import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from manuscripts.analysis.shared_model import SharedModel
from manuscripts.images import WORKING_SIDE, decode, to_png
from manuscripts.ingest.crops import CropFetches
from manuscripts.ingest.downloads import Arrival, Downloads
from manuscripts.ingest.page_fetcher import PageFetcher, lanes_for
from manuscripts.ingest.succession import follow_decided_pages
from manuscripts.ingest.tally import Tally, Watch
from manuscripts.selection.ranking import reselect
from manuscripts.store import pages
from manuscripts.store.books import get_book, progress_of
from manuscripts.store.database.library import Library
from manuscripts.store.display_crops import missing_crops
from manuscripts.store.page_results import save_analyses

if TYPE_CHECKING:
    from manuscripts.analysis.analyser import Analyser

FIRST_SELECTION = 16  # pages


@dataclass
class OpenBook:
    expected: int
    arrived: int = 0
    next_selection: int = FIRST_SELECTION


class Pipeline:
    def __init__(self, library: Library, fetcher: PageFetcher, model: SharedModel) -> None:
        self.library, self.client, self.model = library, fetcher.client, model
        self.lanes, self.tally = lanes_for(self.client), Tally()
        self.downloads = Downloads(library, fetcher, self.lanes)
        self.crops = CropFetches(library, fetcher, self.lanes)
        self.books: dict[str, OpenBook] = {}
        self.lock = threading.Lock()

    def add_book(self, book_id: str, fetch: bool = True) -> None:
        """From any thread. Without `fetch`, only pages whose image is already stored are analysed."""
        with self.library.reading() as connection:
            book, progress = get_book(connection, book_id), progress_of(connection, book_id)
            unfinished = pages.unfinished_pages(connection, book_id, self.model.version)
        unchanged = progress.total - progress.no_image - len(unfinished)
        unfinished = [page for page in unfinished if fetch or page.has_working_image]
        with self.lock:
            if book is None or book_id in self.books:
                return
            self.books[book_id] = OpenBook(len(unfinished))
        held_back = book.access_controlled and book.hidden
        self.tally.add(books=1, held_back=held_back, to_review=book.held and book.hidden and not held_back)
        self.tally.add(to_score=len(unfinished), unchanged=unchanged, no_image=progress.no_image)
        self.downloads.start(book, unfinished)

    def run(self, watch: Watch) -> Tally:
        try:
            self.drain(watch)
            # Crops that `rank` or a curator has asked for since the last run.
            with self.library.reading() as connection:
                queued = missing_crops(connection, untried_only=True)
            self.crops.submit(queued)
            self.drain(watch)
        finally:
            self.lanes.close()
        return self.tally

    def drain(self, watch: Watch) -> None:
        steps: dict[Future[None], list[Arrival]] = {}
        while self.lanes.busy() or not self.downloads.arrivals.empty() or steps:
            # One step more than there are threads, so that none waits while this one selects.
            room = len(steps) <= self.model.threads
            arrivals = self.downloads.take(self.model.pages_per_step) if room else []
            if page_ids := [arrival.page_id for arrival in arrivals if arrival.page_id and not arrival.error]:
                steps[self.model.submit(partial(self._analyse, page_ids))] = arrivals
                arrivals = []
            for step in wait(steps, 0 if room else 0.05, FIRST_COMPLETED).done:
                step.result()
                arrivals += steps.pop(step)
            for arrival in arrivals:
                self._count(arrival)
            watch(self.tally)

    def _analyse(self, page_ids: list[int], analyser: "Analyser") -> None:
        with self.library.reading() as connection:
            stored = {page_id: jpeg for page_id in page_ids if (jpeg := pages.working_image(connection, page_id))}
            remote = pages.pages_from_hosts(connection, page_ids)
        images = [decode(jpeg, WORKING_SIDE) for jpeg in stored.values()]
        results = analyser.analyse(images, {n for n, page_id in enumerate(stored) if page_id in remote})
        found = {page_id: (page.analysis, to_png(page.map)) for page_id, page in zip(stored, results, strict=True)}
        with self.library.writing() as connection:
            save_analyses(connection, found)
        self.tally.add(scored=len(stored))

    def _count(self, arrival: Arrival) -> None:
        if arrival.error:
            self.tally.add_failure(arrival.error, "Page", failed_pages=1)
        book = self.books[arrival.book_id]
        book.arrived += 1
        if book.arrived >= book.expected:
            self._finish(arrival.book_id)
        elif book.arrived >= book.next_selection:
            # A long book gets a cover early; doubling the gap keeps the work linear.
            book.next_selection *= 2
            with self.library.writing() as connection:
                reselect(connection, arrival.book_id)

    def _finish(self, book_id: str) -> None:
        with self.library.writing() as connection:
            follow_decided_pages(connection, book_id)
            reselect(connection, book_id)
            wanted = missing_crops(connection, book_id)
        self.crops.submit(wanted, lambda error: self.tally.add_failure(error, "Crop", failed_crops=1))
