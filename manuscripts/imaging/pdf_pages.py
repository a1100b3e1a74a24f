"""A PDF's pages, drawn as sharply as each use needs."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
from PIL import Image

from cropping.boxes import Box
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import Size
from manuscripts.imaging.cutting import length_of

PIXELS_PER_POINT = 300 / 72  # for the size that a page is said to have
PAGES_PER_OPENING = 32
NEEDS_PASSWORD = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)

_pdfium = threading.Lock()  # It takes one thread at a time, whatever the document.


class _LastDocument:
    """Opening a PDF takes longer the more pages it has, and keeping it open takes memory for each page that is read."""

    def __init__(self) -> None:
        self.held, self.uses = ExitStack(), 0
        self.key: object = None
        self.document: Any = None
        atexit.register(self.held.close)

    def at(self, path: Path) -> Any:
        status = path.stat()
        key = path, status.st_ino, status.st_size, status.st_ctime_ns
        if key != self.key or self.uses >= PAGES_PER_OPENING:
            self.key, self.uses = None, 0
            self.held.close()
            self.document = self.held.enter_context(
                closing(pdfium.PdfDocument(self.held.enter_context(path.open("rb"))))
            )
        self.key, self.uses = key, self.uses + 1
        return self.document


_last = _LastDocument()


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with _pdfium:
            yield _last.at(path)
    except OSError as error:
        raise ReadError(Cause.UNREADABLE, f"the file cannot be opened: {error.strerror}") from error
    except pdfium.PdfiumError as error:
        if error.err_code in NEEDS_PASSWORD:
            message = "the PDF is encrypted; save a copy without its password, and ingest that"
            raise ReadError(Cause.UNREADABLE, message) from error
        raise ReadError(Cause.UNREADABLE, "the PDF is damaged, incomplete or empty; export or copy it again") from error


def page_labels(path: Path) -> list[str]:
    with _opened(path) as document:
        limits.check_page_count(len(document))
        return [document.get_page_label(index) or str(index + 1) for index in range(len(document))]


def render(path: Path, index: int, side: int, part: Box) -> tuple[Image.Image, Size]:
    with _opened(path) as document, closing(document[index]) as page:
        for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            limits.check_pixels(image.get_px_size())
        width, height = page.get_size()
        margins = part.x0 * width, (1 - part.y1) * height, (1 - part.x1) * width, part.y0 * height
        with closing(page.render(side / length_of(part, (width, height)), crop=margins)) as bitmap:
            shown = bitmap.to_pil().convert("RGB").copy()
    shown = shown.crop((0, 0, min(side, shown.width), min(side, shown.height)))  # It may have been rounded up.
    return shown, (max(1, round(width * PIXELS_PER_POINT)), max(1, round(height * PIXELS_PER_POINT)))
