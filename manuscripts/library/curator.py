"""A curator's decisions. Each is one transaction, and answers with what came of it."""

import getpass
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from cropping.boxes import Box
from manuscripts.curation import transactions
from manuscripts.curation.batches import BatchReport as BatchReport
from manuscripts.curation.batches import decide_on_all, undo_batch
from manuscripts.curation.curating import Curation as Curation
from manuscripts.curation.seen import Seen
from manuscripts.curation.transactions import Report as Report
from manuscripts.domain.books import Book
from manuscripts.domain.decisions import Decision
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Picture, PictureRecord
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

    def _on(self, subject: Page | Picture, decide: Callable[[Curation, Page, PictureRecord | None], object]) -> Report:
        def work(curation: Curation) -> None:
            if isinstance(subject, Page):
                decide(curation, curation.page_with_id(subject.id), None)
            else:
                page = curation.page_with_id(subject.page_id)
                decide(curation, page, curation.picture_with_id(page, subject.id))

        return self.decide(subject.book_id, work)

    def pin(self, subject: Page | Picture) -> Report:
        return self._on(subject, Curation.pin)

    def unpin(self, book: Book) -> Report:
        return self.decide(book.id, Curation.unpin)

    def reorder(self, book: Book, pages: Sequence[Page]) -> Report:
        return self.decide(book.id, lambda work: work.reorder([work.page_with_id(page.id) for page in pages]))

    def exclude(self, page: Page) -> Report:
        return self._on(page, lambda work, current, _: work.exclude(current))

    def include(self, page: Page) -> Report:
        return self._on(page, lambda work, current, _: work.include(current))

    def add_picture(self, page: Page, box: Sequence[float]) -> Report:
        return self._on(page, lambda work, current, _: work.add_picture(current, Box(*box)))

    def redraw(self, subject: Page | Picture, box: Sequence[float] | None) -> Report:
        return self._on(subject, partial(Curation.redraw, box=Box(*box) if box else None))

    def turn(self, subject: Page | Picture, degrees: int) -> Report:
        return self._on(subject, partial(Curation.turn, degrees=degrees))

    def set_alt_text(self, subject: Page | Picture, text: str) -> Report:
        return self._on(subject, partial(Curation.set_alt_text, alt_text=text))

    def set_kind(self, subject: Page | Picture, kind: str | None) -> Report:
        return self._on(subject, partial(Curation.set_kind, kind=kind))

    def reject(self, subject: Page | Picture) -> Report:
        return self._on(subject, Curation.reject)

    def restore(self, subject: Page | Picture) -> Report:
        return self._on(subject, Curation.restore)

    def uncrop(self, book: Book, whole_pages: bool = True) -> Report:
        return self.decide(book.id, lambda work: work.uncrop(whole_pages))

    def hide(self, subject: Book | Page | Picture) -> Report:
        return self.decide(subject.id, Curation.hide) if isinstance(subject, Book) else self._on(subject, Curation.hide)

    def release(self, subject: Book | Page | Picture) -> Report:
        if isinstance(subject, Book):
            return self.decide(subject.id, Curation.release)
        return self._on(subject, Curation.release)

    def release_withheld(self, book: Book) -> Report:
        return self.decide(book.id, Curation.release_withheld)

    def edit(self, book: Book, **facts: str | None) -> Report:
        return self.decide(book.id, lambda work: work.edit(facts))

    def on_all(self, action: str, books: Iterable[Book | str]) -> BatchReport:
        ids = [book if isinstance(book, str) else book.id for book in books]
        return decide_on_all(self.catalogue, ids, self.name, action)

    def undo_all(self, number: int) -> list[Decision]:
        return undo_batch(self.catalogue, number, self.name)

    def undo(self, *numbers: int) -> Report:
        return transactions.undo(self.catalogue, numbers, self.name)
