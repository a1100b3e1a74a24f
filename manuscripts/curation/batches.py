"""One decision on several books: all or nothing, and undone in one step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from manuscripts.curation.curating import Curation
from manuscripts.curation.notices import why_hidden
from manuscripts.curation.refresh import refresh
from manuscripts.domain.books import Access, Book
from manuscripts.domain.decisions import Decision
from manuscripts.domain.errors import FrontispieceError, found
from manuscripts.domain.text import counted
from manuscripts.store.books import get_book
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.staff.decisions import batch_of, get_decision, mark_as_batch, mark_undone

ACTIONS: dict[str, tuple[Callable[[Curation], None], str]] = {
    "hide": (Curation.hide, "Hid {}"),
    "release": (Curation.release, "Released {}"),
    "uncrop": (Curation.uncrop, "Showed {} uncropped"),
    "recrop": (lambda work: work.uncrop(False), "Showed {} cropped"),
}


@dataclass
class BatchReport:
    action: str
    decisions: list[Decision] = field(default_factory=list)
    unchanged: int = 0
    spared: list[tuple[Book, str]] = field(default_factory=list)  # each with why it stays hidden

    @property
    def summary(self) -> str:
        rest = [f"{self.unchanged:,} needed no change"] * bool(self.unchanged)
        rest += [f"{len(self.spared):,} must be released one by one, or are withdrawn"] * bool(self.spared)
        return "; ".join([ACTIONS[self.action][1].format(counted(len(self.decisions), "book")), *rest]) + "."


def decide_on_all(catalogue: Catalogue, book_ids: Sequence[str], curator: str, action: str) -> BatchReport:
    """A book whose source restricts it, or might, is never released among others."""
    if action not in ACTIONS:
        raise FrontispieceError(f"What can be done to several books at once is one of: {', '.join(ACTIONS)}.")
    report = BatchReport(action)
    with catalogue.writing() as connection:
        for book_id in dict.fromkeys(book_ids):
            book = found(get_book(connection, book_id), "One of the books has been removed. Nothing was changed.")
            in_doubt = book.withdrawn or book.access_controlled or book.access == Access.UNCHECKED
            if action == "release" and book.hidden and in_doubt:
                report.spared.append((book, why_hidden(connection, book) or ""))
                continue
            ACTIONS[action][0](work := Curation(connection, book, curator))
            report.decisions += work.made
            report.unchanged += not work.made
        if report.decisions:
            mark_as_batch(connection, [decision.id for decision in report.decisions])
    return report


def undo_batch(catalogue: Catalogue, number: int, curator: str) -> list[Decision]:
    """The decisions that were undone. None, if that one was made alone or all of its batch are undone."""
    with catalogue.writing() as connection:
        decision = get_decision(connection, number)
        undone = batch_of(connection, decision) if decision and decision.batch else []
        for one in undone:
            mark_undone(connection, one, curator)
            refresh(connection, one.book_id)
    return undone
