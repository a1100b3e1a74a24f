"""Recording decisions on a book. One that would change nothing is not recorded."""

from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.refresh import refresh
from manuscripts.curation.shown import curated_page
from manuscripts.domain.books import Book
from manuscripts.domain.clock import now
from manuscripts.domain.decisions import Action, Decision, Decisions, standing
from manuscripts.domain.errors import FrontispieceError, found
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PictureRecord
from manuscripts.store.pages import page_in_book
from manuscripts.store.staff.decisions import all_decisions, decisions_on, record


class NothingToReverse(FrontispieceError):
    pass


class Recording:
    """One curator at work on one book, inside a transaction. `made` holds the decisions that were recorded."""

    def __init__(self, connection: Connection, book: Book, curator: str) -> None:
        self.connection, self.book, self.curator = connection, book, curator
        self.decided = decisions_on(connection, book.id)
        self.made: list[Decision] = []

    def page_with_id(self, page_id: int) -> Page:
        if page := page_in_book(self.connection, self.book.id, page_id, public=False):
            return page
        raise FrontispieceError("The book no longer has that page. Reload, and try again.")

    def pictures_on(self, page: Page) -> tuple[PictureRecord, ...]:
        shown = curated_page(self.connection, page, self.decided)
        return shown.pictures if shown else ()

    def picture_with_id(self, page: Page, picture_id: int) -> PictureRecord:
        picture = next((one for one in self.pictures_on(page) if one.id == picture_id), None)
        return found(picture, f"{page.name} has no picture {picture_id} now. Reload, and try again.")

    def shown_picture(self, page: Page) -> PictureRecord | None:
        """The one by which the page is shown."""
        shown = curated_page(self.connection, page, self.decided)
        return next((one for one in shown.pictures if one.id == shown.framing.picture_id), None) if shown else None

    def _record(
        self,
        action: Action,
        page: Page | None = None,
        value: Any = None,
        context: object = None,
        picture_id: int | None = None,
    ) -> None:
        page_id = page.id if page else None
        self.made.append(
            record(self.connection, self.book.id, action, self.curator, page_id, value, context, picture_id)
        )
        refresh(self.connection, self.book.id)
        self.decided = decisions_on(self.connection, self.book.id)

    def _decide(
        self,
        action: Action,
        page: Page | None = None,
        value: Any = None,
        context: object = None,
        picture: PictureRecord | None = None,
    ) -> None:
        log, picture_id = all_decisions(self.connection, self.book.id), picture.id if picture else None
        number, page_id = log[-1].id + 1 if log else 1, page.id if page else None
        proposed = Decision(
            number, "", page_id, action, value, True, "", now(), None, None, "", None, None, None, picture_id
        )
        if Decisions(standing([*log, proposed]), frozenset()).meaning != self.decided.meaning:
            self._record(action, page, value, context, picture_id)
