"""Applying the selection to stored books."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.shown import curated_pages
from manuscripts.domain.analysis import Embedding, Kind
from manuscripts.domain.books import Book
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.selection import Outcome, Ranked, SelectionOptions
from manuscripts.selection.curated import CuratedPage
from manuscripts.selection.outcome import outcome_of
from manuscripts.selection.taste.steering import Steered, Taste, steered
from manuscripts.store.books import get_book, progress_of
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.pages import terms_of_pages
from manuscripts.store.selections import save_outcome, stored_selection
from manuscripts.store.staff import rankings
from manuscripts.store.staff.decisions import decisions_on


@dataclass(frozen=True)
class Ranking:
    book_ids: Sequence[str]
    scopes: Sequence[int | None]  # the collections whose later books it is for too; None stands for the library
    changes: Mapping[str, Any] = field(default_factory=dict)  # to each book's options
    vectors: Mapping[str, Embedding] = field(default_factory=dict)  # those that the changes name, if they are new


def taste_of(connection: Connection, options: SelectionOptions, new: Mapping[str, Embedding] | None = None) -> Taste:
    return Taste(options, rankings.vectors_named(connection, options.vector_names) | dict(new or {}))


def steering_of(connection: Connection, book: Book, pages: Mapping[int, CuratedPage], decided: Decisions) -> Steered:
    return steered(list(pages.values()), taste_of(connection, book.options), decided.barred, decided.pinned)


def _outcome(connection: Connection, book: Book, taste: Taste, decided: Decisions | None = None) -> Outcome:
    decided = decided or decisions_on(connection, book.id)
    pages = {} if taste.options.may_want_text else curated_pages(connection, book.id, decided, showy_only=True)
    if not any(page.analysis.kind == Kind.PICTURE and page_id not in decided.barred for page_id, page in pages.items()):
        pages = curated_pages(connection, book.id, decided)  # Plain text matters to a book without pictures.
    progress, own_terms = progress_of(connection, book.id, public=True), terms_of_pages(connection, book.id)
    return outcome_of(list(pages.values()), taste, decided, progress, book.about.terms, own_terms)


def automatic_cover(connection: Connection, book: Book, barred: frozenset[int]) -> int | None:
    """The page that would be the cover if nobody had chosen one."""
    chosen = _outcome(connection, book, taste_of(connection, book.options), Decisions([], barred)).chosen
    return chosen[0].page_id if chosen else None


def reselect(connection: Connection, book_id: str) -> None:
    if book := get_book(connection, book_id):
        save_outcome(connection, book, book.options, _outcome(connection, book, taste_of(connection, book.options)))


def _begin(connection: Connection, ranking: Ranking) -> int:
    """From here on, new books get the changes too."""
    number = rankings.new_ranking(connection)
    rankings.save_vectors(connection, ranking.vectors)
    for scope in ranking.scopes if ranking.changes else ():
        rankings.share(connection, number, scope, ranking.changes)
    return number


def rank_books(catalogue: Catalogue, ranking: Ranking, dry_run: bool = False) -> Iterator[Ranked]:
    """Other writers wait only while a changed book is saved."""

    def again(connection: Connection, book: Book) -> tuple[SelectionOptions, Ranked, Outcome]:
        taste = taste_of(connection, replace(book.options, **ranking.changes), ranking.vectors)
        outcome = _outcome(connection, book, taste)
        ranked = Ranked(book.id, book.label, stored_selection(connection, book.id), outcome.chosen)
        return taste.options, ranked, outcome

    number = None
    if ranking.changes and ranking.scopes and not dry_run:
        with catalogue.writing() as connection:
            shared = [rankings.shared_options(connection, scope) for scope in ranking.scopes]
            number = (
                _begin(connection, ranking) if any(one != replace(one, **ranking.changes) for one in shared) else None
            )
    for book_id in ranking.book_ids:
        with catalogue.reading() as connection:
            if not (book := get_book(connection, book_id)):
                continue
            options, ranked, outcome = again(connection, book)
        if not dry_run and (options, outcome.digest) != (book.options, book.outcome_digest):
            with catalogue.writing() as connection:
                if not (current := get_book(connection, book_id)):
                    continue
                if current != book:  # A curator or an ingest came between.
                    options, ranked, outcome = again(connection, current)
                if options != current.options:
                    number = number or _begin(connection, ranking)
                    rankings.save_step(connection, number, rankings.Step(current.id, current.options))
                save_outcome(connection, current, options, outcome)
        yield ranked


def undo_ranking(catalogue: Catalogue, ranking: Ranking, dry_run: bool = False) -> list[Ranked]:
    """Restore the options from before the last ranking of any of these books, and select with today's decisions."""
    transaction, wanted, results = catalogue.reading if dry_run else catalogue.writing, set(ranking.book_ids), []
    with transaction() as connection:
        if not (number := rankings.last_ranking(connection, ranking.book_ids, ranking.scopes)):
            return []
        if not dry_run:
            rankings.unshare(connection, number, ranking.scopes)
        steps = [step for step in rankings.steps_of(connection, number) if step.book_id in wanted]
    for step in steps:
        with transaction() as connection:
            if book := get_book(connection, step.book_id):
                outcome = _outcome(connection, book, taste_of(connection, step.options))
                results.append(Ranked(book.id, book.label, stored_selection(connection, book.id), outcome.chosen))
                if not dry_run:
                    save_outcome(connection, book, step.options, outcome)
                    rankings.forget_step(connection, number, book.id)
    return results
