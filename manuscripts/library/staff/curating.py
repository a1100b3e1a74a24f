"""The screens on which books are curated."""

from datetime import datetime

from sqlalchemy import Connection

from manuscripts.curation.explaining import cover_candidates
from manuscripts.curation.notices import lapsed_cover, missing_hidden_pages, why_hidden, withheld_notices
from manuscripts.curation.picture_edits import LONGEST_ALT_TEXT, SMALLEST_CROP
from manuscripts.curation.seen import Seen
from manuscripts.curation.shown import all_pictures_of, curated_page, pictures_on, shown_crop
from manuscripts.domain.analysis import Kind
from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.decisions import Action
from manuscripts.domain.errors import found
from manuscripts.domain.pictures import INITIAL, PICTURE_TYPES
from manuscripts.domain.provenance.facts import FIELDS, tidy
from manuscripts.domain.text import storable, without_markup
from manuscripts.library.paging import Pager, listing_of
from manuscripts.library.patrons import Screen
from manuscripts.library.patrons.books import LEAVES_PER_PAGE
from manuscripts.library.workspace import reads
from manuscripts.store.books import digest, each_book, get_book, get_books, progress_of
from manuscripts.store.collections import list_collections
from manuscripts.store.failures import list_failures
from manuscripts.store.pages import page_in_book
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.leaves import leaves_of
from manuscripts.store.shelf.listing import book_ids, count_books
from manuscripts.store.staff.decisions import count_decisions, decisions_on, latest_pin, log

BOOKS_PER_PAGE, RECENT_DECISIONS, ENTRIES_PER_PAGE, CANDIDATES = 50, 10, 100, 8
UNREVIEWED = BookFilter(state="unreviewed")


@reads
def books_screen(connection: Connection, wanted: BookFilter, page: int) -> Screen:
    collections = {one.id: one.label for one in list_collections(connection)}
    listing = listing_of(connection, wanted, "title", page, BOOKS_PER_PAGE)
    return listing._asdict() | {"collections": collections, "stamp": _listed_ids(connection, wanted)[1]}


def _listed_ids(connection: Connection, wanted: BookFilter) -> tuple[list[str], str]:
    """And a stamp, by which a form can say which books its sender saw."""
    ids = book_ids(connection, wanted)
    return ids, digest(ids)[:16]


listed_ids = reads(_listed_ids)


@reads
def books_with_ids(connection: Connection, ids: list[str]) -> list[Book]:
    return list(each_book(connection, list(map(storable, ids))))


def _facts_of(book: Book) -> dict[str, str]:
    terms = book.about.terms
    facts = {"title": without_markup(book.label), "credit": terms.credit, "rights": terms.rights or terms.licence}
    facts |= {"record_id": book.record_id, "shelfmark": book.shelfmark}
    facts |= {"date": book.about.date, "record_url": book.about.record_url}
    return {name: tidy(facts[name] or "") for name in FIELDS}


@reads
def staff_book_screen(connection: Connection, book_id: str, page: int) -> Screen:
    book = found(get_book(connection, book_id))
    leaves = leaves_of(connection, book.id, public=False)
    return {
        "book": book,
        "facts": _facts_of(book),
        "fields": FIELDS,
        "leaves": leaves,
        "pager": Pager(page, LEAVES_PER_PAGE, len(leaves)),
        "chosen": chosen_pages(connection, [book.id])[book.id],
        "pictures": [one for one in all_pictures_of(connection, book.id) if one.type != INITIAL or one.hidden],
        "decided": decisions_on(connection, book.id),
        "progress": progress_of(connection, book.id),
        "failures": list_failures(connection, book.id),
        "seen": Seen.now(connection, book),
        "why_hidden": why_hidden(connection, book),
        "withheld": withheld_notices(connection, book),
        "missing": missing_hidden_pages(connection, book),
        "lapsed": lapsed_cover(connection, book),
        "entries": log(connection, book.id, limit=RECENT_DECISIONS),
    }


@reads
def editor_screen(connection: Connection, book_id: str, page_id: int, picture_id: int | None) -> Screen:
    """Without `picture_id`, the picture by which the page is shown is the one to edit."""
    book = found(get_book(connection, book_id))
    page = found(page_in_book(connection, book.id, page_id, public=False), "The book has no such page now.")
    decided = decisions_on(connection, book.id)
    shown = curated_page(connection, page, decided)
    pictures, wanted = pictures_on(connection, shown), picture_id or (shown and shown.framing.picture_id)
    picture = next((one for one in pictures if one.id == wanted), None)
    corrected = decided.about(Action.KIND, page.id)
    return {
        "book": book,
        "page": page,
        "pictures": pictures,
        "picture": picture,
        "crop": picture or shown_crop(connection, page),
        "redrawn": bool(decided.about(Action.REDRAW, page.id, picture.id if picture else None)),
        "corrected_kind": corrected.value if corrected else "",
        "kinds": list(Kind),
        "types": PICTURE_TYPES,
        "decided": decided,
        "chosen_ids": [one.page_id for one in chosen_pages(connection, [book.id])[book.id]],
        "seen": Seen.now(connection, book),
        "smallest_crop": SMALLEST_CROP,
        "longest_alt_text": LONGEST_ALT_TEXT,
    }


@reads
def review_screen(connection: Connection, first: str, skipped: int, curator: str, since: datetime) -> Screen:
    """The book `first` is shown if it still waits: it is the one whose pin was undone."""
    book = get_book(connection, first)
    if book is None or book.reviewed or not book.cover_kind:
        book = next(iter(get_books(connection, book_ids(connection, UNREVIEWED, "doubt", skipped, 1))), None)
    return {
        "book": book,
        "waiting": count_books(connection, UNREVIEWED),
        "last_pin": latest_pin(connection, curator, since),
        "candidates": book and cover_candidates(connection, book, CANDIDATES),
        "seen": book and Seen.now(connection, book),
        "lapsed": book and lapsed_cover(connection, book),
        "why_hidden": book and why_hidden(connection, book),
        "decided": book and decisions_on(connection, book.id),
    }


@reads
def log_screen(connection: Connection, book_id: str | None, page: int) -> Screen:
    book_id = book_id and storable(book_id)
    pager = Pager(page, ENTRIES_PER_PAGE, count_decisions(connection, book_id))
    return {"entries": log(connection, book_id, pager.offset, pager.size), "pager": pager}
