"""A curator's decisions. Each is one transaction, and answers with what came of it."""

import getpass
from collections.abc import Callable, Sequence

from cropping.boxes import Box
from manuscripts.curation import transactions
from manuscripts.curation.curating import Curation as Curation
from manuscripts.curation.seen import Seen
from manuscripts.curation.transactions import Report as Report
from manuscripts.domain.books import Book
from manuscripts.domain.pages import Page
from manuscripts.domain.text import storable
from manuscripts.library.workspace import Workspace


def local_user(by_way_of: str) -> str:
    try:
        return f"{getpass.getuser()} ({by_way_of})"
    except (KeyError, OSError):  # a container's user may have no name
        return by_way_of


class Curator:
    def __init__(self, library: Workspace, name: str) -> None:
        self.catalogue, self.name = library.catalogue(), storable(name)

    def decide(self, book_id: str, work: Callable[[Curation], None], seen: str | None = None) -> Report:
        """Several decisions at once. `seen` is what a form said of the state that its sender saw."""
        return transactions.decide(self.catalogue, book_id, self.name, work, Seen.parse(seen) if seen else None)

    def _on(self, page: Page, decide: Callable[[Curation, Page], None]) -> Report:
        return self.decide(page.book_id, lambda work: decide(work, work.page_with_id(page.id)))

    def pin(self, page: Page) -> Report:
        return self._on(page, Curation.pin)

    def unpin(self, book: Book) -> Report:
        return self.decide(book.id, Curation.unpin)

    def reorder(self, book: Book, pages: Sequence[Page]) -> Report:
        return self.decide(book.id, lambda work: work.reorder([work.page_with_id(page.id) for page in pages]))

    def exclude(self, page: Page) -> Report:
        return self._on(page, Curation.exclude)

    def include(self, page: Page) -> Report:
        return self._on(page, Curation.include)

    def redraw(self, page: Page, box: Sequence[float] | None) -> Report:
        return self._on(page, lambda work, subject: work.redraw(subject, Box(*box) if box else None))

    def uncrop(self, book: Book, whole_pages: bool = True) -> Report:
        return self.decide(book.id, lambda work: work.uncrop(whole_pages))

    def set_alt_text(self, page: Page, text: str) -> Report:
        return self._on(page, lambda work, subject: work.set_alt_text(subject, text))

    def hide(self, thing: Book | Page) -> Report:
        return self.decide(thing.id, Curation.hide) if isinstance(thing, Book) else self._on(thing, Curation.hide)

    def release(self, thing: Book | Page) -> Report:
        return self.decide(thing.id, Curation.release) if isinstance(thing, Book) else self._on(thing, Curation.release)

    def release_withheld(self, book: Book) -> Report:
        return self.decide(book.id, Curation.release_withheld)

    def undo(self, *numbers: int) -> Report:
        return transactions.undo(self.catalogue, numbers, self.name)
