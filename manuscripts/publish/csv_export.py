"""A row for each public book, for a catalogue import or a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.domain.clock import timestamp
from manuscripts.domain.text import without_markup
from manuscripts.publish.api import terms_record
from manuscripts.publish.cover_files import CoverNames
from manuscripts.publish.links import image_region_url, public_about, public_canvas_target, public_source
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.publish.scope import Scope
from manuscripts.store.books import progress_of
from manuscripts.store.display_crops import box_text
from manuscripts.store.pages import get_page
from manuscripts.store.selections import chosen_pages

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
    "cover_alt_text",
    "cover_file",
    "thumbnail_url",
    "representative_urls",
    "changed_at",
    "licence",
    "date",
    "record_url",
    "withdrawn",
)


def csv_line(cells: Iterable[object]) -> str:
    texts = ["" if cell is None else str(cell) for cell in cells]
    line = io.StringIO()
    # A leading apostrophe keeps a spreadsheet from running the text as a formula; quotes keep a semicolon in its cell.
    safe = [f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text for text in texts]
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(safe)
    return line.getvalue()


def _row(connection: Connection, book: Book, base_url: str | None, names: CoverNames) -> dict[str, object]:
    chosen, progress = chosen_pages(connection, [book.id])[book.id], progress_of(connection, book.id, public=True)
    pages = [(page, crop) for crop in chosen if (page := get_page(connection, crop.page_id))]
    terms = book.terms_of(chosen[0]) if chosen else book.about.terms
    # The row has one credit and one statement of rights, so it lists no image that has others.
    region_urls = [
        image_region_url(page, crop.box, crop.rotation) for page, crop in pages if book.terms_of(page) == terms
    ]
    row: dict[str, object] = {
        "id": book.id,
        "record_id": book.record_id,
        "shelfmark": book.shelfmark,
        "label": without_markup(book.label),
        "source": public_source(book),
        "pages": progress.total,
        "scored_pages": progress.scored,
        "representative_pages": " ".join(str(page.index + 1) for page in chosen),
        **terms_record(terms),
        "representative_urls": " ".join(filter(None, region_urls)),
        "changed_at": timestamp(book.changed_at),
        "date": book.about.date,
        "record_url": public_about(book).record_url,
    }
    for cover, _ in pages[:1]:
        row |= {
            "cover_page": chosen[0].index + 1,
            "cover_label": cover.label,
            "cover_kind": book.cover_kind,
            "cover_crop": box_text(chosen[0].box),
            "cover_on_canvas": public_canvas_target(book, cover, chosen[0].box),
            "cover_url": image_region_url(cover, chosen[0].box, chosen[0].rotation),
            "cover_alt_text": chosen[0].alt_text,
            "cover_file": names.of(book),
            "thumbnail_url": base_url and PublicUrls(base_url).thumbnail(book.id),
        }
    return row


def csv_export(connection: Connection, scope: Scope, base_url: str | None, name_by: str) -> Iterator[str]:
    names = CoverNames(connection, name_by)
    yield ",".join(COLUMNS) + "\r\n"
    for book in scope.books(connection, "public"):
        yield csv_line(map(_row(connection, book, base_url, names).get, COLUMNS))
    for book_id in scope.withdrawn(connection):
        yield csv_line(map({"id": book_id, "withdrawn": "true"}.get, COLUMNS))
