"""What a curator can decide about a book: which pages stand for it, and what is hidden."""

from collections.abc import Mapping, Sequence

from manuscripts.curation.picture_edits import PictureEdits
from manuscripts.curation.pin_context import pin_context
from manuscripts.curation.recording import NothingToReverse
from manuscripts.domain.books import Access
from manuscripts.domain.decisions import Action
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.pages import Doubt, Page
from manuscripts.domain.pictures import PictureRecord
from manuscripts.domain.provenance.facts import FIELDS, checked_fact
from manuscripts.domain.selection import MOST_CHOSEN
from manuscripts.store.readings.withheld import withheld_pages
from manuscripts.store.selections import stored_selection


class Curation(PictureEdits):
    def _check_showable(self, page: Page) -> None:
        if page.analysis is None:
            raise FrontispieceError(f"{page.name} cannot be shown: its status is '{page.status}'.")
        if page.id in self.decided.hidden - self.decided.wholly_hidden:
            raise FrontispieceError(f"{page.name} holds a hidden picture, and so cannot stand for the book.")
        if page.id in self.decided.hidden:
            raise FrontispieceError(f"{page.name} is {'withheld' if page.withheld else 'hidden'}. Release it first.")

    def pin(self, page: Page, picture: PictureRecord | None = None, shown: Sequence[int] | None = None) -> None:
        """`shown` are the candidates that the curator was offered, if not the representative pages."""
        self._check_showable(page)
        self._decide(Action.PIN, page, None, pin_context(self.connection, self.book, page, picture, shown), picture)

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
        cover = [one.page_id for one in stored_selection(self.connection, self.book.id)[:1]]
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

    def uncrop(self, whole_pages: bool = True) -> None:
        self._decide(Action.UNCROP, value=whole_pages)

    def edit(self, facts: Mapping[str, str | None]) -> None:
        """None leaves a field to the source and the lists again; an empty text clears it."""
        if unknown := facts.keys() - FIELDS.keys():
            raise FrontispieceError(f"A book has no field {min(unknown)!r}. There are: {', '.join(FIELDS)}.")
        for name, text in facts.items():
            try:
                value = None if text is None else {"text": checked_fact(name, text)}
            except FrontispieceError as error:
                raise FrontispieceError(f"Nothing was saved: {error}.") from error
            if name == "title" and value == {"text": ""}:
                raise FrontispieceError("Nothing was saved: a book needs a title.")
            self._decide(Action(name), value=value)

    def hide(self, page: Page | None = None, picture: PictureRecord | None = None) -> None:
        self._decide(Action.HIDE, page, self.book.listing if page else None, picture=picture)

    def release(self, page: Page | None = None, picture: PictureRecord | None = None) -> None:
        if page and picture:
            if not picture.hidden:
                raise NothingToReverse(f"Picture {picture.id} is not hidden itself. Its page or a neighbour may be.")
            self._decide(Action.SHOW, page, picture=picture)
        elif page:
            self._release_page(page)
        elif self.book.withdrawn:
            raise FrontispieceError(
                f"{self.book.label} is withdrawn, because its source is gone. `frontispiece relink` gives it another."
            )
        elif self.book.hidden:
            # Showing an open book again is no consent to showing it once its source restricts it.
            unrestricted = Action.VOUCH if self.book.access == Access.UNCHECKED else Action.SHOW
            self._record(Action.RELEASE if self.book.access_controlled else unrestricted)

    def _release_page(self, page: Page) -> None:
        if page.id not in self.decided.hidden:
            raise NothingToReverse(f"{page.name} is not hidden.")
        if page.id not in self.decided.wholly_hidden:
            raise FrontispieceError(f"{page.name} is withheld because it holds a hidden picture. Release that.")
        if page.id in self.decided.hidden_by_hand:
            self._decide(Action.SHOW, page)
        if page.id in withheld_pages(self.connection, self.book.id):
            self._record(Action.CLEAR, page, {"pages": [page.id], "listing": self.book.listing})
        if page.id in self.decided.wholly_hidden:
            raise FrontispieceError(f"{page.name} repeats the image of another hidden page. Release that one.")

    def release_withheld(self) -> None:
        """All but those that are known to be the same scan as a hidden page."""
        withheld = withheld_pages(self.connection, self.book.id)
        if not (page_ids := sorted(page_id for page_id, doubt in withheld.items() if doubt != Doubt.REPEAT)):
            hint = " Those that repeat a hidden page are released one by one." if withheld else ""
            raise NothingToReverse(f"No page is withheld for being in doubt.{hint}")
        self._record(Action.CLEAR, value={"pages": page_ids, "listing": self.book.listing})
