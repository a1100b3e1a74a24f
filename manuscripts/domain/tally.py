"""What an ingest has done so far."""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from manuscripts.domain.errors import ReadError
from manuscripts.domain.text import counted


class Change(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    RETURNED = "returned"
    DROPPED = "dropped"  # by a collection
    WITHDRAWN = "withdrawn"


@dataclass
class Tally:
    books: int = 0
    unchecked: int = 0  # books that are withheld because no info.json could be read
    withheld_pages: int = 0
    to_score: int = 0
    scored: int = 0
    to_judge: int = 0
    judged: int = 0
    judging_seconds: float = 0  # of all threads together
    threads: int = 1
    to_crop: int = 0  # these two count pages
    cropped: int = 0
    unchanged: int = 0
    no_image: int = 0
    failed_pages: int = 0
    failed_crops: int = 0
    failed_sources: int = 0
    causes: Counter[str] = field(default_factory=Counter)
    hidden_books: dict[str, str | None] = field(default_factory=dict)  # by id: why, or None for a public one
    changes: dict[Change, dict[str, str]] = field(default_factory=lambda: {one: {} for one in Change})  # id: label
    not_withdrawn: int = 0  # books that are gone, but too many to withdraw unasked
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    def add(self, **amounts: float) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self, name, getattr(self, name) + amount)

    def add_failure(self, error: ReadError, **amounts: int) -> None:
        self.add(**amounts)
        with self._lock:
            self.causes[error.cause] += 1

    def failure_summary(self) -> str | None:
        failed = {"source": self.failed_sources, "page": self.failed_pages, "crop": self.failed_crops}
        failed["info.json"] = self.unchecked
        counts = " and ".join(counted(count, noun) for noun, count in failed.items() if count)
        return f"{counts} failed." if counts else None


Confirm = Callable[[int, int], bool]  # whether to withdraw so many books, of so many
Watch = Callable[[Tally], None]
