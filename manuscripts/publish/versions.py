"""What tells whether a published thing would come out as before, without making it."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.store.shelf.listing import shelf_state


@cache
def _code_version() -> str:
    """An upgrade may publish the same book in another way."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def book_version(book: Book) -> str:
    return f"{_code_version()} {book.id} {book.changed_at} {book.outcome_digest}"


def shelf_version(connection: Connection) -> str:
    return sha256(repr((_code_version(), shelf_state(connection))).encode()).hexdigest()
