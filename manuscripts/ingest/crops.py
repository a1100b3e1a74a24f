"""Fetching pictures, and the chosen pages' crops, at display size."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial

from manuscripts.curation.ranking import reselect
from manuscripts.domain.books import Book
from manuscripts.domain.errors import ReadError, contained
from manuscripts.domain.pages import Page
from manuscripts.domain.provenance.descriptions import PageImage, Size
from manuscripts.domain.tally import Tally
from manuscripts.imaging.encoding import stored_size, to_compact_jpeg
from manuscripts.ingest.checks.rechecks import recheck
from manuscripts.ingest.host_queues import HostQueues, Urgency
from manuscripts.ingest.page_fetcher import PageFetcher, queue_name, queues_for
from manuscripts.network.client import Client
from manuscripts.store.books import get_book
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.display_crops import MissingCrop, display_crop, missing_crops, save_crop
from manuscripts.store.page_results import save_full_size
from manuscripts.store.pages import get_page, image_addresses, working_image
from manuscripts.store.readings.services import save_info

LONGEST_ROUND_SECONDS = 120  # so that a slow host's backlog does not keep a newly pinned cover waiting


class CropFetches:
    def __init__(self, catalogue: Catalogue, fetcher: PageFetcher, queues: HostQueues) -> None:
        self.catalogue, self.fetcher, self.queues = catalogue, fetcher, queues
        self.books_to_revisit: set[str] = set()  # those in which a crop has shown that there is more to fetch

    def submit(self, wanted: Iterable[MissingCrop], tally: Tally | None = None) -> None:
        by_page, tally = defaultdict(list), tally or Tally()
        for crop in wanted:
            by_page[crop.page_id].append(crop)
        with self.catalogue.reading() as connection:
            addresses = image_addresses(connection, list(by_page))
        tally.add(to_crop=len(by_page))
        for page_id, crops in by_page.items():
            urgency = Urgency.CROP if any(crop.chosen for crop in crops) else Urgency.PICTURE
            self.queues.submit(queue_name(addresses.get(page_id)), urgency, partial(self._fetch, crops, tally))

    def _fetch(self, crops: list[MissingCrop], tally: Tally) -> None:
        """All are of one page."""
        tally.add(cropped=1)
        with self.catalogue.reading() as connection:
            book, page = get_book(connection, crops[0].book_id), get_page(connection, crops[0].page_id)
            crops = [crop for crop in crops if not display_crop(connection, crop.page_id, crop.box)]
            stored = page and page.index is not None and working_image(connection, page.id)
        if not (crops and book and page and page.image and stored):
            return
        # Since the source was read, this address may have passed to a hidden leaf.
        in_doubt = book.hides_pages and page.is_remote
        try:
            with contained():
                if in_doubt and not recheck(self.catalogue, self.fetcher, book, page.id, page.image, stored):
                    self.books_to_revisit.add(book.id)
                else:
                    self._store(book, page, page.image, stored_size(stored), crops)
        except ReadError as error:
            tally.add_failure(error, failed_crops=1)
            with self.catalogue.writing(book.id) as connection:
                for crop in crops:
                    save_crop(connection, crop, error)

    def _store(self, book: Book, page: Page, image: PageImage, size: Size, crops: list[MissingCrop]) -> None:
        fetched = self.fetcher.fetch_crops(book.id, image, size, [crop.box for crop in crops], book.trusted_hosts)
        jpegs, info = [to_compact_jpeg(one.image) for one in fetched], fetched[0].info
        with suppress(ReadError):  # A picture is exported, so its own terms matter most.
            info = info or self.fetcher.info(image, book.trusted_hosts)
        with self.catalogue.writing(book.id) as connection:
            for crop, jpeg in zip(crops, jpegs, strict=True):
                save_crop(connection, crop, jpeg)
            save_full_size(connection, page.id, fetched[0].full_size)
            if info:
                save_info(connection, book.id, page.id, info)
            if info and (current := get_page(connection, page.id)) and current.own_terms != page.own_terms:
                reselect(connection, book.id)
                self.books_to_revisit.add(book.id)


def fetch_new_crops(catalogue: Catalogue, new_client: Callable[[], Client]) -> None:
    """Each new picture and newly chosen crop once. One that fails waits for `ingest` or `retry`."""
    with catalogue.reading() as connection:
        wanted = missing_crops(connection, untried_only=True, settled_only=True)
    # A new client each round: a host that was down last week deserves another try.
    with closing(new_client()) as client, closing(queues_for(client)) as queues:
        CropFetches(catalogue, PageFetcher(client), queues).submit(wanted)
        end = time.monotonic() + LONGEST_ROUND_SECONDS
        while queues.busy() and time.monotonic() < end:
            time.sleep(0.1)
