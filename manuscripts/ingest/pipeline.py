"""Taking stored books through fetch, analyse, judge and select. Downloads go on while the model's threads work."""

import threading
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from functools import partial

from cropping.boxes import Box
from manuscripts.analysis.interface import PageModel
from manuscripts.analysis.model_files import ANALYSIS_REVISION
from manuscripts.curation.notices import why_hidden
from manuscripts.curation.refresh import refresh
from manuscripts.domain.books import Access
from manuscripts.domain.errors import Cancelled, Cause, ReadError
from manuscripts.domain.tally import Tally, Watch
from manuscripts.ingest.analysing import analyse_pages, judge_page
from manuscripts.ingest.crops import CropFetches
from manuscripts.ingest.downloads import Arrival, Downloads
from manuscripts.ingest.embedding import embed_curated_pictures
from manuscripts.ingest.host_queues import Urgency
from manuscripts.ingest.judging_queue import JudgingQueue, Turn
from manuscripts.ingest.page_fetcher import PageFetcher, queue_name, queues_for
from manuscripts.ingest.spread import spread_of
from manuscripts.store import pages
from manuscripts.store.books import get_book, progress_of
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.display_crops import missing_crops
from manuscripts.store.failures import list_failures
from manuscripts.store.readings.withheld import withheld_pages

FIRST_SELECTION = 32  # pages
MOST_REVISITS = 5  # A server may never show the same image twice.

Steps = dict[Future[None], list[Arrival] | Turn]


@dataclass
class OpenBook:
    """It is taken in rounds, since a check can show that more of its pages must be fetched."""

    fetch: bool
    number: int  # its place in each queue
    expected: int = 0  # arrivals, until the round ends; 0 once the book is finished
    arrived: int = 0
    next_selection: int = FIRST_SELECTION
    revisits: int = 0
    rest_waits_in: str | None = None  # a queue, while the round is only a spread of its pages
    failed: set[int] = field(default_factory=set)  # these two hold page ids
    analysed: set[int] = field(default_factory=set)
    counted: Counter[str] = field(default_factory=Counter)  # its part in the tally


