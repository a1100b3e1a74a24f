"""Fetching the chosen pages' crops at display size."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial

from manuscripts.errors import ReadError
from manuscripts.images import DISPLAY_SIDE, to_jpeg
from manuscripts.ingest.lanes import Lanes, Urgency
from manuscripts.ingest.page_fetcher import PageFetcher, lane_of, lanes_for
from manuscripts.network.client import Client
from manuscripts.store.books import get_book
from manuscripts.store.database.library import Library
from manuscripts.store.display_crops import MissingCrop, display_crop, missing_crops, save_crop
from manuscripts.store.page_results import save_full_size
from manuscripts.store.pages import get_page

LOOK_EVERY_SECONDS = 3
LONGEST_ROUND_SECONDS = 120  # so that a slow host's backlog does not keep a newly pinned cover waiting


class CropFetches:
    def __init__(self, library: Library, fetcher: PageFetcher, lanes: Lanes) -> None:
        self.library, self.fetcher, self.lanes = library, fetcher, lanes

    def submit(self, wanted: Iterable[MissingCrop], failed: Callable[[ReadError], None] = lambda error: None) -> None:
        for crop in wanted:
            with self.library.reading() as connection:
                page = get_page(connection, crop.page_id)
            if page and page.image:
                self.lanes.submit(lane_of(page.image.address), Urgency.CROP, partial(self._fetch, crop, failed))

    def _fetch(self, crop: MissingCrop, failed: Callable[[ReadError], None]) -> None:
        with self.library.reading() as connection:
            book, page = get_book(connection, crop.book_id), get_page(connection, crop.page_id)
            if not (book and page and page.image) or display_crop(connection, crop.page_id, crop.box):
                return
        outcome: bytes | ReadError
        try:
            image, full_size = self.fetcher.fetch(book.id, page.image, crop.box, DISPLAY_SIDE, book.trusted_hosts)
            outcome = to_jpeg(image, quality=88)
        except ReadError as error:
            outcome, full_size = error, None
            failed(error)
        with self.library.writing() as connection:
            save_crop(connection, crop, outcome)
            save_full_size(connection, page.id, full_size)


def _fetch_new_crops(library: Library, new_client: Callable[[], Client]) -> None:
    with library.reading() as connection:
        wanted = missing_crops(connection, untried_only=True, settled_only=True)
    # A new client each round: a host that was down last week deserves another try.
    with closing(new_client()) as client, closing(lanes_for(client)) as lanes:
        CropFetches(library, PageFetcher(client), lanes).submit(wanted)
        end = time.monotonic() + LONGEST_ROUND_SECONDS
        while lanes.busy() and time.monotonic() < end:
            time.sleep(0.1)


def keep_crops_sharp(library: Library, new_client: Callable[[], Client]) -> None:
    """Fetch each newly chosen crop once, for ever. One that fails waits for `ingest` or `retry`."""
    while True:
        try:
            with library.locks.attempt("crops") as ours:  # One worker is enough.
                if ours:
                    _fetch_new_crops(library, new_client)
        except Exception:  # The site must outlive a full disk or a locked catalogue.
            logging.getLogger(__name__).exception("Fetching crops failed")
            time.sleep(60)
        time.sleep(LOOK_EVERY_SECONDS)
