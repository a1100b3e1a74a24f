"""Fetching the chosen pages' crops at display size."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial

from manuscripts.descriptions import PageImage
from manuscripts.errors import ReadError, contained
from manuscripts.images import DISPLAY_SIDE, to_jpeg
from manuscripts.ingest.checks.rechecks import recheck
from manuscripts.ingest.lanes import Lanes, Urgency
from manuscripts.ingest.page_fetcher import PageFetcher, lane_of, lanes_for
from manuscripts.network.client import Client
from manuscripts.rights import Terms
from manuscripts.selection.ranking import reselect
from manuscripts.store.books import get_book
from manuscripts.store.database.library import Library
from manuscripts.store.display_crops import MissingCrop, display_crop, missing_crops, save_crop
from manuscripts.store.page_results import save_full_size
from manuscripts.store.pages import get_page, working_image
from manuscripts.store.readings.services import save_info
from manuscripts.store.records import Book

LOOK_EVERY_SECONDS = 3
LONGEST_ROUND_SECONDS = 120  # so that a slow host's backlog does not keep a newly pinned cover waiting


class CropFetches:
    def __init__(self, library: Library, fetcher: PageFetcher, lanes: Lanes) -> None:
        self.library, self.fetcher, self.lanes = library, fetcher, lanes
        self.books_to_revisit: set[str] = set()  # those in which a crop has shown that there is more to fetch

    def submit(self, wanted: Iterable[MissingCrop], failed: Callable[[ReadError], None] = lambda error: None) -> None:
        for crop in wanted:
            with self.library.reading() as connection:
                page = get_page(connection, crop.page_id)
            if page and page.image:
                task = partial(self._fetch, crop, failed)
                self.lanes.submit(lane_of(page.image.address), Urgency.CROP, task)

    def _fetch(self, crop: MissingCrop, failed: Callable[[ReadError], None]) -> None:
        with self.library.reading() as connection:
            book, page = get_book(connection, crop.book_id), get_page(connection, crop.page_id)
            if not (book and page and page.image) or display_crop(connection, crop.page_id, crop.box):
                return
            stored = working_image(connection, page.id)
        # Since the source was read, this address may have passed to a hidden leaf.
        in_doubt = book.hides_pages and page.is_remote
        try:
            with contained():
                if in_doubt and stored and not recheck(self.library, self.fetcher, book, page.id, page.image, stored):
                    self.books_to_revisit.add(book.id)
                else:
                    self._store(book, crop, page.image, page.own_terms)
        except ReadError as error:
            failed(error)
            with self.library.writing() as connection:
                save_crop(connection, crop, error)

    def _store(self, book: Book, crop: MissingCrop, image: PageImage, known_terms: Terms) -> None:
        fetched = self.fetcher.fetch(book.id, image, crop.box, DISPLAY_SIDE, book.trusted_hosts)
        jpeg, info = to_jpeg(fetched.image, quality=88), fetched.info
        with suppress(ReadError):  # A chosen page is exported, so its own terms matter most.
            info = info or self.fetcher.info(image, book.trusted_hosts)
        with self.library.writing() as connection:
            save_crop(connection, crop, jpeg)
            save_full_size(connection, crop.page_id, fetched.full_size)
            if info:
                save_info(connection, book.id, crop.page_id, info)
            if info and (page := get_page(connection, crop.page_id)) and page.own_terms != known_terms:
                reselect(connection, book.id)
                self.books_to_revisit.add(book.id)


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
