"""What the command line reports of a library."""

from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import Connection

from manuscripts.curation.notices import books_withholding, lapsed_cover, why_hidden, withheld_notices
from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.pages import Progress
from manuscripts.domain.pictures import Framing, Matches, PictureMatch
from manuscripts.library import searching
from manuscripts.library.patrons.pictures import books_of
from manuscripts.library.workspace import Workspace, reads
from manuscripts.publish.json_export import book_record
from manuscripts.publish.thumbnails import thumbnail
from manuscripts.store.books import each_book, find_book, progress_of
from manuscripts.store.collections import find_collection, list_collections
from manuscripts.store.display_crops import missing_crops
from manuscripts.store.failures import Failure, list_failures
from manuscripts.store.pages import page_numbers
from manuscripts.store.selections import chosen_pages, page_crop
from manuscripts.store.shelf.listing import book_ids, count_books
from manuscripts.store.staff.jobs import count_unfinished

PREVIEW_SIDE = 180

Row = dict[str, Any]


@reads
def collection_rows(connection: Connection) -> list[Row]:
    return list(map(asdict, list_collections(connection)))


@reads
def book_rows(connection: Connection, words: str, collection: str | None) -> list[Row]:
    wanted, rows = BookFilter(words, find_collection(connection, collection).id if collection else None), []
    for book in each_book(connection, book_ids(connection, wanted)):
        pages, chosen = progress_of(connection, book.id), chosen_pages(connection, [book.id])[book.id]
        states = ["withdrawn" if book.withdrawn else "hidden"] * book.hidden
        states += ["provisional cover"] * book.provisional
        states += [f"partly scored ({pages.scored} of {pages.total})"] * (not pages.complete)
        rows.append(
            {
                "id": book.id,
                "pages": pages.total,
                "cover": chosen[0].index + 1 if chosen else None,
                "record_id": book.record_id,
                "shelfmark": book.shelfmark,
                "state": ", ".join(states),
                "label": book.label,
            }
        )
    return rows


@reads
def review_rows(connection: Connection) -> list[Row]:
    return [
        {
            "id": book.id,
            "certainty": book.certainty,
            "cover": cover.index + 1,
            "kind": book.cover_kind,
            "label": book.label,
            "notice": lapsed_cover(connection, book),
        }
        for book in each_book(connection, book_ids(connection, BookFilter(state="unreviewed"), "doubt"))
        for cover in chosen_pages(connection, [book.id])[book.id][:1]
    ]


@reads
def match_rows(connection: Connection, matches: Matches, with_weaker: bool) -> list[Row]:
    listed: list[tuple[PictureMatch, str | None]] = [(one, one.relation) for one in matches.best]
    listed += [(one, "weaker") for one in matches.weaker if with_weaker]
    books = books_of(connection, [one.picture for one, _ in listed])
    return [
        {
            "id": picture.id,
            "score": score,
            "match": match,
            "type": picture.type,
            "book": picture.book_id,
            "page": picture.index + 1,
            "title": books[picture.book_id].label,
        }
        for (picture, score, _), match in listed
    ]


def why_unsearchable(library: Workspace) -> str | None:
    with library.catalogue().reading() as connection:
        return searching.why_unsearchable(library, connection)


class BookReport(NamedTuple):
    book: Book
    record: Row  # as in the staff's JSON
    progress: Progress
    why_hidden: str | None
    notices: list[str | None]


@reads
def book_report(connection: Connection, name: str) -> BookReport:
    book = find_book(connection, name)
    notices = [*withheld_notices(connection, book), lapsed_cover(connection, book)]
    record, progress = book_record(connection, book), progress_of(connection, book.id)
    return BookReport(book, record, progress, why_hidden(connection, book), notices)


class StatusReport(NamedTuple):
    books: int
    pages: Progress
    failures: list[Failure]
    missing_crops: int
    queued_jobs: int
    withholding: list[tuple[Book, list[str]]]
    unchecked_books: int


@reads
def status_report(connection: Connection) -> StatusReport:
    return StatusReport(
        count_books(connection),
        progress_of(connection),
        list_failures(connection),
        len(missing_crops(connection)),
        count_unfinished(connection),
        books_withholding(connection),
        count_books(connection, BookFilter(state="unchecked")),
    )


numbers_of_pages = reads(page_numbers)


@reads
def preview(connection: Connection, framing: Framing) -> tuple[bytes, str]:
    """Any crop as a JPEG, and its page's name."""
    crop = page_crop(connection, framing)
    return (
        (b"", "A departed page")
        if crop is None or crop.index is None
        else (thumbnail(connection, crop, PREVIEW_SIDE), crop.name)
    )
