"""Long lists, a page at a time."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from flask import abort

from app.web.current import number_argument
from manuscripts.store.books import get_books
from manuscripts.store.records import Book, PageCrop
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.listing import BookFilter, some_books
from manuscripts.text import counted


def _page_number() -> int:
    number = number_argument("page")
    return 1 if number is None else number or abort(404, "The pages of a list count from 1.")


@dataclass(frozen=True)
class Pager:
    number: int
    size: int
    total: int

    @staticmethod
    def requested(total: int, size: int) -> "Pager":
        pager = Pager(_page_number(), size, total)
        if pager.number > pager.last:
            abort(404, f"This list has only {counted(pager.last, 'page')}.")
        return pager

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


def requested_listing(connection: Any, wanted: BookFilter, order: str, size: int) -> Listing:
    ids, total = some_books(connection, wanted, order, min((_page_number() - 1) * size, 2**31 - 1), size)
    return Listing(get_books(connection, ids), chosen_pages(connection, ids), Pager.requested(total, size))
