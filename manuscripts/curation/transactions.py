"""Deciding and undoing, each in one transaction, with a report of what really came of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from manuscripts.curation.curating import Curation
from manuscripts.curation.notices import standing_of
from manuscripts.curation.recording import NothingToReverse
from manuscripts.curation.refresh import refresh
from manuscripts.curation.seen import Seen, StaleForm
from manuscripts.domain.decisions import Action, Decision
from manuscripts.domain.errors import FrontispieceError
from manuscripts.store.books import find_book
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.staff.decisions import decisions_on, get_decision, mark_undone


@dataclass(frozen=True)
class Report:
    decisions: list[Decision]
    book_label: str
    standing: str  # how the book stands now
    changed: bool = True


def decide(
    catalogue: Catalogue, book_name: str, curator: str, work: Callable[[Curation], None], seen: Seen | None = None
) -> Report:
    """With `seen`, nothing is stored if the book has changed since in a way that bears on the decision."""
    with catalogue.writing() as connection:
        curation = Curation(connection, find_book(connection, book_name), curator)
        book, before = curation.book, Seen.now(connection, curation.book)
        changes = seen.changes_since(connection, book.id) if seen else []
        since = seen.decisions_since(connection, book.id) if seen else []
        try:
            work(curation)
        except NothingToReverse:
            if not changes:
                raise
        made = curation.made
        if seen and (conflicts := _conflicts(made, seen, before, changes)):
            raise StaleForm(f"Nothing was saved: the book has changed since you opened it. {'. '.join(conflicts)}.")
        if not made and since and all(entry.made_by == curator and not entry.undone_at for entry in since):
            made = _with_page_names(connection, since)  # The form came twice, and only this answer will be seen.
            return Report(made, book.label, standing_of(connection, book.id), changed=False)
        return Report(made, book.label, standing_of(connection, book.id), changed=bool(made))


def _conflicts(made: list[Decision], seen: Seen, now: Seen, changes: list[str]) -> list[str]:
    actions = {entry.action for entry in made}
    if actions <= {Action.HIDE}:  # It cancels nothing, and must not wait.
        return []
    bearing = (
        (Action.RELEASE in actions and seen.restricted != now.restricted, "Its source now restricts access"),
        (Action.CLEAR in actions and seen.withheld != now.withheld, "Other pages are withheld now"),
        (actions & {Action.ORDER, Action.ARRANGE} and seen.chosen != now.chosen, "Other pages are chosen now"),
    )
    return changes or [words for applies, words in bearing if applies]


def _with_page_names(connection: Connection, entries: list[Decision]) -> list[Decision]:
    return [found for entry in entries if (found := get_decision(connection, entry.id))]


def undo(catalogue: Catalogue, numbers: Sequence[int], curator: str) -> Report:
    """The book becomes what it would be had these decisions on it never been made."""
    with catalogue.writing() as connection:
        undone: list[Decision] = []
        for number in dict.fromkeys(numbers):
            decision = get_decision(connection, number)
            if decision is None or (undone and decision.book_id != undone[0].book_id):
                raise FrontispieceError(f"There is no decision {number}. `frontispiece log` lists them.")
            if decision.undone_at:
                raise FrontispieceError(f"{decision.undone_by} has already undone decision {number}.")
            undone.append(decision)
        book_id = undone[0].book_id

        def effect() -> tuple[object, ...]:
            decided = decisions_on(connection, book_id)
            return decided.meaning, decided.hidden, decided.wholly_hidden, standing_of(connection, book_id)

        before = effect()
        for decision in undone:
            mark_undone(connection, decision, curator)
        refresh(connection, book_id)
        return Report(undone, undone[0].book_label, standing_of(connection, book_id), changed=effect() != before)
