"""Long lists, a page at a time."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.errors import NotFound
from manuscripts.domain.pictures import PageCrop
from manuscripts.domain.text import counted
from manuscripts.store.books import get_books
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.listing import some_books


@dataclass(frozen=True)
class Pager:
    number: int
    size: int
    total: int

    def __post_init__(self) -> None:
        if self.number > self.last:
            raise NotFound(f"This list has only {counted(self.last, 'page')}.")

    @property
    def last(self) -> int:
        return max(1, math.ceil(self.total / self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


class Listing(NamedTuple):
    books: list[Book]
    chosen: dict[str, list[PageCrop]]
    pager: Pager


def listing_of(connection: Connection, wanted: BookFilter, order: str, number: int, size: int) -> Listing:
    ids, total = some_books(connection, wanted, order, min((number - 1) * size, 2**31 - 1), size)
    return Listing(get_books(connection, ids), chosen_pages(connection, ids), Pager(number, size, total))
