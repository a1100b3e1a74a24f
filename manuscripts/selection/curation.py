"""What a curator can decide about a book."""

from collections.abc import Sequence

from sqlalchemy import Connection

from cropping.boxes import Box
from manuscripts.errors import FrontispieceError
from manuscripts.selection.decisions import Action, Decision
from manuscripts.selection.options import MOST_CHOSEN
from manuscripts.selection.ranking import reselect
from manuscripts.store.pages import page_in_book, pages_of
from manuscripts.store.records import Book, Page
from manuscripts.store.staff.decisions import decisions_on, get_decision, mark_undone, record
from manuscripts.text import storable

SMALLEST_CROP = 0.02
LONGEST_ALT_TEXT = 500


class Curation:
    """One curator at work on one book, inside a transaction. Each method returns its decision."""

    def __init__(self, connection: Connection, book: Book, curator: str) -> None:
        self.connection, self.book, self.curator = connection, book, curator
        self.decided = decisions_on(connection, book.id)

    def find_page(self, name: str) -> Page:
        """By its number from 1, or else by its label."""
        pages = pages_of(self.connection, self.book.id)
        if name.isdecimal():
            if not 1 <= float(name) <= len(pages):
                raise FrontispieceError(f"There is no page {name}: {self.book.label} has pages 1 to {len(pages)}.")
            return pages[int(name) - 1]
        labelled = [page for page in pages if page.label == name]
        if len(labelled) != 1:
            raise FrontispieceError(
                f"{len(labelled)} pages are labelled {name!r}. Give a number from 1 to {len(pages)}."
            )
        return labelled[0]

    def page_with_id(self, page_id: int) -> Page:
        if page := page_in_book(self.connection, self.book.id, page_id, public=False):
            return page
        raise FrontispieceError("The book no longer has that page. Reload, and try again.")

    def _decide(self, action: Action, page: Page | None = None, value: object = None) -> Decision:
        decision = record(self.connection, self.book.id, action, self.curator, page.id if page else None, value)
        reselect(self.connection, self.book.id)
        return decision

    def _check_showable(self, page: Page) -> None:
        if page.analysis is None:
            raise FrontispieceError(f"Page {page.number} cannot be shown: its status is '{page.status}'.")
        if page.id in self.decided.hidden:
            raise FrontispieceError(f"Page {page.number} is hidden. Release it first.")

    def pin(self, page: Page) -> Decision:
        self._check_showable(page)
        return self._decide(Action.PIN, page)

    def unpin(self) -> Decision:
        if not self.decided.pinned:
            hint = " Its order is fixed: reset that." if self.decided.order else ""
            raise FrontispieceError(f"{self.book.label} has no pinned cover.{hint}")
        return self._decide(Action.UNPIN)

    def reorder(self, pages: Sequence[Page]) -> Decision:
        """These pages lead, in this order. With none, the order is automatic again."""
        page_ids = [page.id for page in pages]
        if not pages and not self.decided.order:
            raise FrontispieceError("The order is already automatic.")
        if len(set(page_ids)) < len(page_ids) or len(page_ids) > MOST_CHOSEN:
            raise FrontispieceError(f"Name each page once, and at most {MOST_CHOSEN}.")
        for page in pages:
            self._check_showable(page)
        return self._decide(Action.ORDER, value=page_ids)

    def exclude(self, page: Page) -> Decision:
        return self._decide(Action.EXCLUDE, page)

    def include(self, page: Page) -> Decision:
        if page.id not in self.decided.excluded:
            raise FrontispieceError("That page is not excluded.")
        return self._decide(Action.INCLUDE, page)

    def redraw(self, page: Page, box: Box | None) -> Decision:
        if page.analysis is None:
            raise FrontispieceError(f"Page {page.number} has no image to crop: its status is '{page.status}'.")
        if box and not (all(0 <= edge <= 1 for edge in box) and min(box.width, box.height) > SMALLEST_CROP - 1e-6):
            raise FrontispieceError(
                "A crop lies within the page, with its left edge before its right and its top above its bottom, "
                f"and takes at least {SMALLEST_CROP:.0%} of each side."
            )
        return self._decide(Action.REDRAW, page, box and box.rounded())

    def uncrop(self, whole_pages: bool = True) -> Decision:
        return self._decide(Action.UNCROP, value=whole_pages)

    def describe(self, page: Page, alt_text: str) -> Decision:
        text = " ".join(storable(alt_text).split())
        if len(text) > LONGEST_ALT_TEXT:
            raise FrontispieceError(f"The alt text has {len(text):,} characters; the limit is {LONGEST_ALT_TEXT}.")
        return self._decide(Action.ALT_TEXT, page, text or None)

    def hide(self, page: Page | None = None) -> Decision:
        return self._decide(Action.HIDE, page)

    def release(self, page: Page | None = None) -> Decision:
        if page is None:
            # Showing an open book again is no consent to showing it once its source restricts it.
            return self._decide(Action.RELEASE if self.book.access_controlled else Action.SHOW)
        if page.id not in self.decided.hidden:
            raise FrontispieceError("That page is not hidden.")
        decision = self._decide(Action.SHOW, page)
        if page.id in decisions_on(self.connection, self.book.id).hidden:
            raise FrontispieceError(
                f"Page {page.number} repeats or replaces another hidden page. Undo the hiding of that one, in the log."
            )
        return decision


def undo(connection: Connection, number: int, curator: str) -> Decision:
    """The book becomes what it would be had this decision never been made."""
    decision = get_decision(connection, number)
    if decision is None:
        raise FrontispieceError(f"There is no decision {number}. `frontispiece log` lists them.")
    if decision.undone_at:
        raise FrontispieceError(f"{decision.undone_by} has already undone decision {number}.")
    mark_undone(connection, decision, curator)
    reselect(connection, decision.book_id)
    return decision
