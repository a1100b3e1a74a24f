"""Applying the selection to stored books."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from manuscripts.selection.choose import Candidate, choose_pages
from manuscripts.store.books import get_book, set_options
from manuscripts.store.database.library import Library
from manuscripts.store.decisions import decisions_on
from manuscripts.store.pages import pages_of
from manuscripts.store.records import Book, Status
from manuscripts.store.selections import chosen_pages, save_selection


@dataclass(frozen=True)
class Ranked:
    book: Book
    before: list[int]  # page indexes, the cover first
    after: list[int]


def reselect(connection: Connection, book_id: str) -> None:
    book = get_book(connection, book_id)
    if book is None:
        return
    pages, decided = pages_of(connection, book_id), decisions_on(connection, book_id)
    analyses = {page.id: page.analysis for page in pages if page.analysis}
    complete = all(page.status in (Status.SCORED, Status.NO_IMAGE) for page in pages)
    candidates = [Candidate(*entry) for entry in analyses.items()]
    chosen = choose_pages(candidates, book.options, decided.pinned, decided.excluded, complete)
    save_selection(connection, book_id, [(page_id, analyses[page_id].crop) for page_id in chosen])


def rank_books(library: Library, book_ids: Sequence[str], changes: dict[str, Any]) -> Iterator[Ranked]:
    """Re-select with `changes` made to each book's options. A transaction a book, so other writers are not held up."""
    for book_id in book_ids:
        with library.writing() as connection:
            book = get_book(connection, book_id)
            if book is None:
                continue
            before = chosen_pages(connection, [book_id])[book_id]
            set_options(connection, book_id, replace(book.options, **changes))
            reselect(connection, book_id)
            after = chosen_pages(connection, [book_id])[book_id]
        yield Ranked(book, [page.index for page in before], [page.index for page in after])
