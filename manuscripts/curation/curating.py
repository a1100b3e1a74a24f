"""What a curator can decide about a book. A decision that would change nothing is not recorded."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from cropping.boxes import Box
from manuscripts.curation.pin_context import pin_context
from manuscripts.curation.refresh import refresh
from manuscripts.domain.books import Access, Book
from manuscripts.domain.clock import now
from manuscripts.domain.decisions import Action, Decision, Decisions, standing
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.pages import Doubt, Page
from manuscripts.domain.selection import MOST_CHOSEN
from manuscripts.domain.text import storable
from manuscripts.store.pages import page_in_book
from manuscripts.store.readings.withheld import withheld_pages
from manuscripts.store.selections import stored_selection
from manuscripts.store.staff.decisions import all_decisions, decisions_on, record

SMALLEST_CROP = 0.02
LONGEST_ALT_TEXT = 500


class NothingToReverse(FrontispieceError):
    pass


class Curation:
    """One curator at work on one book, inside a transaction. `made` holds the decisions that were recorded."""

    def __init__(self, connection: Connection, book: Book, curator: str) -> None:
        self.connection, self.book, self.curator = connection, book, curator
        self.decided = decisions_on(connection, book.id)
        self.made: list[Decision] = []

    def page_with_id(self, page_id: int) -> Page:
        if page := page_in_book(self.connection, self.book.id, page_id, public=False):
            return page
        raise FrontispieceError("The book no longer has that page. Reload, and try again.")

    def _record(self, action: Action, page: Page | None = None, value: Any = None, context: object = None) -> None:
        page_id = page.id if page else None
        self.made.append(record(self.connection, self.book.id, action, self.curator, page_id, value, context))
        refresh(self.connection, self.book.id)
        self.decided = decisions_on(self.connection, self.book.id)

    def _decide(self, action: Action, page: Page | None = None, value: Any = None, context: object = None) -> None:
        log = all_decisions(self.connection, self.book.id)
        number, page_id = log[-1].id + 1 if log else 1, page.id if page else None
        proposed = Decision(number, "", page_id, action, value, True, "", now(), None, None, "", None, None)
        if Decisions(standing([*log, proposed]), frozenset()).meaning != self.decided.meaning:
            self._record(action, page, value, context)

    def _check_showable(self, page: Page) -> None:
        if page.analysis is None:
            raise FrontispieceError(f"{page.name} cannot be shown: its status is '{page.status}'.")
        if page.id in self.decided.hidden:
            raise FrontispieceError(f"{page.name} is {'withheld' if page.withheld else 'hidden'}. Release it first.")

    def pin(self, page: Page, shown: Sequence[int] | None = None) -> None:
        """`shown` are the candidates that the curator was offered, if not the representative pages."""
        self._check_showable(page)
        self._decide(Action.PIN, page, context=pin_context(self.connection, self.book, page, shown))

    def unpin(self) -> None:
        if not self.decided.pinned:
            hint = " Its order is fixed: reset that." if self.decided.order else ""
            raise NothingToReverse(f"{self.book.label} has no pinned cover.{hint}")
        self._decide(Action.UNPIN)

    def reorder(self, pages: Sequence[Page], keep_cover_free: bool = False) -> None:
        """These pages lead, in this order. With none, the order is automatic again.

        With `keep_cover_free`, a cover that keeps its place is not thereby fixed.
        """
        page_ids = [page.id for page in pages]
        if not (pages or self.decided.order or self.decided.after_cover):
            raise NothingToReverse("The order is already automatic.")
        if len(set(page_ids)) < len(page_ids) or len(page_ids) > MOST_CHOSEN:
            raise FrontispieceError(f"Name each page once, and at most {MOST_CHOSEN}.")
        for page in pages:
            self._check_showable(page)
        cover = [page_id for page_id, _ in stored_selection(self.connection, self.book.id)[:1]]
        if keep_cover_free and pages[1:] and cover == page_ids[:1] != self.decided.order[:1]:
            self._decide(Action.ARRANGE, value=page_ids[1:])
        else:
            self._decide(Action.ORDER, value=page_ids)

    def exclude(self, page: Page) -> None:
        self._decide(Action.EXCLUDE, page)

    def include(self, page: Page) -> None:
        if page.id not in self.decided.excluded:
            raise NothingToReverse(f"{page.name} is not excluded.")
        self._decide(Action.INCLUDE, page)

    def redraw(self, page: Page, box: Box | None) -> None:
        if page.analysis is None:
            raise FrontispieceError(f"{page.name} has no image to crop: its status is '{page.status}'.")
        if box and not (all(0 <= edge <= 1 for edge in box) and min(box.width, box.height) > SMALLEST_CROP - 1e-6):
            raise FrontispieceError(
                "A crop lies within the page, with its left edge before its right and its top above its bottom, "
                f"and takes at least {SMALLEST_CROP:.0%} of each side."
            )
        self._decide(Action.REDRAW, page, box and list(box.rounded()))

    def uncrop(self, whole_pages: bool = True) -> None:
        self._decide(Action.UNCROP, value=whole_pages)

    def set_alt_text(self, page: Page, alt_text: str) -> None:
        text = " ".join(storable(alt_text).split())
        if len(text) > LONGEST_ALT_TEXT:
            raise FrontispieceError(f"The alt text has {len(text):,} characters; the limit is {LONGEST_ALT_TEXT}.")
        self._decide(Action.ALT_TEXT, page, text or None)

    def hide(self, page: Page | None = None) -> None:
        self._decide(Action.HIDE, page, self.book.listing if page else None)

    def release(self, page: Page | None = None) -> None:
        if page:
            self._release_page(page)
        elif self.book.hidden:
            # Showing an open book again is no consent to showing it once its source restricts it.
            unrestricted = Action.VOUCH if self.book.access == Access.UNCHECKED else Action.SHOW
            self._record(Action.RELEASE if self.book.access_controlled else unrestricted)

    def _release_page(self, page: Page) -> None:
        if page.id not in self.decided.hidden:
            raise NothingToReverse(f"{page.name} is not hidden.")
        if page.id in self.decided.hidden_by_hand:
            self._decide(Action.SHOW, page)
        if page.id in withheld_pages(self.connection, self.book.id):
            self._record(Action.CLEAR, page, {"pages": [page.id], "listing": self.book.listing})
        if page.id in self.decided.hidden:
            raise FrontispieceError(f"{page.name} repeats the image of another hidden page. Release that one.")

    def release_withheld(self) -> None:
        """All but those that are known to be the same scan as a hidden page."""
        withheld = withheld_pages(self.connection, self.book.id)
        if not (page_ids := sorted(page_id for page_id, doubt in withheld.items() if doubt != Doubt.REPEAT)):
            hint = " Those that repeat a hidden page are released one by one." if withheld else ""
            raise NothingToReverse(f"No page is withheld for being in doubt.{hint}")
        self._record(Action.CLEAR, value={"pages": page_ids, "listing": self.book.listing})
