"""Applying the selection to stored books."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.shown import curated_pages
from manuscripts.domain.analysis import Kind
from manuscripts.domain.books import Book
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.selection import Outcome, Ranked, SelectionOptions
from manuscripts.selection.outcome import outcome_of
from manuscripts.store.books import get_book, progress_of
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.pages import terms_of_pages
from manuscripts.store.selections import save_outcome, stored_selection
from manuscripts.store.staff import rankings
from manuscripts.store.staff.decisions import decisions_on


def _outcome(
    connection: Connection, book: Book, options: SelectionOptions, decided: Decisions | None = None
) -> Outcome:
    decided = decided or decisions_on(connection, book.id)
    pages, barred = curated_pages(connection, book.id, decided, showy_only=True), decided.barred
    if not any(page.analysis.kind == Kind.PICTURE and page_id not in barred for page_id, page in pages.items()):
        pages = curated_pages(connection, book.id, decided)  # Plain text matters to a book without pictures.
    progress, own_terms = progress_of(connection, book.id, public=True), terms_of_pages(connection, book.id)
    return outcome_of(list(pages.values()), options, decided, progress, book.about.terms, own_terms)


def automatic_cover(connection: Connection, book: Book, barred: frozenset[int]) -> int | None:
    """The page that would be the cover if nobody had chosen one."""
    chosen = _outcome(connection, book, book.options, Decisions([], barred)).chosen
    return chosen[0].page_id if chosen else None


def reselect(connection: Connection, book_id: str) -> None:
    if book := get_book(connection, book_id):
        save_outcome(connection, book, book.options, _outcome(connection, book, book.options))


def rank_books(
    catalogue: Catalogue, book_ids: Sequence[str], changes: dict[str, Any], dry_run: bool = False
) -> Iterator[Ranked]:
    """Re-select with `changes` made to each book's options. Other writers wait only while a changed book is saved."""
    ranking = None
    for book_id in book_ids:
        with catalogue.reading() as connection:
            if not (book := get_book(connection, book_id)):
                continue
            options = replace(book.options, **changes)
            before, outcome = stored_selection(connection, book_id), _outcome(connection, book, options)
        if not dry_run and (options, outcome.digest) != (book.options, book.outcome_digest):
            with catalogue.writing() as connection:
                if not (current := get_book(connection, book_id)):
                    continue
                if current != book:  # A curator or an ingest came between.
                    options = replace(current.options, **changes)
                    before, outcome = stored_selection(connection, book_id), _outcome(connection, current, options)
                if options != current.options:
                    ranking = rankings.save_step(connection, ranking, current)
                save_outcome(connection, current, options, outcome)
        yield Ranked(book.id, book.label, before, outcome.chosen)


def undo_ranking(catalogue: Catalogue, book_ids: Sequence[str], dry_run: bool = False) -> Iterator[Ranked]:
    """Restore the options from before the last ranking of any of these books, and select with today's decisions."""
    with catalogue.reading() as connection:
        steps = rankings.last_steps(connection, book_ids)
    for step in steps:
        with (catalogue.reading if dry_run else catalogue.writing)() as connection:
            if not (book := get_book(connection, step.book_id)):
                continue
            before = stored_selection(connection, book.id)
            outcome = _outcome(connection, book, step.options)
            if not dry_run:
                save_outcome(connection, book, step.options, outcome)
                rankings.forget_step(connection, step)
        yield Ranked(book.id, book.label, before, outcome.chosen)
