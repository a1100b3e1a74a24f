"""Applying the selection to stored books."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from cropping.boxes import Box
from manuscripts.kinds import SHOWY
from manuscripts.selection.choose import Candidate
from manuscripts.selection.options import SelectionOptions
from manuscripts.selection.outcome import Outcome, outcome_of
from manuscripts.store.books import get_book, progress_of
from manuscripts.store.database.library import Library
from manuscripts.store.pages import analyses_of
from manuscripts.store.selections import save_outcome, stored_selection
from manuscripts.store.staff import rankings
from manuscripts.store.staff.decisions import decisions_on


@dataclass(frozen=True)
class Ranked:
    book_id: str
    label: str
    before: list[tuple[int, Box]]  # page ids with their crops, the cover first
    after: list[tuple[int, Box]]


def _outcome(connection: Connection, book_id: str, options: SelectionOptions, restoring: Sequence[int] = ()) -> Outcome:
    decided = decisions_on(connection, book_id)
    # Most pages are plain text, and matter only to a book that has nothing better.
    found = analyses_of(connection, book_id, SHOWY, [*decided.wanted, *restoring])
    barred = decided.excluded | decided.hidden
    if not any(analysis.kind in SHOWY and page_id not in barred for page_id, analysis in found):
        found = analyses_of(connection, book_id)
    candidates = [Candidate(*entry) for entry in found]
    return outcome_of(candidates, options, decided, progress_of(connection, book_id, public=True), restoring)


def reselect(connection: Connection, book_id: str) -> None:
    if book := get_book(connection, book_id):
        save_outcome(connection, book, book.options, _outcome(connection, book_id, book.options))


def rank_books(
    library: Library, book_ids: Sequence[str], changes: dict[str, Any], dry_run: bool = False
) -> Iterator[Ranked]:
    """Re-select with `changes` made to each book's options. Other writers wait only while a changed book is saved."""
    run = None
    for book_id in book_ids:
        with library.reading() as connection:
            if not (book := get_book(connection, book_id)):
                continue
            options = replace(book.options, **changes)
            before, outcome = stored_selection(connection, book_id), _outcome(connection, book_id, options)
        if not dry_run and (options, outcome.digest) != (book.options, book.outcome_digest):
            with library.writing() as connection:
                if not (current := get_book(connection, book_id)):
                    continue
                if current != book:  # A curator or an ingest came between.
                    before, outcome = stored_selection(connection, book_id), _outcome(connection, book_id, options)
                if (options, outcome.chosen) != (current.options, before):
                    run = rankings.save_step(connection, run, current, [page_id for page_id, _ in before])
                save_outcome(connection, current, options, outcome)
        yield Ranked(book.id, book.label, before, outcome.chosen)


def undo_ranking(library: Library, book_ids: Sequence[str], dry_run: bool = False) -> Iterator[Ranked]:
    """Take back the last ranking that changed any of these books. Later decisions stand."""
    with library.reading() as connection:
        steps = rankings.last_steps(connection, book_ids)
    for step in steps:
        with (library.reading if dry_run else library.writing)() as connection:
            if not (book := get_book(connection, step.book_id)):
                continue
            before = stored_selection(connection, book.id)
            outcome = _outcome(connection, book.id, step.options, step.page_ids)
            if not dry_run:
                save_outcome(connection, book, step.options, outcome)
                rankings.forget_step(connection, step)
        yield Ranked(book.id, book.label, before, outcome.chosen)
