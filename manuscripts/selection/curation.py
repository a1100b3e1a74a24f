"""What a curator can decide about a book."""

from sqlalchemy import Connection

from manuscripts.errors import FrontispieceError
from manuscripts.selection.ranking import reselect
from manuscripts.store.decisions import Action, record, withdraw
from manuscripts.store.pages import pages_of
from manuscripts.store.records import Book, Page


def find_page(connection: Connection, book: Book, name: str) -> Page:
    """By its number from 1, or else by its label."""
    pages = pages_of(connection, book.id)
    if name.isdecimal():
        if not 1 <= float(name) <= len(pages):
            raise FrontispieceError(f"There is no page {name}: {book.label} has pages 1 to {len(pages)}.")
        return pages[int(name) - 1]
    labelled = [page for page in pages if page.label == name]
    if len(labelled) != 1:
        raise FrontispieceError(f"{len(labelled)} pages are labelled {name!r}. Give a number from 1 to {len(pages)}.")
    return labelled[0]


def pin(connection: Connection, book: Book, page: Page, curator: str) -> None:
    if page.analysis is None:
        raise FrontispieceError(f"That page cannot be the cover: its status is '{page.status}'.")
    withdraw(connection, book.id, Action.PIN, curator)
    withdraw(connection, book.id, Action.EXCLUDE, curator, page.id)
    record(connection, book.id, Action.PIN, curator, page.id)
    reselect(connection, book.id)


def unpin(connection: Connection, book: Book, curator: str) -> None:
    if not withdraw(connection, book.id, Action.PIN, curator):
        raise FrontispieceError(f"{book.label} has no pinned cover.")
    reselect(connection, book.id)


def exclude(connection: Connection, book: Book, page: Page, curator: str) -> None:
    withdraw(connection, book.id, Action.PIN, curator, page.id)
    record(connection, book.id, Action.EXCLUDE, curator, page.id)
    reselect(connection, book.id)


def include(connection: Connection, book: Book, page: Page, curator: str) -> None:
    if not withdraw(connection, book.id, Action.EXCLUDE, curator, page.id):
        raise FrontispieceError("That page is not excluded.")
    reselect(connection, book.id)


def hide(connection: Connection, book: Book, curator: str) -> None:
    withdraw(connection, book.id, Action.RELEASE, curator)
    record(connection, book.id, Action.HIDE, curator)


def release(connection: Connection, book: Book, curator: str) -> None:
    withdraw(connection, book.id, Action.HIDE, curator)
    # Showing an open book again is no consent to showing it once its source restricts it.
    if book.access_controlled:
        record(connection, book.id, Action.RELEASE, curator)
