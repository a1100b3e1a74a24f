"""Fetching the chosen pages' crops at display size."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial

from manuscripts.curation.ranking import reselect
from manuscripts.domain.books import Book
from manuscripts.domain.errors import ReadError, contained
from manuscripts.domain.limits import DISPLAY_SIDE
from manuscripts.domain.provenance.descriptions import PageImage
from manuscripts.domain.provenance.rights import Terms
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.ingest.checks.rechecks import recheck
from manuscripts.ingest.host_queues import HostQueues, Urgency
from manuscripts.ingest.page_fetcher import PageFetcher, queue_name, queues_for
from manuscripts.network.client import Client
from manuscripts.store.books import get_book
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.display_crops import MissingCrop, display_crop, missing_crops, save_crop
from manuscripts.store.page_results import save_full_size
from manuscripts.store.pages import get_page, working_image
from manuscripts.store.readings.services import save_info

LOOK_EVERY_SECONDS = 3
LONGEST_ROUND_SECONDS = 120  # so that a slow host's backlog does not keep a newly pinned cover waiting


class CropFetches:
    def __init__(self, catalogue: Catalogue, fetcher: PageFetcher, queues: HostQueues) -> None:
        self.catalogue, self.fetcher, self.queues = catalogue, fetcher, queues
        self.books_to_revisit: set[str] = set()  # those in which a crop has shown that there is more to fetch

    def submit(self, wanted: Iterable[MissingCrop], failed: Callable[[ReadError], None] = lambda error: None) -> None:
        for crop in wanted:
            with self.catalogue.reading() as connection:
                page = get_page(connection, crop.page_id)
            if page and page.image:
                task = partial(self._fetch, crop, failed)
                self.queues.submit(queue_name(page.image.address), Urgency.CROP, task)

    def _fetch(self, crop: MissingCrop, failed: Callable[[ReadError], None]) -> None:
        with self.catalogue.reading() as connection:
            book, page = get_book(connection, crop.book_id), get_page(connection, crop.page_id)
            if not (book and page and page.image) or display_crop(connection, crop.page_id, crop.box):
                return
            stored = working_image(connection, page.id)
        # Since the source was read, this address may have passed to a hidden leaf.
        in_doubt = book.hides_pages and page.is_remote
        try:
            with contained():
                if in_doubt and stored and not recheck(self.catalogue, self.fetcher, book, page.id, page.image, stored):
                    self.books_to_revisit.add(book.id)
                else:
                    self._store(book, crop, page.image, page.own_terms)
        except ReadError as error:
            failed(error)
            with self.catalogue.writing() as connection:
                save_crop(connection, crop, error)

    def _store(self, book: Book, crop: MissingCrop, image: PageImage, known_terms: Terms) -> None:
        fetched = self.fetcher.fetch(book.id, image, crop.box, DISPLAY_SIDE, book.trusted_hosts)
        jpeg, info = to_jpeg(fetched.image, quality=88), fetched.info
        with suppress(ReadError):  # A chosen page is exported, so its own terms matter most.
            info = info or self.fetcher.info(image, book.trusted_hosts)
        with self.catalogue.writing() as connection:
            save_crop(connection, crop, jpeg)
            save_full_size(connection, crop.page_id, fetched.full_size)
            if info:
                save_info(connection, book.id, crop.page_id, info)
            if info and (page := get_page(connection, crop.page_id)) and page.own_terms != known_terms:
                reselect(connection, book.id)
                self.books_to_revisit.add(book.id)


def _fetch_new_crops(catalogue: Catalogue, new_client: Callable[[], Client]) -> None:
    with catalogue.reading() as connection:
        wanted = missing_crops(connection, untried_only=True, settled_only=True)
    # A new client each round: a host that was down last week deserves another try.
    with closing(new_client()) as client, closing(queues_for(client)) as queues:
        CropFetches(catalogue, PageFetcher(client), queues).submit(wanted)
        end = time.monotonic() + LONGEST_ROUND_SECONDS
        while queues.busy() and time.monotonic() < end:
            time.sleep(0.1)


def keep_crops_sharp(catalogue: Catalogue, new_client: Callable[[], Client]) -> None:
    """Fetch each newly chosen crop once, for ever. One that fails waits for `ingest` or `retry`."""
    while True:
        try:
            with catalogue.locks.attempt("crops") as ours:  # One worker is enough.
                if ours:
                    _fetch_new_crops(catalogue, new_client)
        except Exception:  # The site must outlive a full disk or a locked catalogue.
            logging.getLogger(__name__).exception("Fetching crops failed")
            time.sleep(60)
        time.sleep(LOOK_EVERY_SECONDS)
