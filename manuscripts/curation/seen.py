"""The state of a book that a form's sender saw, and what has changed since."""

from contextlib import suppress
from dataclasses import astuple, dataclass
from zlib import crc32

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.domain.decisions import Decision
from manuscripts.domain.errors import FrontispieceError
from manuscripts.store.readings.withheld import withheld_pages
from manuscripts.store.selections import stored_selection
from manuscripts.store.staff.decisions import all_decisions, get_decision

MOST_CHANGES_TOLD = 4


class StaleForm(FrontispieceError):
    pass


@dataclass(frozen=True)
class Seen:
    last_decision: int
    undone: int  # how many decisions
    restricted: int
    chosen: int  # these two are checksums of page ids
    withheld: int

    @staticmethod
    def now(connection: Connection, book: Book) -> "Seen":
        log = all_decisions(connection, book.id)
        chosen = [one.page_id for one in stored_selection(connection, book.id)]
        withheld = book.listing, sorted(withheld_pages(connection, book.id))
        checksums = (crc32(repr(value).encode()) for value in (chosen, withheld))
        undone = sum(bool(entry.undone_at) for entry in log)
        return Seen(log[-1].id if log else 0, undone, int(book.access_controlled), *checksums)

    @staticmethod
    def parse(text: str) -> "Seen":
        with suppress(ValueError, TypeError):
            return Seen(*map(int, text.split(".")))
        raise FrontispieceError("The form is damaged. Reload the page, and try again.")

    def __str__(self) -> str:
        return ".".join(map(str, astuple(self)))

    def decisions_since(self, connection: Connection, book_id: str) -> list[Decision]:
        return [entry for entry in all_decisions(connection, book_id) if entry.id > self.last_decision]

    def changes_since(self, connection: Connection, book_id: str) -> list[str]:
        """Other decisions and undoings, in words, the latest last."""
        log = all_decisions(connection, book_id)
        undone = sorted((entry.undone_at, entry.id) for entry in log if entry.undone_at)[self.undone :]
        events = [(entry.made_at, entry.id, False) for entry in log if entry.id > self.last_decision]
        events = sorted(events + [(moment, number, True) for moment, number in undone])
        told = [f"{len(events) - MOST_CHANGES_TOLD} earlier changes"] * (len(events) > MOST_CHANGES_TOLD)
        for _, number, is_undoing in events[-MOST_CHANGES_TOLD:]:
            if entry := get_decision(connection, number):
                who = f"undone by {entry.undone_by}" if is_undoing else f"by {entry.made_by}"
                told.append(f"{entry.summary[:140]}, {who}")
        return told
