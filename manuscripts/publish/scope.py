"""Which books an export is of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from manuscripts.domain.books import Book, BookFilter
from manuscripts.store.books import each_book
from manuscripts.store.shelf.listing import book_ids, withdrawn_since


@dataclass(frozen=True)
class Scope:
    only: frozenset[str] | None = None  # ids
    changed_since: datetime | None = None

    def books(
        self, connection: Connection, state: str | None, is_there: Callable[[Book], bool] | None = None
    ) -> Iterator[Book]:
        """What an earlier export left in a folder `is_there`, and is kept current: it may show what is now hidden."""
        wanted = book_ids(connection, BookFilter(state=state, changed_since=self.changed_since))
        wanted = [book_id for book_id in wanted if self.only is None or book_id in self.only]
        if is_there is None or self == Scope():
            return each_book(connection, wanted)
        asked, every = set(wanted), each_book(connection, book_ids(connection, BookFilter(state=state)))
        return (book for book in every if book.id in asked or is_there(book))

    def withdrawn(self, connection: Connection) -> list[str]:
        """Of the whole library, since a book that is gone may have left its collection too."""
        return withdrawn_since(connection, self.changed_since) if self.changed_since else []
