"""Fetching a stored page again, to see that its address has not passed to another leaf."""

from cropping.boxes import WHOLE
from manuscripts.curation.refresh import refresh
from manuscripts.domain.books import Book
from manuscripts.domain.limits import WORKING_QUALITY, WORKING_SIDE
from manuscripts.domain.provenance.descriptions import PageImage
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.imaging.scan_signatures import same_scans, signature_of
from manuscripts.ingest.page_fetcher import PageFetcher
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.readings.rechecks import awaits_rechecks, confirm_scan, replace_scan


def recheck(
    catalogue: Catalogue, fetcher: PageFetcher, book: Book, page_id: int, image: PageImage, stored: bytes
) -> bool:
    """Whether it is the same scan. If not, every page of the book is marked to be fetched again."""
    fetched = fetcher.fetch(book.id, image, WHOLE, WORKING_SIDE, book.trusted_hosts)
    jpeg = to_jpeg(fetched.image, WORKING_QUALITY)
    same = bool(same_scans(signature_of(stored), {page_id: signature_of(jpeg)}))
    with catalogue.writing(book.id) as connection:
        if same:
            confirm_scan(connection, page_id)
        else:
            already_in_doubt = awaits_rechecks(connection, book.id)
            replace_scan(connection, page_id, image, jpeg, fetched.image.size, fetched.full_size)
            if not already_in_doubt:
                refresh(connection, book.id)
    return same