class Pipeline:
    def __init__(
        self,
        catalogue: Catalogue,
        fetcher: PageFetcher,
        model: PageModel,
        replace_others: bool = False,
        spreads_only: bool = False,
    ) -> None:
        """Another model's analyses stay, unless `replace_others` is set or they are of an outdated kind.

        With `spreads_only`, a long book is `postponed` once it has a provisional cover.
        """
        self.spreads_only, self.postponed = spreads_only, False
        self.catalogue, self.client, self.model = catalogue, fetcher.client, model
        self.current = model.version if replace_others else f"{ANALYSIS_REVISION}-"
        self.queues, self.tally = queues_for(self.client), Tally(threads=model.threads)
        self.downloads = Downloads(catalogue, fetcher, self.queues)
        self.crops = CropFetches(catalogue, fetcher, self.queues)
        self.judging = JudgingQueue()
        self.asked_for: set[tuple[int, Box]] = set()  # crops
        self.books: dict[str, OpenBook] = {}
        self.lock = threading.Lock()

    def add_book(self, book_id: str, fetch: bool = True) -> None:
        """From any thread. Without `fetch`, only pages whose image is already stored are analysed."""
        with self.lock:
            state = self.books.setdefault(book_id, OpenBook(fetch, len(self.books)))
            if not state.expected:
                self._start_round(book_id, state, first=True)

    def _start_round(self, book_id: str, state: OpenBook, first: bool, after_spread: bool = False) -> bool:
        with self.catalogue.reading() as connection:
            book, image = get_book(connection, book_id), pages.first_image(connection, book_id)
            unfinished = pages.unfinished_pages(connection, book_id, self.current)
        if not state.fetch:
            unfinished = [one._replace(needs_host=False) for one in unfinished if one.has_image and one.needs_analysis]
        unfinished = [
            page
            for page in unfinished
            if page.id not in state.failed and (page.needs_host or page.id not in state.analysed)
        ]
        if book is None or not (first or after_spread or unfinished):
            return False
        to_score = state.analysed.union(page.id for page in unfinished if page.needs_analysis)
        self._count_book(state, books=1, to_score=len(to_score))
        host, taken = queue_name(image.address if image else None), unfinished
        if first and state.fetch:
            taken = spread_of(unfinished, has_cover=bool(book.cover_kind))
            state.rest_waits_in = host if len(taken) < len(unfinished) else None
        state.analysed.update(page.id for page in taken if page.needs_analysis)
        state.expected, state.arrived = len(taken) + 1, 0
        with_access = first and state.fetch and book.access != Access.CHECKED
        place = Urgency.SPREAD if first and state.fetch else Urgency.PAGE, state.number
        self.downloads.start(book, taken, place, host if with_access else None)
        return True

    def _count_book(self, state: OpenBook, **counts: int) -> None:
        self.tally.add(**{name: count - state.counted[name] for name, count in counts.items()})
        for name, count in counts.items():
            state.counted[name] = count

    def run(self, watch: Watch) -> Tally:
        try:
            self.drain(watch)
            # Crops that `rank` or a curator has asked for since the last ingest.
            with self.catalogue.reading() as connection:
                queued = missing_crops(connection, untried_only=True)
            self.crops.submit(queued)
            self.drain(watch)
            embed_curated_pictures(self.catalogue, self.model)
        finally:
            self.queues.close()
        return self.tally

    def drain(self, watch: Watch) -> None:
        steps: Steps = {}
        try:
            while self.queues.busy() or not self.downloads.arrivals.empty() or steps or self._has_more():
                while self.crops.books_to_revisit:
                    self._revisit(self.crops.books_to_revisit.pop())
                self._step(steps)
                watch(self.tally)
        except Cancelled:
            wait(steps)  # so that what is stored stops changing
            raise

    def _has_more(self) -> bool:
        return bool(self.judging or self.crops.books_to_revisit)

    def _revisit(self, book_id: str) -> None:
        if (state := self.books.get(book_id)) and state.revisits < MOST_REVISITS:
            state.revisits += 1
            self.add_book(book_id)

    def _step(self, steps: Steps) -> None:
        # One step more than there are threads, so that none waits while this one selects.
        room = len(steps) <= self.model.threads
        idle = self.judging.others and self.downloads.arrivals.empty()
        arrivals: list[Arrival] = []
        if room and (self.judging.shortlists or idle):
            turn = (self.judging.shortlists or self.judging.others).popleft()
            steps[self.model.submit(partial(judge_page, self.catalogue, self.tally, turn.book_id, turn.page_id))] = turn
        elif room:
            arrivals = self.downloads.take(self.model.pages_per_step)
        if book_of := {arrival.to_analyse: arrival.book_id for arrival in arrivals if arrival.to_analyse}:
            steps[self.model.submit(partial(analyse_pages, self.catalogue, self.tally, book_of))] = arrivals
            arrivals = []
        for step in wait(steps, 0 if room else 0.05, FIRST_COMPLETED).done:
            step.result()
            if isinstance(done := steps.pop(step), list):
                arrivals += done
            elif self.judging.finish(done):
                self._select(done.book_id)
        for arrival in arrivals:
            self._count(arrival)

    def _send_to_judge(self, book_id: str, shortlist_only: bool) -> None:
        with self.catalogue.reading() as connection:
            unjudged = pages.unjudged_pages(connection, book_id)
        self.judging.add(book_id, unjudged, shortlist_only)

    def _select(self, book_id: str) -> None:
        with self.catalogue.writing(book_id) as connection:
            refresh(connection, book_id)
        if not self.books[book_id].expected:
            self._send_to_judge(book_id, shortlist_only=False)  # A page may have been followed to another id.
            self._fetch_crops(book_id)

    def _fetch_crops(self, book_id: str) -> None:
        """While the judge has more of the book, only those of the chosen pages that it has seen."""
        with self.catalogue.reading() as connection:
            wanted = missing_crops(connection, book_id)
            unjudged = dict(pages.unjudged_pages(connection, book_id))
        if self.judging.holds(book_id):
            ready = {crop.page_id for crop in wanted if crop.chosen} - unjudged.keys()
            wanted = [crop for crop in wanted if crop.page_id in ready and not self.judging.open[book_id, True]]
        wanted = [crop for crop in wanted if (crop.page_id, crop.box) not in self.asked_for]
        self.asked_for.update((crop.page_id, crop.box) for crop in wanted)
        self.crops.submit(wanted, self.tally)

    def _count(self, arrival: Arrival) -> None:
        state = self.books[arrival.book_id]
        if arrival.failure:
            state.failed.add(arrival.failure[0])
            self.tally.add_failure(arrival.failure[1], failed_pages=1)
        state.arrived += 1
        if state.arrived >= state.expected and state.rest_waits_in:
            self._select_provisionally(arrival.book_id)
            self._queue_rest(arrival.book_id, state, state.rest_waits_in)
        elif state.arrived >= state.expected:
            with self.lock:
                if not self._start_round(arrival.book_id, state, first=False):
                    self._finish(arrival.book_id, state)
                    state.expected = 0
        elif state.arrived > state.next_selection:
            state.next_selection *= 2  # Doubling the gap keeps the work linear.
            self._select_provisionally(arrival.book_id)

    def _select_provisionally(self, book_id: str) -> None:
        self._send_to_judge(book_id, shortlist_only=True)
        self._select(book_id)

    def _queue_rest(self, book_id: str, state: OpenBook, queue_key: str) -> None:
        """Its pages are listed only when its turn comes, so that waiting books take no memory."""

        def start() -> None:
            with self.lock:
                self._start_round(book_id, state, first=False, after_spread=True)

        state.rest_waits_in = None
        if self.spreads_only and not state.failed:
            self.postponed = True
        else:
            self.queues.submit(queue_key, Urgency.PAGE, start, state.number)

    def _finish(self, book_id: str, state: OpenBook) -> None:
        with self.catalogue.writing(book_id) as connection:
            refresh(connection, book_id, after_ingest=True)
            if not (book := get_book(connection, book_id)):
                return
            progress = progress_of(connection, book_id)
            withheld, why = len(withheld_pages(connection, book_id)), why_hidden(connection, book)
            failures = list_failures(connection, book_id) if book.access == Access.UNCHECKED and state.fetch else []
        for failure in failures:
            if failure.what == "info.json" and not state.counted["unchecked"]:
                self.tally.add_failure(ReadError(Cause(failure.cause), failure.message))
                self._count_book(state, unchecked=1)
        unchanged = max(0, progress.scored - state.counted["to_score"] + progress.failed)
        self._count_book(state, unchanged=unchanged, no_image=progress.no_image, withheld_pages=withheld)
        self.tally.hidden_books[book_id] = why
        self._send_to_judge(book_id, shortlist_only=False)
        self._fetch_crops(book_id)
