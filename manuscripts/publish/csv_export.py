"""A row for each public book, for a catalogue import or a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from manuscripts.publish.links import canvas_target, image_region_url, public_url
from manuscripts.store.books import book_ids, progress_of, public_book
from manuscripts.store.pages import get_page
from manuscripts.store.records import Book
from manuscripts.store.selections import box_text, chosen_pages
from manuscripts.text import without_markup

COLUMNS = (
    "id",
    "record_id",
    "shelfmark",
    "label",
    "source",
    "pages",
    "scored_pages",
    "representative_pages",
    "cover_page",
    "cover_label",
    "cover_kind",
    "cover_crop",
    "cover_on_canvas",
    "cover_url",
    "credit",
    "rights",
)


def _line(cells: Iterable[object]) -> str:
    texts = ["" if cell is None else str(cell) for cell in cells]
    line = io.StringIO()
    # A leading apostrophe keeps a spreadsheet from running the text as a formula; quotes keep a semicolon in its cell.
    safe = [f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text for text in texts]
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(safe)
    return line.getvalue()


def _row(connection: Connection, book: Book) -> dict[str, object]:
    chosen, progress = chosen_pages(connection, [book.id])[book.id], progress_of(connection, book.id)
    credit = book.about.required_statement
    row: dict[str, object] = {
        "id": book.id,
        "record_id": book.record_id,
        "shelfmark": book.shelfmark,
        "label": book.label,
        "source": public_url(book.source),
        "pages": progress.total,
        "scored_pages": progress.scored,
        "representative_pages": " ".join(str(page.index + 1) for page in chosen),
        "credit": credit and without_markup(credit["value"]),
        "rights": book.about.rights,
    }
    if chosen and (cover := get_page(connection, chosen[0].page_id)) and cover.analysis:
        row |= {
            "cover_page": chosen[0].index + 1,
            "cover_label": cover.label,
            "cover_kind": cover.analysis.kind,
            "cover_crop": box_text(chosen[0].box),
            "cover_on_canvas": public_url(canvas_target(cover, chosen[0].box)),
            "cover_url": image_region_url(cover, chosen[0].box),
        }
    return row


def csv_export(connection: Connection) -> Iterator[str]:
    yield ",".join(COLUMNS) + "\r\n"
    for book_id in book_ids(connection):
        if book := public_book(connection, book_id):
            yield _line(map(_row(connection, book).get, COLUMNS))
