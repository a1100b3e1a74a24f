"""The sizes past which input is refused. Each lies well above what libraries publish."""

from manuscripts.domain.errors import Cause, ReadError

DOCUMENT_BYTES = 100_000_000
DOCUMENT_DEPTH = 100
IMAGE_DOWNLOAD_BYTES = 500_000_000
IMAGE_PIXELS = 300_000_000
PAGES_PER_BOOK = 50_000
DOCUMENTS_PER_RUN = 500_000
REDIRECTS = 10
CATALOGUE_TIE_CHARACTERS, FACT_CHARACTERS = 500, 2000
WORKBOOK_BYTES = 50_000_000  # unpacked
QUERY_CHARACTERS, MOST_PHRASES = 200, 20
UPLOAD_BYTES, UPLOAD_PIXELS = 10_000_000, 50_000_000  # of an image to search by


def check_page_count(count: int) -> None:
    if count > PAGES_PER_BOOK:
        raise ReadError(Cause.TOO_LARGE, f"the book has {count:,} pages; the limit is {PAGES_PER_BOOK:,}")


def check_row_count(count: int) -> None:
    if count > DOCUMENTS_PER_RUN:
        raise ReadError(Cause.TOO_LARGE, f"the list has {count:,} rows; the limit is {DOCUMENTS_PER_RUN:,}")


def check_pixels(size: tuple[int, int], most: int | None = None) -> None:
    if size[0] * size[1] > (most := most or IMAGE_PIXELS):
        raise ReadError(Cause.TOO_LARGE, f"the image has {size[0]} x {size[1]} pixels; the limit is {most:,}")


WORKING_SIDE, WORKING_QUALITY = 512, 80


SMALLEST_SIDE, DISPLAY_SIDE = 16, 1000
